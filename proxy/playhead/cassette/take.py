"""A recorded request and its reply. Both are already scrubbed."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from playhead.jsonio import TooComplexError
from playhead.privacy.secrets import is_secret_header
from playhead.wire import reader_for
from playhead.wire.conversation import Conversation, opaque_conversation, read_conversation

# The headers that change what a request means.
MEANING_HEADERS = ("anthropic-beta", "anthropic-version", "openai-beta", "range", "x-goog-upload-command")
STORED_REQUEST_HEADERS = ("content-type", *MEANING_HEADERS)
# Anything else in a reply is an account's business, or differs on every call and would clutter a review.
STORED_REPLY_HEADERS = (
    "content-disposition",
    "content-range",
    "content-type",
    "location",
    "retry-after",
    "retry-after-ms",
    "x-amzn-bedrock-input-token-count",
    "x-amzn-bedrock-output-token-count",
    "x-amzn-errortype",
    "x-goog-upload-status",
    "x-goog-upload-url",
    "x-should-retry",
)
# A tool may read any header, such as `link` or `etag`. These alone are left out, and credentials.
_NOT_FOR_A_TOOL = re.compile(
    r"date|age|via|server.*|expires|connection|keep-alive|transfer-encoding|content-(?:encoding|length)|alt-svc|nel"
    r"|.*(?:request|trace|correlation)-?id|traceparent|cf-.*|x-amz-(?:id-2|cf-.*)|x-cache.*|report-to|.*-time"
)


def stored_reply_headers(headers: dict[str, str], *, is_tool: bool) -> dict[str, str]:
    """The headers that a take keeps."""
    if not is_tool:
        return {name: headers[name] for name in STORED_REPLY_HEADERS if name in headers}
    is_secret = {name: is_secret_header(name) and name != "www-authenticate" for name in headers}
    kept = (name for name in sorted(headers) if not (_NOT_FOR_A_TOOL.fullmatch(name) or is_secret[name]))
    return {name: headers[name].replace("\n", ", ") for name in kept}


class TakeId(NamedTuple):
    file: Path
    number: int = 0


class Slot(NamedTuple):
    """Where a take belongs: its request's key, its sample, and its place among identical requests in a run."""

    digest: str
    sample: int = 0
    place: int = 0


@dataclass
class StoredRequest:
    """A request as a take holds it."""

    method: str
    url: str  # the provider's, without the query; empty if another recorder hid it
    query: str
    headers: dict[str, str]
    body: bytes
    # A take from another recorder has no upstream, and its path is the URL's whole path.
    upstream: str | None
    path: str
    # Another recorder stored the body as YAML data, which sorts its keys.
    is_reordered: bool = False

    @cached_property
    def conversation(self) -> Conversation:
        reader = reader_for(self.method, self.path)
        try:
            return read_conversation(reader, self.body)
        except TooComplexError:
            return opaque_conversation(reader, self.body)


@dataclass(slots=True)
class Response:
    """A provider's reply, as bytes."""

    status: int
    headers: dict[str, str]
    body: bytes
    # When the body arrived: milliseconds since the request, and the bytes received by then.
    timing: list[tuple[int, int]] = field(default_factory=list)
    # Reading stopped early, because the reply was already too long for its contract.
    cut: bool = False


@dataclass(slots=True)
class Take:
    """One recorded request and its reply."""

    request: StoredRequest
    response: Response
    sample: int = 0
    place: int = 0
    # How many requests its run had made before it.
    order: int = 0
    file: Path | None = None
    # Whose token it was recorded with, if any.
    token_name: str | None = None
    # Its position in its file.
    number: int = 0
    # None in other recorders' takes, and in those of the first release.
    recorded_at: str | None = None
    # In the scratch cassette, the exchange whose text it holds.
    exchange_id: str | None = None
    # A digest of the id of the golden case that recorded it.
    case: str | None = None

    @property
    def id(self) -> TakeId:
        return TakeId(self.file or Path(), self.number)

    @property
    def is_foreign(self) -> bool:
        return self.request.upstream is None
