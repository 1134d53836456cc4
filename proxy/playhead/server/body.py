"""Reads a request's body, once the request has passed its checks."""

from aiohttp import web

from playhead.errors import RequestError


async def defer_continue(_: web.Request) -> None:
    """Every route's handler of `Expect`. aiohttp's own would ask for the body before the checks have run."""


async def read_body(request: web.BaseRequest, limit: int) -> bytes:
    """The whole body, decompressed. One of more than `limit` bytes is an error."""
    too_large = (request.content_length or 0) > limit
    if not too_large and "expect" in request.headers and request.transport:
        request.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
    chunks = []
    size = 0
    try:
        while not too_large and not request.content.at_eof():
            chunks.append(await request.content.readany())
            size += len(chunks[-1])
            too_large = size > limit
    except web.RequestPayloadError:
        raise RequestError(400, "bad_body", "The body does not match its Content-Encoding or its length.") from None
    if too_large:
        raise RequestError(413, "too_large", f"The body is larger than {limit >> 20} MiB. Send less.")
    return b"".join(chunks)
