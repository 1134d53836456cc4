"""One exchange within its conversation, and a contract as it stood."""

from aiohttp import web

from playhead import jsonio
from playhead.audit.read import queries, statistics
from playhead.audit.read.conversation import conversation_of
from playhead.audit.read.queries import UnknownIdError
from playhead.review import inbox
from playhead_console.web import golden
from playhead_console.web.rendering import ViewContext, render


def exchange(context: ViewContext) -> web.Response:
    db = context.db
    row = queries.get_exchange(db, context.request.match_info["id"])
    return render(
        context.request,
        "exchange.html",
        row=row | {"has_draft": inbox.has_draft(db, row["id"])},
        conversation=conversation_of(db, row),
        cost=statistics.cost_of(row),
        golden=golden.offer(context, row["id"]),
    )


def contract(context: ViewContext) -> web.Response:
    row = queries.get_contract(context.db, context.request.match_info["id"])
    if row is None:
        raise UnknownIdError("The log has no such version of a contract. It keeps those that have refused a reply.")
    keys = jsonio.as_object(jsonio.loads(row["definition"].encode()))
    return render(context.request, "contract.html", contract=row, code=keys.pop("code", {}), keys=keys)
