"""The message for a request that a cassette does not hold."""

import os
from collections.abc import Callable
from pathlib import Path

from playhead.cassette.cassette import Cassette
from playhead.cassette.difference import describe_changes
from playhead.cassette.index import comparable_url, file_name, readable_takes
from playhead.cassette.key import Key, Keyer, meaning_headers
from playhead.cassette.take import Slot, StoredRequest, Take
from playhead.jsonio import Object


def explain_miss(
    cassette: Cassette, request: StoredRequest, key: Key, slot: Slot, hide: Callable[[str], str]
) -> list[str]:
    """The nearest take and how the request differs from it."""
    index = cassette.build_index()
    if own_file := next((error for error in index.damaged if error.file.name == file_name(slot)), None):
        return [str(own_file)]
    if slot.sample and (first := index.own.get(slot._replace(sample=0))):
        return [
            f"Nearest take: {shown(first.file)}",
            f"The same request, but sample {slot.sample + 1} was never recorded.",
        ]
    entry = index.nearest(request, key)
    nearest = entry and (entry.foreign or next(readable_takes([entry.file], []), None))
    damage = [str(error) for error in index.damaged[:3]]
    if not nearest:
        state = "holds no takes" if cassette.location.exists() else "does not exist"
        return [f"{shown(cassette.location)} {state}.", *damage]
    lines = differences(nearest, request, cassette.keyer, hide)
    if not lines and nearest.response.cut:
        lines = ["The same request, but its reply was cut short by a `max_chars` that no longer applies."]
    return [f"Nearest take: {shown(nearest.file)}", *lines, *damage]


def differences(take: Take, request: StoredRequest, keyer: Keyer, hide: Callable[[str], str]) -> list[str]:
    recorded, asked = _compared(take.request, keyer, take), _compared(request, keyer, take)
    lines = describe_changes(recorded.pop("body"), asked.pop("body"), hide)
    if recorded.get("url") != asked.get("url"):
        lines.append("This take belongs to the upstream whose `url` its own starts with; add one that does.")
    return describe_changes(recorded, asked, hide) + lines


def shown(path: Path | None) -> str:
    """A path as short as it can be from the working folder."""
    absolute = Path(os.path.normpath(Path.cwd() / (path or "")))
    return str(absolute.relative_to(Path.cwd()) if absolute.is_relative_to(Path.cwd()) else absolute)


def _compared(request: StoredRequest, keyer: Keyer, take: Take) -> Object:
    headers = meaning_headers(request.headers)
    route = {"upstream": request.upstream, "path": request.path}
    if take.is_foreign:
        route = {"url": comparable_url(request.url)}
        headers = {name: value for name, value in headers.items() if name in take.request.headers}
    return route | {"headers": headers} | keyer.content(request)
