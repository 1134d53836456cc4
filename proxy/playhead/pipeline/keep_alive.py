"""Keeping an app from timing out while its stream is held for a verdict."""

import time

from playhead import jsonio
from playhead.pipeline.messages import AppResponse, ResponseWriter
from playhead.wire.api import Api, error_message
from playhead.wire.framing import Framing, ServerSentEvents

_EVERY_SECONDS = 0.2
_COMMENT = b": held by Playhead\n\n"


class KeptAlive:
    """A `ResponseWriter` for all the attempts at one call.

    It signals only when the provider has sent something, so the app's time-out still notices a provider that is silent.
    """

    def __init__(self, writer: ResponseWriter) -> None:
        self._writer = writer
        self._signalled_at = time.monotonic()
        self.is_open = False
        # Set once the 200 has been sent early.
        self._stream: tuple[Api, Framing] | None = None

    async def note_progress(self, api: Api, framing: Framing, headers: dict[str, str], *, opens_early: bool) -> None:
        if time.monotonic() - self._signalled_at < _EVERY_SECONDS:
            return
        self._signalled_at = time.monotonic()
        # No other framing has a filler that its clients ignore.
        if not (opens_early and isinstance(framing, ServerSentEvents)):
            if not self.is_open:
                await self._writer.send_interim()
            return
        if not self.is_open:
            await self.open(200, {"content-type": framing.content_type} | headers)
            self._stream = api, framing
        await self._writer.write(_COMMENT)

    async def send(self, response: AppResponse) -> None:
        if self._stream is None:
            await self._writer.send(response)
        elif response.status == 200:
            await self._writer.close(response.body)
        else:
            api, framing = self._stream
            await self._writer.break_off(framing.encode(api.error_event(_message_of(response))))

    async def open(self, status: int, headers: dict[str, str]) -> None:
        if not self.is_open:
            self.is_open = True
            await self._writer.open(status, headers)

    async def write(self, data: bytes, /) -> None:
        await self._writer.write(data)

    async def close(self, last: bytes, /) -> None:
        await self._writer.close(last)

    async def break_off(self, last: bytes, /) -> None:
        await self._writer.break_off(last)

    async def send_interim(self) -> None:
        await self._writer.send_interim()


def _message_of(response: AppResponse) -> str:
    try:
        return error_message(jsonio.dig(jsonio.loads(response.body), "error") or f"status {response.status}")
    except ValueError:
        return f"status {response.status}"
