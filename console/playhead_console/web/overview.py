"""Traffic, refusals and cost over a period."""

from dataclasses import fields
from datetime import date, datetime, timedelta

from aiohttp import web

from playhead import clock
from playhead.audit.read import queries, statistics
from playhead.audit.read.filters import Filter
from playhead.database.store import Row
from playhead.review import inbox
from playhead_console.web.charts import chart
from playhead_console.web.rendering import ViewContext, render

_DEFAULT_DAYS = 30
# The filters that a link can set, and for which the page has no field.
_OTHER_FILTERS = {each.name for each in fields(Filter)} - {"since", "until", "app", "all"}
_MOST_STEPS = 400
# The longest period that is shown in each unit, and the length of its label.
_UNITS = (("hour", timedelta(days=3), 13), ("day", timedelta(days=190), 10), ("month", timedelta.max, 7))


def overview(context: ViewContext) -> web.Response:
    db = context.db
    since = context.query.get("since") or _default_since(context.filter)
    row_filter = Filter.parse({**context.query, "since": since})
    unit, steps = _over_time(context, row_filter)
    models = statistics.costs_by(db, row_filter, ["model", "source"])
    stats = statistics.stats(db, row_filter)
    return render(
        context.request,
        "overview.html",
        since=since,
        unit=unit,
        stats=stats,
        others=statistics.count_left_out(db, row_filter),
        traffic=chart([(label, row["exchanges"] if row else 0) for label, row in steps], "{:,.0f}"),
        rate=chart(
            [(label, row["refused"] / row["checked"] if row and row["checked"] else None) for label, row in steps],
            "{:.1%}",
        ),
        reasons=sorted(statistics.refusals_by(db, row_filter, ["reason"]), key=lambda row: -row["replies"]),
        is_backwards=row_filter.is_backwards,
        narrowed_by={name: value for name, value in context.query.items() if name in _OTHER_FILTERS},
        models=[row for row in models if row["source"] == "live"][:8],
        turned_away=statistics.turned_away_by(db, row_filter, ["status", "code", "app"]),
        apps=queries.known_values(db, "app"),
        pending=inbox.count_drafts(db, "pending"),
    )


def _default_since(row_filter: Filter) -> str:
    if row_filter.until is None:
        return f"{_DEFAULT_DAYS}d"
    last_day = date.fromisoformat(row_filter.until[:10]).toordinal()
    return date.fromordinal(max(1, last_day - _DEFAULT_DAYS)).isoformat()


def _over_time(context: ViewContext, row_filter: Filter) -> tuple[str, list[tuple[str, Row | None]]]:
    """The unit, and every hour, day or month of the period, including those with no traffic."""
    start, end = (datetime.fromisoformat(moment or clock.now()) for moment in (row_filter.since, row_filter.until))
    if end <= start:
        return "day", []
    # The period stops just short of its end.
    end -= timedelta(milliseconds=1)
    unit, _, length = next(unit for unit in _UNITS if end - start <= unit[1])
    found = {row[unit]: row for row in statistics.exchanges_by(context.db, row_filter, [unit])}
    stride = timedelta(hours=1) if unit == "hour" else timedelta(days=1)
    count = min((end - start) // stride, _MOST_STEPS * 31)
    moments = [start, *(end - stride * number for number in range(count, -1, -1))]
    labels = dict.fromkeys(moment.isoformat()[:length] for moment in moments)
    steps = [(label.replace("T", " ") + ":00" * (unit == "hour"), found.get(label)) for label in labels]
    return unit, steps[-_MOST_STEPS:]
