"""Full-text search. The index is built off the request path, and text that it has not reached yet is scanned.

Each table of text has an index, and a column of `log_state` that says how far that has come. Only this module moves it.
"""

import re
import time
from collections.abc import Sequence
from typing import Any

from playhead.database.schema import EXCHANGE_TEXT, TURN_TEXT, TextTable
from playhead.database.store import Connection, Values, placeholders
from playhead.errors import PlayheadError

# Between batches. It is longer than a proxy waits between tries for the lock.
PAUSE_SECONDS = 0.006
_BATCH_ROWS = 200
_BATCH_CHARACTERS = 400_000
_MOST_WORDS = 20
# The exchanges with a text among `hits` in their history or as their calls. `recent` keeps a common word quick.
_WITH_TURN = """
select seq from (
    with recursive hits (seq) as ({hits}),
    {recent}
    found (id) as (
        select id from turn_log where text_seq in (select seq from hits) {is_recent}
        union select turn_log.id from turn_log join found on parent = found.id {is_recent}
    )
    select seq from exchange_text where last_turn in (select id from found) and seq > {after}
    union all select seq from exchange_text where calls_seq in (select seq from hits) and seq > {after}
) as with_turn"""
_RECENT = """recent (id) as (
        select last_turn from exchange_text where seq > {after}
        union select parent from turn_log join recent using (id)
    ),"""


def matching(db: Connection, text: str, after: int) -> tuple[str, Values]:
    """A query for the `seq` of each exchange past `after` that has all the words. Double quotes make a phrase."""
    queries = []
    values: list[Any] = []
    # The words may be in different turns.
    for term in parse_terms(text):
        query, term_values = _texts_with(db, EXCHANGE_TEXT, term, after)
        values += term_values
        if db.has(TURN_TEXT.name):
            hits, term_values = _texts_with(db, TURN_TEXT, term, 0)
            values += term_values
            recent = _RECENT.format(after=after) if after else ""
            is_recent = "and turn_log.id in (select id from recent)" if after else ""
            query += " union all " + _WITH_TURN.format(hits=hits, recent=recent, is_recent=is_recent, after=after)
        queries.append(f"select * from ({query}) as with_term")
    return " intersect ".join(queries), values


def backlog(db: Connection) -> int:
    """How many texts are not indexed yet."""
    return sum(_backlog_of(db, table) for table in _tables(db))


def index_all(db: Connection) -> None:
    """Indexes the backlog, pausing between batches to let other writers in."""
    while index_batch(db) and backlog(db):
        time.sleep(PAUSE_SECONDS)


def index_batch(db: Connection) -> int:
    """Indexes a batch small enough not to delay other writers, and returns its size."""
    table = next((table for table in _tables(db) if _backlog_of(db, table)), None)
    if table is None:
        return 0
    with db.writing():
        done = _indexed(db, table)
        sizes = db.execute(
            f"select seq, {table.length} from {table.name} where seq > ? order by seq limit ?", [done, _BATCH_ROWS]
        )
        batch = within_size(sizes.fetchall())
        last = batch[-1] if batch else done
        db.index_text(table, "seq > ? and seq <= ?", [done, last])
        db.execute(f"update log_state set {table.indexed} = ?", [last])
    return len(batch)


def within_size(sizes: Sequence[tuple[int, int]]) -> list[int]:
    """The first numbers, and at least one, whose texts can be indexed or unindexed without delaying other writers."""
    batch: list[int] = []
    total = 0
    for seq, size in sizes:
        total += size
        if batch and total > _BATCH_CHARACTERS:
            break
        batch.append(seq)
    return batch


def delete_texts(db: Connection, table: TextTable, seqs: Sequence[int]) -> None:
    """Deletes rows of text, and takes them out of the index."""
    db.unindex_text(table, f"seq in {placeholders(seqs)} and seq <= (select {table.indexed} from log_state)", seqs)
    db.execute(f"delete from {table.name} where seq in {placeholders(seqs)}", seqs)


def mark_all_unindexed(db: Connection) -> None:
    """Puts every text in the backlog, for a log whose index is empty."""
    db.execute("update log_state set indexed_seq = coalesce((select min(seq) - 1 from exchange_log), 0)")
    db.execute("update log_state set indexed_turn = coalesce((select min(seq) - 1 from turn_text), 0)")


def _tables(db: Connection) -> list[TextTable]:
    return [table for table in (TURN_TEXT, EXCHANGE_TEXT) if db.has(table.name)]


def _indexed(db: Connection, table: TextTable) -> int:
    return int(db.value(f"select {table.indexed} from log_state"))


def _backlog_of(db: Connection, table: TextTable) -> int:
    behind: int | None = db.value(f"select (select max(seq) from {table.name}) - {table.indexed} from log_state")
    return max(0, behind or 0)


def _texts_with(db: Connection, table: TextTable, term: str, after: int) -> tuple[str, Values]:
    """A query for the `seq` of each row past `after` that has a word or phrase."""
    indexed, values = db.text_matches(table, term, after)
    lower = "lower" if term.isascii() else db.unicode_lower
    scanned = f"select seq from {table.name} where seq > ? and {lower}({table.text}) like ? escape '!'"
    pattern = "%" + re.sub(r"([!%_])", r"!\1", term.lower()) + "%"
    return f"{indexed} union all {scanned}", [*values, max(after, _indexed(db, table)), pattern]


def parse_terms(text: str) -> list[str]:
    """The words and quoted phrases of a search, without those that have no letter or digit."""
    parts = [phrase or word for phrase, word in re.findall(r'"([^"]+)"|(\S+)', text)]
    terms = [part for part in parts if re.search(r"[^\W_]", part)]
    if not 0 < len(terms) <= _MOST_WORDS:
        raise PlayheadError(f"A search takes 1 to {_MOST_WORDS} words. Give some letters or digits.")
    return terms
