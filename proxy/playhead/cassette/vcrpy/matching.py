"""Other recorders' takes. Their projects filter what they store, so a take is compared on what it kept."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from playhead import files, jsonio
from playhead.cassette.key import Keyer, meaning_headers
from playhead.cassette.take import STORED_REPLY_HEADERS, STORED_REQUEST_HEADERS, StoredRequest, Take
from playhead.jsonio import Object
from playhead.privacy.secrets import Scrubber
from playhead.settings.upstreams import PROVIDERS

_FILTERED_VALUE = re.compile(r"(?i)redacted|filtered|scrubbed|dummy|xxx|\*{3}")


class ForeignTakes:
    """A cassette's takes from other recorders. A file holds many, so they all stay loaded."""

    def __init__(self, keyer: Keyer) -> None:
        self._keyer = keyer
        self._by_content: defaultdict[str, list[Take]] = defaultdict(list)
        self._without_url: list[Take] = []
        self._versions: dict[Path, int | None] = {}

    def add(self, take: Take) -> None:
        takes = self._by_content[self._unordered(take.request)] if take.request.url else self._without_url
        takes.append(take)
        if take.file:
            self._versions.setdefault(take.file, files.version_of(str(take.file)))

    def was_edited(self, file: Path | None) -> bool:
        """Whether the file, or for None any of them, is no longer as it was read."""
        checked = [file] if file else list(self._versions)
        return any(files.version_of(str(each)) != self._versions[each] for each in checked)

    def matching(self, request: StoredRequest) -> list[Take]:
        """The takes of this request, in their files' order."""
        if not self._versions:
            return []
        candidates = self._by_content.get(self._unordered(request), []) + self._without_url
        sides = ((take, *comparable(take.request, request, self._keyer)) for take in candidates)
        return [take for take, recorded, asked in sides if jsonio.dumps(recorded) == jsonio.dumps(asked)]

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
    request, response, scrubber = take.request, take.response, Scrubber()
    scrubber.learn_headers(request.headers)
    request.query = scrubber.query(request.query)
    request.body = scrubber.fields(request.body)
    request.headers = _kept(request.headers, STORED_REQUEST_HEADERS, request.body)
    response.headers = _kept(response.headers, STORED_REPLY_HEADERS, response.body)
    return take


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
