"""The proxy's HTTP server."""

import logging
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from aiohttp import web

from playhead.errors import PlayheadError, RequestError
from playhead.pipeline.call import MAX_BODY_BYTES, Answer, Call
from playhead.pipeline.pipeline import Pipeline
from playhead.server.access import check_caller, cors_headers
from playhead.server.outlet import HttpOutlet
from playhead.server.routes import parse_call

DRAIN_SECONDS = 30


class Front:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._access = pipeline.settings.access

    async def handle(self, request: web.BaseRequest) -> web.StreamResponse:
        call, prefix = parse_call(request.method, request.raw_path, request.headers.items())
        outlet = HttpOutlet(request, prefix)
        with suppress(ConnectionError):  # the client left, and the pipeline has logged that
            try:
                await self._dispatch(request, call, outlet)
            except RequestError as error:
                await self._pipeline.turn_away(call, error, outlet)
        return outlet.response

    async def _dispatch(self, request: web.BaseRequest, call: Call, outlet: HttpOutlet) -> None:
        if not request.raw_path.startswith("/"):
            raise RequestError(
                400, "not_a_base_url", "A request cannot name its own host. Use Playhead as the base URL."
            )
        check_caller(call.headers, self._access)
        if call.upstream == "_":
            await outlet.send(await self._own_page(call))
            return
        outlet.extra_headers = cors_headers(call.headers, self._access)
        if call.method == "OPTIONS" and outlet.extra_headers:
            await outlet.send(Answer(204, {}, b""))
            return
        if call.headers.get("upgrade", "").lower() == "websocket":
            raise RequestError(
                400, "websocket_not_supported", "WebSockets are not supported. Connect to the provider directly."
            )
        call.body = await _read_body(request)
        await self._pipeline.handle(call, outlet)

    async def _own_page(self, call: Call) -> Answer:
        if call.path != "/health":
            raise RequestError(404, "not_found", "There is no such page.")
        pipeline = self._pipeline
        failure = pipeline.log.failure and pipeline.needs_log(pipeline.settings.mode) and await pipeline.log.check()
        body = b'{"status":"log unavailable"}' if failure else b'{"status":"ok"}'
        return Answer(503 if failure else 200, {"content-type": "application/json"}, body)


async def _read_body(request: web.BaseRequest) -> bytes:
    too_large = RequestError(413, "too_large", f"The body is larger than {MAX_BODY_BYTES >> 20} MiB. Send less.")
    if (request.content_length or 0) > MAX_BODY_BYTES:
        raise too_large
    if request.headers.get("expect", "").lower() == "100-continue" and request.transport:
        request.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
    chunks, size = [], 0
    try:
        while chunk := await request.content.readany():
            chunks.append(chunk)
            if (size := size + len(chunk)) > MAX_BODY_BYTES:
                raise too_large
    except web.RequestPayloadError:
        raise RequestError(400, "bad_body", "The body does not match its Content-Encoding or its length.") from None
    return b"".join(chunks)


class _WithoutRequestText(logging.Filter):
    """aiohttp's report of a request that it could not parse quotes the request, keys and all."""

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if type(error).__module__.startswith("aiohttp"):
            record.msg, record.args, record.exc_info = (
                f"A request was not valid HTTP ({type(error).__name__}).",
                (),
                None,
            )
        return True


_server_logger = logging.getLogger("playhead.http")
_server_logger.addFilter(_WithoutRequestText())


@asynccontextmanager
async def listening(pipeline: Pipeline, host: str = "127.0.0.1", port: int = 0, drain: float = 1) -> AsyncIterator[str]:
    """Serve the pipeline, and yield the server's origin. On the way out, open replies get `drain` seconds."""
    server = web.Server(
        Front(pipeline).handle,
        handler_cancellation=True,
        access_log=None,
        logger=_server_logger,
        max_field_size=65536,
        max_line_size=65536,
    )
    runner = web.ServerRunner(server, shutdown_timeout=drain)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port, backlog=2048).start()
        except OSError as error:
            problem = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
            raise PlayheadError(
                f"Cannot listen on {host}:{port} ({problem}). Choose another --port or --host."
            ) from None
        shown_host = "127.0.0.1" if host in ("", "0.0.0.0") else f"[{host}]" if ":" in host else host
        yield f"http://{shown_host}:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()
