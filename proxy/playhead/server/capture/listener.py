"""The port that an app's proxy variables name."""

import asyncio
import re
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from aiohttp import web
from yarl import URL

from playhead.errors import PlayheadError
from playhead.proxy import Proxy
from playhead.server.capture.authority import TRUST_VARIABLES, authority
from playhead.server.capture.route import CaptureRoute, Connection, run_named_in
from playhead.server.capture.tunnel import is_left_alone, tunnel
from playhead.server.server import SERVER_OPTIONS, bind, origin_of

_LONGEST_HEAD = 65536
_TLS_HANDSHAKE = b"\x16"
_HTTP_REQUEST = re.compile(rb"(?!PRI \*)[A-Z-]{1,20}(?: [/*h]|$| $)")
# In protocols such as SSH the server speaks first, so a silent client may be waiting for it.
_SILENCE_SECONDS = 3
# A client that refuses the certificate hangs up at once.
_REFUSAL_SECONDS = 1
_LOOPBACK = "localhost,127.0.0.1,::1"
_DRAIN_SECONDS = 1


class Capture(NamedTuple):
    """Where the capturing proxy listens, and the certificates that an app must trust."""

    origin: str
    bundle: Path

    def variables(self, run_id: str | None) -> dict[str, str]:
        """The variables that send all of an app's HTTP here. Its run goes where a proxy's user name would."""
        url = self.origin.replace("://", f"://{quote(run_id, safe='')}:run@") if run_id else self.origin
        proxies = {"http_proxy": url, "https_proxy": url, "all_proxy": url, "no_proxy": _LOOPBACK}
        proxies |= {name.upper(): value for name, value in proxies.items()}
        return proxies | dict.fromkeys(TRUST_VARIABLES, str(self.bundle)) | {"NODE_USE_ENV_PROXY": "1"}


@asynccontextmanager
async def capturing(proxy: Proxy, port: int = 0) -> AsyncIterator[Capture]:
    """Listens on loopback, on `port` if that is free."""
    try:
        listener = bind("127.0.0.1", port)
    except PlayheadError:
        listener = bind("127.0.0.1", 0)
    with listener:
        listener.setblocking(False)
        front = _Front(proxy)
        accepting = asyncio.create_task(front.accept(listener))
        try:
            yield Capture(origin_of(listener), authority().bundle)
        finally:
            accepting.cancel()
            await asyncio.wait([accepting])
            await front.close()


class _Front:
    """Finds out what each connection carries, and hands its HTTP to aiohttp."""

    def __init__(self, proxy: Proxy) -> None:
        self._proxy = proxy
        self._route = CaptureRoute(proxy)
        self._server = web.Server(self._route.handle, **SERVER_OPTIONS)
        self._loop = asyncio.get_running_loop()
        self._tasks: set[asyncio.Task[None]] = set()

    async def accept(self, listener: socket.socket) -> None:
        while True:
            with suppress(ConnectionError):
                client, _ = await self._loop.sock_accept(listener)
                task = asyncio.create_task(self._serve(client))
                self._tasks.add(task)
                task.add_done_callback(self._tasks.discard)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self._server.pre_shutdown()
        await self._server.shutdown(_DRAIN_SECONDS)
        await self._route.close()

    async def _serve(self, client: socket.socket) -> None:
        # A transport gets a duplicate of the socket, and closes that itself.
        with client, suppress(OSError):
            if (await self._peek(client)).startswith(b"C"):
                await self._serve_connect(client, await self._read_head(client))
            else:
                await self._hand_over(client, Connection(None, None), None)

    async def _serve_connect(self, client: socket.socket, head: str) -> None:
        try:
            target = URL(f"https://{head.split()[1]}")
            authority().context_for(target.raw_host or "")
        except (IndexError, ValueError):
            await self._loop.sock_sendall(client, b"HTTP/1.1 400 Bad Request\r\n\r\n")
            return
        credentials = re.search(r"(?im)^proxy-authorization:(.*)$", head)
        run_id = run_named_in(credentials[1] if credentials else "")
        await self._loop.sock_sendall(client, b"HTTP/1.1 200 Connection established\r\n\r\n")
        if is_left_alone(target, self._proxy.settings):
            await tunnel(client, target, self._proxy.network)
            return
        try:
            async with asyncio.timeout(None if target.port == 443 else _SILENCE_SECONDS):
                first = await self._peek(client)
        except TimeoutError:
            first = b"?"
        if first.startswith(_TLS_HANDSHAKE):
            await self._end_tls(client, target, run_id)
        elif _HTTP_REQUEST.match(first):
            await self._hand_over(client, Connection(target.with_scheme("http").with_port(target.port), run_id), None)
        elif first and self._proxy.mode_of(run_id) == "replay":
            self._proxy.note_problem(run_id, _not_http(target))
        elif first:
            await tunnel(client, target, self._proxy.network)

    async def _end_tls(self, client: socket.socket, target: URL, run_id: str | None) -> None:
        with self._proxy.open_call(run_id):
            try:
                first_bytes = await self._hand_over(client, Connection(target, run_id), target.raw_host)
                first = await asyncio.wait_for(asyncio.shield(first_bytes), _REFUSAL_SECONDS)
            except TimeoutError:
                return
            except OSError:
                first = b""
            if first and not _HTTP_REQUEST.match(first):
                self._proxy.note_problem(run_id, _not_http(target))
            # Node checks a certificate after the handshake, so all that shows is a connection with no request.
            elif not first and not self._route.has_served(target):
                self._proxy.note_problem(run_id, _refused_certificate(target))

    async def _hand_over(
        self, client: socket.socket, connection: Connection, host: str | None
    ) -> "asyncio.Future[bytes]":
        """Gives the connection to aiohttp, behind TLS if there is a `host`. The future holds its first bytes."""
        handler = self._server()
        watched = _Watched(handler, self._route.watching(handler, connection))
        context = authority().context_for(host) if host else None
        await self._loop.connect_accepted_socket(lambda: watched, client.dup(), ssl=context)
        return watched.first_bytes

    async def _peek(self, client: socket.socket) -> bytes:
        """The first bytes that are waiting, which stay to be read. None come once the client has left."""
        readable = asyncio.Event()
        self._loop.add_reader(client, readable.set)
        try:
            await readable.wait()
        finally:
            self._loop.remove_reader(client)
        return client.recv(_LONGEST_HEAD, socket.MSG_PEEK)

    async def _read_head(self, client: socket.socket) -> str:
        """A CONNECT request, and not a byte of what follows it."""
        head = b""
        while b"\r\n\r\n" not in head and len(head) < _LONGEST_HEAD and (waiting := await self._peek(client)):
            before, end, _ = (head + waiting).partition(b"\r\n\r\n")
            head += client.recv(len(before + end) - len(head))
        return head.decode("latin-1")


class _Watched(asyncio.Protocol):
    """Passes a connection's events on to aiohttp. `first_bytes` is empty if it ends with none."""

    def __init__(self, handler: asyncio.Protocol, watch: Callable[[bool], None]) -> None:
        self.first_bytes: asyncio.Future[bytes] = asyncio.get_running_loop().create_future()
        self._handler = handler
        self._watch = watch

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._watch(True)
        self._handler.connection_made(transport)

    def data_received(self, data: bytes) -> None:
        if not self.first_bytes.done():
            self.first_bytes.set_result(data)
        self._handler.data_received(data)

    def connection_lost(self, error: Exception | None) -> None:
        if not self.first_bytes.done():
            self.first_bytes.set_result(b"")
        self._watch(False)
        self._handler.connection_lost(error)

    def pause_writing(self) -> None:
        self._handler.pause_writing()

    def resume_writing(self) -> None:
        self._handler.resume_writing()


def _not_http(target: URL) -> str:
    problem = f"The connection to {target.host}:{target.port} does not carry HTTP/1, so it cannot be recorded."
    return f'{problem} To let it through, add "{target.host}" to [capture] ignore.'


def _refused_certificate(target: URL) -> str:
    problem = f"A client refused Playhead's certificate for {target.host}."
    cure = f'Have it trust the file in SSL_CERT_FILE, give it a base URL, or add "{target.host}" to [capture] ignore.'
    return f"{problem} {cure}"
