"""The providers that requests may be sent to. A request can only pick one by name."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit

from playhead.errors import PlayheadError
from playhead.settings.tables import UpstreamTable

RESERVED_NAMES = ("run", "cassette", "contract", "_")


@dataclass(frozen=True)
class Upstream:
    """A named address that requests may be sent to."""

    name: str
    url: str
    api_key_env: str | None = None
    timeout: float = 600
    # An OpenAI SDK's base URL takes the place of `/v1`, whatever it ends in.
    url_replaces_v1: bool = False
    ca_file: Path | None = None
    # A model in this process: JSON in, JSON out. Its answers are recorded like any provider's.
    in_process: Callable[[bytes], Awaitable[bytes]] | None = None

    def url_for(self, path: str) -> str:
        """The URL at this upstream for a request's path."""
        if path.startswith("/v1/") and (self.url_replaces_v1 or self.url.endswith("/v1")):
            path = path.removeprefix("/v1")
        return self.url + path


@dataclass(frozen=True)
class Provider:
    """A built-in upstream, and the conventions of its official SDKs."""

    url: str
    api: str
    base_url_variables: tuple[str, ...]
    key_variables: tuple[str, ...]
    base_path: str = ""


PROVIDERS = {
    "openai": Provider(
        "https://api.openai.com", "openai-chat", ("OPENAI_BASE_URL", "OPENAI_API_BASE"), ("OPENAI_API_KEY",), "/v1"
    ),
    "anthropic": Provider(
        "https://api.anthropic.com", "anthropic", ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL"), ("ANTHROPIC_API_KEY",)
    ),
    "gemini": Provider(
        "https://generativelanguage.googleapis.com",
        "gemini",
        ("GOOGLE_GEMINI_BASE_URL",),
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
    ),
    "ollama": Provider("http://127.0.0.1:11434", "ollama", ("OLLAMA_HOST",), ("OLLAMA_API_KEY",)),
}


def make_upstream(name: str, table: UpstreamTable, place: str) -> Upstream:
    """The upstream that a table describes. `place` names the table in errors."""
    if name in RESERVED_NAMES or not re.fullmatch(r"[A-Za-z0-9][\w.-]*", name, re.ASCII):
        rule = f"Use letters, digits, `-` and `_`; {', '.join(RESERVED_NAMES)} are reserved."
        raise PlayheadError(f"{place}: this cannot name an upstream. {rule}")
    if table.url is None and name not in PROVIDERS:
        raise PlayheadError(f'{place}: missing key `url`. Add url = "https://...".')
    url = PROVIDERS[name].url if table.url is None else checked_url(table.url, place)
    return Upstream(name, url, table.api_key_env, table.timeout)


def with_address(upstream: Upstream, url: str, place: str) -> Upstream:
    return replace(upstream, url=checked_url(url, place), url_replaces_v1=False)


def checked_url(url: str, place: str) -> str:
    """The URL without its trailing slash. One that cannot be a base URL is an error."""
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    # The address is never echoed: it may hold the very password that makes it unusable.
    if not usable or re.search(r"[\s?#]", url):
        raise PlayheadError(f"{place}: not a base URL. Write http://HOST[:PORT][/PATH], with no query.")
    if "@" in parts.netloc:
        raise PlayheadError(f"{place}: the URL holds a password. Remove it, and name a variable in `api_key_env`.")
    return url.rstrip("/")
