"""Full-text search. The index is built off the request path; text that it has not reached yet is scanned."""

import re
import time

from playhead.database.store import Connection, Values
from playhead.errors import PlayheadError

# Between batches. It is longer than a proxy waits between tries for the lock.
PAUSE_SECONDS = 0.006
_BATCH = 200
_MOST_WORDS = 20


def matching(db: Connection, text: str, after: int) -> tuple[str, Values]:
    """A query for the `seq` of each exchange past `after` that has all the words. Double quotes make a phrase."""
    terms = [
        phrase or word for phrase, word in re.findall(r'"([^"]+)"|(\S+)', text) if re.search(r"[^\W_]", phrase or word)
    ]
    if not 0 < len(terms) <= _MOST_WORDS:
        raise PlayheadError(f"A search takes 1 to {_MOST_WORDS} words. Give some letters or digits.")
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
    behind: int | None = db.value("select (select max(seq) from exchange_log) - indexed_seq from log_state")
    return max(0, behind or 0)


def index_all(db: Connection) -> None:
    while index_some(db) == _BATCH:
        time.sleep(PAUSE_SECONDS)


def index_some(db: Connection) -> int:
    """Index a batch small enough not to keep traffic's rows waiting, and say how many exchanges that was."""
    if not backlog(db):
        return 0
    with db.writing():
        done, count = db.value("select indexed_seq from log_state"), min(_BATCH, backlog(db))
        db.index_text("seq > ? and seq <= ?", [done, done + count])
        db.execute("update log_state set indexed_seq = ?", [done + count])
    return count
