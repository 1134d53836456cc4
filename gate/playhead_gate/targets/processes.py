"""What the command and function targets share: an app in a child process, pointed at its run."""

import asyncio
import os
import signal
from contextlib import AsyncExitStack, suppress
from typing import IO

from playhead.pipeline.runs import Run
from playhead.proxy import Proxy
from playhead.server.environment import clock_variables
from playhead_gate.redact import environment_scrubber
from playhead_gate.suite import Suite
from playhead_gate.targets import Output, Target

_STDERR_SHOWN = 2000


class ProcessTarget(Target):
    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._folder = suite.settings.file.parent

    async def start(self, proxy: Proxy, stack: AsyncExitStack) -> None:
        from playhead.server.app_ports import open_ports

        self._ports = await open_ports(proxy, stack)

    def _environment(self, run: Run) -> dict[str, str]:
        variables = self._ports.variables(run.id, run.mode or "auto")
        return {**os.environ, "PYTHONUTF8": "1", **variables, **clock_variables(run)}

    def _timed_out(self, stderr: bytes) -> Output:
        return Output(failure="timeout", detail=with_stderr(f"no reply in {self._suite.table.timeout:g} s", stderr))


def with_stderr(problem: str, stderr: bytes) -> str:
    """The problem and the end of stderr. It is scrubbed before it is cut, as no scrubber knows half a secret."""
    text = environment_scrubber().text(stderr.decode(errors="replace").strip())
    tail = text if len(text) <= _STDERR_SHOWN else f"...{text[-_STDERR_SHOWN:]}"
    return f"{problem}\n{tail}".strip()


async def stop(process: asyncio.subprocess.Process) -> None:
    """End the process and everything that it started."""
    with suppress(ProcessLookupError, PermissionError):  # macOS raises the second for a group that has ended
        os.killpg(process.pid, signal.SIGKILL)
    await process.wait()


def tail_of(stream: IO[bytes]) -> bytes:
    stream.seek(max(0, stream.seek(0, os.SEEK_END) - 8 * _STDERR_SHOWN))
    return stream.read()
