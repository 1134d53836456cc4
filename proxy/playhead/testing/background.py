"""A proxy on a thread of its own, so that it serves an app that blocks and one that has its own event loop."""

import asyncio
import os
import threading
from collections.abc import Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, contextmanager
from typing import Any, ClassVar, Self, TypeVar

from playhead.pipeline.runs import Run
from playhead.proxy import Proxy
from playhead.server.app_ports import AppPorts, open_ports
from playhead.server.environment import adopt_base_urls
from playhead.settings import Settings
from playhead.settings.tables import Mode

Result = TypeVar("Result")

# The names of all the threads on which the proxy connects start with this.
THREAD_NAME = "playhead"


class BackgroundProxy:
    """A `Proxy` that listens on loopback. Its address has no run in it, so a client keeps working from run to run."""

    # Tried first, for the sake of clients that were made under an earlier proxy of this process.
    _last_ports: ClassVar[AppPorts | None] = None
    # Those of this process, the innermost last.
    open_runs: ClassVar[list[Run]] = []

    def __init__(self, settings: Settings) -> None:
        adopt_base_urls(settings, os.environ)
        self.settings = settings
        self.proxy = Proxy(settings)
        self.origin = ""
        self._stack = AsyncExitStack()
        self._loop = asyncio.new_event_loop()
        self._loop.set_default_executor(ThreadPoolExecutor(thread_name_prefix=THREAD_NAME))
        self._thread = threading.Thread(target=self._loop.run_forever, name=THREAD_NAME, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        try:
            self._wait_for(self._start())
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._wait_for(self._stack.aclose())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def variables(self, mode: Mode) -> dict[str, str]:
        return self._ports.variables(None, mode)

    @contextmanager
    def run(self, run: Run) -> Iterator[Run]:
        """`Proxy.run`, for code on another thread. Calls that name no run belong to this one."""
        stack = AsyncExitStack()
        self._wait_for(stack.enter_async_context(self.proxy.run(run, is_default=True)))
        self.open_runs.append(run)
        try:
            yield run
        except BaseException:
            run.has_failed = True
            raise
        finally:
            self.open_runs.remove(run)
            self._wait_for(stack.aclose())

    def settle(self, run: Run) -> None:
        self._wait_for(run.settle())

    async def _start(self) -> None:
        await self._stack.enter_async_context(self.proxy)
        self._ports = await open_ports(self.proxy, self._stack, self._last_ports)
        self.origin = self._ports.origin
        BackgroundProxy._last_ports = self._ports

    def _wait_for(self, work: Coroutine[Any, Any, Result]) -> Result:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()
