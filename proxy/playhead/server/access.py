"""Keeping web pages in the user's browser away from the proxy and the keys that it holds."""

import ipaddress
from collections.abc import Mapping
from functools import lru_cache

from playhead.errors import RequestError
from playhead.settings.tables import AccessTable


def check_caller(headers: Mapping[str, str], access: AccessTable) -> None:
    host, origin = headers.get("host", ""), headers.get("origin")
    # A page can point a name of its own at 127.0.0.1, but it cannot change the name that its browser sends.
    name = _host_name(host)
    if not _is_fixed_name(name) and name not in access.hosts:
        raise RequestError(403, "foreign_host", "This Host is not known. If it is yours, add it to [access] hosts.")
    is_foreign = (
        origin.partition("://")[2] != host if origin else headers.get("sec-fetch-site") in ("cross-site", "same-site")
    )
    if is_foreign and origin not in access.origins:
        raise RequestError(
            403, "foreign_origin", "Web pages may not call the proxy. To allow one, add it to [access] origins."
        )


def cors_headers(headers: Mapping[str, str], access: AccessTable) -> dict[str, str]:
    if (origin := headers.get("origin", "")) not in access.origins:
        return {}
    return {
        "access-control-allow-origin": origin,
        "access-control-allow-methods": "*",
        "access-control-allow-headers": headers.get("access-control-request-headers", "*"),
        "access-control-expose-headers": "*",
        "vary": "origin",
    }


def _host_name(host: str) -> str:
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0].lower()


@lru_cache(maxsize=64)
def _is_fixed_name(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return name in ("", "localhost") or name.endswith(".localhost")
    return True
