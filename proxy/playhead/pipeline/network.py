"""How the outside is reached from here: directly, or through a company's proxy."""

import os
from typing import TYPE_CHECKING

from playhead.errors import RequestError

if TYPE_CHECKING:
    from yarl import URL


class Network:
    """The proxy variables as they stood at the start. Capture later points them at Playhead itself."""

    def __init__(self) -> None:
        # A name in lower case beats the same in upper case, and sorts after it.
        variables = sorted((name, value) for name, value in os.environ.items() if name.lower().endswith("_proxy"))
        self._proxies = {name.lower().removesuffix("_proxy"): value for name, value in variables}

    def proxy_for(self, url: "URL") -> str | None:
        """The company's proxy for this URL. aiohttp's `trust_env` would also add passwords from .netrc."""
        import urllib.request

        is_local_model = url.scheme == "http" and url.host in ("127.0.0.1", "localhost", "::1")
        if is_local_model or not (proxy := self._proxies.get(url.scheme)):
            return None
        if urllib.request.proxy_bypass_environment(url.host_port_subcomponent or "", self._proxies):  # type: ignore[attr-defined]
            return None
        if "://" in proxy and not proxy.lower().startswith(("http://", "https://")):
            cure = "Write http://HOST:PORT; SOCKS is not supported."
            raise RequestError(400, "bad_proxy", f"{url.scheme.upper()}_PROXY is not an HTTP proxy. {cure}")
        return proxy if "://" in proxy else f"http://{proxy}"
