"""Refusals and exchanges: lists, exports, and one exchange in full."""

import re

from aiohttp import web

from playhead.audit.read import queries, statistics
from playhead.audit.read.filters import CHOICES
from playhead.audit.transcript import messages_in, question_in
from playhead.errors import PlayheadError
from playhead.review import inbox
from playhead_console.export import csv_lines, json_lines
from playhead_console.web import golden
from playhead_console.web.rendering import PAGE_SIZE, ViewContext, render

_MOST_EXPORTED = 20_000
_KINDS = {
    "refusals": (queries.list_refusals, queries.REFUSAL_COLUMNS, statistics.count_refusals),
    "exchanges": (queries.list_exchanges, queries.EXCHANGE_COLUMNS, statistics.count_exchanges),
}


def listing(context: ViewContext) -> web.Response:
    """A page of refusals or exchanges."""
    kind = context.request.match_info["kind"]
    db = context.db
    row_filter = context.filter
    find, _, count = _KINDS[kind]
    rows = list(find(db, row_filter, PAGE_SIZE + 1, context.offset))
    choices = {name: queries.known_values(db, name) for name in ("app", "model", "contract")}
    choices |= {name: list(values) for name, values in CHOICES.items() if kind == "exchanges" or name == "reason"}
    return render(
        context.request,
        "listing.html",
        kind=kind,
        rows=[row | {"question": question_in(messages_in(row.get("prompt")))} for row in rows[:PAGE_SIZE]],
        # Counting the matches of a search would take as long again.
        total=None if row_filter.text else count(db, row_filter),
        others=0 if row_filter.text else statistics.count_left_out(db, row_filter, count),
        page=context.page_number,
        has_more=len(rows) > PAGE_SIZE,
        choices=choices,
    )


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


def exchange(context: ViewContext) -> web.Response:
    """The page of one exchange."""
    row = queries.get_exchange(context.db, context.request.match_info["id"])
    turns = messages_in(row["prompt"])
    return render(
        context.request,
        "exchange.html",
        row=row | {"has_draft": inbox.has_draft(context.db, row["id"])},
        turns=turns,
        cost=statistics.cost_of(row),
        detail=re.split(r"(\[-.*?-\]|\{\+.*?\+\})", row["detail"] or ""),
        proposals=golden.proposals(context, question_in(turns), row["reply"]),
    )
