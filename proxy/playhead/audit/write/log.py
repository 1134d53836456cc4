"""Writing the log. A row is committed before its reply ends; rows that are ready together share a commit."""

import asyncio
import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress

from playhead.audit.write.rows import LogEntry, insert_entries
from playhead.database.store import WAIT_SECONDS, Connection, LogError, Store

logger = logging.getLogger("playhead")

_IS_LOGGED = "select count(*) from exchange_log where id = ?"
_PROBE_BYTES = 2**17
_FULL_BATCH = 32
# How many steps the event loop takes from a request's bytes to its handler.
_LOOP_STEPS_PER_REQUEST = 2

# The outcome of a write: its error, or None.
Written = asyncio.Future[LogError | None]


class AuditLog:
    """The log's writer. With no store it drops every row, as a dry run needs."""

    def __init__(self, store: Store | None) -> None:
        self.store = store
        self.failure: LogError | None = None
        self.on_rows_lost: Callable[[int], None] | None = None
        self._connection: Connection | None = None
        self._entries: list[LogEntry] = []
        self._waiting: list[Written] = []
        self._flushing: asyncio.Task[None] | None = None

    def write(self, entry: LogEntry) -> Written:
        """Queues an entry and returns the outcome of its write, which happens even if nobody waits."""
        self._entries.append(entry)
        return self.check()

    def check(self) -> Written:
        """The outcome of the next commit, which tells whether the log can be written now."""
        loop = asyncio.get_running_loop()
        self._waiting.append(loop.create_future())
        self._flushing = self._flushing or loop.create_task(self._flush())
        return self._waiting[-1]

    async def close(self) -> None:
        """Commits what is queued, and disconnects."""
        if self._flushing:
            await self._flushing
        self._disconnect()

    def disconnect_if_moved(self) -> None:
        """Disconnects from a file that was moved or deleted, after giving it the rows that are still in its WAL."""
        if self.store and self._connection and not self._connection.is_current():
            with suppress(*self.store.errors):
                self._connection.checkpoint()
            self._disconnect()
            cure = "To copy a live log, run `playhead audit backup FILE`."
            logger.warning("The log %s was moved or replaced. New rows go to that path. %s", self.store.name, cure)

    async def _flush(self) -> None:
        try:
            while self._waiting:
                await self._wait_for_batch()
                entries = self._entries
                waiting = self._waiting
                self._entries = []
                self._waiting = []
                if self.store:
                    failure = await self._commit_with_retries(self.store, entries)
                    self._record_result(failure, len(entries))
                for written in waiting:
                    if not written.done():
                        written.set_result(self.failure)
        finally:
            self._flushing = None

    async def _wait_for_batch(self) -> None:
        """Lets the requests in progress join the batch, since a commit costs as much as several rows."""
        size = 0
        while size < len(self._waiting) < _FULL_BATCH:
            size = len(self._waiting)
            for _ in range(_LOOP_STEPS_PER_REQUEST):
                await asyncio.sleep(0)

    def _record_result(self, failure: LogError | None, rows: int) -> None:
        if bool(failure) != bool(self.failure):
            logger.warning("%s", failure or "The log can be written again.")
        if failure and self.on_rows_lost:
            self.on_rows_lost(rows)
        self.failure = failure

    async def _commit_with_retries(self, store: Store, entries: list[LogEntry]) -> LogError | None:
        """Commits a batch and returns the error, if any. It waits out a lock or a server's restart."""
        timeout = WAIT_SECONDS / 10 if self.failure else WAIT_SECONDS  # less for a log that is known to be down
        deadline = time.monotonic() + timeout
        pause = 0.001
        while True:
            try:
                if store.is_remote:
                    await asyncio.to_thread(self._commit, store, entries)
                else:
                    self._commit(store, entries)
                return None
            except LogError as error:
                return error
            except Exception as error:
                if store.is_remote or not store.is_transient(error):
                    self._disconnect()
                if not store.is_transient(error) or time.monotonic() > deadline:
                    return store.log_error(error)
            await asyncio.sleep(pause)
            pause = min(pause * 2, 0.2 if store.is_remote else 0.005)

    def _commit(self, store: Store, entries: list[LogEntry]) -> None:
        self.disconnect_if_moved()
        is_new = self._connection is None
        if self._connection is None:
            self._connection = store.connect(write=True, wait_for_lock=False)
        connection = self._connection
        with connection.writing():
            if is_new:
                # The last connection may have been lost between its commit and the reply to that.
                entries = [row for row in entries if not connection.value(_IS_LOGGED, [row.exchange.id])]
            if entries:
                insert_entries(connection, entries)
            elif self.failure:
                # A full disk shows only when more is written than the files still have room for.
                connection.execute("delete from exchange_text where seq = 0")
                connection.insert("exchange_text", {"seq": 0, "detail": os.urandom(_PROBE_BYTES // 2).hex()})

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None
