"""The review inbox."""

import hashlib
import secrets
from typing import get_args

from aiohttp import web

from playhead import jsonio
from playhead.audit.read import queries
from playhead.audit.transcript import messages_in
from playhead.database.store import Row
from playhead.errors import RequestError
from playhead.privacy.scrubbing import REDACTED
from playhead.review import inbox
from playhead_console.readiness import readiness
from playhead_console.web import golden
from playhead_console.web.charts import chart
from playhead_console.web.rendering import PAGE_SIZE, ViewContext, redirect, render

_MOST_DAYS = 90
# A reply that was refused for one of these is the model's raw output, and no text for a customer.
_UNREADABLE = ("truncated", "not_json")


def inbox_page(context: ViewContext) -> web.Response:
    db = context.db
    where = context.filter.where_drafts()
    tab: inbox.Tab = next((name for name in get_args(inbox.Tab) if name in context.query), "pending")
    rows = inbox.list_drafts(
        db,
        tab,
        limit=PAGE_SIZE + 1,
        offset=context.offset,
        where=str(where),
        values=where.values,
        unmasked=context.may_review,
    )
    *days, total = readiness(db, context.filter)
    days = [day for day in days if day["alone"] is not None][-_MOST_DAYS:]
    points = [(day["period"], day["alone"]) for day in days]
    bands = [(day["alone_low"], day["alone_high"]) for day in days]
    return render(
        context.request,
        "inbox.html",
        rows=rows[:PAGE_SIZE],
        page=context.page_number,
        has_more=len(rows) > PAGE_SIZE,
        tab=tab,
        counts={name: inbox.count_drafts(db, name, str(where), where.values) for name in get_args(inbox.Tab)},
        choices={name: queries.known_values(db, name) for name in ("app", "contract")},
        total=total,
        share=chart(points, "{:.0%}", top=1, bands=bands),
    )


def draft_page(context: ViewContext, problem: RequestError | None = None) -> web.Response:
    """A draft. After a `problem` with a decision, it still holds all that was typed."""
    draft_id = context.request.match_info["id"]
    draft = inbox.get_draft(context.db, draft_id, unmasked=context.may_review)
    where = context.filter.where_drafts()
    return render(
        context.request,
        "draft.html",
        problem.status if problem else 200,
        draft=draft,
        messages=messages_in(draft["prompt"]),
        is_raw=_is_raw(draft),
        lacks_secret=REDACTED in (draft["answer"] or ""),
        is_open_elsewhere=draft["is_claimed"] and draft["claimed_by"] != context.reviewer,
        form=context.form if problem else _new_form(draft),
        problem=problem,
        golden=golden.offer(context, draft_id) if draft["status"] in ("edited", "rejected") else golden.Offer(),
        pending=inbox.count_drafts(context.db, "pending", str(where), where.values),
    )


def decide(context: ViewContext) -> web.Response:
    form = context.form
    fields: jsonio.Object = {"action": form.get("action"), "reply": form.get("reply")}
    key = None
    # Another program may post the action and the reply alone.
    if "form" in form:
        fields |= {"sources": form.get("sources", "").splitlines(), "handoff": "handoff" in form}
        key = hashlib.sha256(jsonio.dumps(form)).hexdigest()[:24]
    draft = inbox.get_draft(context.db, context.request.match_info["id"], unmasked=True)
    try:
        if key and draft["status"] == "pending":
            _check_form(form, draft)
        context.drafts.decide(context.db, context.request, fields, key)
    except RequestError as error:
        return draft_page(context, error)
    return redirect(context.request.path, **context.query)


def open_next(context: ViewContext) -> web.Response:
    """Goes to a waiting draft that fits the filter and that no other reviewer was sent to."""
    where = context.filter.where_drafts()
    draft_id = inbox.claim_next(context.db, context.reviewer, str(where), where.values)
    return redirect(f"/_/inbox/{draft_id}" if draft_id else "/_/inbox", **context.query)


def _is_raw(draft: Row) -> bool:
    return any(code in draft["reasons"] for code in _UNREADABLE)


def _new_form(draft: Row) -> dict[str, str]:
    reply = "" if _is_raw(draft) else draft["answer"] or ""
    fields = {"form": secrets.token_hex(8), "reply": reply, "sources": "\n".join(draft["sources"])}
    return fields | ({"handoff": "1"} if draft["handoff"] else {})


def _check_form(form: dict[str, str], draft: Row) -> None:
    """Raises for a click that the reviewer is unlikely to have meant."""
    reply = form.get("reply", "")
    if form.get("action") != "reject":
        if REDACTED in reply and REDACTED in (draft["answer"] or ""):
            raise RequestError(400, "redacted", f"The customer would read {REDACTED}. Put the link back, or remove it.")
    elif reply.split() != _new_form(draft)["reply"].split() and "sure" not in form:
        raise RequestError(
            400, "edited", "You have changed the answer, and rejecting would discard that. Choose again."
        )
