"""A model provider on 127.0.0.1 that says what a test tells it to."""

import asyncio
import inspect
import json
import threading
from collections import deque
from dataclasses import dataclass, field, replace
from functools import cached_property

from aiohttp import web

from tests.support.dialects import ROUTES, Say
from tests.support.load import sized

RESET = object()
# A thousand replies that each poll often would starve the test's own thread.
_POLL_SECONDS = sized(0.005, 0.1)


@dataclass
class Raw:
    """A reply byte for byte. Each chunk is bytes, seconds to wait, a `threading.Event` to wait for, or `RESET`."""

    chunks: list
    status: int = 200
    content_type: str = "application/json"
    headers: dict = field(default_factory=dict)

    @classmethod
    def json(cls, value, status=200, **headers):
        return cls([json.dumps(value).encode()], status, headers={k.replace("_", "-"): v for k, v in headers.items()})


@dataclass
class Seen:
    """A request as the provider got it."""

    method: str
    path: str
    query: str
    headers: dict
    body: bytes
    cancelled: threading.Event = field(default_factory=threading.Event)

    @cached_property
    def json(self):
        return json.loads(self.body)

    @property
    def last_message(self):
        return self.json["messages"][-1]["content"]

    def rendered(self, say):
        """The reply in this request's own API, as chunks that a test may still edit."""
        say = Say(say) if isinstance(say, str) else say
        say = replace(say, tokens_in=len(self.body) // 4) if say.tokens_in is None else say
        dialect, stream_type = next((dialect, kind) for ends, dialect, kind in ROUTES if self.path.endswith(ends))
        document, events = dialect(say, self.json.get("model", "fake-model"))
        is_streamed = (
            self.json.get("stream", self.path.endswith("/api/chat")) or "stream" in self.path.rpartition("/")[2]
        )
        return Raw(events, content_type=stream_type) if is_streamed else Raw.json(document)


class FakeProvider:
    """A reply is a text, a `Say`, a `Raw`, or a function from the `Seen` request to one of those."""

    def __init__(self):
        self.requests = []
        self.reply = "Hello."
        self._queued = deque()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.url = asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()

    def queue(self, *replies):
        """These are given first, one to a request, and then `reply`."""
        self._queued.extend(replies)

    def reset(self):
        self.requests, self.reply = [], "Hello."
        self._queued.clear()

    def stop(self):
        if self._thread.is_alive():
            asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    async def _start(self):
        self._runner = web.ServerRunner(web.Server(self._handle, handler_cancellation=True), shutdown_timeout=0.05)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=2048).start()
        return f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    async def _handle(self, request):
        path, _, query = request.raw_path.partition("?")
        headers = {name.lower(): value for name, value in request.headers.items()}
        seen = Seen(request.method, path, query, headers, await request.content.read())
        self.requests.append(seen)
        try:
            reply = self._queued.popleft() if self._queued else self.reply
            reply = reply(seen) if callable(reply) else reply
            reply = await reply if inspect.isawaitable(reply) else reply
            return await _send(request, reply if isinstance(reply, Raw) else seen.rendered(reply))
        except (asyncio.CancelledError, ConnectionError):
            seen.cancelled.set()
            raise


async def _send(request, raw):
    """The headers go out with the first bytes, so a wait that comes first holds them back too."""
    response = web.StreamResponse(status=raw.status, headers=raw.headers)
    response.headers.setdefault("content-type", raw.content_type)
    for chunk in raw.chunks:
        if chunk is RESET:
            request.transport.abort()
        elif isinstance(chunk, threading.Event):
            while not chunk.is_set():
                await asyncio.sleep(_POLL_SECONDS)
        elif isinstance(chunk, bytes):
            await response.prepare(request)
            await response.write(chunk)
            await asyncio.sleep(0)
        else:
            await asyncio.sleep(chunk)
    return response
