"""The variables that send an app's SDKs through Playhead."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from playhead import clock
from playhead.pipeline.runs import Run
from playhead.server.routes import base_url
from playhead.settings import Settings
from playhead.settings.tables import Mode
from playhead.settings.upstreams import (
    AZURE,
    AZURE_KEY_VARIABLES,
    AZURE_URL_VARIABLES,
    PROVIDERS,
    Upstream,
    checked_url,
)

DUMMY_KEY = "playhead-replay"
_OUR_URL = "PLAYHEAD_URL"
# Each of these is read by another client, so one that is set does not stand for the rest.
_OTHER_KEYS = {AZURE: AZURE_KEY_VARIABLES, "gemini": ("GOOGLE_GENERATIVE_AI_API_KEY",)}


def adopt_base_urls(settings: Settings, environment: Mapping[str, str]) -> None:
    """Makes a base URL that is already set its upstream's address: the key beside it is meant for that vendor."""
    variables_by_name = {name: provider.base_url_variables for name, provider in PROVIDERS.items()}
    for name, variables in (variables_by_name | {AZURE: AZURE_URL_VARIABLES}).items():
        variable = next((variable for variable in variables if environment.get(variable)), None)
        if variable is None or name in settings.addressed:
            continue
        url = _base_url_in(variable, environment[variable].strip())
        upstream = settings.upstream_by_name.get(name) or Upstream(name, url)
        if name not in PROVIDERS or url != PROVIDERS[name].url:
            settings.upstream_by_name[name] = replace(upstream, url=url, is_adopted=True)


def app_variables(
    settings: Settings, origin: str, run: str | None, environment: Mapping[str, str], mode: Mode
) -> dict[str, str]:
    """The variables to add to an app's environment: base URLs, and dummy keys where none is needed."""
    variables = {_OUR_URL: base_url(origin, "", run).rstrip("/")}
    for name, provider in PROVIDERS.items():
        if name != "openai" or not _leaves_openai_to_capture(settings, environment):
            variables |= dict.fromkeys(provider.base_url_variables, base_url(origin, name, run) + provider.base_path)
    if AZURE in settings.upstream_by_name:
        variables |= dict.fromkeys(AZURE_URL_VARIABLES, base_url(origin, AZURE, run))
    variables |= dict.fromkeys(_missing_keys(settings, environment, mode), DUMMY_KEY)
    for name in settings.upstream_by_name.keys() - PROVIDERS.keys():
        variables[f"PLAYHEAD_{name.upper().replace('-', '_').replace('.', '_')}_URL"] = base_url(origin, name, run)
    if any(name.lower() in ("http_proxy", "all_proxy") for name in environment):
        bypassed = environment.get("no_proxy") or environment.get("NO_PROXY")
        variables |= dict.fromkeys(("no_proxy", "NO_PROXY"), f"{bypassed},127.0.0.1" if bypassed else "127.0.0.1")
    return variables


def clock_variables(run: Run) -> dict[str, str]:
    """The variable that tells an app its pinned time, if it has one."""
    return {} if run.pinned_time is None else {"PLAYHEAD_NOW": clock.stamp(run.pinned_time * 1000)}


def _missing_keys(settings: Settings, environment: Mapping[str, str], mode: Mode) -> Iterator[str]:
    """The variables that get a dummy key. SDKs refuse to start without one, even for a call that will be replayed."""
    for name, upstream in settings.upstream_by_name.items():
        is_never_sent = mode == "replay" or upstream.api_key_env is not None
        if is_never_sent:
            yield from (key for key in _OTHER_KEYS.get(name, ()) if not environment.get(key))
        if name not in PROVIDERS or name == "ollama":
            continue
        provider = PROVIDERS[name]
        is_harmless = is_never_sent or (mode == "auto" and not any(map(environment.get, provider.sign_in_variables)))
        if is_harmless and not any(map(environment.get, provider.key_variables)):
            yield provider.key_variables[0]


def _leaves_openai_to_capture(settings: Settings, environment: Mapping[str, str]) -> bool:
    """Whether OpenAI's base URL stays unset. Azure clients read it too, and refuse it beside their own endpoint."""
    uses_azure = AZURE in settings.upstream_by_name or any(map(environment.get, AZURE_KEY_VARIABLES))
    is_set = any(map(environment.get, PROVIDERS["openai"].base_url_variables))
    return settings.capture.enabled and uses_azure and not is_set


def _base_url_in(variable: str, value: str) -> str:
    url = checked_url(_ollama_url(value) if variable == "OLLAMA_HOST" else value, variable)
    # LiteLLM also takes the whole route.
    return url.removesuffix("/v1/messages") if variable == "ANTHROPIC_API_BASE" else url


def _ollama_url(host: str) -> str:
    """The URL for an OLLAMA_HOST, which may leave out the scheme, and then also the port."""
    if "://" in host:
        return host
    address, slash, path = host.partition("/")
    has_port = ":" in address.rpartition("]")[2]
    address = f"127.0.0.1{address}" if address.startswith(":") else address
    return f"http://{address}{'' if has_port else ':11434'}{slash}{path}"
