"""The client for providers. aiohttp's defaults suit an application; each one changed here would hurt a proxy."""

import asyncio
import os
import re
import ssl
from functools import cache, partial
from typing import Any

import aiohttp
from yarl import URL

from playhead.cassette.redaction import is_model_call
from playhead.errors import RequestError
from playhead.pipeline.messages import KEY_HEADERS
from playhead.pipeline.network import Network
from playhead.pipeline.prepare import PreparedRequest
from playhead.pipeline.sources import BrokenReplyError, Source
from playhead.privacy.secrets import is_credential_parameter
from playhead.settings.upstreams import Upstream

_LONGEST_CONNECT_SECONDS = 30
HOP_BY_HOP = {
    "connection",
    "keep-alive",
    "proxy-authenticate",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
}
# Bodies are decoded on the way in, in both directions, so their length and encoding no longer hold.
_NOT_FORWARDED = HOP_BY_HOP | {"host", "content-length", "content-encoding", "accept-encoding", "expect", "origin"}
_NOT_RETURNED = HOP_BY_HOP | {
    "content-length",
    "content-encoding",
    "date",
    "server",
    "alt-svc",
    "strict-transport-security",
}
# The first that fits is used, so subclasses come first.
_CAUSES = (
    (TimeoutError, "timed out"),
    (aiohttp.ClientConnectorCertificateError, "its certificate is not trusted; a private authority goes in `ca_file`"),
    (aiohttp.ClientSSLError, "TLS failed; it may speak plain http://"),
    (aiohttp.ClientProxyConnectionError, "the proxy in HTTPS_PROXY or HTTP_PROXY cannot be reached"),
    (aiohttp.ClientHttpProxyError, "the proxy in HTTPS_PROXY did not let it through"),
    (aiohttp.ClientConnectorDNSError, "its name does not resolve"),
    (aiohttp.ClientResponseError | aiohttp.http.HttpProcessingError, "it is not valid HTTP"),
    (aiohttp.ServerDisconnectedError | aiohttp.ClientPayloadError, "the connection closed"),
)


class HttpClient:
    """Sends requests to providers over one pool of connections."""

    def __init__(self, network: Network) -> None:
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
            skip_auto_headers=("Accept", "User-Agent", "Content-Type"),
            max_field_size=65536,
        )
        self._options = cache(partial(_request_options, network))

    async def send(self, request: PreparedRequest) -> "LiveSource":
        call, upstream = request.call, request.upstream
        headers = _forwarded_headers(request)
        query = _with_own_key(request, headers) if upstream.api_key_env else call.query
        try:
            response = await self._session.request(
                call.method,
                URL(upstream.url_for(call.path) + (f"?{query}" if query else ""), encoded=True),
                headers=headers,
                data=request.sent.body or None,
                **self._options(upstream),
            )
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            raise BrokenReplyError(
                f"{upstream.url} gave no reply ({_cause(error)}). Check that it is running."
            ) from None
        if not 200 <= response.status <= 599:
            response.close()
            raise BrokenReplyError(f"{upstream.url} answered with status {response.status}. Check its address.")
        return LiveSource(response, upstream.timeout)

    async def close(self) -> None:
        await self._session.close()


class LiveSource(Source):
    """A provider's reply as it arrives."""

    def __init__(self, response: aiohttp.ClientResponse, timeout: float) -> None:
        self._response = response
        self._timeout = timeout
        self.status = response.status
        self.is_gradual = True
        self.headers = {}
        # A reply to HEAD has no body to be decoded, so its length still holds.
        dropped = _NOT_RETURNED - {"content-length"} if response.method == "HEAD" else _NOT_RETURNED
        for name, value in response.headers.items():
            name = name.lower()
            if name not in dropped and not name.startswith(("x-playhead-", "access-control-")):
                self.headers[name] = f"{self.headers[name]}\n{value}" if name in self.headers else value

    async def read(self) -> bytes:
        content = self._response.content
        try:
            if content.is_eof():
                return await content.readany()
            # After a malformed chunk aiohttp drops its own timer, and never wakes the reader.
            async with asyncio.timeout(self._timeout):
                return await content.readany()
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, TimeoutError) as error:
            raise BrokenReplyError(f"the reply broke off ({_cause(error)})") from None

    def close(self) -> None:
        # A connection whose reply was not read to its end is closed, which cancels the provider's work.
        self._response.release()


def _forwarded_headers(request: PreparedRequest) -> dict[str, str]:
    call = request.call
    headers = {name: value for name, value in call.headers.items() if name not in _NOT_FORWARDED}
    headers["accept-encoding"] = "gzip"
    if call.captured and "origin" in call.headers:
        headers["origin"] = call.headers["origin"]
    if call.is_signed and not request.upstream.api_key_env:
        _check_signable(request)
    if call.is_signed and call.captured:
        signed = re.findall(r"SignedHeaders=([\w;-]+)", call.headers.get("authorization", ""))
        kept = {"host", *";".join(signed).split(";")} - {"content-length", "expect"} - HOP_BY_HOP
        headers |= {name: value for name, value in call.headers.items() if name in kept}
    return headers


def _check_signable(request: PreparedRequest) -> None:
    """Raises if the provider would find a request's AWS signature broken."""
    call = request.call
    if not call.captured and "authorization" in call.headers:
        cure = "Turn on [capture] and leave the client's address alone, or use a key in AWS_BEARER_TOKEN_BEDROCK."
        problem = "A SigV4 signature covers the host, so it cannot be relayed from a base URL."
        raise RequestError(400, "sigv4_not_supported", f"{problem} {cure}")
    if request.sent.body != call.body:
        cure = "Use a Bedrock API key (AWS_BEARER_TOKEN_BEDROCK), which signs nothing."
        raise RequestError(400, "cannot_mask", f"A SigV4 signature covers the body, so it cannot be masked. {cure}")


def _with_own_key(request: PreparedRequest, headers: dict[str, str]) -> str:
    """Put the proxy's key where the caller put theirs, and return the query without the caller's."""
    variable = request.upstream.api_key_env or ""
    if not (key := os.environ.get(variable, "").strip()):
        message = f"{variable} is not set, and upstream `{request.upstream.name}` takes its key from it. Set it."
        raise RequestError(400, "missing_key", message)
    used = [name for name in KEY_HEADERS if headers.pop(name, None) is not None]
    if used:
        headers[used[0]] = f"Bearer {key}" if used[0] == "authorization" else key
    else:
        usual = request.api.auth_headers(key) if request.api else {"authorization": f"Bearer {key}"}
        headers.update(usual | headers)
    pairs = [pair.partition("=") for pair in request.call.query.split("&")]
    is_model_route = is_model_call(request.stored)
    kept = (pair for pair in pairs if not is_credential_parameter(pair[0], pair[2], is_model_route=is_model_route))
    return "&".join(map("".join, kept))


def _cause(error: BaseException) -> str:
    """Never aiohttp's own message, which may quote the URL with its key."""
    if known := next((cause for kind, cause in _CAUSES if isinstance(error, kind)), None):
        return known
    return os.strerror(error.errno).lower() if isinstance(error, OSError) and error.errno else type(error).__name__


def _request_options(network: Network, upstream: Upstream) -> dict[str, Any]:
    """How an upstream is reached from here: through a company's proxy, or with its own certificate authority."""
    connect = min(_LONGEST_CONNECT_SECONDS, upstream.timeout)
    return {
        "timeout": aiohttp.ClientTimeout(total=None, sock_connect=connect, sock_read=upstream.timeout),
        "proxy": network.proxy_for(URL(upstream.url)),
        "ssl": _trusting(upstream) if upstream.ca_file else True,
        # A key must never follow a redirect, and aiohttp would send `x-api-key` on to any host.
        "allow_redirects": False,
    }


def _trusting(upstream: Upstream) -> ssl.SSLContext:
    context = ssl.create_default_context()
    try:
        context.load_verify_locations(upstream.ca_file)
    except OSError:
        message = f"upstreams.{upstream.name}.ca_file: {upstream.ca_file} holds no certificate. Give a PEM file."
        raise RequestError(400, "bad_ca_file", message) from None
    return context
