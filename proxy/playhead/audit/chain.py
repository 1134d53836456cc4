"""The hash chain over refusals, which shows a row that was edited or removed."""

import hashlib
import json
from dataclasses import dataclass, field

from playhead.audit.exchange import Exchange
from playhead.database.store import Connection, Row, Values, insertion

# The order of these columns and their spelling as JSON are part of the log's format.
COLUMNS = ("exchange_id", "at", "app", "run", "source", "attempt", "model", "contract", "reason", "field", "action")
_INSERT = insertion("refusal_log", ("seq", *COLUMNS, "hash"))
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
    refusals: int = 0
    purged: int = 0
    head: str = ""
    problems: list[str] = field(default_factory=list)
    erasures: list[Row] = field(default_factory=list)


def link(previous: str, values: Values) -> str:
    return hashlib.sha256(json.dumps([previous, *values], default=repr).encode()).hexdigest()


def append(db: Connection, refused: list[Exchange]) -> None:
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


def verify(db: Connection, kept_head: str | None = None) -> Verification:
    """`kept_head` is a head that an earlier verification printed. It must still be a link of the chain."""
    with db.snapshot():
        result = Verification(erasures=list(db.rows("select * from erasure_log order by at")))
        if state := db.row("select * from log_state"):
            _walk(db, state, result)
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


def _walk(db: Connection, state: Row, result: Verification) -> None:
    last, result.head, result.purged = state["anchor_seq"], state["anchor_hash"], state["anchor_seq"]
    for *values, stored in db.execute(f"select seq, {', '.join(COLUMNS)}, hash from refusal_log order by seq"):
        seq, exchange_id = values[:2]
        if seq != last + 1:
            result.problems.append(f"Refusals before number {seq} (exchange {exchange_id}) were removed.")
        elif link(result.head, values) != stored:
            result.problems.append(f"Refusal number {seq} (exchange {exchange_id}) was edited.")
        last, result.head, result.refusals = seq, stored, result.refusals + 1
    if (last, result.head) != (state["head_seq"], state["head_hash"]):
        result.problems.append(f"The chain does not end where it should: refusals after number {last} were removed.")
