"""What an app with an `[apps.NAME]` table may ask of the proxy."""

import re
from fnmatch import fnmatchcase
from urllib.parse import unquote

from playhead.errors import RequestError
from playhead.pipeline.messages import AppRequest
from playhead.settings.tables import AppTable
from playhead.wire import is_model_route

# A route is told by the end of its path. With one of these, a provider might find the end somewhere else.
_AMBIGUOUS = re.compile(r"[\x00-\x1f#?;%\\]|/\.\.(?:/|$)")


def confine(call: AppRequest, name: str, table: AppTable) -> None:
    """Raises a 403 unless the table allows the call. The call then belongs to the app, whatever its label said."""
    call.app = name
    call.is_confined = True

    def forbidden(code: str, what: str, cure: str) -> RequestError:
        return RequestError(403, code, f"The app `{name}` may not {what}. {cure}")

    def add_to(key: str) -> str:
        return f"To allow that, add it to `{key}` in [apps.{name}]."

    if table.upstreams is not None and call.upstream not in table.upstreams:
        raise forbidden("forbidden_upstream", f"use the upstream `{call.upstream[:80]}`", add_to("upstreams"))
    path = unquote(call.path)
    if _AMBIGUOUS.search(path):
        what = "call a path that a provider could read in another way"
        raise forbidden("forbidden_route", what, "Remove any `..`, `#`, `?`, `;`, `%` or backslash from it.")
    if not is_model_route(call.method, path) and not _is_listed(call.method, path, table.routes):
        what = f"call {call.method} {call.path[:200]}, which is not a model route"
        raise forbidden("forbidden_route", what, add_to("routes"))
    if call.cassette and not any(fnmatchcase(call.cassette.rstrip("/"), each) for each in table.cassettes):
        raise forbidden("forbidden_cassette", f"use the cassette `{call.cassette[:80]}`", add_to("cassettes"))
    if table.contract and call.contract not in (None, table.contract):
        raise forbidden(
            "forbidden_contract", f"use another contract than `{table.contract}`", "Name that one, or none."
        )
    if call.run:
        what = "name a run, since the audit does not count a run as live traffic"
        raise forbidden("forbidden_run", what, "Leave out /run/ID and x-playhead-run.")
    if call.fault:
        what = "ask for a fault, since the audit does not count one as live traffic"
        raise forbidden("forbidden_fault", what, "Leave out x-playhead-fault.")


def _is_listed(method: str, path: str, routes: list[str]) -> bool:
    return any(fnmatchcase(f"{method} {path}" if " " in route else path, route) for route in routes)
