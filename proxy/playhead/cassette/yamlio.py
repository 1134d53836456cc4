"""YAML that is safe to load from anywhere, and that reads well in a review when written.

libyaml parses and emits; values are made from its events here. PyYAML's own layer for that takes three times as long,
overflows the stack on deep nesting, and puts no bound on aliases.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import yaml

MAX_DEPTH = 250
MAX_ALIASED_SIZE = 32 * 2**20

_STANDARD = "tag:yaml.org,2002:"
# Any other tag, a date or a pickled Python object among them, is read as its plain data. No code runs.
_TYPED = tuple(_STANDARD + name for name in ("null", "bool", "int", "float", "binary"))
# A literal block would turn these into plain line ends.
_NEEDS_QUOTES = re.compile("[\r\x85\u2028\u2029\ufeff]")
_LONGEST_CACHED = 40
_resolver = yaml.resolver.Resolver()


@dataclass(slots=True)
class _Collection:
    opening: Any
    size_before: int
    items: list[Any]


def load(content: bytes) -> Any:
    """Raises ValueError, with the line but none of the text, which may be private."""
    try:
        documents = _values(iter(yaml.CSafeLoader(content).get_event, None))
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise ValueError(f"{line}{error.problem}") from None
    except (yaml.YAMLError, LookupError):
        raise ValueError("it is not YAML text") from None
    if len(documents) > 1:
        raise ValueError("it holds several YAML documents")
    return documents[0] if documents else None


def dump(value: Any) -> bytes:
    events = [yaml.StreamStartEvent(), yaml.DocumentStartEvent()]
    _add_events(value, events)
    events += [yaml.DocumentEndEvent(), yaml.StreamEndEvent()]
    text: str = yaml.emit(events, Dumper=yaml.CSafeDumper, allow_unicode=True, width=2**30)
    return text.encode()


def _values(events: Iterator[Any]) -> list[Any]:
    """Sizes are counted as they would be with every alias written out, since nested ones grow exponentially."""
    opened = [_Collection(None, 0, [])]
    anchored: dict[str, tuple[Any, int]] = {}
    size = aliased = 0
    for event in events:
        kind, size_before = type(event), size
        if kind is yaml.ScalarEvent:
            value, size = _scalar(event), size + len(event.value) + 8
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            opened.append(_Collection(event, size, []))
            if len(opened) > MAX_DEPTH:
                raise ValueError(f"it is nested more than {MAX_DEPTH} levels deep")
            continue
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            closed = opened.pop()
            event, value, size_before, size = closed.opening, _collection(closed), closed.size_before, size + 8
        elif kind is yaml.AliasEvent:
            value, copied = anchored.get(event.anchor, (None, MAX_ALIASED_SIZE + 1))
            size, aliased = size + copied, aliased + copied
            if aliased > MAX_ALIASED_SIZE:
                raise ValueError(f"its aliases are undefined, circular or expand past {MAX_ALIASED_SIZE >> 20} MiB")
        else:
            continue
        opened[-1].items.append(value)
        if event.anchor:
            anchored[event.anchor] = value, size - size_before
    return opened[0].items


def _scalar(event: Any) -> Any:
    if event.tag:
        return _typed(event.tag, event.value)
    return _bare(event.value) if event.implicit[0] and len(event.value) <= _LONGEST_CACHED else event.value


@lru_cache(maxsize=1024)
def _bare(text: str) -> Any:
    return _typed(_tag_of(text), text)


def _tag_of(text: str) -> str:
    return str(_resolver.resolve(yaml.ScalarNode, text, (True, False)))  # type: ignore[no-untyped-call]


def _typed(tag: str, text: str) -> Any:
    return yaml.constructor.SafeConstructor().construct_object(yaml.ScalarNode(tag, text)) if tag in _TYPED else text


def _collection(collection: _Collection) -> Any:
    data: Any = collection.items
    if type(collection.opening) is yaml.MappingStartEvent:
        data = dict(zip(data[::2], data[1::2], strict=True))
        if merged := data.pop("<<", None):
            for other in merged if isinstance(merged, list) else [merged]:
                data = other | data
    if "python/" not in (tag := collection.opening.tag or ""):
        return data
    if isinstance(data, dict):
        data = data.get("dictitems") or data.get("args") or data.get("state") or data
    # A wrapped string or buffer keeps its content as its first argument.
    return data[0] if "python/object" in tag and isinstance(data, list) and data else data


_MAPPING = yaml.MappingStartEvent(None, None, True, flow_style=False), yaml.MappingEndEvent()
_SEQUENCE = yaml.SequenceStartEvent(None, None, True, flow_style=False), yaml.SequenceEndEvent()


def _add_events(value: Any, events: list[Any]) -> None:
    if isinstance(value, dict):
        events.append(_MAPPING[0])
        for name, item in value.items():
            events.append(_short_event(name))
            _add_events(item, events)
        events.append(_MAPPING[1])
    elif isinstance(value, list):
        events.append(_SEQUENCE[0])
        for item in value:
            _add_events(item, events)
        events.append(_SEQUENCE[1])
    else:
        is_long = isinstance(value, str | bytes) and len(value) > _LONGEST_CACHED
        events.append(_scalar_event(value) if is_long else _short_event(value))


def _scalar_event(value: Any) -> yaml.ScalarEvent:
    if isinstance(value, str):
        style = '"' if _NEEDS_QUOTES.search(value) else "|" if "\n" in value else None
        return yaml.ScalarEvent(None, None, (_tag_of(value) == f"{_STANDARD}str", True), value, style=style)
    node: Any = yaml.representer.SafeRepresenter().represent_data(value)
    return yaml.ScalarEvent(None, node.tag, (not isinstance(value, bytes), False), node.value, style=node.style)


_short_event = lru_cache(maxsize=1024, typed=True)(_scalar_event)
