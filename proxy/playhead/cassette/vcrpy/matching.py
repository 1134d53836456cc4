"""Other recorders' takes. Their projects filter what they store, so a take is compared on what it kept."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from typing import Generic, TypeVar
from urllib.parse import unquote

from playhead import jsonio
from playhead.cassette.key import Keyer, meaning_headers
from playhead.cassette.redaction import Redaction
from playhead.cassette.take import STORED_REQUEST_HEADERS, StoredRequest, Take, stored_reply_headers
from playhead.jsonio import Object
from playhead.settings.upstreams import PROVIDERS
from playhead.wire import is_model_route

Item = TypeVar("Item")

_FILTERED_VALUE = re.compile(r"(?i)redacted|filtered|scrubbed|dummy|xxx|\*{3}")


class ForeignRequests(Generic[Item]):
    """Other recorders' requests, each with an item that is found by it."""

    def __init__(self, keyer: Keyer) -> None:
        self._keyer = keyer
        self._by_content: defaultdict[str, list[tuple[StoredRequest, Item]]] = defaultdict(list)
        self._without_url: list[tuple[StoredRequest, Item]] = []

    def add(self, request: StoredRequest, item: Item) -> None:
        pairs = self._by_content[self._unordered(request)] if request.url else self._without_url
        pairs.append((request, item))

    def matching(self, request: StoredRequest) -> list[Item]:
        """The items of this request, in the order in which they were added."""
        if not (self._by_content or self._without_url):
            return []
        candidates = self._by_content.get(self._unordered(request), []) + self._without_url
        sides = ((item, *comparable(recorded, request, self._keyer)) for recorded, item in candidates)
        return [item for item, recorded, asked in sides if jsonio.dumps(recorded) == jsonio.dumps(asked)]

    def _unordered(self, request: StoredRequest) -> str:
        return json.dumps(self._keyer.content(request), sort_keys=True)


def comparable(recorded: StoredRequest, asked: StoredRequest, keyer: Keyer) -> tuple[Object, Object]:
    """Both requests, without whatever the recorder did not keep."""
    if not recorded.url:
        recorded = replace(recorded, url=asked.url, path=asked.path, query=asked.query)
    # A built-in upstream keeps its provider's takes when it is pointed somewhere else.
    provider = PROVIDERS.get(asked.upstream or "")
    if provider and _plain_url(recorded.url) == _plain_url(provider.url + asked.path):
        asked = replace(asked, url=recorded.url)

    def side(request: StoredRequest) -> Object:
        headers = {name: value for name, value in request.headers.items() if name in recorded.headers}
        content = keyer.content(request)
        if recorded.is_reordered:
            content = json.loads(json.dumps(content, sort_keys=True))
        return {"url": _plain_url(request.url), "headers": meaning_headers(headers)} | content

    return side(recorded), side(asked)


def tidied(take: Take) -> Take:
    """The take as Playhead would have stored it."""
    request = Redaction().request(take.request, take.request.headers)
    request.headers = _kept(request.headers, STORED_REQUEST_HEADERS, request.body)
    is_tool = not is_model_route(request.method, request.path)
    headers = stored_reply_headers(take.response.headers, is_tool=is_tool)
    response = replace(take.response, headers=_kept(headers, tuple(headers), take.response.body))
    return replace(take, request=request, response=response)


def _kept(headers: dict[str, str], names: tuple[str, ...], body: bytes) -> dict[str, str]:
    kept = {name: value for name, value in headers.items() if name in names and not _FILTERED_VALUE.search(value)}
    if "content-type" not in kept:
        # JavaScript SDKs and aiohttp parse JSON only when they are told that it is JSON.
        with suppress(ValueError):
            jsonio.loads(body)
            kept["content-type"] = "application/json"
    return kept


def _plain_url(url: str) -> str:
    scheme, _, rest = unquote(url).partition("://")
    host, _, path = rest.partition("/")
    host = re.sub(r"^localhost\b", "127.0.0.1", host.lower()).removesuffix(":443" if scheme == "https" else ":80")
    # An endpoint that ends in a slash, as Azure's portal shows it, leaves a doubled one in the recording.
    return f"{scheme}://{host}/{re.sub('/+', '/', path).strip('/')}"
