"""Replays that can be given again without walking the path, because nothing about them could come out differently.

That holds for the same bytes from the same caller, answered by a request's only take, while that take's file is
unchanged. The settings cannot change under a running pipeline.
"""

import hashlib
import time
from functools import lru_cache
from typing import NamedTuple

from cachetools import RRCache
from msgspec import structs

from playhead import files
from playhead.audit.exchange import Exchange, new_identity
from playhead.audit.transcript import preamble_in
from playhead.cassette.take import STORED_REQUEST_HEADERS
from playhead.pipeline.messages import AppRequest, AppResponse
from playhead.privacy.secrets import is_secret_header

CAPACITY_BYTES = 48 * 2**20
_OVERHEAD_BYTES = 1000


class Encore(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes
    # As the log stores it, less the prompt's preamble. Many takes have the same one, so they share it.
    row: Exchange
    preamble: str
    needs_log: bool
    take: files.Stamp

    def new_row(self, call: AppRequest) -> Exchange:
        exchange_id, at = new_identity()
        prompt = self.row.prompt and self.preamble + self.row.prompt
        latency_ms = round((time.monotonic() - call.arrived) * 1000, 3)
        return structs.replace(self.row, id=exchange_id, at=at, prompt=prompt, latency_ms=latency_ms)


class Encores:
    def __init__(self) -> None:
        # Evicting at random keeps some hits when a suite that is too large goes round in the same order.
        self._known: RRCache[bytes, Encore] = RRCache(CAPACITY_BYTES, getsizeof=_size)

    def find(self, call: AppRequest) -> Encore | None:
        encore = self._known.get(_fingerprint(call)) if self._known else None
        return encore if encore and files.version_of(encore.take.path) == encore.take.version else None

    def clear(self) -> None:
        self._known = RRCache(CAPACITY_BYTES, getsizeof=_size)

    def keep(self, call: AppRequest, answer: AppResponse, row: Exchange, take: files.Stamp, needs_log: bool) -> None:
        headers = _shared_headers(tuple((name, value) for name, value in answer.headers.items() if value != row.id))
        preamble = preamble_in(row.prompt)
        rest = structs.replace(row, id="", at="", prompt=row.prompt and row.prompt.removeprefix(preamble))
        encore = Encore(answer.status, headers, answer.body, rest, _shared_text(preamble), needs_log, take)
        if take.version and _size(encore) < CAPACITY_BYTES / 16:
            self._known[_fingerprint(call)] = encore


def _fingerprint(call: AppRequest) -> bytes:
    headers = sorted([header for header in call.headers.items() if _matters(header[0])])
    labels = (call.upstream, call.method, call.path, call.query, call.run, call.cassette, call.contract, call.app)
    return hashlib.sha256(f"{labels!a}{headers!a}{call.fault!a}".encode() + call.body).digest()


@lru_cache(maxsize=1024)
def _matters(header: str) -> bool:
    """A credential does, since its echoes are scrubbed."""
    return header in STORED_REQUEST_HEADERS or is_secret_header(header)


@lru_cache(maxsize=256)
def _shared_headers(headers: tuple[tuple[str, str], ...]) -> dict[str, str]:
    return dict(headers)


@lru_cache(maxsize=16)
def _shared_text(text: str) -> str:
    """The cache hands back its own copy, so equal texts take the memory of one."""
    return text


def _size(encore: Encore) -> int:
    texts = (encore.preamble, encore.row.prompt or "", encore.row.reply or "")
    return len(encore.body) + sum(map(len, texts)) + _OVERHEAD_BYTES
