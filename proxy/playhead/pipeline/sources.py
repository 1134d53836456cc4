"""Where a reply's bytes come from: a provider, a take or an injected fault."""

import asyncio
from collections.abc import Sequence
from typing import Protocol

from playhead.cassette.take import Response
from playhead.errors import RequestError


class BrokenReplyError(RequestError):
    """The upstream could not be reached, or its reply broke off."""

    def __init__(self, message: str) -> None:
        super().__init__(502, "upstream_error", message)


class Source(Protocol):
    """A reply whose body is still to be read."""

    status: int
    headers: dict[str, str]
    # Whether the body arrives over time, so that relaying it early is worth doing.
    is_gradual: bool
    # What a take says of how its reply first arrived.
    recorded_timing: Sequence[tuple[int, int]] = ()
    was_cut: bool = False

    async def read(self) -> bytes:
        """The next bytes, or none at the end. Safe to cancel. Raises BrokenReplyError."""

    def close(self) -> None: ...


class RecordedSource(Source):
    """A reply that is already in hand, at once or in a multiple of its recorded time."""

    def __init__(self, response: Response, pace: float = 0, *, then_break: bool = False) -> None:
        self.status = response.status
        self.headers = response.headers
        self.is_gradual = bool(pace and response.timing) or then_break
        self.recorded_timing = response.timing
        self.was_cut = response.cut
        self._body = response.body
        self._then_break = then_break
        self._sent = 0
        start = asyncio.get_running_loop().time()
        marks = [(start + ms * pace / 1000, size) for ms, size in response.timing] if pace else []
        # Scrubbing may have changed the body's length, so the last mark releases whatever is left.
        self._marks = [*marks[:-1], (marks[-1][0] if marks else start, len(self._body))][::-1]

    async def read(self) -> bytes:
        while self._marks:
            due, size = self._marks[-1]
            if (wait := due - asyncio.get_running_loop().time()) > 0:
                await asyncio.sleep(wait)
            self._marks.pop()
            if chunk := self._body[self._sent : size]:
                self._sent = size
                return chunk
        if self._then_break:
            raise BrokenReplyError("an injected fault cut the reply")
        return b""

    def close(self) -> None:
        pass
