"""Putting a long-running server together: the proxy with its console, or the console alone."""

import asyncio
import resource
import signal
import socket
from collections.abc import Callable
from contextlib import suppress

from playhead.audit.exchange import Exchange
from playhead.audit.redact import Redactor
from playhead.audit.retention.housekeeping import Housekeeper
from playhead.database import store_for
from playhead.pipeline.pipeline import Pipeline
from playhead.privacy.personal import Finder
from playhead.server.access import Access
from playhead.server.drafts_api import DraftsApi
from playhead.server.front import Front
from playhead.server.pages import Page
from playhead.server.server import bind, origin_of, serving
from playhead.server.workers import check_shareable, supervise
from playhead.settings import Settings
from playhead_console.journal import Journal
from playhead_console.web import console_pages

DRAIN_SECONDS = 30
_MOST_OPEN_FILES = 65536


def serve_proxy(settings: Settings) -> None:
    check_shareable(settings)
    journal, access = Journal(settings), Access(settings, settings.host, public=True)
    housekeeper = Housekeeper(store_for(settings), settings)
    pipeline = Pipeline(settings)
    pipeline.shelf.is_shared = settings.workers > 1
    asyncio.run(_check_log(pipeline))
    _allow_many_connections()
    listener = bind(settings.host, settings.port)

    async def serve(on_ready: Callable[[], None]) -> None:
        # prometheus-client chooses where to keep its figures when it is imported, so not before the workers' fork.
        from playhead.server.metrics import Metrics

        metrics = Metrics()

        def note(row: Exchange) -> None:
            metrics.note(row)
            journal.exchange(row)

        pipeline.on_exchange, pipeline.log.on_rows_lost = note, metrics.log_failures.inc
        async with pipeline:
            front = Front(access, pipeline, [metrics.page(), *_log_pages(settings, pipeline.text)])
            await _serve_until_stopped(front, listener, housekeeper, on_ready)
            pipeline.runs.end_unmanaged()
        journal.flush()

    if settings.workers == 1:
        asyncio.run(serve(lambda: journal.announce(origin_of(listener))))
    else:
        supervise(
            settings.workers,
            lambda: asyncio.run(serve(lambda: None)),
            listener,
            lambda: journal.announce(origin_of(listener)),
        )


def serve_console(settings: Settings) -> None:
    store = store_for(settings)
    with store.open():
        text = Redactor(settings.audit.text, Finder(settings.privacy, f"{settings.file}: privacy"))
    front = Front(Access(settings, settings.host, public=True), None, _log_pages(settings, text))
    housekeeper, listener = Housekeeper(store, settings), bind(settings.host, settings.port)

    def announce() -> None:
        print(f"Playhead's console is listening on {origin_of(listener)}/_/", flush=True)

    asyncio.run(_serve_until_stopped(front, listener, housekeeper, announce))


def _allow_many_connections() -> None:
    """A stream takes two sockets, and a shell's usual limit is 256 or 1,024 open files."""
    usual, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(usual, min(most, _MOST_OPEN_FILES)), most))


def _log_pages(settings: Settings, text: Redactor) -> list[Page]:
    store = store_for(settings)
    drafts = DraftsApi(store, settings, text)
    return [*drafts.pages(), *console_pages(store, settings, drafts)]


async def _check_log(pipeline: Pipeline) -> None:
    """The connection is closed again, since workers must not share one."""
    async with pipeline:
        await pipeline.check_log()


async def _serve_until_stopped(
    front: Front, listener: socket.socket, housekeeper: Housekeeper, on_ready: Callable[[], None]
) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with housekeeper.running(), serving(front, listener, DRAIN_SECONDS):
        on_ready()
        await stop.wait()
