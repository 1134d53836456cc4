"""The two ends of the pipeline: a request coming in, and wherever its answer goes."""

from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from playhead import jsonio
from playhead.errors import RequestError
from playhead.settings.upstreams import Upstream
from playhead.wire.api import Api, any_error_body

MAX_BODY_BYTES = 128 * 2**20
KEY_HEADERS = ("authorization", "x-api-key", "api-key", "x-goog-api-key")


class Captured(NamedTuple):
    """Where a captured request was addressed, without its query, and the upstream that its host belongs to."""

    url: str
    upstream: Upstream


@dataclass(slots=True)
class AppRequest:
    """A call as the app made it, with its choices of run, cassette and contract."""

    upstream: str
    method: str
    path: str  # the provider's own, still percent-encoded
    query: str = ""
    headers: dict[str, str] = field(default_factory=dict)  # names in lower case
    body: bytes = b""
    run: str | None = None
    cassette: str | None = None
    contract: str | None = None
    app: str | None = None
    fault: str | None = None
    # Set by the server, never by the caller: whose token it came with, and whether `[apps]` confines that app.
    token_name: str | None = None
    is_confined: bool = False
    conversation: str | None = None
    captured: Captured | None = None

    @property
    def is_signed(self) -> bool:
        """Whether it has an AWS signature, which covers its host and its body."""
        return self.headers.get("authorization", "").startswith("AWS4-") or "X-Amz-Signature=" in self.query

    @property
    def is_sdk_retry(self) -> bool:
        return self.headers.get("x-stainless-retry-count", "0") != "0"


@dataclass(slots=True)
class AppResponse:
    status: int
    # A header that is sent several times has a line for each.
    headers: dict[str, str]
    body: bytes


class ResponseWriter(Protocol):
    """Where the app's response goes. It is either sent whole, or opened, written to, and then closed or broken."""

    async def send(self, response: AppResponse) -> None: ...

    async def open(self, status: int, headers: dict[str, str]) -> None: ...

    async def write(self, data: bytes, /) -> None: ...

    async def close(self, last: bytes, /) -> None: ...

    async def break_off(self, last: bytes, /) -> None:
        """End in a way that no client can take for success."""

    async def send_interim(self) -> None:
        """Tell a client that waits for the status that work goes on, if it is one that understands."""


class MemoryWriter:
    """A `ResponseWriter` for callers in this process."""

    def __init__(self) -> None:
        self.response = AppResponse(0, {}, b"")

    async def send(self, response: AppResponse) -> None:
        self.response = response

    async def open(self, status: int, headers: dict[str, str]) -> None:
        self.response = AppResponse(status, headers, b"")

    async def write(self, data: bytes) -> None:
        self.response.body += data

    close = break_off = write

    async def send_interim(self) -> None:
        pass


def error_response(api: Api | None, error: RequestError) -> AppResponse:
    """Our own error, in the shape that the API's SDKs show. Only a failure that may pass is worth a retry."""
    shape = api.error_body if api else any_error_body
    headers = {"content-type": "application/json"} | ({"x-should-retry": "false"} if error.status < 500 else {})
    headers |= api.error_headers(error.status) if api else {}
    return AppResponse(error.status, headers, jsonio.dumps(shape(error.status, error.code, f"Playhead: {error}")))


def provider_error(api: Api | None, status: int, code: str, message: str) -> AppResponse:
    """An error that stands in for the provider's own, so SDKs retry it as they would."""
    response = error_response(api, RequestError(status, code, message))
    response.headers.pop("x-should-retry", None)
    return response
