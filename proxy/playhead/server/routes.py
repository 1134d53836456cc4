"""Playhead's URLs: `[/run/ID][/cassette/NAME][/contract/NAME]/UPSTREAM/the provider's own path`."""

from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import quote, unquote

from playhead.pipeline.messages import AppRequest

_CHOICES = ("run", "cassette", "contract")
_LABELS = (*_CHOICES, "app", "fault")
_NO_LABELS = (None,) * len(_LABELS)


def parse_call(method: str, target: str, header_items: Iterable[tuple[str, str]]) -> tuple[AppRequest, str]:
    """The call without its body, and the part of the path that was ours. The URL beats a header."""
    headers: dict[str, str] = {}
    ours: dict[str, str] = {}
    for name, value in header_items:
        name = name.lower()
        if name.startswith("x-playhead-"):
            ours |= {name.removeprefix("x-playhead-"): value} if value else {}
        else:
            headers[name] = f"{headers[name]}{'; ' if name == 'cookie' else ', '}{value}" if name in headers else value
    upstream, path, query, prefix, in_url = _parse_target(target)
    run, cassette, contract, app, fault = map((ours | in_url).get, _LABELS) if ours or in_url else _NO_LABELS
    return AppRequest(upstream, method, path, query, headers, b"", run, cassette, contract, app, fault), prefix


@lru_cache(maxsize=64)
def _parse_target(target: str) -> tuple[str, str, str, str, dict[str, str]]:
    full_path, _, query = target.partition("?")
    upstream, _, rest = full_path.lstrip("/").partition("/")
    chosen: dict[str, str] = {}
    while upstream in _CHOICES and rest:
        value, _, rest = rest.partition("/")
        chosen |= {upstream: unquote(value)} if value else {}
        upstream, _, rest = rest.lstrip("/").partition("/")
    return upstream, "/" + rest.lstrip("/"), query, full_path.removesuffix(rest).rstrip("/"), chosen


def base_url(origin: str, upstream: str, run: str | None = None) -> str:
    return f"{origin}/run/{quote(run, safe='')}/{upstream}" if run else f"{origin}/{upstream}"
