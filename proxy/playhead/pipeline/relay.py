"""Reading a reply to its end, and relaying it as it comes when it may flow.

The end of a stream is always kept back, because the take and the row must be stored before the app sees it.
"""

import asyncio
import time
from collections import Counter
from dataclasses import dataclass

from playhead.cassette.take import Response
from playhead.pipeline.messages import MAX_BODY_BYTES, ResponseWriter
from playhead.pipeline.prepare import PreparedRequest
from playhead.pipeline.sources import BrokenReplyError, Source
from playhead.wire.api import Progress
from playhead.wire.framing import DONE, Frame
from playhead.wire.replies import ParsedReply, ReplyParser
from playhead.wire.unmasking import StreamUnmasker

# How long a stream that looks finished may stay silent before we stop waiting for usage or for its end.
GRACE_SECONDS = 0.25
_TIMING_STEP_MS = 10


@dataclass(slots=True)
class Received:
    response: Response
    # None on a route that no API reads.
    reading: ParsedReply | None
    # Why the transfer failed, if it did.
    broke: str | None
    # The bytes of a flowing reply that have not gone out yet.
    tail: bytes


class Receiver:
    def __init__(self, request: PreparedRequest, source: Source, writer: ResponseWriter | None, started: float) -> None:
        self._request = request
        self._source = source
        self._outlet = writer
        self._started = started
        self._reader = ReplyParser(request.api, request.prompt.stream) if request.api else None
        self._unmasker = StreamUnmasker(request.api, request.mask) if request.api and request.mask and writer else None
        self._chunks: list[bytes] = []
        self._size = 0
        self._timing: list[tuple[int, int]] = []
        self._ready: list[bytes] = []
        self._tail: list[bytes] = []
        self._progress = Progress.OPEN
        self._lengths: Counter[object] = Counter()
        self._may_be_too_long = False
        self._cut = False
        self._broke: str | None = None

    @property
    def looks_finished(self) -> bool:
        return self._progress is not Progress.OPEN

    async def receive(self) -> None:
        try:
            while chunk := await self._next_chunk():
                self._note(chunk)
                await self._relay()
                self._cut = self._is_runaway()
                if self._cut or (self._outlet and self._source.is_gradual and self._reader and self._reader.failed):
                    break
        except BrokenReplyError as error:
            self._broke = None if self._progress is Progress.ENDED else str(error)
        finally:
            self._source.close()

    def result(self) -> Received:
        if self._reader:
            self._sort(self._reader.close())
        if self._unmasker and self._reader and self._reader.framing:
            self._tail.append(self._unmasker.flush(self._reader.framing))
        response = Response(self._source.status, self._source.headers, b"".join(self._chunks), self._timing, self._cut)
        reading = self._reader.reading() if self._reader else None
        return Received(response, reading, self._broke, b"".join(self._ready + self._tail))

    async def _next_chunk(self) -> bytes:
        if self.looks_finished and self._source.is_gradual:
            try:
                async with asyncio.timeout(GRACE_SECONDS):
                    return await self._source.read()
            except TimeoutError:
                if self._progress is Progress.ENDED:
                    return b""
                self._ready, self._tail = self._ready + self._tail, []
                await self._relay()
        return await self._source.read()

    def _note(self, chunk: bytes) -> None:
        self._chunks.append(chunk)
        self._size += len(chunk)
        if self._size > MAX_BODY_BYTES:
            self._progress = Progress.OPEN
            raise BrokenReplyError(f"the reply is larger than {MAX_BODY_BYTES >> 20} MiB")
        elapsed = round((time.monotonic() - self._started) * 1000)
        if self._timing and elapsed - self._timing[-1][0] < _TIMING_STEP_MS:
            elapsed = self._timing.pop()[0]
        self._timing.append((elapsed, self._size))
        if self._reader:
            self._sort(self._reader.feed(chunk))
        elif chunk[-32:].rstrip().endswith(b"data: [DONE]"):
            # SDKs hang up on this marker, on routes that we do not read too.
            self._progress = Progress.ENDED
            self._tail.append(chunk)
        else:
            (self._tail if self.looks_finished else self._ready).append(chunk)

    def _sort(self, frames: list[tuple[Frame, Progress]]) -> None:
        """Decide which frames may go out now, and which may be the stream's end."""
        reader = self._reader
        for frame, self._progress in frames:
            if self._request.is_held and self._source.is_gradual:
                self._measure(frame)
            # A client that saw `[DONE]` would stop reading, and never learn that the stream failed.
            if not self._outlet or reader is None or (reader.failed and frame.event is DONE):
                continue
            data = self._unmasker.push(frame, reader.framing) if self._unmasker and reader.framing else frame.raw
            if self._progress is Progress.OPEN or (frame.event and reader.has_output(frame.event)):
                self._ready, self._tail = self._ready + self._tail, []
            if frame.is_malformed and reader.is_streamed:
                continue
            if self.looks_finished or reader.failed:
                self._tail.append(data)
            else:
                self._ready.append(data)

    def _measure(self, frame: Frame) -> None:
        request = self._request
        if not (request.api and request.contract and request.contract.table.max_chars and frame.event):
            return
        for ref in request.api.pieces(frame.event):
            if ref.channel is not None and not ref.is_arguments:
                self._lengths[ref.channel] += len(ref.text)
                self._may_be_too_long |= request.contract.is_too_long(self._lengths[ref.channel])

    def _is_runaway(self) -> bool:
        """The running count is only a hint. The reply is cut when what has come would be refused as too long."""
        if not (self._may_be_too_long and self._reader) or self.looks_finished:
            return False
        self._may_be_too_long = False
        self._lengths.clear()
        return self._request.finds_too_long(self._reader.reading())

    async def _relay(self) -> None:
        data, self._ready = b"".join(self._ready), []
        if data and self._outlet:
            await self._outlet.write(data)
