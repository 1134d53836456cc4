"""Reading a reply to its end, and passing it on to the app: as it comes if it may flow, and otherwise whole.

The end of a stream is always kept back until `deliver`, because the take and the row must be stored first.
"""

import asyncio
import io
import time
from dataclasses import dataclass

from playhead import jsonio
from playhead.cassette.take import Response
from playhead.jsonio import Json, Object
from playhead.pipeline.flow import FlowControl, with_arguments
from playhead.pipeline.keep_alive import KeptAlive
from playhead.pipeline.messages import MAX_BODY_BYTES, AppResponse
from playhead.pipeline.prepare import PreparedRequest
from playhead.pipeline.sources import BrokenReplyError, Source
from playhead.wire.api import Progress
from playhead.wire.framing import DONE, Frame
from playhead.wire.replies import ParsedReply, ReplyParser, expected_framing
from playhead.wire.unmasking import StreamUnmasker

# How long a stream that looks finished may stay silent before it counts as ended. Usage may follow a finish.
_SILENCE_SECONDS = {Progress.FINISHED: 3, Progress.ENDED: 0.25}
_TIMING_STEP_MS = 10


@dataclass(frozen=True, slots=True)
class Received:
    """A reply, as far as it came."""

    response: Response
    # None on a route that no API reads.
    parsed: ParsedReply | None
    # Why the transfer failed, if it did.
    broke: str | None
    # Some of it has reached the app, so it is too late for a retry or a fallback.
    has_flowed: bool

    @property
    def document(self) -> Object:
        """The reply's JSON object, if it has one. A long one on an unread route is data, and is not looked into."""
        if self.parsed:
            return self.parsed.document
        try:
            return jsonio.as_object(jsonio.loads(self.response.body if len(self.response.body) < 2**16 else b""))
        except ValueError:
            return {}


class Relay:
    """Carries one reply from its source to the app."""

    def __init__(self, request: PreparedRequest, writer: KeptAlive) -> None:
        self.started = time.monotonic()
        self.is_flowing = False
        self.provider_ms: int | None = None
        self._request = request
        self._writer = writer
        self._source: Source | None = None
        self._parser = ReplyParser(request.api, request.prompt.stream) if request.api else None
        self._parsed: ParsedReply | None = None
        self._unmasker: StreamUnmasker | None = None
        self._body = io.BytesIO()
        self._size = 0
        self._timing: list[tuple[int, int]] = []
        # A flowing reply's bytes that may go out now, and those that may be its end.
        self._ready: list[bytes] = []
        self._tail: list[bytes] = []
        self._progress = Progress.OPEN
        api, contract = request.api, request.contract
        self._control = FlowControl(api, contract) if api and contract and request.is_held else None
        self._may_flow = False
        self._cut = False
        self._broke: str | None = None

    @property
    def looks_finished(self) -> bool:
        return self._progress is not Progress.OPEN

    @property
    def holds_output(self) -> bool:
        """Whether some of what the model wrote waits for the verdict."""
        return self._control is not None and self._control.is_shut

    @property
    def document(self) -> Object:
        """The reply's JSON, once it has been received on a route that an API reads."""
        return self._parsed.document if self._parsed else {}

    @property
    def is_streamed(self) -> bool:
        return self._parsed.streamed if self._parsed else self._request.prompt.stream

    async def receive(self, source: Source, own_headers: dict[str, str]) -> None:
        """Read the source to its end. If the reply may flow, it opens with `own_headers` added."""
        request = self._request
        self._source = source
        self._may_flow = self._is_stream(source) and request.may_flow
        if self._may_flow and request.api and request.masked:
            self._unmasker = StreamUnmasker(request.api, request.masked)
        try:
            await self._pass_on(source, own_headers)
            while chunk := await self._next_chunk(source):
                self._note(chunk)
                await self._pass_on(source, own_headers)
                self._cut = source.is_gradual and self._is_runaway()
                if self._cut or (self.is_flowing and self._parser and self._parser.failed):
                    break
        except BrokenReplyError as error:
            self._broke = None if self._progress is Progress.ENDED else str(error)
        finally:
            source.close()

    def received(self) -> Received:
        """What `receive` got. Call it once."""
        source = self._source
        assert source is not None
        if parser := self._parser:
            self._sort(parser.close())
            self._parsed = parser.parsed()
            if self._unmasker and parser.framing:
                self._tail.append(self._unmasker.flush(parser.framing))
        timing = list(source.recorded_timing) or self._timing
        self.provider_ms = timing[-1][0] if timing else None
        body = self._body.getvalue()
        response = Response(source.status, source.headers, body, timing, self._cut or source.was_cut)
        return Received(response, self._parsed, self._broke, self.is_flowing)

    async def deliver(self, response: AppResponse, failure: str | None, cleaned: list[tuple[Json, str]]) -> None:
        """End the app's answer. A reply that has flowed gets its own end, or breaks off with the `failure`.

        `cleaned` has the model's arguments and the contract's, for each call that the contract has edited.
        """
        parsed = self._parsed
        if not self.is_flowing:
            await self._writer.send(response)
            return
        rest: bytes | None = b"".join(self._ready + self._tail)
        if parsed and not parsed.streamed:
            # A provider may answer a streaming request with a plain body, none of which has gone out yet.
            rest = None if failure else response.body
        elif parsed and cleaned and not failure:
            framing = parsed.framing.continued()
            rest = with_arguments(rest or b"", parsed.api, framing, cleaned)
        if failure is None and rest is not None:
            await self._writer.close(rest)
        elif rest and parsed and parsed.carries_error and not self.holds_output:
            await self._writer.break_off(rest)
        else:
            await self._writer.break_off(self._error_event(failure or "a call's arguments could not be cleaned"))

    def _is_stream(self, source: Source) -> bool:
        request = self._request
        is_unread_stream = request.api is None and "json" not in source.headers.get("content-type", "")
        # Under a contract, a take flows too, or its refusal would not end as it did when it was recorded.
        is_gradual = source.is_gradual or self._control is not None
        return (request.prompt.stream or is_unread_stream) and is_gradual and source.status == 200

    async def _pass_on(self, source: Source, own_headers: dict[str, str]) -> None:
        """Write what is ready. Under a contract the response opens with its first text, and is kept alive till then."""
        request = self._request
        data = b"".join(self._ready)
        self._ready = []
        if self._may_flow and not self.is_flowing and (data or self._control is None):
            self.is_flowing = True
            verdict = {} if request.api else {"x-playhead-verdict": "unchecked"}
            await self._writer.open(source.status, source.headers | own_headers | verdict)
        if data and self.is_flowing:
            await self._writer.write(data)
        elif request.api and self._is_stream(source) and (self.holds_output or not self.is_flowing):
            framing = expected_framing(request.api, True, request.call.query)
            is_early = self.is_flowing or (request.contract is not None and request.contract.table.open_early)
            await self._writer.note_progress(request.api, framing, own_headers, opens_early=is_early)

    async def _next_chunk(self, source: Source) -> bytes:
        if self.looks_finished and source.is_gradual:
            try:
                async with asyncio.timeout(_SILENCE_SECONDS[self._progress]):
                    return await source.read()
            except TimeoutError:
                # With several choices, one may be silent while another has finished.
                if self._parser is None or self._progress is Progress.ENDED or self._parser.parsed().fault is None:
                    return b""
        return await source.read()

    def _note(self, chunk: bytes) -> None:
        self._body.write(chunk)
        self._size += len(chunk)
        if self._size > MAX_BODY_BYTES:
            self._progress = Progress.OPEN
            raise BrokenReplyError(f"the reply is larger than {MAX_BODY_BYTES >> 20} MiB")
        elapsed = round((time.monotonic() - self.started) * 1000)
        if self._timing and elapsed - self._timing[-1][0] < _TIMING_STEP_MS:
            elapsed = self._timing.pop()[0]
        self._timing.append((elapsed, self._size))
        if self._parser:
            self._sort(self._parser.feed(chunk))
        elif chunk[-32:].rstrip().endswith(b"data: [DONE]"):
            # SDKs hang up on this marker, on routes that we do not read too.
            self._progress = Progress.ENDED
            self._tail.append(chunk)
        else:
            (self._tail if self.looks_finished else self._ready).append(chunk)

    def _sort(self, frames: list[tuple[Frame, Progress]]) -> None:
        """Decide which frames may go out now, and which may be the stream's end."""
        parser = self._parser
        assert parser is not None
        for frame, progress in frames:
            self._progress = progress
            if self._control and frame.event and parser.is_streamed:
                self._control.see(frame.event)
            # A client that saw `[DONE]` would stop reading, and never learn that the stream failed.
            if not self._may_flow or (parser.failed and frame.event is DONE):
                continue
            data = self._unmasker.push(frame, parser.framing) if self._unmasker and parser.framing else frame.raw
            if self._control and not self._control.is_open:
                self._tail.append(data)
                continue
            if progress is Progress.OPEN or (frame.event and parser.has_output(frame.event)):
                self._ready += self._tail
                self._tail = []
            if frame.is_malformed and parser.is_streamed:
                continue
            if self.looks_finished or parser.failed:
                self._tail.append(data)
            else:
                self._ready.append(data)

    def _is_runaway(self) -> bool:
        """Whether what has come would be refused as too long."""
        if not (self._control and self._control.may_be_too_long and self._parser) or self.looks_finished:
            return False
        self._control.count_again()
        return self._request.finds_too_long(self._parser.parsed())

    def _error_event(self, problem: str) -> bytes:
        api = self._request.api
        if api is None:
            return b""
        return expected_framing(api, True, self._request.call.query).encode(api.error_event(f"Playhead: {problem}"))
