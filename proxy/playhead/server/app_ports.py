"""The ports that an app under test is pointed at, and the variables that point it there."""

import os
from contextlib import AsyncExitStack, suppress
from typing import TYPE_CHECKING, NamedTuple

from playhead.errors import PlayheadError
from playhead.proxy import Proxy
from playhead.server.environment import DUMMY_KEY, app_variables
from playhead.server.server import listening
from playhead.settings import Settings
from playhead.settings.tables import Mode

if TYPE_CHECKING:
    from playhead.server.capture.listener import Capture

_AWS_CREDENTIALS = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")


class AppPorts(NamedTuple):
    """The origin for base URLs and, if capture is on, the app's HTTP proxy."""

    settings: Settings
    origin: str
    capture: "Capture | None"

    def variables(self, run_id: str | None, mode: Mode) -> dict[str, str]:
        """What to add to the environment of an app in this run."""
        variables = app_variables(self.settings, self.origin, run_id, os.environ, mode)
        if self.capture is None:
            return variables
        # With none, AWS's SDKs would ask a metadata service for some.
        if mode == "replay" and not any(map(os.environ.get, (*_AWS_CREDENTIALS, "AWS_PROFILE"))):
            variables |= dict.fromkeys(_AWS_CREDENTIALS, DUMMY_KEY)
        return variables | self.capture.variables(run_id)


async def open_ports(proxy: Proxy, stack: AsyncExitStack, earlier: AppPorts | None = None) -> AppPorts:
    """Listens on loopback until the stack is closed, on the `earlier` ports if they are free."""
    origin = None
    with suppress(PlayheadError):
        origin = await stack.enter_async_context(listening(proxy, port=_port_of(earlier.origin if earlier else None)))
    origin = origin or await stack.enter_async_context(listening(proxy))
    if not proxy.settings.capture.enabled:
        return AppPorts(proxy.settings, origin, None)
    from playhead.server.capture.listener import capturing

    port = _port_of(earlier.capture.origin if earlier and earlier.capture else None)
    return AppPorts(proxy.settings, origin, await stack.enter_async_context(capturing(proxy, port)))


def _port_of(origin: str | None) -> int:
    return int(origin.rpartition(":")[2]) if origin else 0
