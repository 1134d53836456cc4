"""Reading a reply as its bytes arrive, whatever its framing, and writing it out again after an edit."""

import pickle
import zlib
from dataclasses import dataclass, field

from playhead.jsonio import Json, Object
from playhead.wire.api import Api, Progress, error_message, policy_signal
from playhead.wire.framing import (
    DONE,
    AwsEventStream,
    Frame,
    Framing,
    JsonArray,
    JsonLines,
    ServerSentEvents,
    WholeBody,
)
from playhead.wire.model import Choice, Reply

_EVENTS_IN_A_PACK = 128


@dataclass(slots=True)
class ParsedReply:
    """A reply that has been read. Editing its texts edits `document`."""

    api: Api
    framing: Framing
    document: Object = field(default_factory=dict)
    reply: Reply | None = None
    # Why this is not a whole reply: it carries an error, stopped early or cannot be read.
    fault: str | None = None
    carries_error: bool = False
    # The provider answered with an error that is really a refusal.
    is_blocked: bool = False

    @property
    def streamed(self) -> bool:
        return not isinstance(self.framing, WholeBody)

    def write(self) -> bytes:
        """The document as it now stands, framed as it came."""
        self.api.drop_copies(self.document)
        return write_document(self.api, self.framing, self.document)


def write_document(api: Api, framing: Framing, document: Object) -> bytes:
    return framing.encode(document) if isinstance(framing, WholeBody) else framing.write(api.unfold(document))


def expected_framing(api: Api, stream: bool, query: str) -> Framing:
    """The framing in which the client waits for its reply."""
    if not stream:
        return WholeBody()
    return api.stream_framing(query)(api.event_name_field)


class _Events:
    """A stream's events so far. Parsed, each takes a hundred times its text, so all but the latest are packed."""

    def __init__(self) -> None:
        self._packed: list[bytes] = []
        self._latest: list[Object] = []

    def append(self, event: Object) -> None:
        if len(self._latest) == _EVENTS_IN_A_PACK:
            self._packed.append(zlib.compress(pickle.dumps(self._latest), 1))
            self._latest = []
        self._latest.append(event)

    def unpacked(self) -> list[Object]:
        return [event for pack in self._packed for event in pickle.loads(zlib.decompress(pack))] + self._latest


class ReplyParser:
    def __init__(self, api: Api, stream_asked: bool) -> None:
        self.api = api
        self.framing: Framing | None = None
        self.progress = Progress.OPEN
        self._stream_asked = stream_asked
        self._lead = b""
        self._events = _Events()
        self._error: Json = None
        self._malformed = False
        self._saw_done = False

    @property
    def failed(self) -> bool:
        return bool(self._error) or self._malformed

    @property
    def is_streamed(self) -> bool:
        return not isinstance(self.framing, WholeBody | None)

    def feed(self, chunk: bytes) -> list[tuple[Frame, Progress]]:
        """The frames that this chunk completes, each with the stream's progress once it is read."""
        if self.framing is None:
            chunk = self._lead = self._lead + chunk
            if not (first := chunk.lstrip(b" \t\r\n\xef\xbb\xbf")[:1]):
                return []
            self.framing = self._framing_for(first)(self.api.event_name_field)
        return [self._take(frame) for frame in self.framing.feed(chunk)]

    def close(self) -> list[tuple[Frame, Progress]]:
        frames = self.framing.close() if self.framing else [Frame(self._lead)]
        return [self._take(frame) for frame in frames]

    def parsed(self) -> ParsedReply:
        parsed = ParsedReply(self.api, self.framing or WholeBody())
        if events := self._events.unpacked():
            parsed.document = self.api.fold(events) if parsed.streamed else events[0]
            parsed.reply = self.api.read(parsed.document)
        if self._error:
            parsed.fault, parsed.carries_error = f"the provider reported an error: {error_message(self._error)}", True
            if signal := policy_signal(self._error):
                parsed.reply, parsed.is_blocked = parsed.reply or Reply([]), True
                parsed.reply.choices = [Choice(finish=parsed.reply.first.finish, signal=signal)]
        elif parsed.streamed and events and not self._is_whole(parsed):
            parsed.fault = "the stream stopped before its end marker"
        elif self._malformed or parsed.reply is None:
            parsed.reply, parsed.fault = None, f"the reply cannot be read as {self.api.name}"
        return parsed

    def _is_whole(self, parsed: ParsedReply) -> bool:
        if self.progress is not Progress.FINISHED:
            return self.progress is Progress.ENDED
        choices = parsed.reply.choices if parsed.reply else []
        array_is_open = isinstance(self.framing, JsonArray) and not self._saw_done
        return not array_is_open and all(choice.finish or choice.signal for choice in choices)

    def _framing_for(self, first: bytes) -> type[Framing]:
        # Recorders and vendors get `Content-Type` wrong often enough that only the bytes are believed.
        if first == b"{":
            return JsonLines if self._stream_asked and self.api.framing is JsonLines else WholeBody
        if first == b"[":
            return JsonArray
        if first == b"\0":
            return AwsEventStream
        return ServerSentEvents if first in b"deir:" else WholeBody

    def _take(self, frame: Frame) -> tuple[Frame, Progress]:
        self._malformed |= frame.is_malformed
        if (event := frame.event) is None:
            return frame, self.progress
        if event is DONE:
            self._saw_done = True
        else:
            self._events.append(event)
            self._error = self._error or self.api.error_in(event)
        if self.progress is not Progress.ENDED:
            progress = self.api.progress(event)
            # With several choices, one may finish while another is still being written.
            if progress is not Progress.OPEN or (self.progress is Progress.FINISHED and self.has_output(event)):
                self.progress = progress
        return frame, self.progress

    def has_output(self, event: Object) -> bool:
        return any(ref.text for ref in self.api.pieces(event))


def parse_reply(api: Api, body: bytes, stream_asked: bool) -> ParsedReply:
    parser = ReplyParser(api, stream_asked)
    parser.feed(body)
    parser.close()
    return parser.parsed()
