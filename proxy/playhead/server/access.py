"""Who gets in: no web page that the user happens to have open, and beyond loopback nobody without a token."""

import base64
import ipaddress
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

from playhead.errors import PlayheadError, RequestError, suggest
from playhead.pipeline.messages import KEY_HEADERS, AppRequest
from playhead.server.tokens import PREFIX, Principal, Role, Tokens
from playhead.settings import Settings

_TOKEN = re.compile(PREFIX + r"\w+")


class Access:
    """The checks on a caller. Tokens are needed beyond loopback, and by a `public` server once one has been made.

    Sign-in that is on stays on while the process lives, so removing the last token does not open the server to all.
    """

    def __init__(self, settings: Settings, host: str, *, public: bool = False) -> None:
        self._hosts = {_host_name(name.rpartition("//")[2].rstrip("/")) for name in settings.access.hosts}
        self._origins = {_origin(origin, settings) for origin in settings.access.origins}
        self._settings = settings
        may_ask = public or not _is_loopback(host)
        self._tokens = Tokens(settings.fixed_path(settings.access.tokens)) if may_ask else None
        self.is_sign_in_on = bool(self._tokens and self._tokens.principals)
        if not self.is_sign_in_on and not _is_loopback(host):
            cure = "Make one with `playhead token add app NAME`, and likewise for `auditor` and `reviewer`."
            raise PlayheadError(
                f"Others can reach {host or 'every address'}, so callers need tokens, and there is none. {cure}"
            )

    def unused_app_tables(self) -> list[str]:
        """A warning for each `[apps.NAME]` that is no token's, since a misspelt name leaves the real app unconfined."""
        names = [each.name for each in self._tokens.principals if each.role == "app"] if self._tokens else []
        unconfined = [name for name in names if name not in self._settings.apps]
        warnings = []
        for name in self._settings.apps:
            if name not in names:
                cure = suggest(name, unconfined) if unconfined else f"Run `playhead token add app {name}`."
                warnings.append(
                    f"{self._settings.file}: apps.{name} confines nobody: no app's token has this name. {cure}"
                )
        return warnings

    def check_browser(self, request: AppRequest) -> None:
        """Raises if a web page that is not allowed made the request."""
        headers = request.headers
        host = headers.get("host", "")
        origin = headers.get("origin")
        # A page can point a name of its own at 127.0.0.1, but it cannot change the name that its browser sends.
        if not _is_ip_or_localhost(host) and _host_name(host) not in self._hosts:
            raise RequestError(403, "foreign_host", "This Host is not known. If it is yours, add it to [access] hosts.")
        is_foreign = (
            origin.partition("://")[2] != host
            if origin
            else headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        )
        if not is_foreign:
            return
        is_followed_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
        if not (is_followed_link if request.upstream == "_" else origin in self._origins):
            raise RequestError(
                403, "foreign_origin", "Web pages may not call the proxy. To allow one, add it to [access] origins."
            )

    def cors_headers(self, headers: Mapping[str, str]) -> dict[str, str]:
        """The response headers that let an allowed origin read a reply. Any other origin gets none."""
        if (origin := headers.get("origin")) is None or origin not in self._origins:
            return {}
        return {
            "access-control-allow-origin": origin,
            "access-control-allow-methods": "*",
            "access-control-allow-headers": headers.get("access-control-request-headers", "*"),
            "access-control-expose-headers": "*",
            "vary": "origin",
        }

    def authorize(self, request: AppRequest, token_header: str | None, roles: tuple[Role, ...]) -> Principal | None:
        """The caller, or None where no token is needed.

        The token is taken out of the request, so that no provider sees it, and its name is put in its place.
        """
        token = _take_token(request) or token_header
        if self._tokens is None:
            return None
        self._tokens.refresh()
        if self._tokens.principals or self._tokens.is_damaged:
            self.is_sign_in_on = True
        if not self.is_sign_in_on:
            return None
        principal = self._tokens.principal_of(token) if token else None
        if principal is None:
            where = (
                "as the password or a Bearer token"
                if request.upstream == "_"
                else "as the API key, or in x-playhead-token"
            )
            raise RequestError(401, "bad_token", f"This needs a valid token. Send it {where}.")
        request.token_name = principal.name
        if principal.role not in roles:
            raise RequestError(
                403, "wrong_role", f"This token's role is {principal.role}. Use one for: {', '.join(roles)}."
            )
        return principal


def _take_token(request: AppRequest) -> str | None:
    """The token among the request's keys and in its query, from which it is removed."""
    token = None
    for name in KEY_HEADERS:
        if (value := request.headers.get(name)) and (found := _TOKEN.search(_decode_basic(value))):
            token = found[0]
            del request.headers[name]
    if request.query and (found := _TOKEN.search(request.query)):
        token = found[0]
        request.query = "&".join(pair for pair in request.query.split("&") if PREFIX not in pair)
    return token


def _decode_basic(value: str) -> str:
    if value.startswith("Basic "):
        with suppress(ValueError):
            return base64.b64decode(value[6:]).decode()
    return value


def _origin(given: str, settings: Settings) -> str:
    """An origin from the settings, as a browser spells it."""
    origin = re.sub(r"^(https://.*):443$|^(http://.*):80$", r"\1\2", given.lower().rstrip("/"))
    if not re.fullmatch(r"[a-z][a-z\d+.-]*://[^/*\s]+", origin):
        cure = "Write each page's scheme, host and port, as in http://localhost:5173."
        raise PlayheadError(f"{settings.file}: access.origins: `{given}` is not one origin. {cure}")
    return origin


def _host_name(host: str) -> str:
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0].lower()


@lru_cache(maxsize=64)
def _is_ip_or_localhost(host: str) -> bool:
    try:
        ipaddress.ip_address(name := _host_name(host))
    except ValueError:
        return name in ("", "localhost") or name.endswith(".localhost")
    return True


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
