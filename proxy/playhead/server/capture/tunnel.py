"""Traffic that capture leaves alone. It goes where it would have gone, and nothing of it is read or kept."""

import asyncio
import ipaddress
import socket
from contextlib import closing, suppress

import aiohttp
from aiohttp import web
from yarl import URL

from playhead.errors import RequestError
from playhead.pipeline.http_client import HOP_BY_HOP
from playhead.pipeline.network import Network
from playhead.settings import Settings
from playhead.settings.hosts import is_listed

_CHUNK_BYTES = 65536


def is_left_alone(origin: URL, settings: Settings) -> bool:
    """Whether a host is this machine, or is listed in `[capture] ignore`."""
    host = origin.host or ""
    with suppress(ValueError):
        address = ipaddress.ip_address(host)
        if address.is_loopback or address.is_unspecified:
            return True
    return host == "localhost" or host.endswith(".localhost") or is_listed(origin, settings.capture.ignore)


async def tunnel(client: socket.socket, target: URL, network: Network) -> None:
    """Copies bytes both ways until both sides have ended. Raises OSError."""
    try:
        company_proxy = network.proxy_for(target)
    except RequestError as error:
        raise OSError(str(error)) from None
    first_hop = URL(company_proxy) if company_proxy else target
    is_secure = bool(company_proxy) and first_hop.scheme == "https"
    far_reader, far_writer = await asyncio.open_connection(first_hop.host, first_hop.port, ssl=is_secure or None)
    with closing(far_writer):
        if company_proxy:
            await _ask_to_connect(far_reader, far_writer, target, first_hop)
        near_reader, near_writer = await asyncio.open_connection(sock=client.dup())
        with closing(near_writer):
            await asyncio.gather(_copy(near_reader, far_writer), _copy(far_reader, near_writer))


class Forwarder:
    """Passes on a plain HTTP request, which has no tunnel."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._session = aiohttp.ClientSession(
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            skip_auto_headers=("Accept", "Accept-Encoding", "User-Agent", "Content-Type"),
            timeout=aiohttp.ClientTimeout(total=None),
        )

    async def forward(self, request: web.BaseRequest, url: URL) -> web.StreamResponse:
        # aiohttp has already expanded a compressed body.
        dropped = HOP_BY_HOP | {"content-length", "content-encoding", "expect"}
        headers = [(name, value) for name, value in request.headers.items() if name.lower() not in dropped]
        body = await request.content.read()
        try:
            async with self._session.request(
                request.method,
                url,
                headers=headers,
                data=body or None,
                proxy=self._network.proxy_for(url),
                allow_redirects=False,
            ) as reply:
                response = web.StreamResponse(status=reply.status)
                response.headers.extend([pair for pair in reply.headers.items() if pair[0].lower() not in HOP_BY_HOP])
                await response.prepare(request)
                async for chunk in reply.content.iter_any():
                    await response.write(chunk)
                return response
        except (aiohttp.ClientError, RequestError):
            request.protocol.force_close()
            return web.Response(status=502)

    async def close(self) -> None:
        await self._session.close()


async def _ask_to_connect(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, target: URL, proxy: URL) -> None:
    address = f"{target.host_subcomponent}:{target.port}"
    lines = [f"CONNECT {address} HTTP/1.1", f"Host: {address}"]
    if proxy.user:
        lines.append(f"Proxy-Authorization: {aiohttp.encode_basic_auth(proxy.user, proxy.password or '')}")
    writer.write("\r\n".join([*lines, "", ""]).encode())
    try:
        head = await reader.readuntil(b"\r\n\r\n")
    except (asyncio.IncompleteReadError, asyncio.LimitOverrunError):
        head = b""
    if head.split()[1:2] != [b"200"]:
        raise ConnectionRefusedError


async def _copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while chunk := await reader.read(_CHUNK_BYTES):
            writer.write(chunk)
            await writer.drain()
        if writer.can_write_eof():
            writer.write_eof()
            return
    writer.close()
