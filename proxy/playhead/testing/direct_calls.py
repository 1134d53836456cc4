"""Stops a test's connections that would reach a provider without passing through Playhead."""

import sys
import threading
import urllib.request
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

from playhead.pipeline.runs import Run
from playhead.testing.background import THREAD_NAME

Address = tuple[str, int]

_CURE = (
    "If the client is made at import time, put `playhead = true` in pytest's settings. "
    "Otherwise make it inside the test, from the base-URL variables or `playhead.base_url()`."
)


class DirectCallGuard:
    """Watches the process's sockets through Python's audit events, so it sees any client that uses `socket`."""

    def __init__(self, provider_urls: Iterable[str]) -> None:
        self._providers = addresses_of(provider_urls)
        self._forbidden: set[Address] = set()
        self._run: Run | None = None
        self._has_connected = False
        sys.addaudithook(self._on_event)

    @contextmanager
    def guarding(self, run: Run, other_urls: Iterable[str], *, has_unpointed_clients: bool) -> Iterator[None]:
        """Refuse connections to the providers and the other URLs, and note each as a request left unanswered.

        Clients that were made before the variables were set may also go through a company's proxy, or hold a
        connection that is already open.
        """
        self._forbidden = self._providers | addresses_of(other_urls)
        if has_unpointed_clients:
            proxies = urllib.request.getproxies_environment()
            self._providers |= addresses_of(proxies[name] for name in ("https", "all") if name in proxies)
            self._forbidden |= self._providers
            if self._has_connected:
                run.note_unanswered(f"an earlier test reached a provider, and this one may use its connection. {_CURE}")
        self._run = run
        try:
            yield
        finally:
            self._run = None

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in ("socket.getaddrinfo", "socket.connect"):
            return
        address = _address_in(arguments if event == "socket.getaddrinfo" else arguments[1])
        if address is None or threading.current_thread().name.startswith(THREAD_NAME):
            return
        run = self._run
        if run is None:
            self._has_connected |= address in self._providers
        elif address in self._forbidden:
            message = f"a client tried to reach {address[0]}:{address[1]} directly, and was stopped. {_CURE}"
            if message not in run.unanswered:
                run.note_unanswered(message)
            raise ConnectionRefusedError(f"Playhead: {message}")


def addresses_of(urls: Iterable[str]) -> set[Address]:
    addresses = set()
    for url in urls:
        with suppress(ValueError):
            parts = urlsplit(url if "://" in url else f"http://{url}")
            addresses.add(_address_in((parts.hostname, parts.port or (443 if parts.scheme == "https" else 80))))
    return {address for address in addresses if address}


def _address_in(values: object) -> Address | None:
    """The host and port at the start of a socket call's arguments. All names of this machine count as one."""
    if not isinstance(values, tuple) or len(values) < 2 or not isinstance(values[0], str | bytes):
        return None
    host = values[0].decode(errors="replace") if isinstance(values[0], bytes) else values[0]
    host = host.lower().rstrip(".")
    if not str(values[1]).isdecimal():
        return None
    return "127.0.0.1" if host in ("localhost", "::1") else host, int(values[1])
