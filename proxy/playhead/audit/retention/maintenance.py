"""What a server does for the log between requests: expire drafts, deliver decisions, purge, wipe and index."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from playhead.audit.derived import search
from playhead.audit.retention.keeping import purge_until
from playhead.audit.turned_away import TurnedAwayCounter
from playhead.audit.write.log import AuditLog
from playhead.cassette.cassette import ScratchCassette
from playhead.database.store import Connection, LogError, Store
from playhead.review import inbox
from playhead.review.webhook import Webhook
from playhead.settings import Settings

_PAUSE_SECONDS = 1
# Indexing takes the write lock, so it waits while more exchanges than this arrive between two rounds.
_BUSY_EXCHANGES = 100


class LogMaintenance:
    """A background task that does a round of this work every second."""

    def __init__(self, store: Store, settings: Settings, writer: AuditLog, scratch: ScratchCassette) -> None:
        self._writer = writer
        self._scratch = scratch
        self._keep = settings.audit.keep
        self.turned_away = TurnedAwayCounter(store)
        self._store = store
        self._webhook = Webhook(settings) if settings.review.webhook else None
        self._last_seq: int = 0
        # Nobody is likely to search an offline test run, and `audit search` indexes what it needs.
        self._should_index = settings.mode != "replay"

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        stop = asyncio.Event()
        tasks = [asyncio.create_task(self._run_until(stop))]
        if self._keep:
            tasks.append(asyncio.create_task(purge_until(stop, self._store, self._scratch, self._keep)))
        try:
            yield
        finally:
            # The round is not cancelled: a decision that the app is just taking would be sent to it again.
            stop.set()
            await asyncio.gather(*tasks)
            await self.turned_away.save()

    async def _run_until(self, stop: asyncio.Event) -> None:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), _PAUSE_SECONDS)
                return
            try:
                # First, since opening the log's path anew would discard a moved file's WAL.
                self._writer.disconnect_if_moved()
                await self.turned_away.save()
                await asyncio.to_thread(self._expire_wipe_and_index)
                if self._webhook:
                    await self._webhook.deliver_due(self._store)
            except LogError:
                continue  # whoever writes or reads the log reports that
            except Exception:
                logging.getLogger("playhead").exception("Looking after the log failed, and will be tried again.")

    def _expire_wipe_and_index(self) -> None:
        with self._store.open(write=True) as db:
            inbox.expire(db)
            db.wipe_if_requested()
            arrived = self._count_new_exchanges(db)
            if self._should_index and arrived <= _BUSY_EXCHANGES:
                deadline = time.monotonic() + _PAUSE_SECONDS
                while search.index_batch(db) and not self._count_new_exchanges(db) and time.monotonic() < deadline:
                    time.sleep(search.PAUSE_SECONDS)
            if not arrived:
                db.checkpoint()

    def _count_new_exchanges(self, db: Connection) -> int:
        """How many exchanges were logged since the last call."""
        previous = self._last_seq
        self._last_seq = db.value("select max(seq) from exchange_log") or 0
        return self._last_seq - previous
