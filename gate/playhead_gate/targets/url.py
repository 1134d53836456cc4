"""A running app. It gets each case as a POST, and passes `x-playhead-run` on to its model calls."""

from contextlib import AsyncExitStack

import aiohttp

from playhead import clock, jsonio
from playhead.errors import PlayheadError
from playhead.pipeline.runs import Run
from playhead.proxy import Proxy
from playhead.server.server import listening
from playhead_gate.golden.cases import Case
from playhead_gate.suite import Suite
from playhead_gate.targets import Output, Target
from playhead_gate.targets.processes import with_stderr


class UrlTarget(Target):
    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._url = suite.table.url or ""
        if not self._url.startswith(("http://", "https://")):
            raise PlayheadError(f"{suite.location}.url: not a URL. Write http://HOST:PORT/PATH.")

    async def start(self, proxy: Proxy, stack: AsyncExitStack) -> None:
        # The app is already running, so the proxy must be where its base URL says.
        host, port = proxy.settings.host, proxy.settings.port
        try:
            await stack.enter_async_context(listening(proxy, host, port))
        except PlayheadError:
            cure = "Stop `playhead serve`, or set PLAYHEAD_PORT and the app's base URL to another port."
            raise PlayheadError(f"{self._suite.location}: the gate's own proxy needs {host}:{port}. {cure}") from None
        timeout = aiohttp.ClientTimeout(total=self._suite.table.timeout)
        session = aiohttp.ClientSession(
            timeout=timeout, cookie_jar=aiohttp.DummyCookieJar(), connector=aiohttp.TCPConnector(limit=0)
        )
        self._session = await stack.enter_async_context(session)

    async def ask(self, case: Case, run: Run) -> Output:
        headers = {"content-type": "application/json", "x-playhead-run": run.id or ""}
        if run.pinned_time is not None:
            headers["x-playhead-now"] = clock.stamp(run.pinned_time * 1000)
        try:
            async with self._session.post(
                self._url, data=jsonio.dumps(case.input), headers=headers, allow_redirects=False
            ) as response:
                body = await response.read()
        except TimeoutError:
            return Output(failure="timeout", detail=f"no reply in {self._suite.table.timeout:g} s")
        except (aiohttp.ClientConnectorError, aiohttp.InvalidURL):
            return Output(
                failure="unreachable", detail=f"{self._suite.location}.url: nothing answers. Start the app first."
            )
        except aiohttp.ClientError:
            return Output(failure="crashed", detail="the app broke the connection")
        if response.status >= 300:
            return Output(failure="crashed", detail=with_stderr(f"HTTP {response.status}", body))
        return Output(body.decode(errors="replace"))
