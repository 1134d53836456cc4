"""Drafts in the database. Every change to a draft's state is made here.

A draft starts as `pending`, and becomes `sent`, `edited`, `rejected` or `expired` once. From then until the app takes
the decision, `next_try_at` is set. `draft_log` holds the text that the log may keep, and `draft_text` the unmasked one.
A reply is *lost* if its unmasked text had to go before the app took it.
"""

import json
from collections.abc import Callable, Sequence
from typing import Literal

from playhead import clock, jsonio
from playhead.database.store import Connection, Row, Values, placeholders
from playhead.errors import RequestError
from playhead.review.drafts import Action, Draft, DraftText, ReviewerDecision
from playhead.words import folded

Tab = Literal["pending", "decided", "undelivered"]
STATUSES = ("sent", "edited", "rejected", "pending", "expired")
_LONGEST_REPLY = 200_000
_MOST_SOURCES = 100
_CLAIM_SECONDS = 600
# The columns that a log of an earlier format lacks, until something writes to it.
_LATER_COLUMNS = {"final_sources": None, "final_handoff": None, "claimed_until": None, "is_lost": 0, "prompt": None}
_LONGEST_PAUSE_SECONDS = 600
_DUE_DELIVERIES = "select id from draft_log where next_try_at <= ? order by next_try_at limit ?"


def add_draft(db: Connection, draft: Draft) -> None:
    labels = {name: getattr(draft, name) for name in ("id", "at", "app", "contract", "kind", "reasons")}
    state = {"handoff": None if draft.handoff is None else int(draft.handoff), "status": "pending", "tries": 0}
    db.insert("draft_log", labels | state | (_text_columns(draft.logged_text) if draft.logged_text else {}))
    db.insert(
        "draft_text",
        {"id": draft.id, "expires_at": draft.expires_at, "prompt": draft.prompt} | _text_columns(draft.text),
    )


def list_drafts(
    db: Connection,
    tab: Tab,
    *,
    limit: int,
    offset: int = 0,
    where: str = "1 = 1",
    values: Values = (),
    unmasked: bool = False,
) -> list[Row]:
    """Pending drafts with the longest wait first; others with the newest first."""
    order = "at" if tab == "pending" else "at desc"
    sql = f"select * from draft_log where {_in_tab(db, tab)} and {where} order by {order} limit ? offset ?"
    return [_with_text(db, row, unmasked) for row in list(db.rows(sql, [*values, limit, offset]))]


def get_draft(db: Connection, draft_id: str, *, unmasked: bool = False) -> Row:
    """One draft. With `unmasked`, it has its unmasked text if that is still kept."""
    row = db.row("select * from draft_log where id = ?", [draft_id])
    if row is None:
        raise RequestError(404, "no_draft", "There is no such draft. Its id is in the x-playhead-draft header.")
    return _with_text(db, row, unmasked)


def has_draft(db: Connection, exchange_id: str) -> bool:
    return db.value("select 1 from draft_log where id = ?", [exchange_id]) is not None


def count_drafts(db: Connection, tab: Tab, where: str = "1 = 1", values: Values = ()) -> int:
    return db.value(f"select count(*) from draft_log where {_in_tab(db, tab)} and {where}", values) or 0


def claim_next(db: Connection, reviewer: str, where: str, values: Values) -> str | None:
    """The id of the oldest pending draft that nobody has open. For ten minutes it is handed to nobody else."""
    is_free = "status = 'pending' and (claimed_until is null or claimed_until <= ?)"
    with db.writing():
        sql = f"select id from draft_log where {is_free} and {where} order by at limit 1"
        draft_id: str | None = db.value(sql, [clock.now(), *values])
        claim = "update draft_log set claimed_by = ?, claimed_until = ? where id = ?"
        db.execute(claim, [reviewer, clock.now(_CLAIM_SECONDS), draft_id])
    return draft_id


def decide(
    db: Connection,
    draft_id: str,
    decision: ReviewerDecision,
    keep_seconds: int,
    redact: Callable[[DraftText, bool], DraftText | None],
) -> None:
    """Records a decision, unless the draft already has one.

    `redact` gives what the log may keep of a draft's texts, given whether its answer was refused.
    """
    with db.writing():
        row = get_draft(db, draft_id, unmasked=True)
        if decision.key and decision.key == row["decision_key"]:
            return
        if row["status"] != "pending" or not row["is_unmasked"]:
            by = f" by {row['reviewer']}" if row["reviewer"] else ""
            state = "expired" if row["status"] == "pending" else row["status"]
            raise RequestError(409, "already_decided", f"This draft was already {state}{by}. Nothing was changed.")
        sources = tuple(row["sources"])
        final = _final_text(decision.action, row["answer"], decision.reply)
        final_sources = sources if decision.sources is None else _checked_sources(decision.sources)
        handoff = bool(row["handoff"] if decision.handoff is None else decision.handoff)
        is_unchanged = (final, final_sources, handoff) == (row["answer"], sources, bool(row["handoff"]))
        now = clock.now()
        changes = {
            "status": "rejected" if final is None else "sent" if is_unchanged else "edited",
            "reviewer": decision.reviewer,
            "decided_at": now,
            "next_try_at": now,
            "decision_key": decision.key,
            "final_handoff": int(handoff),
        }
        # The other texts are masked again with the final one, so that a placeholder is the same value in all.
        unmasked = DraftText(row["question"], row["answer"], sources, final, final_sources)
        if final and (logged := redact(unmasked, bool(row["reasons"]))):
            changes |= _text_columns(logged)
        _update(db, "draft_log", draft_id, changes)
        _update(db, "draft_text", draft_id, _text_columns(unmasked) | {"expires_at": clock.now(keep_seconds)})


def get_decision(db: Connection, draft_id: str) -> Row:
    """A draft as the app may see it. The answer is in it only once a reviewer has approved it."""
    row = get_draft(db, draft_id, unmasked=True)
    shown = {name: row[name] for name in ("id", "app", "contract", "status", "decided_at")}
    has_reply = row["is_unmasked"] and row["final"] is not None
    return shown | {
        "reply": row["final"] if has_reply else None,
        "sources": row["final_sources"] if has_reply else [],
        "handoff": bool(row["final_handoff"]) if row["status"] in ("sent", "edited") else None,
        "taken": row["taken_at"] is not None,
        "lost": bool(row["is_lost"]),
    }


def list_untaken(db: Connection, app: str | None = None, limit: int = 100) -> list[Row]:
    """The decisions that the app has not taken yet."""
    sql = f"select id from draft_log where next_try_at is not null {'and app = ?' if app else ''} order by id limit ?"
    return [get_decision(db, draft_id) for (draft_id,) in db.execute(sql, [app, limit] if app else [limit]).fetchall()]


def mark_taken(db: Connection, draft_id: str) -> None:
    """Records that the app has the decision. A draft that is undecided or purged is left alone."""
    with db.writing():
        taken = "update draft_log set taken_at = ?, next_try_at = null where id = ? and next_try_at is not null"
        if db.execute(taken, [clock.now(), draft_id]).rowcount:
            _drop_unmasked(db, [draft_id])


def has_due_delivery(db: Connection) -> bool:
    """Whether a decision is waiting to be sent to the webhook now."""
    return db.value(_DUE_DELIVERIES, [clock.now(), 1]) is not None


def claim_due_deliveries(db: Connection, limit: int, seconds: int) -> list[Row]:
    """The decisions to send to the webhook now. No other replica gets them for `seconds`."""
    with db.writing():
        ids = [draft_id for (draft_id,) in db.execute(_DUE_DELIVERIES, [clock.now(), limit]).fetchall()]
        claims = [[clock.now(seconds), draft_id] for draft_id in ids]
        db.execute_many("update draft_log set tries = tries + 1, next_try_at = ? where id = ?", claims)
        return [get_decision(db, draft_id) for draft_id in ids]


def postpone_delivery(db: Connection, draft_id: str) -> int:
    """Sets the next try after a failed delivery, and returns the pause in seconds. It doubles with each try."""
    tries = db.value("select tries from draft_log where id = ?", [draft_id]) or 1
    pause: int = min(2 ** min(tries - 1, 10), _LONGEST_PAUSE_SECONDS)
    sql = "update draft_log set next_try_at = ? where id = ? and next_try_at is not null"
    db.execute(sql, [clock.now(pause), draft_id])
    return pause


def expire(db: Connection) -> None:
    """Deletes the unmasked text whose time is up."""
    due = "select id from draft_text where expires_at <= ?"
    if db.value(due, [clock.now()]):
        with db.writing():
            _drop_unmasked(db, [draft_id for (draft_id,) in db.execute(due, [clock.now()]).fetchall()])


def ids_with_text(db: Connection, terms: Sequence[str], where: str, values: Values) -> list[str]:
    """The drafts that hold all the terms in their unmasked text, or in the reply that a reviewer wrote."""
    unmasked = "question || ' ' || answer || ' ' || coalesce(final, '') || ' ' || coalesce(prompt, '')"
    sql = f"""
        select id, coalesce((select {unmasked} from draft_text where draft_text.id = draft_log.id), final)
        from draft_log where {where}"""
    wanted = [f" {folded(term)} " for term in terms]
    texts = ((draft_id, f" {folded(text)} ") for draft_id, text in db.execute(sql, values) if text)
    return [draft_id for draft_id, text in texts if all(term in text for term in wanted)]


def forget_drafts(db: Connection, draft_ids: Sequence[str]) -> None:
    """Deletes all the text of these drafts, masked or not."""
    _drop_unmasked(db, draft_ids)
    erase = "update draft_log set question = null, answer = null, sources = null, final = null, final_sources = null"
    db.execute_many(f"{erase} where id = ?", [[draft_id] for draft_id in draft_ids])


def delete_drafts(db: Connection, draft_ids: Sequence[str]) -> None:
    for table in ("draft_text", "draft_log"):
        db.execute(f"delete from {table} where id in {placeholders(draft_ids)}", draft_ids)


def count_by_status(db: Connection, period_length: int, where: str, values: Values) -> list[Row]:
    """Shadow drafts counted for each day or month: by status, as hand-offs, and as answers that needed nobody."""
    conditions = {status: f"status = '{status}'" for status in STATUSES} | {
        "handoffs": "status <> 'pending' and handoff = 1",
        "answered_alone": "status = 'sent' and coalesce(handoff, 0) = 0",
    }
    counts = (f"sum(case when {condition} then 1 else 0 end) as {name}" for name, condition in conditions.items())
    sql = f"select substr(at, 1, {period_length}) as period, {', '.join(counts)} from draft_log"
    return list(db.rows(f"{sql} where kind = 'shadow' and {where} group by 1 order by 1", values))


def _in_tab(db: Connection, tab: Tab) -> str:
    """The condition for the drafts that a tab of the inbox lists."""
    if tab == "undelivered":
        is_lost = " or is_lost = 1" if db.has("is_lost") else ""
        return f"status in ('sent', 'edited') and (taken_at is null{is_lost})"
    return "status = 'pending'" if tab == "pending" else "status <> 'pending'"


def _update(db: Connection, table: str, draft_id: str, changes: Row) -> None:
    assignments = ", ".join(f"{name} = ?" for name in changes)
    db.execute(f"update {table} set {assignments} where id = ?", [*changes.values(), draft_id])


def _drop_unmasked(db: Connection, draft_ids: Sequence[str]) -> None:
    """Deletes drafts' unmasked text. Those still pending expire, and the app is told so."""
    now = clock.now()
    mark_lost = "update draft_log set is_lost = 1 where id = ? and status in ('sent', 'edited') and taken_at is null"
    db.execute_many(mark_lost, [[draft_id] for draft_id in draft_ids])
    mark_expired = (
        "update draft_log set status = 'expired', decided_at = ?, next_try_at = ? where id = ? and status = 'pending'"
    )
    db.execute_many(mark_expired, [[now, now, draft_id] for draft_id in draft_ids])
    db.execute_many("delete from draft_text where id = ?", [[draft_id] for draft_id in draft_ids])
    db.request_wipe()


def _final_text(action: Action, answer: str, text: str) -> str | None:
    """The reply that the customer gets, or None for a rejected draft."""
    if action == "reject":
        return None
    # Browsers send every line break as CRLF, which is no edit.
    edited = jsonio.printable(text).replace("\r\n", "\n").replace("\0", "").strip()
    final = answer if action == "send" or edited == answer.replace("\r\n", "\n").strip() else edited
    if not 0 < len(final.strip()) <= _LONGEST_REPLY:
        raise RequestError(
            400, "bad_reply", f"A reply has 1 to {_LONGEST_REPLY:,} characters. Write one, or reject the draft."
        )
    return final


def _checked_sources(sources: Sequence[str]) -> tuple[str, ...]:
    if len(sources) > _MOST_SOURCES or sum(map(len, sources)) > _LONGEST_REPLY:
        raise RequestError(400, "bad_reply", f"A reply has up to {_MOST_SOURCES} short sources. Remove some.")
    return tuple(filter(None, (jsonio.printable(source).strip() for source in sources)))


def _text_columns(text: DraftText) -> Row:
    return {
        "question": text.question,
        "answer": text.answer,
        "sources": jsonio.dumps_text(text.sources),
        "final": text.final,
        "final_sources": jsonio.dumps_text(text.final_sources) if text.final else None,
    }


def _with_text(db: Connection, row: Row, unmasked: bool) -> Row:
    now = clock.now()
    text = db.row("select * from draft_text where id = ? and expires_at > ?", [row["id"], now]) if unmasked else None
    row = _LATER_COLUMNS | row | (text or {})
    return row | {
        "is_unmasked": text is not None,
        "is_claimed": row["status"] == "pending" and (row["claimed_until"] or "") > now,
        "sources": json.loads(row["sources"] or "[]"),
        "final_sources": json.loads(row["final_sources"] or row["sources"] or "[]"),
        "final_handoff": row["handoff"] if row["final_handoff"] is None else row["final_handoff"],
    }
