"""Asking a candidate its cases, several at once, each in a run of its own."""

import asyncio
import itertools
import os
import re
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, redirect_stdout

from playhead import jsonio
from playhead.cassette.redaction import CaseInput
from playhead.pipeline.runs import Run, RunGroup
from playhead.proxy import Proxy
from playhead.settings.tables import Mode
from playhead_gate.golden.cases import Case
from playhead_gate.run.candidate import Candidate
from playhead_gate.run.client import JudgeClient, RetryingClient
from playhead_gate.run.results import CaseResult, SuiteResult, Trial
from playhead_gate.run.sampling import Round, batches_to_ask
from playhead_gate.scoring.calls import report_unoffered_tools
from playhead_gate.scoring.rules import apply_rules, join_ids
from playhead_gate.scoring.trial import hold_for_review, score_trial
from playhead_gate.targets.turns import converse


class Runner:
    """Asks one candidate all its cases and applies the rules."""

    def __init__(self, candidate: Candidate, proxy: Proxy, mode: Mode, group: RunGroup | None = None) -> None:
        self._candidate = candidate
        self._suite = candidate.suite
        self._proxy = proxy
        self._client = RetryingClient(proxy)
        self._mode = mode
        self._group = group or RunGroup()
        self._trial_numbers = itertools.count(1)
        self._record_command = shlex.join(
            ["playhead", "gate", self._suite.name, *candidate.target.flags, "--mode", "auto"]
        )

    async def run(self, on_case: Callable[[], None] = lambda: None) -> SuiteResult:
        candidate = self._candidate
        target = candidate.target
        baseline_cases = (candidate.baseline and candidate.baseline.cases) or {}
        results = [CaseResult(case, baseline_cases.get(case.id)) for case in candidate.cases]
        result = SuiteResult(self._suite, target.version, target.fingerprint, target.model, candidate.baseline, results)
        prefix = f"gate-{re.sub(r'[^A-Za-z0-9_-]', '_', self._suite.name)}-{os.urandom(3).hex()}"
        task_ids = [f"{prefix}-{number}" for number in range(self._suite.table.concurrency)]
        async with AsyncExitStack() as stack:
            await target.start(self._proxy, stack)
            # What the user's scorers and judges print must stay out of the report.
            stack.enter_context(redirect_stdout(sys.stderr))
            for number, batch in enumerate(batches_to_ask(result)):
                await self._ask(iter(batch), task_ids, None if number else on_case)
        report_unoffered_tools(result)
        apply_rules(result)
        result.notes += self._notes(result)
        return result

    def _notes(self, result: SuiteResult) -> Iterator[str]:
        baseline = result.baseline
        if self._suite.table.answers:
            if not self._suite.table.citation:
                yield "The sources of answers in prose were not checked. Set `citation` if the answers name them."
        elif not result.exchanges and not any(trial.is_undecided or trial.ended_early for trial in result.trials):
            yield "No model call came through the proxy. If the app makes some, it ignores the base URL."
        if baseline and baseline.version == result.version and baseline.fingerprint not in (None, result.fingerprint):
            yield f"Version {result.version} was edited since the baseline was saved."
        if stubbed := [each.case.id for each in result.cases if each.used_a_stub]:
            yield f"Answered by a stub, and not by the model: {', '.join(stubbed)}."
        if left_out := self._candidate.left_out:
            yield f"Retired, and so not asked, though still in {self._suite.golden_file}: {join_ids(left_out)}."

    async def _ask(self, pending: Iterator[Round], task_ids: list[str], on_round: Callable[[], None] | None) -> None:
        """Ask the rounds on a task for each id, each of which asks one at a time."""

        async def ask_pending(task_id: str) -> None:
            for result, samples, trials in pending:
                for sample in samples:
                    trial = await self._trial(result.case, sample, task_id)
                    hold_for_review(result, trial, self._suite)
                    trials.append(trial)
                if on_round:
                    on_round()

        tasks = [asyncio.create_task(ask_pending(task_id)) for task_id in task_ids]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def _trial(self, case: Case, sample: int, task_id: str) -> Trial:
        suite = self._suite
        target = self._candidate.target
        run_id = target.run_id(task_id, next(self._trial_numbers))
        run = Run(run_id, suite.name, self._mode, "strict", suite.table.contract, sample)
        run.record_command = self._record_command
        run.group = self._group
        run.is_scored = True
        run.model_choice = target.model_choice
        run.case = CaseInput(case.id, jsonio.dumps_text(case.input))
        judge_client = JudgeClient(self._client, run)
        runless_before = self._proxy.runless_calls
        async with self._proxy.run(run):
            output = await converse(target, case, run, suite.table.turns)
            await run.settle()
            # Nobody knows whose such a call was, so no case that was open at the time can be trusted.
            if self._proxy.runless_calls > runless_before:
                run.unanswered.append("A model call named no run. Have the app pass on the header x-playhead-run.")
            trial = await score_trial(self._candidate.scorer, case, output, run, judge_client)
            # A wrong answer is still what the model said, so its takes are kept.
            run.has_failed = trial.is_undecided or trial.ended_early
        trial.drop_prompts([run, *judge_client.runs])
        return trial
