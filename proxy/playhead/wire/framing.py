"""How a body is cut into events. Bytes go in, split anywhere; whole frames come out."""

import re
import struct
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from playhead import jsonio
from playhead.jsonio import Object

# Stands for `data: [DONE]`, which is the one event that is not JSON. Compare with `is`.
DONE: Object = {"[DONE]": True}


@dataclass(slots=True)
class Frame:
    raw: bytes
    event: Object | None = None
    is_malformed: bool = False


class Framing(ABC):
    content_type: ClassVar[str] = "application/json"

    def __init__(self, name_field: str | None = None) -> None:
        self._name_field = name_field
        self._buffer = bytearray()

    def feed(self, chunk: bytes) -> list[Frame]:
        seen = len(self._buffer)
        self._buffer += chunk
        frames, start = [], 0
        for end in self._ends(seen):
            frames.append(self._frame(bytes(self._buffer[start:end])))
            start = end
        del self._buffer[:start]
        return frames

    def close(self) -> list[Frame]:
        rest, self._buffer = bytes(self._buffer), bytearray()
        return [self._frame(rest)] if rest else []

    def continued(self) -> "Framing":
        """A new framing, for reading this one's stream again from the start of one of its frames."""
        return type(self)(self._name_field)

    def reread(self, frame: Frame) -> Frame:
        return self._frame(frame.raw)

    def write(self, events: Iterable[Object]) -> bytes:
        return b"".join(map(self.encode, events))

    def reencode(self, frame: Frame) -> bytes:
        """A frame's bytes after its event was edited."""
        return frame.raw if frame.event is None else self.encode(frame.event)

    def encode(self, event: Object) -> bytes:
        return jsonio.dumps(event)

    @abstractmethod
    def _ends(self, seen: int) -> list[int]:
        """Where frames end in the buffer, whose first `seen` bytes were searched before."""

    def _frame(self, raw: bytes) -> Frame:
        return _parsed(raw, raw)


def _parsed(raw: bytes, payload: bytes) -> Frame:
    if not payload.strip():
        return Frame(raw)
    try:
        event = jsonio.loads(payload)
    except ValueError:
        event = None
    return Frame(raw, event) if isinstance(event, dict) else Frame(raw, is_malformed=True)


class WholeBody(Framing):
    def _ends(self, seen: int) -> list[int]:
        return []


class ServerSentEvents(Framing):
    content_type = "text/event-stream"
    _BLANK_LINE = re.compile(rb"\n\r?\n|\r\r(?!\n)")

    def encode(self, event: Object) -> bytes:
        name = jsonio.as_text(event.get(self._name_field or ""))
        heading = f"event: {name}\n".encode() if re.fullmatch(r"[\w.-]+", name, re.ASCII) else b""
        return heading + b"data: " + (b"[DONE]" if event is DONE else jsonio.dumps(event)) + b"\n\n"

    def _ends(self, seen: int) -> list[int]:
        return [match.end() for match in self._BLANK_LINE.finditer(self._buffer, max(0, seen - 2))]

    def _frame(self, raw: bytes) -> Frame:
        lines = raw.removeprefix(b"\xef\xbb\xbf").splitlines()
        payload = b"\n".join([line[5:] for line in lines if line.startswith(b"data:")]).strip()
        if payload == b"[DONE]":
            return Frame(raw, DONE)
        # Gemini reports an error in the middle of a stream as bare JSON.
        frame = _parsed(raw, raw if not payload and raw.lstrip().startswith(b"{") else payload)
        if b"event: error" in lines and "error" not in (frame.event or {}):
            return Frame(raw, {"error": frame.event or payload.decode(errors="replace") or "error"})
        return frame


class JsonLines(Framing):
    content_type = "application/x-ndjson"
    _LINE_END = re.compile(rb"\n")

    def encode(self, event: Object) -> bytes:
        # Ollama's client takes these characters for line ends, even inside a string.
        line = re.sub("[\u0085\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", jsonio.dumps_text(event))
        return line.encode() + b"\n"

    def _ends(self, seen: int) -> list[int]:
        return [match.end() for match in self._LINE_END.finditer(self._buffer, seen)]


class JsonArray(Framing):
    """One array sent in pieces. A frame is an object with the punctuation before it; the last is `]`."""

    _STRUCTURE = re.compile(rb'["{}\[\]]')
    _STRING_BODY = re.compile(rb'(?>[^"\\]++|\\.)*+', re.DOTALL)

    def __init__(self, name_field: str | None = None) -> None:
        super().__init__(name_field)
        self._depth = 0
        self._in_string = False
        self._unread = 0

    def continued(self) -> Framing:
        framing = JsonArray(self._name_field)
        framing._depth = 1
        return framing

    def write(self, events: Iterable[Object]) -> bytes:
        return jsonio.dumps(list(events))

    def reencode(self, frame: Frame) -> bytes:
        return frame.raw.partition(b"{")[0] + self.encode(frame.event) if frame.event else frame.raw

    def _ends(self, seen: int) -> list[int]:
        buffer, position, ends = self._buffer, seen - self._unread, []
        while position < len(buffer):
            if self._in_string:
                body = self._STRING_BODY.match(buffer, position)
                position = body.end() if body else position
                if buffer[position : position + 1] != b'"':
                    break
                position, self._in_string = position + 1, False
            elif token := self._STRUCTURE.search(buffer, position):
                position, self._in_string = token.end(), token[0] == b'"'
                self._depth += (token[0] in b"[{") - (token[0] in b"]}")
                if token[0] in b"]}" and self._depth <= 1:
                    ends.append(position)
            else:
                position = len(buffer)
        self._unread = len(buffer) - position
        return ends

    def _frame(self, raw: bytes) -> Frame:
        payload = raw.lstrip(b"[, \t\r\n")
        return Frame(raw, DONE) if payload == b"]" else _parsed(raw, payload)


class AwsEventStream(Framing):
    """Length-prefixed binary frames with checksums. An event is `{its type: its payload}`."""

    content_type = "application/vnd.amazon.eventstream"
    _KIND = re.compile(rb"(?:\x0b:event-type|\x0f:exception-type|\x0b:error-code)\x07(..)", re.DOTALL)

    def encode(self, event: Object) -> bytes:
        ((kind, payload),) = event.items()
        category = "exception" if kind.endswith("Exception") else "event"
        fields = {f":{category}-type": kind, ":content-type": "application/json", ":message-type": category}
        headers = b"".join(
            bytes([len(name)]) + name.encode() + b"\x07" + struct.pack(">H", len(value)) + value.encode()
            for name, value in fields.items()
        )
        body = jsonio.dumps(payload)
        prelude = struct.pack(">II", 16 + len(headers) + len(body), len(headers))
        message = prelude + _checksum(prelude) + headers + body
        return message + _checksum(message)

    def _ends(self, seen: int) -> list[int]:
        ends, position = [], 0
        while position + 12 <= len(self._buffer):
            position += max(16, int.from_bytes(self._buffer[position : position + 4]))
            if position <= len(self._buffer):
                ends.append(position)
        return ends

    def _frame(self, raw: bytes) -> Frame:
        payload_start = 12 + int.from_bytes(raw[4:8])
        header = self._KIND.search(raw, 12, payload_start)
        payload = _parsed(raw, raw[payload_start:-4])
        if header is None or payload.is_malformed or _checksum(raw[:-4]) != raw[-4:]:
            return Frame(raw, is_malformed=True)
        kind = raw[header.end() : header.end() + int.from_bytes(header[1])].decode("ascii", "ignore")
        return Frame(raw, {kind: payload.event or {}})


def _checksum(data: bytes) -> bytes:
    return struct.pack(">I", zlib.crc32(data))
