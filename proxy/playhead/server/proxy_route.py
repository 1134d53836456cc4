"""The route of every call to a provider: it checks the caller, reads the body and hands the call to the pipeline."""

import re
from contextlib import suppress
from urllib.parse import urlsplit

from aiohttp import web

from playhead.errors import RequestError
from playhead.pipeline.messages import MAX_BODY_BYTES, AppRequest, AppResponse
from playhead.pipeline.pipeline import Pipeline
from playhead.server.access import Access
from playhead.server.body import read_body
from playhead.server.confinement import confine
from playhead.server.routes import parse_request, reroute_azure
from playhead.settings import Settings

_UPLOAD_URL = "x-goog-upload-url"
_SENT_BY_A_PROXY = ("x-forwarded-for", "x-real-ip", "forwarded", "via")
# Python's http.client passes over only a 100, and Node's fetch rejects a 100. An unknown client gets neither.
_INTERIM_BY_CLIENT = (
    (re.compile(r"(?i)python|boto|curl/|litellm|pydantic-ai"), b"HTTP/1.1 100 Continue\r\n\r\n"),
    (re.compile(r"/JS |^node|undici|runtime/node"), b"HTTP/1.1 102 Processing\r\n\r\n"),
)
_UNANSWERED = web.StreamResponse(status=500)


class ProxyRoute:
    def __init__(self, access: Access, settings: Settings, pipeline: Pipeline) -> None:
        self._apps = settings.apps
        self._upstreams = settings.upstream_by_name
        self._access = access
        self._pipeline = pipeline

    async def handle(self, request: web.Request) -> web.StreamResponse:
        app_request, prefix = parse_request(request.method, request.raw_path, request.headers.items())
        reroute_azure(app_request, self._upstreams)
        writer = HttpWriter(request, prefix)
        with suppress(ConnectionError):  # the client left, and the pipeline has logged that
            try:
                await self._check_and_forward(request, app_request, writer)
            except RequestError as error:
                await self._pipeline.turn_away(app_request, error, writer)
        return writer.response

    async def _check_and_forward(self, request: web.Request, app_request: AppRequest, writer: "HttpWriter") -> None:
        if not request.raw_path.startswith("/"):
            raise RequestError(
                400, "not_a_base_url", "A request cannot name its own host. Use Playhead as the base URL."
            )
        self._access.check_browser(app_request)
        writer.extra_headers = self._access.cors_headers(app_request.headers)
        if app_request.method == "OPTIONS" and writer.extra_headers:
            await writer.send(AppResponse(204, {}, b""))
            return
        if principal := self._access.authorize(app_request, request.headers.get("x-playhead-token"), ("app",)):
            app_request.app = app_request.app or principal.name
            if principal.name in self._apps:
                confine(app_request, principal.name, self._apps[principal.name])
        if app_request.headers.get("upgrade", "").lower() == "websocket":
            raise RequestError(
                400, "websocket_not_supported", "WebSockets are not supported. Connect to the provider directly."
            )
        app_request.body = await read_body(request, MAX_BODY_BYTES)
        await self._pipeline.handle(app_request, writer)


class HttpWriter:
    """The pipeline's `ResponseWriter` for a request that came over HTTP. A captured one has no `prefix`."""

    def __init__(self, request: web.BaseRequest, prefix: str | None) -> None:
        self._request = request
        self._prefix = prefix
        self.extra_headers: dict[str, str] = {}
        self.response: web.StreamResponse = _UNANSWERED

    async def send(self, response: AppResponse) -> None:
        self.response = web.Response(
            status=response.status, headers=self._headers(response.headers), body=response.body
        )
        await self.response.prepare(self._request)
        await self.response.write_eof()

    async def open(self, status: int, headers: dict[str, str]) -> None:
        self.response = web.StreamResponse(status=status, headers=self._headers(headers))
        await self.response.prepare(self._request)

    async def write(self, data: bytes, /) -> None:
        await self.response.write(data)

    async def close(self, last: bytes, /) -> None:
        await self.response.write_eof(last)

    async def break_off(self, last: bytes, /) -> None:
        await self.response.write(last)
        # Closing without the final chunk is the one failure that every client notices.
        if transport := self._request.transport:
            transport.close()

    async def send_interim(self) -> None:
        request = self._request
        # An older nginx takes an interim response for the real one.
        if request.version < (1, 1) or any(name in request.headers for name in _SENT_BY_A_PROXY):
            return
        agent = request.headers.get("user-agent", "")
        interim = next((line for pattern, line in _INTERIM_BY_CLIENT if pattern.search(agent)), None)
        if interim and request.transport:
            request.transport.write(interim)

    def _headers(self, headers: dict[str, str]) -> list[tuple[str, str]]:
        if _UPLOAD_URL in headers and self._prefix is not None:
            # Gemini's SDK sends a file's bytes to this path on our host, so it needs our prefix.
            upload = urlsplit(headers[_UPLOAD_URL])
            ours = f"{self._request.scheme}://{self._request.host}{self._prefix}{upload.path}?{upload.query}"
            headers = headers | {_UPLOAD_URL: ours}
        return [(name, line) for name, value in (headers | self.extra_headers).items() for line in value.split("\n")]
