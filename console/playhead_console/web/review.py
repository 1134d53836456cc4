"""The review inbox."""

from playhead.audit.read import queries
from playhead.pipeline.messages import AppResponse
from playhead.review import inbox
from playhead_console.shadow import readiness
from playhead_console.web import golden
from playhead_console.web.charts import chart
from playhead_console.web.rendering import PAGE_SIZE, Scene, redirect, render

_MOST_DAYS = 90


def inbox_page(scene: Scene) -> AppResponse:
    db, visit, where = scene.db, scene.visit, scene.filter.on_drafts()
    shows_pending = "decided" not in visit.query
    rows = inbox.drafts(
        db, shows_pending, PAGE_SIZE + 1, scene.offset, where=str(where), values=where.values, unmasked=visit.may_review
    )
    *days, total = readiness(db, scene.filter)
    days = [day for day in days if day["unchanged"] is not None][-_MOST_DAYS:]
    points, bands = [(day["period"], day["unchanged"]) for day in days], [(day["low"], day["high"]) for day in days]
    return render(
        visit,
        "inbox.html",
        rows=rows[:PAGE_SIZE],
        page=scene.page_number,
        has_more=len(rows) > PAGE_SIZE,
        shows_pending=shows_pending,
        pending=inbox.count_pending(db, str(where), where.values),
        choices={name: queries.known_values(db, name) for name in ("app", "contract")},
        total=total,
        share=chart(points, "{:.0%}", top=1, bands=bands),
    )


def draft_page(scene: Scene) -> AppResponse:
    draft_id = scene.visit.arguments[0]
    # A golden set is kept for good, so a case is proposed from the log's own copy and never from the unmasked text.
    lasting = inbox.draft(scene.db, draft_id)
    lesson = (lasting["question"] or "", lasting["final"], lasting["sources"])
    return render(
        scene.visit,
        "draft.html",
        draft=inbox.draft(scene.db, draft_id, unmasked=scene.visit.may_review),
        proposals=golden.proposals(scene, *lesson) if lasting["status"] in ("edited", "rejected") else [],
        following=next(iter(inbox.drafts(scene.db, True, 1)), None),
    )


def decide(scene: Scene) -> AppResponse:
    form = scene.visit.form
    scene.drafts.decide(scene.db, scene.visit, form.get("action", ""), form.get("reply", ""))
    return redirect(scene.visit.path)
