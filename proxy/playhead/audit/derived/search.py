"""Full-text search. The index is built off the request path, and text that it has not reached yet is scanned.

The index holds the exchanges up to `log_state.indexed_seq`, which only this module moves.
"""

import re
import time
from collections.abc import Sequence

from playhead.database.store import Connection, Values, placeholders
from playhead.errors import PlayheadError

# Between batches. It is longer than a proxy waits between tries for the lock.
PAUSE_SECONDS = 0.006
_BATCH = 200
_MOST_WORDS = 20


def matching(db: Connection, text: str, after: int) -> tuple[str, Values]:
    """A query for the `seq` of each exchange past `after` that has all the words. Double quotes make a phrase."""
    terms = _parse_terms(text)
    indexed, values = db.text_matches(terms, after)
    lower = "lower" if text.isascii() else db.unicode_lower
    has_all = " and ".join(
        [f"{lower}(coalesce(prompt, '') || ' ' || coalesce(reply, '')) like ? escape '!'"] * len(terms)
    )
    scanned = f"select seq from exchange_text where seq > ? and {has_all}"
    patterns = ["%" + re.sub(r"([!%_])", r"!\1", term.lower()) + "%" for term in terms]
    scanned_after = max(after, db.value("select indexed_seq from log_state"))
    return f"{indexed} union all {scanned}", [*values, scanned_after, *patterns]


def backlog(db: Connection) -> int:
    """How many exchanges are not indexed yet."""
    behind: int | None = db.value("select (select max(seq) from exchange_log) - indexed_seq from log_state")
    return max(0, behind or 0)


def index_all(db: Connection) -> None:
    """Indexes the backlog, pausing between batches to let other writers in."""
    while index_batch(db) == _BATCH:
        time.sleep(PAUSE_SECONDS)


def index_batch(db: Connection) -> int:
    """Indexes a batch small enough not to delay other writers, and returns its size."""
    if not backlog(db):
        return 0
    with db.writing():
        done = db.value("select indexed_seq from log_state")
        count = min(_BATCH, backlog(db))
        db.index_text("seq > ? and seq <= ?", [done, done + count])
        db.execute("update log_state set indexed_seq = ?", [done + count])
    return count


def unindex(db: Connection, seqs: Sequence[int]) -> None:
    """Removes exchanges from the index. Call it before their text is deleted."""
    db.unindex_text(f"seq in {placeholders(seqs)} and seq <= (select indexed_seq from log_state)", seqs)


def mark_all_unindexed(db: Connection) -> None:
    """Puts every exchange in the backlog, for a log whose index is empty."""
    db.execute("update log_state set indexed_seq = coalesce((select min(seq) - 1 from exchange_log), 0)")


def _parse_terms(text: str) -> list[str]:
    """The words and quoted phrases of a search, without those that have no letter or digit."""
    parts = [phrase or word for phrase, word in re.findall(r'"([^"]+)"|(\S+)', text)]
    terms = [part for part in parts if re.search(r"[^\W_]", part)]
    if not 0 < len(terms) <= _MOST_WORDS:
        raise PlayheadError(f"A search takes 1 to {_MOST_WORDS} words. Give some letters or digits.")
    return terms
