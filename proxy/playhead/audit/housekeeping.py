"""What a server does for the log between requests: expire drafts, deliver decisions, and index text when idle."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from playhead.audit import search
from playhead.database.store import LogError, Store
from playhead.review import inbox
from playhead.review.webhook import Webhook
from playhead.settings import Settings

_PAUSE_SECONDS = 1


class Housekeeper:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._webhook = Webhook(settings) if settings.review.webhook else None
        self._last_seq: int | None = None

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        task = asyncio.create_task(self._keep_house())
        try:
            yield
        finally:
            task.cancel()
            await asyncio.wait([task])

    async def _keep_house(self) -> None:
        while True:
            await asyncio.sleep(_PAUSE_SECONDS)
            # Whoever writes or reads the log reports its failure.
            with suppress(LogError):
                await asyncio.to_thread(self._tidy)
                if self._webhook:
                    await self._webhook.deliver_due(self._store)

    def _tidy(self) -> None:
        with self._store.open(write=True) as db:
            inbox.expire(db)
            deadline = time.monotonic() + _PAUSE_SECONDS
            while self._is_idle(db.value("select max(seq) from exchange_log")) and time.monotonic() < deadline:
                if not search.index_some(db):
                    break

    def _is_idle(self, last_seq: int | None) -> bool:
        was, self._last_seq = self._last_seq, last_seq
        return was == last_seq
