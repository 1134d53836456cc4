"""The credentials for a request that no app has addressed to its upstream."""

import os

from playhead.settings.upstreams import AZURE, AZURE_KEY_VARIABLES, PROVIDERS
from playhead.wire.api import Api


def usual_auth_headers(upstream: str, api: Api) -> dict[str, str]:
    """The headers with the credential that the upstream's official SDK would take from the environment."""
    variables = PROVIDERS[upstream].key_variables if upstream in PROVIDERS else ()
    if upstream == AZURE:
        variables = AZURE_KEY_VARIABLES
    key = next(filter(None, (os.environ.get(variable, "").strip() for variable in variables)), None)
    token = os.environ.get("ANTHROPIC_AUTH_TOKEN", "").strip()
    if upstream == "anthropic" and token and not key:
        return api.auth_headers(None) | {"authorization": f"Bearer {token}"}
    return api.auth_headers(key)
