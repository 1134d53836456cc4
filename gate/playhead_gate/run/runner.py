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
from playhead_gate.golden.cases import Case
from playhead_gate.run.candidate import Candidate
from playhead_gate.run.client import Asker, Sender
from playhead_gate.run.results import CaseResult, SuiteResult, Trial
from playhead_gate.run.sampling import rounds_to_ask
from playhead_gate.scoring.rules import apply_rules, listed
from playhead_gate.scoring.trial import score


class Runner:
    def __init__(self, candidate: Candidate, pipeline: Pipeline, mode: Mode, recorded: Recorded | None = None) -> None:
        self._candidate = candidate
        self._suite = candidate.suite
        self._pipeline = pipeline
        self._sender = Sender(pipeline)
        self._mode = mode
        self._recorded = {} if recorded is None else recorded
        self._askings = itertools.count(1)
        self._record_command = shlex.join(
            ["playhead", "gate", self._suite.name, *candidate.target.flags, "--mode", "auto"]
        )

    async def run(self, on_case: Callable[[], None] = lambda: None) -> SuiteResult:
        candidate, target, pipeline = self._candidate, self._candidate.target, self._pipeline
        frozen = (candidate.baseline and candidate.baseline.cases) or {}
        results = [CaseResult(case, frozen.get(case.id)) for case in candidate.cases]
        async with AsyncExitStack() as stack:
            await target.start(pipeline, stack)
            await self._run_lanes(iter(results), on_case)
        result = SuiteResult(self._suite, target.version, target.fingerprint, target.model, candidate.baseline, results)
        apply_rules(result)
        result.notes += self._notes(result)
        return result

    def _notes(self, result: SuiteResult) -> Iterator[str]:
        baseline = result.baseline
        if not result.exchanges and not any(trial.is_undecided or trial.broke_off for trial in result.trials):
            yield "No model call came through the proxy. If the app makes some, it ignores the base URL."
        if baseline and baseline.version == result.version and baseline.fingerprint not in (None, result.fingerprint):
            yield f"Version {result.version} was edited since the baseline was saved."
        if left_out := self._candidate.left_out:
            yield f"Retired, and so not asked, though still in {self._suite.golden_file}: {listed(left_out)}."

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
        for samples in rounds_to_ask(result, self._suite.table, self._candidate.baseline):
            result.rounds.append([await self._trial(result.case, sample, lane) for sample in samples])

    async def _trial(self, case: Case, sample: int, lane: str) -> Trial:
        suite, target = self._suite, self._candidate.target
        run = Run(
            target.run_id(lane, next(self._askings)), suite.name, self._mode, "strict", suite.table.contract, sample
        )
        run.record_command, run.recorded, run.is_scored = self._record_command, self._recorded, True
        self._pipeline.runs.begin(run)
        is_whole, runless_before = False, self._pipeline.runs.runless_calls
        try:
            output = await target.ask(case, run)
            await self._pipeline.runs.settle(run)
            # Nobody knows whose such a call was, so no case that was open at the time can be trusted.
            if self._pipeline.runs.runless_calls > runless_before:
                run.unanswered.append("A model call named no run. Have the app pass on the header x-playhead-run.")
            trial = await score(self._candidate.kind, case, output, run, Asker(self._sender, run))
            # A wrong answer is still what the model said, so its takes are kept.
            is_whole = not (trial.is_undecided or trial.broke_off)
            return trial
        finally:
            self._pipeline.runs.end(run, succeeded=is_whole)
