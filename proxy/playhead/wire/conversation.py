"""A request's body as a conversation of turns.

An agent sends its whole history again with every call. So a body is cut into turns without being parsed, a turn
that was seen before is recognised by its bytes, and whatever was worked out from it is still there.

A turn keeps one result for each step, and none is more than a few times its size, so counting the turns' bytes
bounds the memory.
"""

import hashlib
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, takewhile
from operator import is_
from typing import Any, NamedTuple, TypeVar

import msgspec

from playhead import jsonio
from playhead.jsonio import TooComplexError
from playhead.threads import give_way
from playhead.wire.model import Message, Part, Prompt, TextRef
from playhead.wire.requests import RequestReader

Result = TypeVar("Result")
Items = TypeVar("Items", bound=Sized)

MAX_TURNS = 100_000
# Of each of the two generations of remembered turns.
_CAPACITY_BYTES = 12 * 2**20
_OVERHEAD_BYTES = 400
# A long history is told from others by this turn, and by this many of its first bytes.
_NAMING_TURN = 16
_NAMING_BYTES = 2**15
_LAST_FIELDS = 8
_split_object = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_split_array = msgspec.json.Decoder(list[msgspec.Raw]).decode


class Turn:
    """One message of a request's history, as JSON. Each other field, such as the system prompt, is a turn too.

    A body that is not a JSON object is one turn with no field. Raises ValueError for a field that is not JSON.
    """

    __slots__ = ("data", "field", "messages", "pointers", "reader", "results", "value")

    def __init__(self, reader: RequestReader, field: str | None, data: bytes) -> None:
        self.reader = reader
        self.field = field
        self.data = data
        self.results: dict[str, Any] = {}
        root, role, parts = self.read()
        # The turn as readable text.
        self.messages = tuple(_messages(role, parts))
        # Its parts that point beyond the request: to tools, or to an item that the provider keeps.
        self.pointers = tuple(part for part in parts if part.kind in ("tools", "reference"))
        # Parsed JSON takes much memory, so it is kept only for the fields that an API reads on every request.
        self.value = None if field in reader.history_fields else root.value

    def read(self) -> tuple[TextRef, str, list[Part]]:
        """A fresh copy of the turn's JSON, its role, and its parts. Writing to a part edits that copy."""
        if self.field is None:
            return TextRef({}, ""), "user", []
        return read_turn(self.reader, self.field, self.data)

    def changed_to(self, data: bytes) -> "Turn | None":
        """The turn that has these bytes in the same field, or None if that is this one."""
        return None if data == self.data else _recent.turn(self.reader, self.field, data)

    def remembered(self, step: str, context: Hashable, work: Callable[["Turn"], Result]) -> Result:
        """`work(self)`, which must depend on nothing but the turn and `context`."""
        known: tuple[Hashable, Result] | None = self.results.get(step)
        if known is None or known[0] != context:
            give_way()
            known = self.results[step] = context, work(self)
        return known[1]


class _Pass(NamedTuple):
    """One step over a conversation's turns. A longer conversation that starts the same goes on from it."""

    context: Hashable
    turns: list[Turn]
    results: list[Any]
    state: list[Any]
    # Before each turn and at the end: the state's length, and a digest of the turns that have added to it.
    marks: list[tuple[int, bytes]]


@dataclass(frozen=True)
class Conversation:
    """A request's body. `fields` is in the body's order, and holds a list where the history is one."""

    reader: RequestReader
    fields: Mapping[str | None, Turn | list[Turn]]
    body: bytes

    @property
    def is_object(self) -> bool:
        return None not in self.fields

    @cached_property
    def turns(self) -> list[Turn]:
        """Instructions and tools come first, so that a growing history never renumbers what was already sent."""
        turns: list[Turn] = []
        for name in self.names:
            value = self.fields[name]
            turns += value if isinstance(value, list) else [value]
        return turns

    @cached_property
    def messages(self) -> list[Message]:
        return [message for turn in self.turns for message in turn.messages]

    def map(
        self, step: str, context: Hashable, work: Callable[[Turn], Result], state: list[Any] | None = None
    ) -> list[Result]:
        """`work` for each of `turns`, done only where it is not remembered.

        It must depend on nothing but the turn, `context` and `state`. That is an empty list, which it may append to,
        as a numbering does.
        """
        turns = self.turns
        if len(turns) <= _NAMING_TURN:
            return _map_turns(step, context, work, state, turns, [(0, b"")])
        passes = _recent.passes(turns[_NAMING_TURN])
        earlier = passes.get(step)
        if earlier is None or earlier.context != context:
            earlier = _Pass(context, [], [], [], [(0, b"")])
        shared = _shared_length(turns, earlier.turns)
        marks = earlier.marks[: shared + 1]
        if state is not None:
            state += earlier.state[: marks[-1][0]]
        results = earlier.results[:shared] + _map_turns(step, context, work, state, turns[shared:], marks)
        passes[step] = _Pass(context, turns, results, list(state or ()), marks)
        return results

    def prompt(self, path: str) -> Prompt:
        """What the request asks for. `path` is the provider's own, decoded."""
        reader = self.reader
        body = {name or "": turn.value for name, turn in self.fields.items() if isinstance(turn, Turn)}
        prompt = reader.read_request(path.rstrip("/"), body)
        prompt.messages = self.messages
        pointers = [part for turn in self.turns for part in turn.pointers]
        if any(part.kind == "tools" for part in pointers):
            prompt.tools = None
        cited = reader.cited_state(path, body) + [part.name for part in pointers if part.kind == "reference"]
        prompt.state_ids = list(filter(jsonio.as_text, cited))
        return prompt

    def by_field(self, results: Sequence[Result]) -> dict[str | None, Result | list[Result]]:
        """One result for each of `turns`, laid out as `fields` is."""
        grouped: dict[str | None, Result | list[Result]] = {}
        start = 0
        for name in self.names:
            value = self.fields[name]
            count = len(value) if isinstance(value, list) else 1
            grouped[name] = list(results[start : start + count]) if isinstance(value, list) else results[start]
            start += count
        return {name: grouped[name] for name in self.fields}

    def with_changes(self, changes: list[Turn | None]) -> "Conversation":
        """The conversation with a new turn, or None, for each of `turns`. With no change its body stays as it is."""
        if not any(changes):
            return self
        turns = [change or turn for change, turn in zip(changes, self.turns, strict=True)]
        body = b"".join(json_pieces(self.by_field([turn.data for turn in turns])))
        return Conversation(self.reader, self.by_field(turns), body)

    @cached_property
    def names(self) -> list[str | None]:
        """The fields, in the order of `turns`."""
        first = self.reader.system_fields + self.reader.tool_fields
        return sorted(self.fields, key=lambda name: (name not in first, name))


def _map_turns(
    step: str,
    context: Hashable,
    work: Callable[[Turn], Result],
    state: list[Any] | None,
    turns: list[Turn],
    marks: list[tuple[int, bytes]],
) -> list[Result]:
    """The step's result for each of these turns.

    With a `state`, it goes on from the last of `marks`, and adds a mark for each turn: the state's length after that
    turn, and a digest of the turns that have added to the state.
    """
    if state is None:
        return [turn.remembered(step, context, work) for turn in turns]

    def work_and_note_additions(turn: Turn) -> tuple[Result, list[Any]]:
        return work(turn), state[marks[-1][0] :]

    results = []
    for turn in turns:
        size, digest = marks[-1]
        result, added = turn.remembered(step, (context, digest), work_and_note_additions)
        state[size:] = added
        results.append(result)
        marks.append((len(state), hashlib.sha256(digest + turn.data).digest() if added else digest))
    return results


def _shared_length(turns: list[Turn], earlier: list[Turn]) -> int:
    """How many turns both start with. Usually that is all of the earlier ones, but for a few fields at their end."""
    likely = max(0, len(earlier) - _LAST_FIELDS)
    start = likely if turns[:likely] == earlier[:likely] else 0
    return start + sum(takewhile(bool, map(is_, turns[start:], earlier[start:])))


def read_conversation(reader: RequestReader, body: bytes) -> Conversation:
    """Raises TooComplexError for JSON that is past the limits."""
    try:
        return Conversation(reader, _split(reader, body), body)
    except TooComplexError:
        raise
    except ValueError:
        return opaque_conversation(reader, body)


def read_turn(reader: RequestReader, field: str, data: bytes) -> tuple[TextRef, str, list[Part]]:
    """The parsed JSON of a turn in this field, its role, and its parts."""
    root = TextRef({field: jsonio.loads(data)}, field)
    if field in reader.system_fields:
        return root, "system", reader.read_content(root)
    if field not in reader.history_fields:
        return root, "user", []
    if isinstance(root.value, dict):
        return root, *reader.read_message(root.value)
    return root, "user", reader.read_content(root)


def opaque_conversation(reader: RequestReader, body: bytes) -> Conversation:
    return Conversation(reader, {None: Turn(reader, None, body)}, body)


def json_pieces(fields: Mapping[str | None, bytes | list[bytes]]) -> list[bytes]:
    """The body whose fields have this JSON, in pieces. A long body is copied once, by whoever joins them."""
    pieces = [b"{"]
    for number, (name, value) in enumerate(fields.items()):
        values = [b"[", *separated(value, b","), b"]"] if isinstance(value, list) else [value]
        if name is None:
            return values
        pieces += [b"," if number else b"", jsonio.dumps(name), b":", *values]
    return [*pieces, b"}"]


def separated(items: list[bytes], separator: bytes) -> list[bytes]:
    """The items with the separator between each two."""
    pieces = [separator] * (2 * len(items) - 1)
    pieces[::2] = items
    return pieces


def _split(reader: RequestReader, body: bytes) -> dict[str | None, Turn | list[Turn]]:
    if len(body) > jsonio.MAX_COLLECTIONS and jsonio.count_brackets(body) > jsonio.MAX_COLLECTIONS:
        jsonio.check_limits(body)
    try:
        return _turns_by_field(reader, _split_object(body), _recent.history)
    except TooComplexError:
        raise
    except (ValueError, RecursionError):
        # Real clients send what msgspec rejects: half an emoji, NaN, a byte order mark.
        is_json = body.lstrip(b" \t\r\n\xef\xbb\xbf").startswith((b"{", b"["))
        document = jsonio.loads(body) if is_json else None
    if not isinstance(document, dict):
        raise ValueError("not a JSON object")
    return _turns_by_field(reader, {name: jsonio.dumps(value) for name, value in document.items()}, _loose_history)


def _turns_by_field(
    reader: RequestReader, fields: Mapping[str, Any], read_history: Callable[[RequestReader, str, bytes], list[Turn]]
) -> dict[str | None, Turn | list[Turn]]:
    _check_count(fields)
    turns: dict[str | None, Turn | list[Turn]] = {}
    for name, data in zip(fields, map(bytes, fields.values()), strict=True):
        if name in reader.history_fields and data.startswith(b"["):
            turns[name] = read_history(reader, name, data)
        else:
            turns[name] = _recent.turn(reader, name, data, depth=1)
    return turns


def _loose_history(reader: RequestReader, field: str, data: bytes) -> list[Turn]:
    messages = _check_count(jsonio.loads(data))
    return [_recent.turn(reader, field, jsonio.dumps(message), depth=2) for message in messages]


def _check_count(items: Items) -> Items:
    if len(items) > MAX_TURNS:
        raise TooComplexError(f"JSON has more than {MAX_TURNS:,} messages or fields")
    return items


def _messages(role: str, parts: list[Part]) -> Iterator[Message]:
    """A tool's result is the tool's own message, even where an API sends it as the user's."""
    lines = [("tool" if part.kind == "result" else role, text) for part in parts if (text := part.text)]
    for speaker, group in groupby(lines, key=lambda line: line[0]):
        yield Message(speaker, "\n".join(text for _, text in group))


class _History(NamedTuple):
    data: bytes
    turns: list[Turn]


class _RecentTurns:
    """The turns and histories seen lately. When the newer generation is full, the older one is dropped."""

    def __init__(self) -> None:
        self._newer: dict[Hashable, Any] = {}
        self._older: dict[Hashable, Any] = {}
        self._size = 0

    def turn(self, reader: RequestReader, field: str | None, data: bytes, depth: int = 0) -> Turn:
        """The turn for a piece of JSON. If it lies `depth` levels deep in a body, it is checked against the limits."""
        key = (reader, field, data)
        turn: Turn | None = self._newer.get(key)
        if turn is None:
            give_way()
            if depth and key not in self._older:
                jsonio.check_limits(data, depth)
            turn = self._older.get(key) or Turn(reader, field, data)
            self._keep(key, turn, len(data))
        return turn

    def history(self, reader: RequestReader, field: str, data: bytes) -> list[Turn]:
        """The turns of a JSON array. If it is an earlier one with more at its end, only that much is read."""
        key = (reader, field, "history", data[:_NAMING_BYTES])
        earlier: _History | None = self._newer.get(key)
        turns: list[Turn] = []
        rest = data
        if earlier and data.startswith(memoryview(earlier.data)[:-1]) and data[len(earlier.data) - 1] == ord(","):
            turns = earlier.turns
            rest = b"[" + data[len(earlier.data) :]
        turns = turns + [self.turn(reader, field, bytes(item), depth=2) for item in _check_count(_split_array(rest))]
        if len(data) > _NAMING_BYTES and turns:
            self._keep(key, _History(data, _check_count(turns)), len(rest))
        return turns

    def passes(self, naming_turn: Turn) -> dict[str, _Pass]:
        """The last pass of each step over a conversation with this turn. On the turn, they would make a cycle."""
        passes: dict[str, _Pass] | None = self._newer.get(naming_turn)
        if passes is None:
            passes = self._older.get(naming_turn, {})
            self._keep(naming_turn, passes, 0)
        return passes

    def _keep(self, key: Hashable, value: object, size: int) -> None:
        if size > _CAPACITY_BYTES:
            return
        self._size += size + _OVERHEAD_BYTES
        if self._size > _CAPACITY_BYTES:
            self._older = self._newer
            self._newer = {}
            self._size = size
        self._newer[key] = value


_recent = _RecentTurns()
