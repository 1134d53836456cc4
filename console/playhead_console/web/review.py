"""The review inbox."""

from aiohttp import web

from playhead.audit.read import queries
from playhead.review import inbox
from playhead_console.readiness import readiness
from playhead_console.web import golden
from playhead_console.web.charts import chart
from playhead_console.web.rendering import PAGE_SIZE, ViewContext, redirect, render

_MOST_DAYS = 90


def inbox_page(context: ViewContext) -> web.Response:
    db = context.db
    where = context.filter.where_drafts()
    shows_pending = "decided" not in context.query
    rows = inbox.list_drafts(
        db,
        pending=shows_pending,
        limit=PAGE_SIZE + 1,
        offset=context.offset,
        where=str(where),
        values=where.values,
        unmasked=context.may_review,
    )
    *days, total = readiness(db, context.filter)
    days = [day for day in days if day["unchanged"] is not None][-_MOST_DAYS:]
    points = [(day["period"], day["unchanged"]) for day in days]
    bands = [(day["low"], day["high"]) for day in days]
    return render(
        context.request,
        "inbox.html",
        rows=rows[:PAGE_SIZE],
        page=context.page_number,
        has_more=len(rows) > PAGE_SIZE,
        shows_pending=shows_pending,
        pending=inbox.count_pending(db, str(where), where.values),
        choices={name: queries.known_values(db, name) for name in ("app", "contract")},
        total=total,
        share=chart(points, "{:.0%}", top=1, bands=bands),
    )


def draft_page(context: ViewContext) -> web.Response:
    draft_id = context.request.match_info["id"]
    # A golden set is kept for good, so a case is proposed from the log's own copy and never from the unmasked text.
    logged = inbox.get_draft(context.db, draft_id)
    proposals = []
    if logged["status"] in ("edited", "rejected"):
        proposals = golden.proposals(context, logged["question"] or "", logged["final"], logged["sources"])
    pending = inbox.list_drafts(context.db, pending=True, limit=1)
    return render(
        context.request,
        "draft.html",
        draft=inbox.get_draft(context.db, draft_id, unmasked=context.may_review),
        proposals=proposals,
        following=pending[0] if pending else None,
    )


def decide(context: ViewContext) -> web.Response:
    form = context.form
    context.drafts.decide(context.db, context.request, form.get("action", ""), form.get("reply", ""))
    return redirect(context.request.path)
