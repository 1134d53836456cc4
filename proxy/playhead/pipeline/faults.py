"""Failures on request, for testing an app's error paths. A faulted reply is never recorded."""

import asyncio
import random
from collections.abc import Awaitable, Callable

import msgspec

from playhead.cassette.take import Response
from playhead.errors import RequestError
from playhead.pipeline.messages import MAX_BODY_BYTES, provider_error
from playhead.pipeline.prepare import PreparedRequest
from playhead.pipeline.sources import RecordedSource, Source
from playhead.settings.tables import FaultsTable
from playhead.wire.replies import parse_reply


def fault_for(request: PreparedRequest, configured: FaultsTable | None, times_asked: int) -> FaultsTable | None:
    """The draw depends on the request and how often it was asked, never on the order of other traffic."""
    fault = _parse(request.call.fault) if request.call.fault else configured
    if fault and random.Random(f"{fault.seed}:{request.key.digest}:{times_asked}").random() < fault.rate:
        return fault
    return None


def changes_reply(fault: FaultsTable | None) -> bool:
    return fault is not None and bool(fault.status or fault.cut or fault.garble)


async def inject(fault: FaultsTable, request: PreparedRequest, open_source: Callable[[], Awaitable[Source]]) -> Source:
    await asyncio.sleep(fault.delay)
    if fault.status:
        response = provider_error(request.api, fault.status, "injected_fault", "this error was injected.")
        return RecordedSource(Response(response.status, response.headers, response.body))
    source = await open_source()
    if not changes_reply(fault):
        return source
    try:
        whole = bytearray()
        while len(whole) <= MAX_BODY_BYTES and (chunk := await source.read()):
            whole += chunk
    finally:
        source.close()
    body = _garbled(request, bytes(whole)) if fault.garble else bytes(whole)
    body = body[: len(body) // 2] if fault.cut else body
    return RecordedSource(Response(source.status, source.headers, body), then_break=fault.cut)


def _garbled(request: PreparedRequest, body: bytes) -> bytes:
    """A well-formed reply whose text has lost its second half, as a model gone wrong would send."""
    parsed = parse_reply(request.api, body, request.prompt.stream) if request.api else None
    if parsed is None or parsed.reply is None:
        return body[: len(body) // 2]
    for choice in parsed.reply.choices:
        choice.replace_text(choice.text[: len(choice.text) // 2] + "\ufffd#~")
        for call in choice.calls:
            call.arguments.text = '{"\ufffd#~": null}'
    return parsed.write()


def _parse(header: str) -> FaultsTable:
    pairs = (item.strip().partition("=") for item in header.replace(";", ",").split(",") if item.strip())
    values = {name.strip(): value.strip() or "true" for name, _, value in pairs}
    try:
        return msgspec.convert(values, FaultsTable, strict=False)
    except msgspec.ValidationError:
        example = "Write it as in `status=429, rate=0.5`, `delay=2`, `cut` or `garble`."
        raise RequestError(400, "bad_fault", f"The header x-playhead-fault is not understood. {example}") from None
