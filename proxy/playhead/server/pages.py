"""Playhead's own pages, under `/_/`. The server knows who may see each; others supply what they say."""

import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from urllib.parse import parse_qsl

from playhead import jsonio
from playhead.errors import RequestError
from playhead.pipeline.messages import AppResponse
from playhead.server.tokens import Principal, Role

MAX_FORM_BYTES = 4 * 2**20


@dataclass(frozen=True)
class PageRequest:
    path: str
    # What the route's pattern captured.
    arguments: tuple[str, ...]
    query: Mapping[str, str]
    body: bytes
    # None where no token is needed.
    holder: Principal | None

    @property
    def form(self) -> dict[str, str]:
        return dict(parse_qsl(self.body.decode(errors="replace"), keep_blank_values=True))

    @property
    def json(self) -> jsonio.Object:
        try:
            return jsonio.as_object(jsonio.loads(self.body))
        except ValueError:
            raise RequestError(400, "not_json", "The body is not JSON. Send one object.") from None

    @property
    def may_review(self) -> bool:
        return self.holder is None or self.holder.role == "reviewer"


@dataclass(frozen=True)
class Page:
    method: str
    pattern: str
    # None lets anyone in.
    roles: tuple[Role, ...] | None
    answer: Callable[[PageRequest], Awaitable[AppResponse]]


def find_page(pages: list[Page], method: str, path: str) -> tuple[Page, tuple[str, ...]]:
    for page in pages:
        if page.method == method.replace("HEAD", "GET") and (match := re.fullmatch(page.pattern, path, re.ASCII)):
            return page, match.groups()
    raise RequestError(404, "not_found", "There is no such page. The console is at /_/.")


def json_response(value: object, status: int = 200) -> AppResponse:
    return AppResponse(status, {"content-type": "application/json"}, jsonio.dumps(value))
