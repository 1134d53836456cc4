"""The aiohttp application, and the socket that it is served on."""

import logging
import os
import socket
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from typing import Any
from urllib.parse import quote

from aiohttp import web
from aiohttp.http import RawRequestMessage
from aiohttp.typedefs import Handler
from yarl import URL

from playhead.audit.turned_away import TurnedAwayCounter
from playhead.errors import PlayheadError
from playhead.proxy import Proxy
from playhead.server.access import Access
from playhead.server.body import defer_continue
from playhead.server.pages import Route, json_response, pages_app, redirect_to_console
from playhead.server.proxy_route import ProxyRoute
from playhead.server.routes import parse_target

_BACKLOG = 2048
_LONGEST_HEADER = 65536

_HOME = URL("/")
_PROXY = URL("/proxy")
_NO_PAGE = URL("/_")
_HAS_PROXY = web.AppKey("has_proxy", bool)


class _WithoutRequestText(logging.Filter):
    """Shortens aiohttp's report of a request that it could not parse, which quotes the request, keys and all."""

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if type(error).__module__.startswith("aiohttp"):
            record.msg = f"A request was not valid HTTP ({type(error).__name__})."
            record.args = ()
            record.exc_info = None
        return True


_logger = logging.getLogger("playhead.http")
_logger.addFilter(_WithoutRequestText())

SERVER_OPTIONS: dict[str, Any] = {
    "handler_cancellation": True,
    "access_log": None,
    "logger": _logger,
    "max_field_size": _LONGEST_HEADER,
    "max_line_size": _LONGEST_HEADER,
}


def create_app(
    access: Access, proxy: Proxy | None, routes: Iterable[Route] = (), turned_away: TurnedAwayCounter | None = None
) -> web.Application:
    """The application for `serving`: the proxy if there is one, and `routes` under `/_/`."""

    async def health(_: web.Request) -> web.Response:
        if proxy is None or not await proxy.log_failure():
            return json_response({"status": "ok"})
        return json_response({"status": "log unavailable"}, 503)

    app = web.Application(middlewares=[_drop_unread_compressed_body])
    app[_HAS_PROXY] = proxy is not None
    app.router.add_route("GET", _HOME.path, redirect_to_console, expect_handler=defer_continue)
    app.add_subapp("/_", pages_app(access, [Route("GET", "/health", None, health), *routes], turned_away))
    if proxy is not None:
        proxy.pipeline.turned_away = turned_away
        proxy_route = ProxyRoute(access, proxy.settings, proxy.pipeline)
        app.router.add_route("*", _PROXY.path, proxy_route.handle, expect_handler=defer_continue)
    return app


def _routing_url(method: str, raw_target: str, has_proxy: bool) -> URL:
    """The URL that aiohttp's router is shown in place of the request's target, which stays in `request.raw_path`.

    A page may come after a prefix such as `/run/ID`, and no pattern of the router can match `*` or CONNECT's target.
    """
    target = parse_target(raw_target)
    if target.upstream == "_":
        # Quoted once more, because the router unquotes, and a page has only one spelling.
        return URL.build(path="/_" + quote(target.path, errors="surrogateescape"), encoded=True)
    if target.upstream == "" and method == "GET":
        return _HOME
    if target.upstream in ("", "favicon.ico") or not has_proxy:
        return _NO_PAGE
    return _PROXY


@web.middleware
async def _drop_unread_compressed_body(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Closes the connection, or aiohttp would expand the rest of the body and serve nobody else for ten seconds."""
    response = await handler(request)
    if not request.content.is_eof() and "content-encoding" in request.headers:
        with suppress(ConnectionError):
            await response.prepare(request)
            await response.write_eof()
        request.protocol.force_close()
    return response


def bind(host: str, port: int) -> socket.socket:
    """A listening socket."""
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=_BACKLOG
        )
    except OSError as error:
        problem = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise PlayheadError(f"Cannot listen on {host}:{port} ({problem}). Choose another --port or --host.") from None


def origin_of(listener: socket.socket) -> str:
    """The URL at which this machine reaches the socket."""
    host, port, *_ = listener.getsockname()
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


@asynccontextmanager
async def serving(app: web.Application, listener: socket.socket, drain: float) -> AsyncIterator[None]:
    """Serves an application from `create_app`. On the way out, open replies get `drain` seconds."""
    runner = web.AppRunner(app, shutdown_timeout=drain, **SERVER_OPTIONS)
    await runner.setup()
    assert runner.server
    make_request = runner.server.request_factory

    def make_routable_request(message: RawRequestMessage, *connection: Any) -> web.BaseRequest:
        url = _routing_url(message.method, message.path, app[_HAS_PROXY])
        return make_request(message._replace(url=url), *connection)

    runner.server.request_factory = make_routable_request
    try:
        await web.SockSite(runner, listener, backlog=_BACKLOG).start()
        yield
    finally:
        await runner.cleanup()


@asynccontextmanager
async def listening(proxy: Proxy, host: str = "127.0.0.1", port: int = 0) -> AsyncIterator[str]:
    """A proxy with no console, for the length of a test or a gate. Yields its origin."""
    app = create_app(Access(proxy.settings, host), proxy)
    listener = bind(host, port)
    async with serving(app, listener, drain=1):
        yield origin_of(listener)
