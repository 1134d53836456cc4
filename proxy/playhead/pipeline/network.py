"""How an upstream is reached from here: through a company's proxy, or with its own certificate authority."""

import ssl
import urllib.request
from typing import Any

import aiohttp
from yarl import URL

from playhead.errors import RequestError
from playhead.settings.upstreams import Upstream

_LONGEST_CONNECT_SECONDS = 30


def request_options(upstream: Upstream) -> dict[str, Any]:
    connect = min(_LONGEST_CONNECT_SECONDS, upstream.timeout)
    return {
        "timeout": aiohttp.ClientTimeout(total=None, sock_connect=connect, sock_read=upstream.timeout),
        "proxy": _proxy_for(URL(upstream.url)),
        "ssl": _trusting(upstream) if upstream.ca_file else True,
        # A key must never follow a redirect, and aiohttp would send `x-api-key` on to any host.
        "allow_redirects": False,
    }


def _proxy_for(url: URL) -> str | None:
    """aiohttp's `trust_env` would also add passwords from .netrc to our requests."""
    proxies = urllib.request.getproxies_environment()
    is_local_model = url.scheme == "http" and url.host in ("127.0.0.1", "localhost", "::1")
    if is_local_model or urllib.request.proxy_bypass_environment(url.host_port_subcomponent or "", proxies):  # type: ignore[attr-defined]
        return None
    if not (proxy := proxies.get(url.scheme)):
        return None
    if "://" in proxy and not proxy.lower().startswith(("http://", "https://")):
        message = f"{url.scheme.upper()}_PROXY is not an HTTP proxy. Write http://HOST:PORT; SOCKS is not supported."
        raise RequestError(400, "bad_proxy", message)
    return proxy if "://" in proxy else f"http://{proxy}"


def _trusting(upstream: Upstream) -> ssl.SSLContext:
    context = ssl.create_default_context()
    try:
        context.load_verify_locations(upstream.ca_file)
    except OSError:
        message = f"upstreams.{upstream.name}.ca_file: {upstream.ca_file} holds no certificate. Give a PEM file."
        raise RequestError(400, "bad_ca_file", message) from None
    return context
