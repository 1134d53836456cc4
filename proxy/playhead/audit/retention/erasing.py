"""Taking things out of the log. Each erasure is itself recorded."""

import time
from collections.abc import Sequence

from playhead import clock
from playhead.audit import chain, hourly
from playhead.database.store import Connection
from playhead.errors import PlayheadError, UndecidedError
from playhead.review.inbox import forget_drafts

_BATCH = 500
# Between batches, which lets traffic's rows in.
_PAUSE_SECONDS = 0.01
# The chain can only lose its oldest end, so a refused exchange waits for all that were written before it.
_OLDEST_REFUSED = """
select seq, at, id from exchange_log
where id in (select exchange_id from refusal_log where refusal_log.seq <= ? order by refusal_log.seq limit ?)"""
_NEVER_REFUSED = """
select seq, at, id from exchange_log
where at < ? and not exists (select 1 from refusal_log where exchange_id = exchange_log.id) order by at limit ?"""


class BrokenChainError(PlayheadError):
    exit_code = 1


def purge(db: Connection, before: str) -> int:
    """Delete everything older than a moment, and say how many exchanges that was."""
    if problems := chain.verify(db).problems:
        raise BrokenChainError(
            f"Nothing was purged, since that could hide this: {problems[0]} See `playhead audit verify`."
        )
    first_kept = db.value("select min(seq) from refusal_log where at >= ?", [before])
    last_gone = (
        first_kept - 1 if first_kept else db.value("select max(seq) from refusal_log where at < ?", [before]) or 0
    )
    purged = 0
    while count := _purge_oldest_refused(db, last_gone):
        purged += count
        time.sleep(_PAUSE_SECONDS)
    with db.writing():
        db.execute("delete from gate_report where id in (select id from gate_log where at < ?)", [before])
        db.execute("delete from gate_log where at < ?", [before])
    while batch := db.execute(_NEVER_REFUSED, [before, _BATCH]).fetchall():
        with db.writing():
            purged += _delete_exchanges(db, batch)
        time.sleep(_PAUSE_SECONDS)
    _record(db, f"purge before {before}", purged)
    return purged


def forget(db: Connection, exchange_ids: Sequence[str]) -> None:
    """Erase the text of these exchanges. That they happened, and why they were refused, stays."""
    for start in range(0, len(exchange_ids), _BATCH):
        batch = exchange_ids[start : start + _BATCH]
        with db.writing():
            numbers = db.execute(f"select seq from exchange_log where id in {_marks(batch)}", batch).fetchall()
            _delete_text(db, [seq for (seq,) in numbers])
            forget_drafts(db, batch)
        time.sleep(_PAUSE_SECONDS)
    _record(db, "forget", len(exchange_ids))


def wipe(db: Connection, *, compact: bool) -> None:
    """Clear the disk of what `purge` and `forget` have deleted."""
    db.request_wipe()
    db.wipe_index()
    if compact:
        db.compact()
    if not db.wipe_if_requested():
        raise UndecidedError(
            "Deleted text is still on disk, because another program is in the middle of reading the log. "
            "Let it finish, then run `playhead audit compact`."
        )


def _purge_oldest_refused(db: Connection, last_gone: int) -> int:
    """Exchanges go together with their refusals, so that the log verifies at every moment."""
    with db.writing():
        if not (rows := db.execute(_OLDEST_REFUSED, [last_gone, _BATCH]).fetchall()):
            return 0
        ids = [exchange_id for _, _, exchange_id in rows]
        anchor = db.value(f"select max(seq) from refusal_log where exchange_id in {_marks(ids)}", ids)
        db.execute(
            "update log_state set anchor_seq = ?, anchor_hash = (select hash from refusal_log where seq = ?)",
            [anchor, anchor],
        )
        db.execute("delete from refusal_log where seq <= ?", [anchor])
        return _delete_exchanges(db, rows)


def _delete_exchanges(db: Connection, rows: Sequence[tuple[int, str, str]]) -> int:
    numbers, times, ids = zip(*rows, strict=True)
    _delete_text(db, numbers)
    hourly.subtract(db, f"seq in {_marks(numbers)}", numbers, min(times), max(times))
    db.execute(f"delete from exchange_log where seq in {_marks(numbers)}", numbers)
    for table in ("draft_text", "draft_log"):
        db.execute(f"delete from {table} where id in {_marks(ids)}", ids)
    return len(rows)


def _delete_text(db: Connection, numbers: Sequence[int]) -> None:
    db.unindex_text(f"seq in {_marks(numbers)} and seq <= (select indexed_seq from log_state)", numbers)
    db.execute(f"delete from exchange_text where seq in {_marks(numbers)}", numbers)


def _record(db: Connection, command: str, exchanges: int) -> None:
    if exchanges:
        db.insert("erasure_log", {"at": clock.now(), "command": command, "exchanges": exchanges})


def _marks(values: Sequence[object]) -> str:
    return f"({', '.join('?' * len(values)) or 'null'})"
