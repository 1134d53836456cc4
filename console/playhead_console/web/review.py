"""The review inbox."""

from aiohttp import web

from playhead.audit.read import queries
from playhead.review import inbox
from playhead_console.shadow import readiness
from playhead_console.web import golden
from playhead_console.web.charts import chart
from playhead_console.web.rendering import PAGE_SIZE, ViewContext, redirect, render

_MOST_DAYS = 90


def inbox_page(context: ViewContext) -> web.Response:
    db = context.db
    where = context.filter.on_drafts()
    shows_pending = "decided" not in context.query
    rows = inbox.drafts(
        db,
        shows_pending,
        PAGE_SIZE + 1,
        context.offset,
        where=str(where),
        values=where.values,
        unmasked=context.may_review,
    )
    *days, total = readiness(db, context.filter)
    days = [day for day in days if day["unchanged"] is not None][-_MOST_DAYS:]
    points, bands = [(day["period"], day["unchanged"]) for day in days], [(day["low"], day["high"]) for day in days]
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
    lasting = inbox.draft(context.db, draft_id)
    lesson = (lasting["question"] or "", lasting["final"], lasting["sources"])
    return render(
        context.request,
        "draft.html",
        draft=inbox.draft(context.db, draft_id, unmasked=context.may_review),
        proposals=golden.proposals(context, *lesson) if lasting["status"] in ("edited", "rejected") else [],
        following=next(iter(inbox.drafts(context.db, True, 1)), None),
    )


def decide(context: ViewContext) -> web.Response:
    form = context.form
    context.drafts.decide(context.db, context.request, form.get("action", ""), form.get("reply", ""))
    return redirect(context.request.path)
