"""Which upstream a captured request belongs to."""

from collections.abc import Iterable
from dataclasses import replace
from fnmatch import fnmatchcase

from yarl import URL

from playhead.settings import Settings
from playhead.settings.upstreams import PROVIDERS, Upstream


def upstream_for_origin(settings: Settings, origin: URL, path: str) -> tuple[Upstream, str]:
    """The upstream that lists the host, or else one named for it, and the path as a base URL would give it."""
    upstreams = settings.upstream_by_name
    name = origin.host_port_subcomponent or ""
    listing = [each for each, table in settings.upstreams.items() if is_listed(origin, table.hosts)]
    # Compared as text, which leaves out the default port that CONNECT spells out.
    built_in = [each for each, provider in PROVIDERS.items() if provider.url == str(origin)]
    upstream = upstreams.get(next(iter(listing + built_in), name)) or Upstream(name, str(origin), is_adopted=True)
    # A base URL in the environment says where that client goes. This one carries a key for the provider itself.
    if built_in and not listing and upstream.name not in settings.addressed:
        upstream = replace(upstream, url=str(origin), is_adopted=False)
    base_path = URL(upstream.url).raw_path.rstrip("/").removesuffix("/v1")
    return upstream, path.removeprefix(base_path) if path.startswith(f"{base_path}/") else path


def is_listed(origin: URL, patterns: Iterable[str]) -> bool:
    """Whether a host matches a pattern such as `*.example.com` or `example.com:8443`."""
    names = (origin.host or "", f"{origin.host}:{origin.port}")
    return any(fnmatchcase(name, pattern.lower()) for name in names for pattern in patterns)
