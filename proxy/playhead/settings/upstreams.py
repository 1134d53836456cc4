"""The providers that requests may be sent to. A request can only pick one by name."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit

from playhead.errors import PlayheadError
from playhead.settings.tables import UpstreamTable

RESERVED_NAMES = ("run", "cassette", "contract", "_")
# The upstream for Azure OpenAI. It is not built in, since each resource has its own address.
AZURE = "azure"
_AZURE_HOST = re.compile(r"\.(?:openai|cognitiveservices|services\.ai)\.azure\.(?:com|us|cn)$")
# A base that already says which version of an API it serves.
_VERSIONED_BASE = re.compile(r"/(?:v\d+[a-z\d]*(?:/openai)?|publishers/google|endpoints/openapi)$")
_VERSION_OF_PATH = re.compile(r"^/v1(?:beta)?(?=/)")
# What clients ask for when they take the version to be part of their base URL.
_VERSIONLESS_PATH = re.compile(r"/(?:messages|models|files|skills|cachedContents)(?:/|$)")


@dataclass(frozen=True)
class Upstream:
    """A named address that requests may be sent to."""

    name: str
    url: str
    api_key_env: str | None = None
    timeout: float = 600
    # `url` is the one that a client chose, so that client's paths fit it as they are.
    is_adopted: bool = False
    ca_file: Path | None = None
    # A model in this process: JSON in, JSON out. Its answers are recorded like any provider's.
    in_process: Callable[[bytes], Awaitable[bytes]] | None = None

    @property
    def is_azure(self) -> bool:
        if self.is_adopted:
            return self.name == AZURE
        return bool(_AZURE_HOST.search(urlsplit(self.url).hostname or ""))

    def url_for(self, path: str) -> str:
        """The URL at this upstream for a request's path, with the API's version in it once."""
        version = _VERSION_OF_PATH.match(path)
        if version and (self.url.endswith(version[0]) or self._replaces_version()):
            return self.url + path.removeprefix(version[0])
        if version and self.is_azure and not urlsplit(self.url).path:
            return f"{self.url}/openai{path}"
        lacks_version = self.name in PROVIDERS and _VERSIONLESS_PATH.match(path)
        if lacks_version and not (self.is_adopted or self._replaces_version()):
            return self.url + PROVIDERS[self.name].version + path
        return self.url + path

    def _replaces_version(self) -> bool:
        if self.is_adopted:
            # An OpenAI SDK's base URL takes the place of `/v1`, whatever it ends in.
            return self.name == "openai"
        return bool(_VERSIONED_BASE.search(urlsplit(self.url).path))


@dataclass(frozen=True)
class Provider:
    """A built-in upstream, and the conventions of its official SDKs."""

    url: str
    api: str
    base_url_variables: tuple[str, ...]
    key_variables: tuple[str, ...]
    base_path: str = ""
    # Added for a client that leaves it out of its paths.
    version: str = ""
    # Variables that give an SDK a credential in another way. A key would take precedence over them.
    sign_in_variables: tuple[str, ...] = ()


PROVIDERS = {
    "openai": Provider(
        "https://api.openai.com", "openai-chat", ("OPENAI_BASE_URL", "OPENAI_API_BASE"), ("OPENAI_API_KEY",), "/v1"
    ),
    "anthropic": Provider(
        "https://api.anthropic.com",
        "anthropic",
        ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL", "ANTHROPIC_API_BASE"),
        ("ANTHROPIC_API_KEY",),
        version="/v1",
        sign_in_variables=(
            "ANTHROPIC_AUTH_TOKEN",
            "ANTHROPIC_PROFILE",
            "ANTHROPIC_IDENTITY_TOKEN",
            "ANTHROPIC_IDENTITY_TOKEN_FILE",
        ),
    ),
    "gemini": Provider(
        "https://generativelanguage.googleapis.com",
        "gemini",
        ("GOOGLE_GEMINI_BASE_URL", "GEMINI_API_BASE"),
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        version="/v1beta",
        sign_in_variables=("GOOGLE_GENAI_USE_VERTEXAI",),
    ),
    "ollama": Provider("http://127.0.0.1:11434", "ollama", ("OLLAMA_HOST", "OLLAMA_API_BASE"), ("OLLAMA_API_KEY",)),
}
AZURE_URL_VARIABLES = ("AZURE_OPENAI_ENDPOINT", "AZURE_API_BASE")
AZURE_KEY_VARIABLES = ("AZURE_OPENAI_API_KEY", "AZURE_API_KEY")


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
    return replace(upstream, url=checked_url(url, place), is_adopted=False)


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
