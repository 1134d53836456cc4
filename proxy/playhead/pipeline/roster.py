"""The runs that are under way, and which of them a call belongs to."""

import asyncio
import time

from cachetools import LRUCache

from playhead.errors import PlayheadError, RequestError
from playhead.pipeline.runs import Run

_SETTLE_SECONDS = 2


class Roster:
    def __init__(self) -> None:
        # Where a call that names no run belongs.
        self.default: Run | None = Run()
        self.runless_calls = 0
        self._managed: dict[str, Run] = {}
        self._unmanaged: LRUCache[str, Run] = LRUCache(10_000)

    def named(self, run_id: str | None) -> Run:
        """Under `serve` a new id begins a run. Elsewhere only a run's owner does."""
        if run_id is None:
            if self.default is None:
                self.runless_calls += 1
                cure = "In a test, use the `playhead` fixture or marker. Under the gate, pass on x-playhead-run."
                raise RequestError(400, "no_run", f"This call belongs to no run. {cure}")
            return self.default
        if (run := self._managed.get(run_id) or self._unmanaged.get(run_id)) is None:
            if self.default is None or self.default.is_managed:
                cure = "Use the base URL in the environment."
                raise RequestError(400, "no_run", f"Run `{run_id[:80]}` is over or was never begun. {cure}")
            run = self._unmanaged[run_id] = Run(run_id)
        return run

    def begin(self, run: Run) -> Run:
        """Take charge of a run: its exchanges are kept, and its replacements wait for `end`."""
        run.is_managed = True
        self._managed[run.id or ""] = run
        return run

    async def settle(self, run: Run) -> None:
        """Give calls that their app has just left a moment to be noted."""
        deadline = time.monotonic() + _SETTLE_SECONDS
        while run.open_calls and time.monotonic() < deadline:
            await asyncio.sleep(0.005)

    def end(self, run: Run, *, succeeded: bool) -> None:
        self._managed.pop(run.id or "", None)
        try:
            if succeeded:
                run.keep_recordings()
        except OSError as error:
            cure = "Check the folder and the disk."
            raise PlayheadError(f"{error.filename} cannot be written ({error.strerror}). {cure}") from None

    def end_unmanaged(self) -> None:
        for run in filter(None, [self.default, *self._unmanaged.values()]):
            self.end(run, succeeded=True)
