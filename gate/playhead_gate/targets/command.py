"""A command, started once per case: the input on stdin, the reply on stdout."""

import asyncio
from tempfile import TemporaryFile

from playhead import jsonio
from playhead.errors import PlayheadError
from playhead.pipeline.messages import MAX_BODY_BYTES
from playhead.pipeline.runs import Run
from playhead_gate.golden.cases import Case
from playhead_gate.targets import Output
from playhead_gate.targets.processes import ProcessTarget, stop, tail_of, with_stderr

_CANNOT_RUN = (126, 127)


class CommandTarget(ProcessTarget):
    async def ask(self, case: Case, run: Run) -> Output:
        # Files rather than pipes, which a child left running in the background would hold open.
        with TemporaryFile() as stdin, TemporaryFile() as stdout, TemporaryFile() as stderr:
            stdin.write(jsonio.dumps(case.input) + b"\n")
            stdin.seek(0)
            process = await asyncio.create_subprocess_shell(
                self._suite.table.command or "",
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                cwd=self._folder,
                env=self._environment(run),
                start_new_session=True,
            )
            try:
                async with asyncio.timeout(self._suite.table.timeout):
                    status = await process.wait()
            except TimeoutError:
                status = None
            finally:
                await stop(process)
            stdout.seek(0)
            reply = stdout.read(MAX_BODY_BYTES)
            errors = tail_of(stderr)
        if status is None:
            return self._timed_out(errors)
        if status in _CANNOT_RUN:
            raise PlayheadError(with_stderr(f"{self._suite.location}.command: it cannot be run. Correct it.", errors))
        if status:
            return Output(failure="crashed", detail=with_stderr(f"exit code {status}", errors))
        return Output(reply.decode(errors="replace"))
