"""A captured request on its way into the pipeline."""

import asyncio
import base64
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote

from aiohttp import web
from yarl import URL

from playhead.errors import RequestError
from playhead.pipeline.messages import MAX_BODY_BYTES, AppRequest, Captured, error_response
from playhead.proxy import Proxy
from playhead.server.body import read_body
from playhead.server.capture.tunnel import Forwarder, is_left_alone
from playhead.server.proxy_route import HttpWriter
from playhead.server.routes import labelled_request
from playhead.settings.hosts import upstream_for_origin


class Connection(NamedTuple):
    """What a CONNECT request said. Without one, each request names its own host and run."""

    origin: URL | None
    run_id: str | None


class CaptureRoute:
    """The handler of every request on the capturing port."""

    def __init__(self, proxy: Proxy) -> None:
        self._proxy = proxy
        self._forwarder = Forwarder(proxy.network)
        self._connections: dict[asyncio.Protocol, Connection] = {}
        self._served: set[URL] = set()

    def watching(self, handler: asyncio.Protocol, connection: Connection) -> Callable[[bool], None]:
        """A function to call with whether the connection is open."""

        def watch(is_open: bool) -> None:
            if is_open:
                self._connections[handler] = connection
            else:
                self._connections.pop(handler, None)

        return watch

    def has_served(self, origin: URL) -> bool:
        return origin in self._served

    async def handle(self, request: web.BaseRequest) -> web.StreamResponse:
        origin, run_id = self._connections.get(request.protocol, Connection(None, None))
        target = request.raw_path
        if target.startswith("http://"):
            url = URL(target, encoded=True)
            origin, target = url.origin(), url.raw_path_qs
        if origin is None:
            return web.Response(status=400, text="This port is an HTTP proxy for the app under test.")
        if is_left_alone(origin, self._proxy.settings):
            return await self._forwarder.forward(request, URL(f"{origin}{target}", encoded=True))
        self._served.add(origin)
        path, _, query = target.partition("?")
        upstream, own_path = upstream_for_origin(self._proxy.settings, origin, path)
        call = labelled_request(upstream.name, request.method, own_path, query, request.headers.items())
        call.run = call.run or run_id or run_named_in(call.headers.get("proxy-authorization", ""))
        call.captured = Captured(f"{origin}{path}", upstream)
        writer = HttpWriter(request, prefix=None)
        with suppress(ConnectionError):  # the client left, and the pipeline has logged that
            try:
                await self._forward(request, call, writer)
            except RequestError as error:
                self._proxy.note_problem(call.run, str(error))
                await writer.send(error_response(None, error))
        return writer.response

    async def close(self) -> None:
        await self._forwarder.close()

    async def _forward(self, request: web.BaseRequest, call: AppRequest, writer: HttpWriter) -> None:
        if call.headers.get("upgrade", "").lower() == "websocket":
            cure = f'To let it through, add "{request.url.host}" to [capture] ignore.'
            raise RequestError(400, "websocket_not_supported", f"A WebSocket cannot be recorded. {cure}")
        call.body = await read_body(request, MAX_BODY_BYTES)
        await self._proxy.pipeline.handle(call, writer)


def run_named_in(proxy_authorization: str) -> str | None:
    """The run whose id is the user name in a Proxy-Authorization header."""
    try:
        user = base64.b64decode(proxy_authorization.strip().partition(" ")[2]).decode().partition(":")[0]
    except ValueError:
        return None
    return unquote(user) or None
