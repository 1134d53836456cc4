"""A request's key: everything that it means, and nothing about how it was spelled."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote

from playhead import jsonio
from playhead.cassette.take import MEANING_HEADERS, StoredRequest
from playhead.jsonio import Json, Object
from playhead.patterns import Pattern
from playhead.settings.tables import MatchTable
from playhead.wire import api_for

BOOKKEEPING_FIELDS = frozenset(
    {
        "keep_alive",
        "labels",
        "metadata",
        "prompt_cache_key",
        "prompt_cache_options",
        "prompt_cache_retention",
        "requestMetadata",
        "safety_identifier",
        "service_tier",
        "user",
    }
)
_ID_FIELDS = frozenset({"id", "call_id", "tool_call_id", "tool_use_id", "toolUseId"})
_CALL_TYPES = ("function_call", "custom_tool_call", "tool_use")
_CALL_HOLDERS = ("tool_calls", "toolUse", "functionCall", "function_call")
_RESULT_HOLDERS = ("functionResponse", "function_response")
_BOUNDARY = re.compile(rb"\s*(--[\w'()+,./:=?-]{1,72})\r?\n(?i:content-)")


@dataclass(frozen=True, slots=True)
class Key:
    digest: str
    # The method, query and body, as they were compared.
    content: bytes


class Keyer:
    def __init__(self, table: MatchTable, place: str = "match") -> None:
        self._ignored = [jsonio.field_steps(path) for path in table.ignore]
        self._patterns = [Pattern(source, f"{place}.ignore_patterns") for source in table.ignore_patterns]

    def key(self, request: StoredRequest) -> Key:
        content = jsonio.dumps(self.content(request))
        route = jsonio.dumps([request.upstream, unquote(request.path), meaning_headers(request.headers)])
        return Key(hashlib.sha256(hashlib.sha256(content).digest() + route).hexdigest()[:20], content)

    def content(self, request: StoredRequest) -> Object:
        query = (
            sorted(parse_qsl(request.query, keep_blank_values=True), key=lambda pair: pair[0]) if request.query else []
        )
        return {"method": request.method, "query": ["=".join(pair) for pair in query], "body": self._body(request)}

    def _body(self, request: StoredRequest) -> Json:
        try:
            body = jsonio.loads(request.body)
        except ValueError:
            body = _parts(request.body) or {"(bytes)": _text_or_digest(request.body)}
        if isinstance(body, dict) and (api := api_for(request.method, request.path)):
            defaults = api.defaults
            body = {
                name: value
                for name, value in body.items()
                if name not in BOOKKEEPING_FIELDS and not (name in defaults and value == defaults[name])
            }
        for path in self._ignored:
            _remove(body, path)
        return _Speller(self._patterns).encode(body, "")


def meaning_headers(headers: dict[str, str]) -> dict[str, str]:
    present: Iterable[str] = (name for name in MEANING_HEADERS if name in headers)
    return {name: ",".join(sorted(item.strip() for item in headers[name].split(","))) for name in present}


class _Speller:
    """One spelling for a value. Clients make up tool-call ids, so an id stands for the position of its call."""

    def __init__(self, patterns: list[Pattern]) -> None:
        self._patterns = patterns
        self._positions: dict[str, str] = {}
        self._calls = 0

    def encode(self, value: Json, holder: str) -> Json:
        if isinstance(value, dict):
            return self._object(value, holder)
        if isinstance(value, list):
            return [self.encode(item, holder) for item in value]
        if isinstance(value, str):
            for pattern in self._patterns:
                value = pattern.replace(value, "<ignored>")
        return int(value) if isinstance(value, float) and value.is_integer() else value

    def _object(self, value: Object, holder: str) -> Object:
        # The order of a schema's properties is the order in which the model writes them.
        if holder == "properties":
            return {name: self.encode(item, "") for name, item in value.items()}
        spelled = {name: self.encode(value[name], name) for name in sorted(value)}
        if ids := [name for name in sorted(_ID_FIELDS & value.keys()) if isinstance(value[name], str)]:
            is_call = holder in _CALL_HOLDERS or value.get("type") in _CALL_TYPES
            self._calls += is_call
            for name in ids:
                if is_call:
                    self._positions[value[name]] = f"<call {self._calls}>"
                if is_call or name != "id" or holder in _RESULT_HOLDERS:
                    spelled[name] = self._positions.get(value[name], spelled[name])
        return spelled


def _remove(value: Json, path: list[str]) -> None:
    step, *rest = path
    keys: Iterable[str | int] = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in [key for key in keys if step in ("*", str(key))]:
        if rest:
            _remove(value[key], rest)
        elif isinstance(value, dict):
            del value[key]
        else:
            value[key] = None


def _parts(body: bytes) -> Object | None:
    """A multipart body by its parts. The boundary is read off the body, since recorders drop or redact the header."""
    if not (opening := _BOUNDARY.match(body)):
        return None
    parts: Object = {}
    for part in body.split(opening[1])[1:-1]:
        head, *content = re.split(rb"\r?\n\r?\n", part.lstrip(b"\r\n"), maxsplit=1)
        headers = head.decode(errors="replace")
        name, filename = (re.search(rf'\b{word}=("[^"]*"|[^;\s]*)', headers) for word in ("name", "filename"))
        entry = {"content": _text_or_digest(b"".join(content).removesuffix(b"\n").removesuffix(b"\r"))}
        if filename:
            kind = re.search(r"(?im)^content-type:\s*(\S+)", headers)
            entry |= {"filename": filename[1].strip('"'), "type": kind[1] if kind else ""}
        parts.setdefault(name[1].strip('"') if name else "", []).append(entry)
    return parts


def _text_or_digest(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return f"<{len(data)} bytes, sha256 {hashlib.sha256(data).hexdigest()}>"
