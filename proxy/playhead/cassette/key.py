"""A request's key: everything that it means, and nothing about how it was spelled."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import TypeVar
from urllib.parse import parse_qsl, unquote, urlencode

from playhead import jsonio
from playhead.cassette.take import MEANING_HEADERS, StoredRequest
from playhead.cassette.volatile import Volatile
from playhead.jsonio import Json, Object
from playhead.patterns import Pattern
from playhead.settings.tables import MatchTable
from playhead.wire.conversation import Conversation, Turn, json_pieces, read_turn
from playhead.wire.forms import form_fields, text_or_digest
from playhead.wire.model import Part
from playhead.wire.requests import RequestReader

# The steps of a path in `[match] ignore`.
_Path = tuple[str, ...]
# Where a result goes among those of parallel calls: by its call's position or, with no id, by its tool's name.
_Rank = tuple[str, str]
Item = TypeVar("Item")
# In a string with a byte for each item, which is 1 for a tool's result: two or more results in a row.
_SEVERAL_RESULTS = re.compile(b"\x01\x01+")
# The end of a placeholder such as `<EMAIL_1>`, whose `>` JSON may spell as an escape.
_PLACEHOLDER_END = re.compile(rb"_[0-9]+(?::[0-9a-f]+)?(?:>|\\+u003[eE])")


@dataclass(frozen=True, slots=True)
class Key:
    digest: str
    # The method, query and body as they were compared, in JSON.
    content: bytes


@dataclass(frozen=True, slots=True)
class LooseKey:
    """A request with the kind of each volatile value in its place, that template's digest, and the values."""

    template: StoredRequest
    digest: str
    values: tuple[str, ...]


class _Share:
    """What one turn adds to a key."""

    __slots__ = ("data", "field", "loose", "rank")

    def __init__(self, field: str | None, data: bytes, rank: _Rank | None = None) -> None:
        self.field = field
        # Set if the turn is one tool's result.
        self.rank = rank
        self.data = data
        # Its template and its volatile values, once they have been asked for.
        self.loose: tuple[bytes, list[str]] | None = None


class Keyer:
    """Makes keys under one `[match]` table. A key is joined from a share for each turn."""

    def __init__(self, table: MatchTable, location: str = "match") -> None:
        self.table = table
        self._ignored = [tuple(jsonio.field_steps(path)) for path in table.ignore]
        self._patterns = [Pattern(source, f"{location}.ignore_patterns") for source in table.ignore_patterns]
        self._volatile = Volatile(table.volatile, location)
        self._settings = (tuple(self._ignored), tuple(table.ignore_patterns), tuple(table.volatile))

    def key(self, request: StoredRequest) -> Key:
        fields = _each_share(self._shares(request.conversation), attrgetter("data"))
        return _key_of(request, json_pieces(fields))

    def may_be_loose(self, request: StoredRequest) -> bool:
        """False for a request that surely has no volatile value and no placeholder."""
        if self._volatile.sources or "<" in unquote(request.path + request.query):
            return True
        return any(request.conversation.map("loose", None, lambda turn: bool(_PLACEHOLDER_END.search(turn.data))))

    def loose_key(self, request: StoredRequest) -> LooseKey:
        values: list[str] = []
        reader = request.conversation.reader

        def template_of(share: _Share) -> bytes:
            share.loose = share.loose or self._loose(share, reader)
            values.extend(share.loose[1])
            return share.loose[0]

        path = self._volatile.template(unquote(request.path), values)
        pairs = [(name, self._volatile.template(value, values)) for name, value in _query_pairs(request)]
        url = self._volatile.template(unquote(request.url), [])
        body = b"".join(json_pieces(_each_share(self._shares(request.conversation), template_of)))
        template = replace(request, url=url, path=path, query=urlencode(pairs), body=body)
        return LooseKey(template, _key_of(template, [body]).digest, tuple(values))

    def content(self, request: StoredRequest) -> Object:
        """The key's content as data, for showing what differs."""
        return jsonio.as_object(json.loads(self.key(request).content))

    def _shares(self, conversation: Conversation) -> dict[str | None, _Share | list[_Share]]:
        if self._ignored and conversation.is_object:
            conversation = self._without_ignored_values(conversation)
        call_ids: list[list[str]] = []
        shares = conversation.map("key", self._settings, lambda turn: self._share(turn, call_ids), call_ids)
        fields = conversation.by_field(shares)
        counted = {name: fields[name] for name in sorted(fields, key=str) if self._counts(conversation, name)}
        for name, each in counted.items():
            if isinstance(each, list):
                counted[name] = _in_rank_order(each, attrgetter("rank"))
        return counted

    def _loose(self, share: _Share, reader: RequestReader) -> tuple[bytes, list[str]]:
        values: list[str] = []
        if not self._volatile.may_be_in(share.data):
            return share.data, values
        root, _, parts = read_turn(reader, share.field or "", share.data)
        # A replay leaves thinking as it was recorded, so it comes back with the recorded values.
        thinking = [(part.ref, part.ref.value) for part in parts if part.kind == "thinking" and part.ref]
        for ref, value in thinking:
            ref.value = hashlib.sha256(jsonio.dumps(value)).hexdigest().upper()
        template = jsonio.map_texts(root.value, lambda text: self._volatile.template(text, values))
        return jsonio.dumps(template) if values else share.data, values

    def _counts(self, conversation: Conversation, name: str | None) -> bool:
        """Whether a field is part of the key."""
        reader = conversation.reader
        field = conversation.fields[name]
        if name is None:
            return True
        if name in reader.bookkeeping_fields or (name,) in self._ignored or ("*",) in self._ignored:
            return False
        return not (name in reader.defaults and isinstance(field, Turn) and field.value == reader.defaults[name])

    def _without_ignored_values(self, conversation: Conversation) -> Conversation:
        changes = {}
        for name, field in conversation.fields.items():
            paths = _paths_under(self._ignored, name)
            if isinstance(field, Turn):
                changes[name] = [_without(field, tuple(filter(None, paths)))]
            else:
                changes[name] = [_without(turn, _paths_under(paths, index)) for index, turn in enumerate(field)]
        return conversation.with_changes([turn for name in conversation.names for turn in changes[name]])

    def _share(self, turn: Turn, call_ids: list[list[str]]) -> _Share:
        if turn.field is None:
            return _Share(None, jsonio.dumps(self._normalized(self._opaque_content(turn.data), "")))
        root, _, parts = turn.read()
        _number_calls(parts, call_ids)
        for ref in (part.ref for part in parts if part.kind == "call" and part.ref):
            if isinstance(ref.value, str):
                ref.value = self._respelled(ref.value)
        ranks = _result_ranks(parts)
        if ranks:
            _sort_results(root.value, ranks)
        return _Share(turn.field, jsonio.dumps(self._normalized(root.value, turn.field)), ranks.get(id(root.value)))

    def _respelled(self, arguments: str) -> str:
        """A past call's arguments, which clients parse and write out again in their own spacing."""
        arguments = str(self._normalized(arguments, ""))
        try:
            return jsonio.dumps_text(self._normalized(jsonio.strict_loads(arguments), ""))
        except ValueError:
            return arguments

    def _opaque_content(self, body: bytes) -> Json:
        try:
            content = jsonio.loads(body)
        except ValueError:
            content = form_fields(body) or {"(bytes)": text_or_digest(body)}
        for path in self._ignored:
            _remove(content, path)
        return content

    def _normalized(self, value: Json, field: str) -> Json:
        """One spelling for a value."""
        if isinstance(value, str):
            for pattern in self._patterns:
                value = pattern.replace(value, "<ignored>")
            return value
        if isinstance(value, list):
            items = [self._normalized(item, field) for item in value]
            return sorted(items) if field == "required" and all(isinstance(item, str) for item in items) else items
        if not isinstance(value, dict):
            return int(value) if isinstance(value, float) and value.is_integer() else value
        # The order of a schema's properties is the order in which the model writes them.
        if field == "properties":
            return {name: self._normalized(item, "") for name, item in value.items()}
        return {name: self._normalized(value[name], name) for name in sorted(value)}


def is_same_request(one: StoredRequest, other: StoredRequest) -> bool:
    """Whether two requests share one body and all else that a key is made of. Others may have the same key too."""
    return one.body is other.body and _route_of(one) == _route_of(other) and one.query == other.query


def _route_of(request: StoredRequest) -> list[object]:
    return [request.method, request.upstream, unquote(request.path), meaning_headers(request.headers)]


def _key_of(request: StoredRequest, body: list[bytes]) -> Key:
    query = jsonio.dumps(["=".join(pair) for pair in _query_pairs(request)])
    content = b"".join([b'{"method":', jsonio.dumps(request.method), b',"query":', query, b',"body":', *body, b"}"])
    route = jsonio.dumps(_route_of(request)[1:])
    return Key(hashlib.sha256(hashlib.sha256(content).digest() + route).hexdigest()[:20], content)


def _query_pairs(request: StoredRequest) -> list[tuple[str, str]]:
    return sorted(parse_qsl(request.query, keep_blank_values=True), key=lambda pair: pair[0]) if request.query else []


def _each_share(
    fields: dict[str | None, _Share | list[_Share]], data_of: Callable[[_Share], bytes]
) -> dict[str | None, bytes | list[bytes]]:
    return {
        name: list(map(data_of, each)) if isinstance(each, list) else data_of(each) for name, each in fields.items()
    }


def meaning_headers(headers: dict[str, str]) -> dict[str, str]:
    """The headers that are part of the key, each in one spelling."""
    present: Iterable[str] = (name for name in (*MEANING_HEADERS, "x-amz-target") if name in headers)
    return {name: ",".join(sorted(item.strip() for item in headers[name].split(","))) for name in present}


def _number_calls(parts: list[Part], call_ids: list[list[str]]) -> None:
    """Replace each call's ids by its position. Clients make them up afresh on every run."""
    for part in parts:
        if part.kind == "call" and part.ids:
            call_ids.append([ref.text for ref in part.ids])
        for ref in part.ids:
            latest_first = range(len(call_ids), 0, -1)
            if position := next((number for number in latest_first if ref.text in call_ids[number - 1]), None):
                ref.text = f"<call {position}>"


def _result_ranks(parts: list[Part]) -> dict[int, _Rank]:
    """Each result's rank, by the `id()` of the JSON object that holds it."""
    ranks = {}
    for part in parts:
        if part.kind == "result" and part.ids:
            ranks[id(part.ids[0].holder)] = (part.ids[0].text.rjust(20), "")
        elif part.kind == "result" and part.name and part.ref:
            ranks[id(part.ref.holder)] = ("", part.name)
    return ranks


def _sort_results(message: Json, ranks: dict[int, _Rank]) -> None:
    """Put in order the results that are blocks of one message."""

    def rank_of(block: Json) -> _Rank | None:
        holders = [block, *jsonio.as_object(block).values()]
        return next((ranks[id(holder)] for holder in holders if id(holder) in ranks), None)

    for blocks in jsonio.as_object(message).values():
        if isinstance(blocks, list):
            blocks[:] = _in_rank_order(blocks, rank_of)


def _in_rank_order(items: list[Item], rank_of: Callable[[Item], _Rank | None]) -> list[Item]:
    """The items with each stretch of results sorted. Parallel tools finish in any order."""
    ordered = list(items)
    is_result = bytes(map(bool, map(rank_of, items)))
    for stretch in _SEVERAL_RESULTS.finditer(is_result):
        start, end = stretch.span()
        ordered[start:end] = sorted(items[start:end], key=lambda each: rank_of(each) or ("", ""))
    return ordered


def _paths_under(paths: Iterable[_Path], step: object) -> tuple[_Path, ...]:
    """What is left of the paths that start with this field or index."""
    return tuple(path[1:] for path in paths if path and path[0] in ("*", str(step)))


def _without(turn: Turn, paths: tuple[_Path, ...]) -> Turn | None:
    """The turn without the values at these paths, or None if it has none."""

    def remove(turn: Turn) -> Turn | None:
        holder = [jsonio.loads(turn.data)]
        for path in paths:
            _remove(holder, ("0", *path))
        return turn.changed_to(jsonio.dumps(holder[0]))

    return turn.remembered("ignore", paths, remove) if paths else None


def _remove(value: Json, path: _Path) -> None:
    keys: Iterable[str | int] = ()
    if isinstance(value, dict | list):
        keys = value if isinstance(value, dict) else range(len(value))
    for key in [key for key in keys if path[0] in ("*", str(key))]:
        if path[1:]:
            _remove(value[key], path[1:])
        elif isinstance(value, dict):
            del value[key]
        else:
            value[key] = None
