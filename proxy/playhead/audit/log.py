"""Writing the log. A row is committed before its reply ends; rows that are ready together share a commit."""

import asyncio
import sqlite3
import time
from operator import attrgetter
from pathlib import Path

from playhead import jsonio
from playhead.audit.database import BUSY_SECONDS, LogError, is_busy, open_for_writing
from playhead.audit.exchange import Exchange
from playhead.errors import PlayheadError

_COLUMNS = [
    "id",
    "at",
    "app",
    "run",
    "upstream",
    "api",
    "model",
    "cassette",
    "source",
    "attempt",
    "outcome",
    "status",
    "streamed",
    "contract",
    "verdict",
    "action",
    "handoff",
    "finish",
    "tokens_in",
    "tokens_out",
    "tokens_cached",
    "latency_ms",
    "detail",
    "prompt",
    "reply",
]
_values = attrgetter(*_COLUMNS)
_INSERT_EXCHANGE = f"insert into exchange_log ({', '.join(_COLUMNS)}, tool_calls) values ({'?, ' * len(_COLUMNS)}?)"
_INSERT_REFUSAL = "insert into refusal_log values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"


class AuditLog:
    """With no path, rows are dropped: a dry run is not traffic."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.failure: PlayheadError | None = None
        self._connection: sqlite3.Connection | None = None
        self._pending: list[tuple[Exchange, asyncio.Future[PlayheadError | None]]] = []
        self._flushing: asyncio.Task[None] | None = None

    def write(self, exchange: Exchange) -> "asyncio.Future[PlayheadError | None]":
        """The row is written even if nobody waits. The future holds the error, if there was one."""
        loop = asyncio.get_running_loop()
        written: asyncio.Future[PlayheadError | None] = loop.create_future()
        self._pending.append((exchange, written))
        self._flushing = self._flushing or loop.create_task(self._flush())
        return written

    async def check(self) -> PlayheadError | None:
        """Why the log cannot be written just now, if it cannot."""
        return await self._commit_patiently([])

    async def close(self) -> None:
        if self._flushing:
            await self._flushing
        self._disconnect()

    async def _flush(self) -> None:
        try:
            while self._pending:
                batch, self._pending = self._pending, []
                failure = await self._commit_patiently([exchange for exchange, _ in batch])
                for _, written in batch:
                    if not written.done():
                        written.set_result(failure)
        finally:
            self._flushing = None

    async def _commit_patiently(self, exchanges: list[Exchange]) -> PlayheadError | None:
        deadline, pause = time.monotonic() + BUSY_SECONDS, 0.001
        while self.path:
            try:
                self._commit(self.path, exchanges)
                self.failure = None
            except PlayheadError as error:
                self.failure = error
            except (sqlite3.Error, OSError, ValueError, OverflowError) as error:
                if is_busy(error) and time.monotonic() < deadline:
                    await asyncio.sleep(pause)
                    pause = min(pause * 2, 0.02)
                    continue
                self._disconnect()
                self.failure = LogError(self.path, error)
            break
        return self.failure

    def _commit(self, path: Path, exchanges: list[Exchange]) -> None:
        connection = self._connection = self._connection or open_for_writing(path)
        connection.execute("begin immediate")
        with connection:
            connection.executemany(
                _INSERT_EXCHANGE, [(*_values(row), jsonio.dumps_text(row.tool_calls)) for row in exchanges]
            )
            if refusals := [values for row in exchanges for values in _refusal_rows(row)]:
                connection.executemany(_INSERT_REFUSAL, refusals)

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None


def _refusal_rows(row: Exchange) -> list[tuple[object, ...]]:
    shared = (row.id, row.at, row.app, row.run, row.source, row.attempt, row.model, row.contract)
    return [(*shared, reason.code, reason.field, row.action) for reason in row.reasons]
