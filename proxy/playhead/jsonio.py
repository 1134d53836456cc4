"""JSON as real clients write it, and tolerant access to documents whose shape is someone else's.

orjson does the common case. It rounds integers beyond 64 bits and rejects half an emoji, both of which
real clients send, so those go through the standard library.
"""

import json
import math
import re
from collections import Counter
from collections.abc import Callable
from typing import Any

import orjson

Json = Any
Object = dict[str, Any]

ABSENT: Json = object()
MAX_DEPTH = 200
# Each takes a hundred times more memory than the two bytes that spell it.
MAX_COLLECTIONS = 1_000_000
_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789", b"000000000")
_STRING = re.compile(rb'"(?>[^"\\]++|\\.)*+"?', re.DOTALL)
_INDEX = re.compile(r"\[(\*|\d+)\]")
_NOT_A_BRACKET = bytes(set(range(256)) - set(b"[]{}"))


class TooComplexError(ValueError):
    pass


def loads(data: bytes) -> Json:
    """Parse exactly, or raise ValueError."""
    check_limits(data)
    if b"0" * 19 not in data.translate(_DIGITS_AS_ZEROS):
        try:
            return orjson.loads(data)
        except orjson.JSONDecodeError:
            pass
    return json.loads(data.decode("utf-8-sig", "surrogatepass"), parse_float=_float, parse_constant=_float)


class _NotFinite(float):
    """orjson would write NaN and infinity as null. It refuses a subclass, and the standard library keeps them."""


def _float(spelling: str) -> float:
    return number if math.isfinite(number := float(spelling)) else _NotFinite(number)


def strict_loads(text: str) -> Json:
    """Parse text that every JSON parser reads the same way: no duplicate key, no NaN, no infinity."""
    check_limits(encode(text))
    return STRICT_DECODER.decode(text)


def _unique(pairs: list[tuple[str, Json]]) -> Object:
    value = dict(pairs)
    if len(value) < len(pairs):
        counts = Counter(name for name, _ in pairs)
        raise ValueError(f"`{counts.most_common(1)[0][0]}` appears twice")
    return value


def _finite(spelling: str) -> float:
    if not math.isfinite(number := float(spelling)):
        raise ValueError(f"JSON has no {spelling}")
    return number


STRICT_DECODER = json.JSONDecoder(object_pairs_hook=_unique, parse_float=_finite, parse_constant=_finite)


def count_brackets(data: bytes) -> int:
    """The most arrays and objects that the JSON can hold."""
    return data.count(b"{") + data.count(b"[")


def check_limits(data: bytes, depth: int = 0) -> None:
    """Raises TooComplexError. `depth` is how many levels lie around this piece of JSON."""
    if depth + count_brackets(data) <= MAX_DEPTH:
        return
    brackets = _STRING.sub(b"", data).translate(None, _NOT_A_BRACKET)
    for bracket in brackets[: 2 * MAX_COLLECTIONS]:
        depth += 1 if bracket in b"[{" else -1
        if depth > MAX_DEPTH:
            raise TooComplexError(f"JSON is nested more than {MAX_DEPTH} levels deep")
    if len(brackets) > 2 * MAX_COLLECTIONS:
        raise TooComplexError(f"JSON has more than {MAX_COLLECTIONS:,} arrays and objects")


def dumps(value: Json, *, indent: bool = False) -> bytes:
    try:
        # A copy, since orjson leaves several times the room that it used, and results are remembered.
        return bytes(memoryview(orjson.dumps(value, option=orjson.OPT_INDENT_2 if indent else 0)))
    except TypeError:
        return json.dumps(value, indent=2 if indent else None, separators=None if indent else (",", ":")).encode()


def dumps_text(value: Json, *, indent: bool = False) -> str:
    return dumps(value, indent=indent).decode()


def to_text(value: Json) -> str:
    """Text as it is, and any other value as JSON."""
    return value if isinstance(value, str) else dumps_text(value)


def encode(text: str) -> bytes:
    """UTF-8 that lets half an emoji through."""
    return text.encode("utf-8", "surrogatepass")


def printable(text: str) -> str:
    """The text with half an emoji and NUL replaced, for a database or a terminal."""
    text = text.replace("\0", "\ufffd")
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def looks_like_json(text: str) -> bool:
    return text.lstrip()[:1] in ("{", "[")


def map_texts(value: Json, change: Callable[[str], str]) -> Json:
    """A copy of the JSON with each of its texts changed, the names of its fields included."""
    if isinstance(value, dict):
        return {change(name): map_texts(item, change) for name, item in value.items()}
    if isinstance(value, list):
        return [map_texts(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def dig(value: Json, *path: str | int) -> Json:
    """What is at the path, or None."""
    for step in path:
        try:
            value = value[step] if isinstance(value, dict | list) else None  # type: ignore[index]
        except (LookupError, TypeError):
            return None
    return value


def field_steps(path: str) -> list[str]:
    """The steps of a field path that a user wrote. `items.0.size` and `$.items[0].size` have the same three."""
    return _INDEX.sub(r".\1", path).removeprefix("$.").split(".")


def field_at(value: Json, name: str) -> Json:
    """The field with this very name, or else the nested one that its dots lead to."""
    if isinstance(value, dict) and name in value:
        return value[name]
    for step in field_steps(name):
        if isinstance(value, dict) and step in value:
            value = value[step]
        elif isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            return ABSENT
    return value


def as_object(value: Json) -> Object:
    return value if isinstance(value, dict) else {}


def as_objects(value: Json) -> list[Object]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def as_text(value: Json) -> str:
    return value if isinstance(value, str) else ""


def total(*counts: Json) -> int | None:
    """The sum of the counts that are present, or None when the first is not."""
    usable = [int(count) if type(count) in (int, float) and 0 <= count < 2**53 else None for count in counts]
    return None if usable[0] is None else sum(filter(None, usable))
