"""A Python function, called in workers that import the app once."""

import asyncio
import sys
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from playhead import jsonio
from playhead.errors import PlayheadError
from playhead.pipeline.messages import MAX_BODY_BYTES
from playhead.pipeline.runs import Run
from playhead.proxy import Proxy
from playhead_gate.golden.cases import Case
from playhead_gate.targets import Output
from playhead_gate.targets.processes import ProcessTarget, stop, tail_of, with_stderr

_LEAST_IMPORT_SECONDS = 120


@dataclass
class _Worker:
    process: asyncio.subprocess.Process
    stderr: IO[bytes]

    async def send(self, line: bytes) -> bytes:
        """Send a line and return the line in reply, which is empty when the worker has died."""
        assert self.process.stdin
        assert self.process.stdout
        self.process.stdin.write(line)
        return await self.process.stdout.readline()


class FunctionTarget(ProcessTarget):
    async def start(self, proxy: Proxy, stack: AsyncExitStack) -> None:
        await super().start(proxy, stack)
        self._stack = stack
        self._workers: dict[str | None, _Worker] = {}

    def run_id(self, task_id: str, trial_number: int) -> str:
        # A client made at import time keeps its base URL, so every run on a worker has the same id.
        return task_id

    async def ask(self, case: Case, run: Run) -> Output:
        worker = self._workers.pop(run.id, None) or await self._start_worker(run)
        worker.stderr.truncate(0)
        try:
            async with asyncio.timeout(self._suite.table.timeout):
                line = await worker.send(jsonio.dumps(case.input) + b"\n")
        except TimeoutError:
            await stop(worker.process)
            return self._timed_out(tail_of(worker.stderr))
        reply = jsonio.loads(line) if line.endswith(b"\n") else None
        if line:
            self._workers[run.id] = worker
        if reply is None:
            return Output(failure="crashed", detail=with_stderr("the function failed", tail_of(worker.stderr)))
        return Output(reply)

    async def _start_worker(self, run: Run) -> _Worker:
        stderr = self._stack.enter_context(TemporaryFile("a+b", buffering=0))  # noqa: SIM115
        location = f"{self._suite.location}.function"
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", str(Path(__file__).with_name("worker.py")), self._suite.table.function or ""),
            location,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=stderr,
            cwd=self._folder,
            env=self._environment(run),
            start_new_session=True,
            limit=MAX_BODY_BYTES,
        )
        self._stack.push_async_callback(stop, process)
        worker = _Worker(process, stderr)
        try:
            async with asyncio.timeout(max(_LEAST_IMPORT_SECONDS, self._suite.table.timeout)):
                ready = await worker.send(b"")
        except TimeoutError:
            ready = b""
        if not ready:
            problem = with_stderr("", tail_of(stderr).strip()).rpartition("\n")[2]
            is_explained = problem.startswith(location)
            raise PlayheadError(problem if is_explained else f"{location}: importing it did not end well. {problem}")
        return worker
