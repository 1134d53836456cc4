"""Counts of the requests that a server turned away with 401, 403 or 413.

They are sums by hour, status, code and token name. A caller chooses none of these, so however many requests a stranger
sends, an hour has only a few rows and they hold nothing that the stranger wrote.
"""

import asyncio
from collections import Counter
from typing import NamedTuple

from playhead import clock
from playhead.database.store import Connection, LogError, Store, insert_sql
from playhead.errors import RequestError

STATUSES = (401, 403, 413)


class _Key(NamedTuple):
    hour: str
    status: int
    code: str
    app: str


_ADD = (
    f"{insert_sql('turned_away_log', [*_Key._fields, 'requests'])} on conflict ({', '.join(_Key._fields)}) "
    "do update set requests = turned_away_log.requests + excluded.requests"
)


class TurnedAwayCounter:
    """Counts in memory until `save` is called, so that a flood of requests is no flood of commits."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._unsaved: Counter[_Key] = Counter()

    def count(self, error: RequestError, token_name: str | None) -> None:
        if error.status in STATUSES:
            self._unsaved[_Key(clock.now()[:13], error.status, error.code, token_name or "")] += 1

    async def save(self) -> None:
        """Adds the counts to the log. While it cannot be written, they wait for the next call."""
        counts = self._unsaved
        if not counts:
            return
        self._unsaved = Counter()
        try:
            await asyncio.to_thread(self._write, counts)
        except LogError:
            self._unsaved.update(counts)

    def _write(self, counts: Counter[_Key]) -> None:
        with self._store.open(write=True) as db, db.writing():
            db.execute_many(_ADD, [(*key, requests) for key, requests in counts.items()])


def delete_before(db: Connection, before: str) -> None:
    """Deletes the counts of the hours that ended by then."""
    with db.writing():
        db.execute("delete from turned_away_log where hour < ?", [before[:13]])
