"""The hash chain over refusals, which shows a row that was edited or removed.

Each refusal's hash covers its row and the hash before it. The *head* is the newest link. The *anchor* is the last link
that was purged, from which verification starts. Only this module moves either.
"""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from playhead.audit.exchange import Exchange
from playhead.database.store import Connection, Row, Values, insert_sql, placeholders

# The order of these columns and their spelling as JSON are part of the log's format.
COLUMNS = ("exchange_id", "at", "app", "run", "source", "attempt", "model", "contract", "reason", "field", "action")
_INSERT = insert_sql("refusal_log", ("seq", *COLUMNS, "hash"))
_MOST_PROBLEMS = 20
_UNLISTED = """
select id from exchange_log where verdict = 'refused'
and not exists (select 1 from refusal_log where exchange_id = exchange_log.id) limit ?"""
_CONTRADICTED = """
select distinct exchange_id from refusal_log left join exchange_log on id = exchange_id
where id is null or coalesce(verdict, '') <> 'refused' limit ?"""
_MISREPORTED = f"select {', '.join(COLUMNS)} from refusal_log except select {', '.join(COLUMNS)} from refusals limit 1"


@dataclass
class Verification:
    """What `verify` found. The chain is intact if there are no problems."""

    refusals: int = 0
    purged: int = 0
    head: str = ""
    problems: list[str] = field(default_factory=list)
    erasures: list[Row] = field(default_factory=list)


def link(previous: str, values: Values) -> str:
    """The hash of a refusal's values and the previous hash."""
    return hashlib.sha256(json.dumps([previous, *values], default=repr).encode()).hexdigest()


def append(db: Connection, refused: list[Exchange]) -> None:
    """Adds a link for each reason of these exchanges. Call it inside `db.writing()`."""
    ((seq, head),) = db.execute("select head_seq, head_hash from log_state").fetchall()
    rows = []
    for row in refused:
        for reason in row.reasons:
            seq += 1
            shared = (seq, row.id, row.at, row.app, row.run, row.source, row.attempt, row.model, row.contract)
            values = (*shared, reason.code, reason.field, row.action)
            head = link(head, values)
            rows.append((*values, head))
    db.execute_many(_INSERT, rows)
    db.execute("update log_state set head_seq = ?, head_hash = ?", [seq, head])


def last_seq_before(db: Connection, before: str) -> int:
    """The number of the last link in the unbroken stretch of oldest links that are older than `before`, or 0."""
    first_kept: int | None = db.value("select min(seq) from refusal_log where at >= ?", [before])
    if first_kept:
        return first_kept - 1
    return db.value("select max(seq) from refusal_log where at < ?", [before]) or 0


def delete_through(db: Connection, exchange_ids: Sequence[str]) -> None:
    """Deletes all links up to the last one of these exchanges, which becomes the anchor."""
    sql = f"select max(seq) from refusal_log where exchange_id in {placeholders(exchange_ids)}"
    anchor = db.value(sql, exchange_ids)
    db.execute(
        "update log_state set anchor_seq = ?, anchor_hash = (select hash from refusal_log where seq = ?)",
        [anchor, anchor],
    )
    db.execute("delete from refusal_log where seq <= ?", [anchor])


def verify(db: Connection, kept_head: str | None = None) -> Verification:
    """Checks the whole chain. `kept_head`, a head from an earlier verification, must still be one of its links."""
    with db.snapshot():
        result = Verification(erasures=list(db.rows("select * from erasure_log order by at")))
        if state := db.row("select * from log_state"):
            _check_links(db, state, result)
        else:
            result.problems.append("The record of the chain's ends was removed.")
        for sql, problem in (
            (_UNLISTED, "was refused, but has no refusal row"),
            (_CONTRADICTED, "was removed, or its verdict was edited"),
        ):
            result.problems += [f"Exchange {found} {problem}." for (found,) in db.execute(sql, [_MOST_PROBLEMS])]
        if db.value("select count(*) from refusals") != result.refusals or db.row(_MISREPORTED):
            result.problems.append("The `refusals` view was changed: it does not show every row as it is.")
        is_anchor = state is not None and kept_head == state["anchor_hash"]
        if kept_head and not is_anchor and not db.value("select count(*) from refusal_log where hash = ?", [kept_head]):
            result.problems.append(
                "The head that you kept is not in the chain: it was rewritten, or purged past that head."
            )
    return result


def _check_links(db: Connection, state: Row, result: Verification) -> None:
    """Follows the chain from its anchor to its head, and fills in `result`."""
    last = state["anchor_seq"]
    result.purged = state["anchor_seq"]
    result.head = state["anchor_hash"]
    for *values, stored in db.execute(f"select seq, {', '.join(COLUMNS)}, hash from refusal_log order by seq"):
        seq, exchange_id = values[:2]
        if seq != last + 1:
            result.problems.append(f"Refusals before number {seq} (exchange {exchange_id}) were removed.")
        elif link(result.head, values) != stored:
            result.problems.append(f"Refusal number {seq} (exchange {exchange_id}) was edited.")
        last = seq
        result.head = stored
        result.refusals += 1
    if (last, result.head) != (state["head_seq"], state["head_hash"]):
        result.problems.append(f"The chain does not end where it should: refusals after number {last} were removed.")
