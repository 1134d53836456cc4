"""Lists of refused replies and of exchanges, and their exports."""

from dataclasses import replace

from aiohttp import web

from playhead.audit.read import queries, statistics
from playhead.audit.read.filters import CHOICES, Filter
from playhead.audit.transcript import messages_in, question_in
from playhead.database.store import Connection
from playhead.errors import PlayheadError
from playhead_console.export import csv_lines, json_lines
from playhead_console.web.rendering import PAGE_SIZE, ViewContext, render

_MOST_EXPORTED = 20_000
_MOST_COUNTED = 1000
# Grouping reads single exchanges, so it has a period unless one is given.
_GROUPED_PERIOD = "30d"
_KINDS = {
    "refusals": (queries.list_refusals, queries.REFUSAL_COLUMNS, statistics.count_refusals),
    "exchanges": (queries.list_exchanges, queries.EXCHANGE_COLUMNS, statistics.count_exchanges),
}


def listing(context: ViewContext) -> web.Response:
    """A page of refused replies or of exchanges, or of the conversations, runs or traces that have them."""
    kind = context.request.match_info["kind"]
    db = context.db
    query = dict(context.query)
    by = query.get("by") if query.get("by") in statistics.ID_GROUPS else None
    if by:
        period = {} if "until" in query else {"since": _GROUPED_PERIOD}
        query = period | query | ({"all": "1"} if by == "run" else {})
    row_filter = Filter.parse(query | ({"verdict": "refused"} if kind == "refusals" else {}))
    if by:
        rows = statistics.exchanges_by(db, row_filter, [by], (PAGE_SIZE + 1, context.offset))
    else:
        rows = queries.with_reasons(db, list(queries.list_exchanges(db, row_filter, PAGE_SIZE + 1, context.offset)))
    choices = {name: queries.known_values(db, name) for name in ("app", "model", "contract")}
    choices |= {name: list(values) for name, values in CHOICES.items() if kind == "exchanges" or name == "reason"}
    total = _count(db, row_filter)
    return render(
        context.request,
        "listing.html",
        kind=kind,
        by=by,
        shown=query,
        id_groups=statistics.ID_GROUPS,
        rows=[row | {"question": question_in(messages_in(row.get("prompt")))} for row in rows[:PAGE_SIZE]],
        total=total,
        most=_MOST_COUNTED if row_filter.text else None,
        others=0 if row_filter.all else _count(db, replace(row_filter, all=True)) - total,
        is_backwards=row_filter.is_backwards,
        page=context.page_number,
        has_more=len(rows) > PAGE_SIZE,
        choices=choices,
        can_add=context.may_review and bool(context.settings.suites),
    )


def _count(db: Connection, row_filter: Filter) -> int:
    if row_filter.text:
        return queries.count_up_to(db, row_filter, _MOST_COUNTED + 1)
    if row_filter.reason and row_filter.verdict == "refused":
        return statistics.count_refused(db, replace(row_filter, verdict=None))
    return statistics.count_exchanges(db, row_filter)


def export(context: ViewContext) -> web.Response:
    """The matching refusals or exchanges as a CSV or JSON file."""
    kind = context.request.match_info["kind"]
    extension = context.request.match_info["extension"]
    find, columns, count = _KINDS[kind]
    if (total := count(context.db, context.filter)) > _MOST_EXPORTED:
        cure = f"Narrow the filter, or run `playhead audit {kind} --{extension}`, which has no limit."
        raise PlayheadError(f"That is {total:,} rows, and the console exports up to {_MOST_EXPORTED:,}. {cure}")
    rows = (list(row.values()) for row in find(context.db, context.filter))
    # Without a byte-order mark, Excel reads UTF-8 as something else.
    lines = ["\ufeff", *csv_lines(columns, rows)] if extension == "csv" else json_lines(columns, rows)
    headers = {
        "content-type": "text/csv; charset=utf-8" if extension == "csv" else "application/json",
        "content-disposition": f'attachment; filename="{kind}.{extension}"',
    }
    return web.Response(headers=headers, body="".join(lines).encode())
