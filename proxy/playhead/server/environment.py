"""The variables that send an app's SDKs through Playhead."""

from collections.abc import Mapping
from dataclasses import replace

from playhead import clock
from playhead.pipeline.runs import Run
from playhead.server.routes import base_url
from playhead.settings import Settings
from playhead.settings.tables import Mode
from playhead.settings.upstreams import PROVIDERS, checked_url

DUMMY_KEY = "playhead-replay"
_OUR_URL = "PLAYHEAD_URL"


def adopt_base_urls(settings: Settings, environment: Mapping[str, str]) -> None:
    """Makes a base URL that is already set its upstream's address: the key beside it is meant for that vendor."""
    for name, provider in PROVIDERS.items():
        variable = next((variable for variable in provider.base_url_variables if environment.get(variable)), None)
        if variable and name not in settings.addressed:
            url = _ollama_url(environment[variable]) if name == "ollama" else environment[variable]
            adopted = checked_url(url.strip(), variable)
            settings.upstream_by_name[name] = replace(
                settings.upstream_by_name[name], url=adopted, url_replaces_v1=bool(provider.base_path)
            )


def app_variables(
    settings: Settings, origin: str, run: str | None, environment: Mapping[str, str], mode: Mode
) -> dict[str, str]:
    """The variables to add to an app's environment: base URLs, and dummy keys where none is needed."""
    variables = {_OUR_URL: base_url(origin, "", run).rstrip("/")}
    for name, provider in PROVIDERS.items():
        variables |= dict.fromkeys(provider.base_url_variables, base_url(origin, name, run) + provider.base_path)
        # SDKs refuse to start without a key, even for a call that will be replayed.
        needs_no_key = mode in ("auto", "replay") or settings.upstream_by_name[name].api_key_env
        if needs_no_key and name != "ollama" and not any(environment.get(key) for key in provider.key_variables):
            variables[provider.key_variables[0]] = DUMMY_KEY
    for name in settings.upstream_by_name.keys() - PROVIDERS.keys():
        variables[f"PLAYHEAD_{name.upper().replace('-', '_').replace('.', '_')}_URL"] = base_url(origin, name, run)
    if any(name.lower() in ("http_proxy", "all_proxy") for name in environment):
        bypassed = environment.get("no_proxy") or environment.get("NO_PROXY")
        variables |= dict.fromkeys(("no_proxy", "NO_PROXY"), f"{bypassed},127.0.0.1" if bypassed else "127.0.0.1")
    return variables


def clock_variables(run: Run) -> dict[str, str]:
    """The variable that tells an app its pinned time, if it has one."""
    return {} if run.pinned_time is None else {"PLAYHEAD_NOW": clock.stamp(run.pinned_time * 1000)}


def _ollama_url(host: str) -> str:
    """The URL for an OLLAMA_HOST, which may leave out the scheme, and then also the port."""
    if "://" in host:
        return host
    address, slash, path = host.partition("/")
    has_port = ":" in address.rpartition("]")[2]
    address = f"127.0.0.1{address}" if address.startswith(":") else address
    return f"http://{address}{'' if has_port else ':11434'}{slash}{path}"
