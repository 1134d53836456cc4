"""From an HTTP request to a call on the pipeline, or to one of Playhead's own pages."""

from contextlib import suppress
from urllib.parse import parse_qsl

from aiohttp import web

from playhead.database.store import LogError
from playhead.errors import RequestError
from playhead.pipeline.messages import MAX_BODY_BYTES, AppRequest, AppResponse, error_response
from playhead.pipeline.pipeline import Pipeline
from playhead.server.access import Access
from playhead.server.pages import MAX_FORM_BYTES, Page, PageRequest, find_page, json_response
from playhead.server.routes import parse_call
from playhead.server.writer import HttpWriter

_OWN_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "cache-control": "no-store",
}


class Front:
    """Without a pipeline it serves only its pages."""

    def __init__(self, access: Access, pipeline: Pipeline | None, pages: list[Page]) -> None:
        self._access = access
        self._pipeline = pipeline
        self._pages = [Page("GET", "/health", None, self._health), *pages]

    async def handle(self, request: web.BaseRequest) -> web.StreamResponse:
        call, prefix = parse_call(request.method, request.raw_path, request.headers.items())
        writer = HttpWriter(request, prefix)
        with suppress(ConnectionError):  # the client left, and the pipeline has logged that
            if call.upstream in ("_", "", "favicon.ico") or self._pipeline is None:
                writer.extra_headers = _OWN_HEADERS
                await writer.send(await self._own_answer(request, call))
            else:
                try:
                    await self._proxy(self._pipeline, request, call, writer)
                except RequestError as error:
                    await self._pipeline.turn_away(call, error, writer)
        if "content-encoding" in call.headers and not request.content.is_eof():
            # aiohttp would expand the rest of a refused body, and serve nobody else for up to ten seconds.
            request.protocol.force_close()
        return writer.response

    async def _proxy(self, pipeline: Pipeline, request: web.BaseRequest, call: AppRequest, writer: HttpWriter) -> None:
        if not request.raw_path.startswith("/"):
            raise RequestError(
                400, "not_a_base_url", "A request cannot name its own host. Use Playhead as the base URL."
            )
        self._access.check_browser(call)
        writer.extra_headers = self._access.cors_headers(call.headers)
        if call.method == "OPTIONS" and writer.extra_headers:
            await writer.send(AppResponse(204, {}, b""))
            return
        if holder := self._access.admit(call, request.headers.get("x-playhead-token"), ("app",)):
            call.app = call.app or holder.name
        if call.headers.get("upgrade", "").lower() == "websocket":
            raise RequestError(
                400, "websocket_not_supported", "WebSockets are not supported. Connect to the provider directly."
            )
        call.body = await _read_body(request, MAX_BODY_BYTES)
        await pipeline.handle(call, writer)

    async def _own_answer(self, request: web.BaseRequest, call: AppRequest) -> AppResponse:
        if call.upstream == "" and call.method == "GET":
            return AppResponse(302, {"location": "/_/"}, b"")
        try:
            self._access.check_browser(call)
            page, arguments = find_page(self._pages if call.upstream == "_" else [], call.method, call.path)
            holder = (
                self._access.admit(call, request.headers.get("x-playhead-token"), page.roles) if page.roles else None
            )
            body = await _read_body(request, MAX_FORM_BYTES)
            return await page.answer(PageRequest(call.path, arguments, dict(parse_qsl(call.query)), body, holder))
        except LogError as error:
            return error_response(None, RequestError(503, "log_unavailable", str(error)))
        except RequestError as error:
            answer = error_response(None, error)
            if error.status == 401:
                answer.headers["www-authenticate"] = 'Basic realm="Playhead: any name, and your token as the password"'
            return answer

    async def _health(self, _: PageRequest) -> AppResponse:
        is_well = self._pipeline is None or await self._pipeline.can_serve()
        return json_response({"status": "ok" if is_well else "log unavailable"}, 200 if is_well else 503)


async def _read_body(request: web.BaseRequest, limit: int) -> bytes:
    chunks, size = [], 0
    if (request.content_length or 0) <= limit:
        if "expect" in request.headers and request.transport:
            request.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        try:
            while size <= limit and not request.content.at_eof():
                chunks.append(await request.content.readany())
                size += len(chunks[-1])
        except web.RequestPayloadError:
            raise RequestError(400, "bad_body", "The body does not match its Content-Encoding or its length.") from None
        if size <= limit:
            return b"".join(chunks)
    raise RequestError(413, "too_large", f"The body is larger than {limit >> 20} MiB. Send less.")
