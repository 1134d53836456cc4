"""One invocation of the gate, over any number of suites and versions."""

import logging
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import groupby

from playhead.errors import PlayheadError, UndecidedError
from playhead.pipeline.pipeline import Pipeline
from playhead.pipeline.runs import Recorded
from playhead.pipeline.shelf import default_mode
from playhead.server.environment import adopt_base_urls
from playhead.settings import Settings
from playhead_gate.freezing import freeze
from playhead_gate.reports.history import remember
from playhead_gate.reports.redact import Hider
from playhead_gate.reports.summary import Report, SuiteSummary, summarise
from playhead_gate.run.candidate import Candidate, load_candidates
from playhead_gate.run.pruning import prune
from playhead_gate.run.results import SuiteResult
from playhead_gate.run.runner import Runner
from playhead_gate.suite import load_suites


@dataclass(frozen=True)
class Options:
    suites: tuple[str, ...] = ()
    versions: tuple[str, ...] = ()
    model: str | None = None
    max_calls: int | None = None
    save_baseline: bool = False
    accept: bool = False
    prune: bool = False
    write_back: bool = False


@dataclass
class Gate:
    settings: Settings
    options: Options
    candidates: list[Candidate] = field(init=False)

    def __post_init__(self) -> None:
        options = self.options
        if options.accept and not options.save_baseline:
            raise PlayheadError("--accept only has a meaning with --save-baseline. Add that.")
        if options.save_baseline and len(set(options.versions)) > 1:
            raise PlayheadError("A baseline is of one version. Give --version once with --save-baseline.")
        if options.prune and self.settings.mode == "live":
            raise PlayheadError("--prune cannot tell which takes are used in `live` mode. Choose another --mode.")
        adopt_base_urls(self.settings, os.environ)
        suites = load_suites(self.settings, options.suites)
        if options.write_back and (len(set(options.versions)) > 1 or not any(suite.is_support for suite in suites)):
            raise PlayheadError("--write-back fills in a support suite's sheet, for one version. Leave it out here.")
        self.candidates = [
            candidate for suite in suites for candidate in load_candidates(suite, options.versions, options.model)
        ]

    async def run(self, on_case: Callable[[], None] = lambda: None) -> Report:
        results = []
        async with self.pipeline() as pipeline:
            pipeline.max_live_calls = self.options.max_calls
            recorded: Recorded = {}
            for candidate in self.candidates:
                mode = self.settings.mode or default_mode(candidate.suite.name)
                if pipeline.needs_log(mode) and (failure := await pipeline.log.check()):
                    raise failure
                results.append(await Runner(candidate, pipeline, mode, recorded).run(on_case))
        if self.options.prune:
            await self._prune(results)
        hider = Hider(pipeline.text)
        report = Report([self._conclude(result, hider) for result in results])
        remember(report, pipeline)
        return report

    def pipeline(self, *, logged: bool = True) -> Pipeline:
        pipeline = Pipeline(self.settings, logged=logged)
        pipeline.runs.default = None
        return pipeline

    async def _prune(self, results: list[SuiteResult]) -> None:
        async with self.pipeline(logged=False) as pipeline:
            for _, group in groupby(results, lambda result: result.suite.name):
                versions = list(group)
                versions[-1].notes.append(await prune(versions, pipeline))

    def _conclude(self, result: SuiteResult, hider: Hider) -> SuiteSummary:
        exit_code = result.exit_code
        if self.options.save_baseline:
            saved = freeze(result, hider, accept=self.options.accept)
            refusal = UndecidedError.exit_code if result.undecided and not result.failures else 1
            exit_code = 0 if saved else refusal
        elif result.baseline is None and not result.undecided:
            result.notes.append(
                f"There is no {result.suite.baseline_file} yet. If these scores are good, run with --save-baseline."
            )
        if self.options.write_back and result.suite.is_support:
            exit_code = _write_back(result) or exit_code
        return summarise(result, exit_code, hider)


def _write_back(result: SuiteResult) -> int | None:
    """An exit code if it fails. The report is still printed, since it may have been paid for."""
    from playhead_gate.golden.edit import write_back

    try:
        write_back(result)
    except PlayheadError as error:
        logging.getLogger("playhead").warning("%s", error)
        return error.exit_code
    result.notes.append(f"Wrote the results into {result.suite.golden_file}.")
    return None
