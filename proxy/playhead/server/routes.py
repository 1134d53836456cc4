"""Playhead's URLs: `[/run/ID][/cassette/NAME][/contract/NAME]/UPSTREAM/the provider's own path`."""

from collections.abc import Iterable
from urllib.parse import quote, unquote

from playhead.pipeline.call import Call

_CHOICES = ("run", "cassette", "contract")


def parse_call(method: str, target: str, header_items: Iterable[tuple[str, str]]) -> tuple[Call, str]:
    """The call without its body, and the part of the path that was ours. The URL beats a header."""
    headers: dict[str, str] = {}
    ours: dict[str, str] = {}
    for name, value in header_items:
        name = name.lower()
        if name.startswith("x-playhead-"):
            ours[name.removeprefix("x-playhead-")] = value
        else:
            headers[name] = f"{headers[name]}{'; ' if name == 'cookie' else ', '}{value}" if name in headers else value
    full_path, _, query = target.partition("?")
    upstream, _, rest = full_path.lstrip("/").partition("/")
    while upstream in _CHOICES and rest:
        value, _, rest = rest.partition("/")
        ours[upstream] = unquote(value)
        upstream, _, rest = rest.lstrip("/").partition("/")
    path = "/" + rest.lstrip("/")
    labels = (ours.get(name) or None for name in (*_CHOICES, "app", "fault"))
    return Call(upstream, method, path, query, headers, b"", *labels), full_path.removesuffix(rest).rstrip("/")


def base_url(origin: str, upstream: str, run: str | None = None) -> str:
    return f"{origin}/run/{quote(run, safe='')}/{upstream}" if run else f"{origin}/{upstream}"
