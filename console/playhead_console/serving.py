"""The long-running servers: the proxy with its console, or the console alone."""

import asyncio
import logging
import resource
import signal
import socket
from collections.abc import Callable
from contextlib import suppress

from aiohttp import web

from playhead.audit.exchange import Exchange
from playhead.audit.redact import Redactor
from playhead.audit.retention.maintenance import LogMaintenance
from playhead.database import store_for
from playhead.proxy import Proxy
from playhead.server.access import Access
from playhead.server.drafts_api import DraftsApi
from playhead.server.pages import Route
from playhead.server.server import bind, create_app, origin_of, serving
from playhead.server.workers import check_shareable, supervise
from playhead.settings import Settings
from playhead_console.serve_output import SIGN_IN_IS_OFF, ServeOutput
from playhead_console.web import console_routes

DRAIN_SECONDS = 30
_MOST_OPEN_FILES = 65536


def serve_proxy(settings: Settings) -> None:
    check_shareable(settings)
    output = ServeOutput(settings)
    access = Access(settings, settings.host, public=True)
    proxy = Proxy(settings, is_server=True)
    maintenance = LogMaintenance(store_for(settings), settings, proxy.log, proxy.cassettes.scratch)
    asyncio.run(_check_log(proxy))
    for warning in access.unused_app_tables():
        logging.getLogger("playhead").warning("%s", warning)
    _allow_many_connections()
    listener = bind(settings.host, settings.port)

    def announce() -> None:
        output.announce(origin_of(listener), is_sign_in_on=access.is_sign_in_on)

    async def serve(on_ready: Callable[[], None]) -> None:
        # prometheus-client chooses where to keep its figures when it is imported, so not before the workers' fork.
        from playhead.server.metrics import Metrics

        metrics = Metrics()

        def on_exchange(row: Exchange) -> None:
            metrics.count(row)
            output.print_exchange(row)

        proxy.pipeline.on_exchange = on_exchange
        proxy.log.on_rows_lost = metrics.log_failures.inc
        async with proxy:
            routes = [metrics.route(), *_log_routes(settings, proxy.redactor)]
            app = create_app(access, proxy, routes, maintenance.turned_away)
            await _serve_until_stopped(app, listener, maintenance, on_ready)
        output.flush()

    if settings.workers == 1:
        asyncio.run(serve(announce))
    else:
        supervise(settings.workers, lambda: asyncio.run(serve(lambda: None)), listener, announce)


def serve_console(settings: Settings) -> None:
    store = store_for(settings)
    with store.open():
        proxy = Proxy(settings, logged=False)
    access = Access(settings, settings.host, public=True)
    maintenance = LogMaintenance(store, settings, proxy.log, proxy.cassettes.scratch)
    app = create_app(access, None, _log_routes(settings, proxy.redactor), maintenance.turned_away)
    listener = bind(settings.host, settings.port)

    def announce() -> None:
        print(f"Playhead's console is listening on {origin_of(listener)}/_/", flush=True)
        if not access.is_sign_in_on:
            print(SIGN_IN_IS_OFF, flush=True)

    asyncio.run(_serve_until_stopped(app, listener, maintenance, announce))


def _allow_many_connections() -> None:
    """Raises the limit on open files. A stream takes two sockets, and a shell's usual limit is 256 or 1,024."""
    usual, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(usual, min(most, _MOST_OPEN_FILES)), most))


def _log_routes(settings: Settings, redactor: Redactor) -> list[Route]:
    """The routes that work on the log: the drafts API and the console."""
    store = store_for(settings)
    drafts = DraftsApi(store, settings, redactor)
    return [*drafts.routes(), *console_routes(store, settings, drafts)]


async def _check_log(proxy: Proxy) -> None:
    """Raises if the log cannot be written. The connection is closed again, since workers must not share one."""
    async with proxy:
        if failure := await proxy.log_failure():
            raise failure


async def _serve_until_stopped(
    app: web.Application, listener: socket.socket, maintenance: LogMaintenance, on_ready: Callable[[], None]
) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with maintenance.running(), serving(app, listener, DRAIN_SECONDS):
        on_ready()
        await stop.wait()
