"""Playhead's URLs: `[/run/ID][/cassette/NAME][/contract/NAME]/UPSTREAM/the provider's own path`."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qs, quote, unquote

from playhead.pipeline.messages import AppRequest
from playhead.settings.upstreams import AZURE, PROVIDERS, Upstream

_CHOICES = ("run", "cassette", "contract")
_LABELS = (*_CHOICES, "app", "fault")


class Target(NamedTuple):
    """The parts of a request's path and query."""

    upstream: str
    path: str  # the provider's own
    query: str
    prefix: str  # all that comes before the provider's path
    choices: dict[str, str]  # the run, cassette and contract that the prefix names


def parse_request(method: str, raw_target: str, header_items: Iterable[tuple[str, str]]) -> tuple[AppRequest, str]:
    """The request without its body, and its target's prefix. A choice in the URL beats one in a header."""
    upstream, path, query, prefix, choices = parse_target(raw_target)
    return labelled_request(upstream, method, path, query, header_items, choices), prefix


def reroute_azure(request: AppRequest, upstreams: Mapping[str, Upstream]) -> None:
    """Gives the upstream `azure` a call that an Azure client sent to OPENAI_BASE_URL, as Node's prefers to."""
    if request.upstream != "openai" or "api-version" not in parse_qs(request.query):
        return
    openai = upstreams["openai"]
    is_moved = openai.url != PROVIDERS["openai"].url
    # The user has pointed `openai` itself at Azure, or at a gateway to it.
    if openai.is_adopted or openai.is_azure or (is_moved and AZURE not in upstreams):
        return
    request.upstream = AZURE
    request.path = "/openai" + request.path.removeprefix("/v1")


def labelled_request(
    upstream: str,
    method: str,
    path: str,
    query: str,
    header_items: Iterable[tuple[str, str]],
    choices: dict[str, str] | None = None,
) -> AppRequest:
    """The request without its body, with Playhead's own headers taken out and read."""
    headers: dict[str, str] = {}
    labels: dict[str, str] = {}
    for name, value in header_items:
        name = name.lower()
        if name.startswith("x-playhead-"):
            if value:
                labels[name.removeprefix("x-playhead-")] = value
        elif name in headers:
            separator = "; " if name == "cookie" else ", "
            headers[name] += separator + value
        else:
            headers[name] = value
    labels |= choices or {}
    run, cassette, contract, app, fault = map(labels.get, _LABELS)
    request = AppRequest(upstream, method, path, query, headers, b"", run, cassette, contract, app, fault)
    request.conversation = labels.get("conversation")
    return request


@lru_cache(maxsize=64)
def parse_target(raw_target: str) -> Target:
    full_path, _, query = raw_target.partition("?")
    upstream, _, rest = full_path.lstrip("/").partition("/")
    choices: dict[str, str] = {}
    while upstream in _CHOICES and rest:
        value, _, rest = rest.partition("/")
        if value:
            choices[upstream] = unquote(value)
        upstream, _, rest = rest.lstrip("/").partition("/")
    return Target(upstream, "/" + rest.lstrip("/"), query, full_path.removesuffix(rest).rstrip("/"), choices)


def base_url(origin: str, upstream: str, run: str | None = None) -> str:
    """The URL under which an app reaches an upstream through Playhead."""
    return f"{origin}/run/{quote(run, safe='')}/{upstream}" if run else f"{origin}/{upstream}"
