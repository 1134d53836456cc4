"""One invocation of the gate, over any number of suites and versions."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field

from playhead.errors import PlayheadError
from playhead.pipeline.pipeline import Pipeline
from playhead.pipeline.runs import Recorded
from playhead.pipeline.shelf import default_mode
from playhead.server.environment import adopt_base_urls
from playhead.settings import Settings
from playhead_gate.candidate import Candidate, load_candidates
from playhead_gate.freezing import freeze
from playhead_gate.reports.summary import Report, SuiteSummary, secret_hider, summarise
from playhead_gate.results import SuiteResult
from playhead_gate.runner import Runner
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
        self.candidates = [
            candidate for suite in suites for candidate in load_candidates(suite, options.versions, options.model)
        ]

    async def run(self, on_case: Callable[[], None] = lambda: None) -> Report:
        async with self.pipeline() as pipeline:
            pipeline.max_live_calls = self.options.max_calls
            recorded: Recorded = {}
            results = [
                await Runner(
                    candidate, pipeline, self.settings.mode or default_mode(candidate.suite.name), recorded
                ).run(on_case)
                for candidate in self.candidates
            ]
        for candidate in (
            {candidate.suite.name: candidate for candidate in self.candidates}.values() if self.options.prune else ()
        ):
            await self._prune(candidate, [result for result in results if result.suite is candidate.suite])
        return Report([self._conclude(result, pipeline) for result in results])

    def pipeline(self, *, logged: bool = True) -> Pipeline:
        pipeline = Pipeline(self.settings, logged=logged)
        pipeline.default_run = None
        return pipeline

    def _conclude(self, result: SuiteResult, pipeline: Pipeline) -> SuiteSummary:
        exit_code = result.exit_code
        if self.options.save_baseline:
            saved = freeze(result, secret_hider(pipeline), accept=self.options.accept)
            exit_code = 0 if saved else 1 if result.failures else 3
        elif result.baseline is None:
            result.notes.append(
                f"There is no {result.suite.baseline_file} yet. If these scores are good, run with --save-baseline."
            )
        return summarise(result, exit_code, pipeline)

    async def _prune(self, candidate: Candidate, results: list[SuiteResult]) -> None:
        """Delete the takes that neither this run nor any version in the registry uses."""
        last = results[-1]
        trials = [trial for result in results for case in result.cases for trial in case.trials]
        if any(result.undecided for result in results) or any(
            {"crashed", "timeout"} & set(trial.why) for trial in trials
        ):
            last.notes.append("Nothing was pruned, because not every case ran to its end.")
            return
        async with self.pipeline(logged=False) as pipeline:
            for version in (
                load_candidates(candidate.suite, tuple(candidate.registry.versions)) if candidate.registry else ()
            ):
                replayed = await Runner(version, pipeline, "replay").run()
                trials += [trial for case in replayed.cases for trial in case.trials]
            cassette = pipeline.shelf.cassette(candidate.suite.name)
        pruned = cassette.prune({file for trial in trials for file in trial.used_files})
        last.notes.append(f"Pruned {pruned} unused takes.")
