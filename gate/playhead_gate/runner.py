"""Asking a candidate its cases, several at once, each in a run of its own."""

import asyncio
import itertools
import os
import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack

from playhead.pipeline.pipeline import Pipeline
from playhead.pipeline.runs import Recorded, Run
from playhead.settings.tables import Mode
from playhead_gate.candidate import Candidate
from playhead_gate.golden.cases import Case
from playhead_gate.results import CaseResult, SuiteResult, Trial
from playhead_gate.rules import apply_rules
from playhead_gate.scoring import score


class Runner:
    def __init__(self, candidate: Candidate, pipeline: Pipeline, mode: Mode, recorded: Recorded | None = None) -> None:
        self._candidate = candidate
        self._suite = candidate.suite
        self._pipeline = pipeline
        self._mode = mode
        self._recorded = {} if recorded is None else recorded
        self._askings = itertools.count(1)
        version = f" --version {shlex.quote(candidate.target.version)}" if candidate.target.version else ""
        self._record_command = f"playhead gate {shlex.quote(self._suite.name)}{version} --mode auto"

    async def run(self, on_case: Callable[[], None] = lambda: None) -> SuiteResult:
        candidate, target, pipeline = self._candidate, self._candidate.target, self._pipeline
        frozen = (candidate.baseline and candidate.baseline.cases) or {}
        results = [CaseResult(case, frozen.get(case.id)) for case in candidate.cases]
        pipeline.runless_calls = 0
        async with AsyncExitStack() as stack:
            await target.start(pipeline, stack)
            await self._run_lanes(iter(results), on_case)
        result = SuiteResult(self._suite, target.version, target.fingerprint, target.model, candidate.baseline, results)
        if pipeline.runless_calls:
            result.undecided.append(
                f"{pipeline.runless_calls} model calls named no run. Have the app pass on x-playhead-run."
            )
        if not result.exchanges and not result.undecided:
            result.notes.append("No model call came through the proxy. If the app makes some, it ignores the base URL.")
        if (
            candidate.baseline
            and candidate.baseline.version == target.version
            and candidate.baseline.fingerprint not in (None, target.fingerprint)
        ):
            result.notes.append(f"Version {target.version} was edited since the baseline was saved.")
        apply_rules(result)
        return result

    async def _run_lanes(self, pending: Iterator[CaseResult], on_case: Callable[[], None]) -> None:
        async def lane(name: str) -> None:
            for result in pending:
                await self._settle(result, name)
                on_case()

        prefix = f"gate-{re.sub(r'[^A-Za-z0-9_-]', '_', self._suite.name)}-{os.urandom(3).hex()}"
        lanes = [asyncio.create_task(lane(f"{prefix}-{number}")) for number in range(self._suite.table.concurrency)]
        try:
            await asyncio.gather(*lanes)
        finally:
            for task in lanes:
                task.cancel()
            await asyncio.wait(lanes)

    async def _settle(self, result: CaseResult, lane: str) -> None:
        table, baseline = self._suite.table, self._candidate.baseline
        # With only totals to go by, any failing case may be one that broke.
        may_have_broken = result.before.passed if result.before else baseline is not None and baseline.cases is None
        for round_number in range(1 + table.confirm):
            samples = range(round_number * table.repeat, (round_number + 1) * table.repeat)
            result.rounds.append([await self._trial(result.case, sample, lane) for sample in samples])
            if result.is_undecided or (round_number == 0 and (result.passed or not may_have_broken)):
                break

    async def _trial(self, case: Case, sample: int, lane: str) -> Trial:
        suite, target = self._suite, self._candidate.target
        run = Run(
            target.run_id(lane, next(self._askings)), suite.name, self._mode, "strict", suite.table.contract, sample
        )
        run.record_command, run.recorded = self._record_command, self._recorded
        self._pipeline.begin(run)
        is_whole = False
        try:
            output = await target.ask(case, run)
            await self._pipeline.settle(run)
            trial = score(suite, case, output, run)
            # A wrong answer is still what the model said, so its takes are kept.
            is_whole = not trial.is_undecided and (output.failure is None or trial.why != [output.failure])
            return trial
        finally:
            self._pipeline.end(run, succeeded=is_whole)
