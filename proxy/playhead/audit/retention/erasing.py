"""Purging, forgetting and wiping. Each purge and each forgetting is itself logged."""

import time
from collections.abc import Callable, Sequence
from functools import partial

from playhead import clock
from playhead.audit import gate_runs, turned_away, turns
from playhead.audit.derived import chain, hourly, search
from playhead.audit.read import queries
from playhead.audit.read.filters import Filter
from playhead.database.schema import EXCHANGE_TEXT, TURN_TEXT
from playhead.database.store import Connection, placeholders
from playhead.display import counted
from playhead.errors import PlayheadError, UndecidedError
from playhead.review import inbox

_BATCH = 500
# Between batches, which lets traffic's rows in.
_PAUSE_SECONDS = 0.01
# The chain can only lose its oldest end, so a refused exchange waits for all that were written before it.
_OLDEST_REFUSED = """
select seq, at, id from exchange_log
where id in (select exchange_id from refusal_log where refusal_log.seq <= ? order by refusal_log.seq limit ?)
order by (select min(refusal_log.seq) from refusal_log where exchange_id = exchange_log.id)"""
_NEVER_REFUSED = """
select seq, at, id from exchange_log
where at < ? and not exists (select 1 from refusal_log where exchange_id = exchange_log.id) order by at limit ?"""
# Rewriting so much takes less time than a reply will wait for its row.
_SMALL_LOG_BYTES = 100_000_000


class BrokenChainError(PlayheadError):
    """The hash chain does not verify."""

    exit_code = 1


def parse_cutoff(older_than: str) -> str:
    """The moment that `--older-than` names. A value that could purge more than was meant is an error."""
    before = clock.moment(older_than, "--older-than")
    if older_than.strip().lower().endswith("m"):
        raise PlayheadError("--older-than: `m` could be minutes or months. Write days, as in 180d, or hours.")
    if before > clock.now():
        raise PlayheadError(f"--older-than: {before} is in the future. To purge everything, write 0s.")
    return before


def purge(db: Connection, before: str, should_stop: Callable[[], bool] = lambda: False) -> int:
    """Deletes everything older than `before`, and returns the number of exchanges deleted."""
    inbox.expire(db)
    if problems := chain.verify(db).problems:
        raise BrokenChainError(
            f"Nothing was purged, since that could hide this: {problems[0]} See `playhead audit verify`."
        )
    last_link = chain.last_seq_before(db, before)
    gate_runs.delete_before(db, before)
    turned_away.delete_before(db, before)
    purged = 0
    for delete_batch in (partial(_purge_oldest_refused, db, last_link), partial(_purge_never_refused, db, before)):
        while not should_stop() and (count := delete_batch()):
            purged += count
            time.sleep(_PAUSE_SECONDS)
    _log_erasure(db, f"purge before {before}", purged)
    return purged


def why_not_purged(db: Connection, before: str) -> str | None:
    """A message if refused exchanges from before that moment are still there after a purge."""
    left = db.value("select count(distinct exchange_id) from refusal_log where at < ?", [before])
    oldest = db.row("select exchange_id, at from refusal_log order by seq limit 1")
    if not (left and oldest):
        return None
    return (
        f"{counted(left, 'refused exchange')} stayed, because the hash chain can only lose its oldest end. Its oldest "
        f"link is exchange {oldest['exchange_id']}, dated {oldest['at']}. If that clock was wrong, erase their text "
        f"with `playhead audit forget --until {before[:19]}`."
    )


def matching_ids(db: Connection, row_filter: Filter) -> list[str]:
    """The exchanges that a filter chooses. A search also reads drafts, which hold what the log has masked."""
    ids = queries.exchange_ids(db, row_filter)
    if row_filter.text:
        where = row_filter.where_drafts()
        ids += inbox.ids_with_text(db, search.parse_terms(row_filter.text), str(where), where.values)
    return list(dict.fromkeys(ids))


def forget(db: Connection, exchange_ids: Sequence[str]) -> None:
    """Deletes the text of these exchanges. That they happened, and why they were refused, stays."""
    for start in range(0, len(exchange_ids), _BATCH):
        ids = exchange_ids[start : start + _BATCH]
        rows = db.execute(f"select seq, at, id from exchange_log where id in {placeholders(ids)}", ids).fetchall()
        while rows:
            with db.writing():
                batch = _within_size(db, rows)
                _delete_text(db, [seq for seq, _, _ in batch])
                inbox.forget_drafts(db, [exchange_id for _, _, exchange_id in batch])
            del rows[: len(batch)]
            time.sleep(_PAUSE_SECONDS)
    _log_erasure(db, "forget", len(exchange_ids))


def is_quick_to_compact(db: Connection) -> bool:
    """Whether the log is small enough to be rewritten while traffic waits."""
    return db.size() <= _SMALL_LOG_BYTES


def wipe(db: Connection, *, compact: bool) -> None:
    """Clears the disk of what `purge` and `forget` have deleted."""
    db.request_wipe()
    db.wipe_index()
    if compact:
        db.compact()
    if not db.wipe_if_requested():
        raise UndecidedError(
            "Deleted text is still on disk, because another program is in the middle of reading the log. "
            "Let it finish, then run `playhead audit compact`."
        )


def _purge_oldest_refused(db: Connection, last_link: int) -> int:
    """Deletes a batch of exchanges with their refusals, so that the log always verifies. Returns its size."""
    with db.writing():
        if not (rows := _within_size(db, db.execute(_OLDEST_REFUSED, [last_link, _BATCH]).fetchall())):
            return 0
        chain.delete_through(db, [exchange_id for _, _, exchange_id in rows])
        return _delete_exchanges(db, rows)


def _purge_never_refused(db: Connection, before: str) -> int:
    rows = db.execute(_NEVER_REFUSED, [before, _BATCH]).fetchall()
    with db.writing():
        return _delete_exchanges(db, _within_size(db, rows)) if rows else 0


def _within_size(db: Connection, rows: Sequence[tuple[int, str, str]]) -> Sequence[tuple[int, str, str]]:
    """The first of these exchanges, as many as can lose their text without delaying other writers."""
    seqs = [seq for seq, _, _ in rows]
    size = f"coalesce(prompt_length, 0) + {EXCHANGE_TEXT.length}"
    sizes = dict(
        db.execute(f"select seq, {size} from exchange_text where seq in {placeholders(seqs)}", seqs).fetchall()
    )
    return rows[: len(search.within_size([(seq, sizes.get(seq, 0)) for seq in seqs]))]


def _delete_exchanges(db: Connection, rows: Sequence[tuple[int, str, str]]) -> int:
    seqs, times, ids = zip(*rows, strict=True)
    _delete_text(db, seqs)
    hourly.subtract(db, f"seq in {placeholders(seqs)}", seqs, min(times), max(times))
    db.execute(f"delete from exchange_log where seq in {placeholders(seqs)}", seqs)
    inbox.delete_drafts(db, ids)
    return len(rows)


def _delete_text(db: Connection, seqs: Sequence[int]) -> None:
    """Deletes the exchanges' own text, and the turns that no other exchange has."""
    used = db.execute(
        f"select last_turn, calls_seq from exchange_text where seq in {placeholders(seqs)}", seqs
    ).fetchall()
    search.delete_texts(db, EXCHANGE_TEXT, seqs)
    texts = sorted(turns.delete_unused_nodes(db, (node for node, _ in used)) | {calls for _, calls in used if calls})
    for start in range(0, len(texts), _BATCH):
        search.delete_texts(db, TURN_TEXT, turns.unused_texts(db, texts[start : start + _BATCH]))
    keys = "history_key = null, reply_key = null, state_key = null"
    db.execute(f"update exchange_log set {keys} where seq in {placeholders(seqs)}", seqs)


def _log_erasure(db: Connection, command: str, exchanges: int) -> None:
    if exchanges:
        db.insert("erasure_log", {"at": clock.now(), "command": command, "exchanges": exchanges})
