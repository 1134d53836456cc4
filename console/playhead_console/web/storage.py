"""What the log stores, what it masks, and for how long."""

from aiohttp import web

from playhead.audit.read import statistics
from playhead.audit.read.filters import Filter
from playhead.database import store_for
from playhead.review import inbox
from playhead_console.web.rendering import ViewContext, render

_MOST_ERASURES = 10


def storage(context: ViewContext) -> web.Response:
    db = context.db
    return render(
        context.request,
        "storage.html",
        settings=context.settings,
        name=store_for(context.settings).name,
        megabytes=db.size() / 1e6,
        exchanges=statistics.count_exchanges(db, Filter(all=True)),
        oldest=db.value("select min(at) from exchange_log"),
        pending=inbox.count_drafts(db, "pending"),
        erasures=list(db.rows("select * from erasure_log order by at desc limit ?", [_MOST_ERASURES])),
    )
