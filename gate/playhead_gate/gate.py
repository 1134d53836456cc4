"""One invocation of the gate, over any number of suites and versions."""

import logging
import os
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby

from playhead.cassette.pruning import prune
from playhead.errors import PlayheadError, UndecidedError
from playhead.pipeline.runs import default_mode
from playhead.proxy import Proxy
from playhead.server.environment import adopt_base_urls
from playhead.settings import Settings
from playhead_gate.baseline import save_baseline
from playhead_gate.redact import ReportRedactor
from playhead_gate.reports.history import commit_of, save_to_log
from playhead_gate.reports.summary import Report, SuiteSummary, summarise
from playhead_gate.run.candidate import Candidate, load_candidates, load_every_version
from playhead_gate.run.progress import showing_progress
from playhead_gate.run.results import SuiteResult
from playhead_gate.run.runner import Runner
from playhead_gate.scoring.rules import keep_best, why_not_a_baseline
from playhead_gate.suite import Suite, load_suites


@dataclass(frozen=True)
class Options:
    """What the command line asks of the gate."""

    suites: tuple[str, ...] = ()
    versions: tuple[str, ...] = ()
    models: tuple[str, ...] = ()
    max_calls: int | None = None
    save_baseline: bool = False
    accept: bool = False
    prune: bool = False
    force: bool = False
    write_back: bool = False


@dataclass
class Gate:
    """The chosen suites, loaded and checked, and ready to run."""

    settings: Settings
    options: Options
    candidates: list[Candidate] = field(init=False)

    def __post_init__(self) -> None:
        options = self.options
        is_comparison = len(set(options.versions)) > 1 or len(set(options.models)) > 1
        if options.accept and not options.save_baseline:
            raise PlayheadError("--accept only has a meaning with --save-baseline. Add that.")
        if options.save_baseline and is_comparison:
            raise PlayheadError(
                "A baseline is of one version and one model. Give --version and --model once with --save-baseline."
            )
        if options.force and not options.prune:
            raise PlayheadError("--force only has a meaning with --prune. Add that.")
        if options.prune and self.settings.mode == "live":
            raise PlayheadError("--prune cannot tell which takes are used in `live` mode. Choose another --mode.")
        adopt_base_urls(self.settings, os.environ)
        suites = load_suites(self.settings, options.suites)
        if options.write_back and (is_comparison or not any(suite.is_support for suite in suites)):
            raise PlayheadError("--write-back fills in a support suite's sheet, for one version. Leave it out here.")
        if options.prune and options.models and not all(suite.table.prompts for suite in suites):
            raise PlayheadError("--prune with --model would delete the takes of the app's own model. Leave one out.")
        self.candidates = []
        for suite in suites:
            self.candidates += load_candidates(suite, options.versions, options.models)

    async def run(self, on_case: Callable[[], None] = lambda: None) -> Report:
        """Ask every candidate and return the report. `on_case` is called as each case ends."""
        async with AsyncExitStack() as stack:
            advance = {}
            # In one order, so that two runs of several suites cannot wait for each other.
            for name in sorted({each.suite.name for each in self.candidates if each.suite.table.console}):
                own = [each for each in self.candidates if each.suite.name == name]
                total = sum(len(each.cases) for each in own)
                advance[name] = await stack.enter_async_context(showing_progress(own[0].suite, total))

            def count_case(name: str) -> None:
                on_case()
                if name in advance:
                    advance[name]()

            return await self._run(count_case)

    async def _run(self, count_case: Callable[[str], None]) -> Report:
        results = []
        async with Proxy(self.settings, max_calls=self.options.max_calls) as proxy:
            for name, candidates in groupby(self.candidates, lambda candidate: candidate.suite.name):
                mode = self.settings.mode or default_mode(name)
                if self.settings.audit.is_required(mode) and (failure := await proxy.log_failure(mode)):
                    raise failure
                on_case = partial(count_case, name)
                with proxy.run_group() as group:
                    results += [await Runner(each, proxy, mode, group).run(on_case) for each in candidates]
        if self.options.prune:
            await self._prune(results)
        redactor = ReportRedactor(proxy.redactor)
        report = Report(
            [self._conclude(result, redactor) for result in results], commit=commit_of(self.settings.folder)
        )
        save_to_log(report, proxy)
        return report

    async def _prune(self, results: list[SuiteResult]) -> None:
        async with Proxy(self.settings, logged=False) as proxy:
            for _, group in groupby(results, lambda result: result.suite.name):
                versions = list(group)
                versions[-1].notes.append(await _prune_suite(versions, proxy, self.options))

    def _conclude(self, result: SuiteResult, redactor: ReportRedactor) -> SuiteSummary:
        """Write the files that the options ask for, and return the result's summary."""
        if self.options.models and not any(exchange.api for exchange in result.exchanges):
            result.undecided.append(f"no model call came through the proxy, so {result.model} was never asked")
        exit_code = result.exit_code
        if self.options.save_baseline:
            exit_code = _save_as_baseline(result, redactor, accept=self.options.accept)
        elif result.baseline is None and not result.undecided:
            result.notes.append(
                f"There is no {result.suite.baseline_file} yet. If these scores are good, run with --save-baseline."
            )
        is_saved = self.options.save_baseline and exit_code == 0
        summary = summarise(result, exit_code, redactor)
        summary = replace(summary, model_given=bool(self.options.models), saved_baseline=is_saved)
        return _write_back(result.suite, summary) if self.options.write_back and result.suite.is_support else summary


async def _prune_suite(results: list[SuiteResult], proxy: Proxy, options: Options) -> str:
    """Delete the takes that neither these results nor any version in the suite's registry use. Returns a note."""
    suite = results[0].suite
    if any(result.undecided or any(trial.ended_early for trial in result.trials) for result in results):
        return "Nothing was pruned, because not every case ran to its end."
    if any("shrunk" in result.failed_rules for result in results):
        return "Nothing was pruned, because the cases that are gone may come back."
    versions = load_every_version(suite) if suite.table.prompts else []
    replayed = [await Runner(version, proxy, "replay").run() for version in versions]
    becomes_baseline = options.save_baseline and not why_not_a_baseline(results[0], accept=options.accept)
    if not becomes_baseline and not _covers_baseline(results, replayed):
        return "Nothing was pruned, because the baseline's takes would go. Prune when you save a new baseline."
    used = {file for result in results + replayed for trial in result.trials for file in trial.used_files}
    return prune([proxy.cassettes.cassette(suite.name)], used, is_forced=options.force)


def _covers_baseline(results: list[SuiteResult], replayed: list[SuiteResult]) -> bool:
    """Whether the version in production is among these. An app has no fingerprint, so it counts when it passes."""
    baseline = results[0].baseline
    if baseline is None:
        return True
    if baseline.fingerprint is None:
        return not any(result.exit_code for result in results)
    return any((each.fingerprint, each.model) == (baseline.fingerprint, baseline.model) for each in results + replayed)


def _save_as_baseline(result: SuiteResult, redactor: ReportRedactor, *, accept: bool) -> int:
    """Save the result as the baseline if it may become one, and add a note that says so. Returns the exit code."""
    if problem := why_not_a_baseline(result, accept=accept):
        result.notes.append(f"The baseline was not saved: {problem}.")
        return UndecidedError.exit_code if result.undecided and not result.failures else 1
    file = result.suite.baseline_file
    baseline = result.as_baseline(redactor)
    if not accept:
        keep_best(result, baseline)
    save_baseline(file, baseline)
    note = f"Saved the baseline in {file}."
    if wrong := sum(not case.passed for case in result.cases):
        note += f" {wrong} of its {len(result.cases)} cases fail, and cannot break until they are fixed."
    result.notes.append(note)
    return 0


def _write_back(suite: Suite, summary: SuiteSummary) -> SuiteSummary:
    """Fill in the sheet, and return the summary that says how it went. A failure still gets its paid-for report."""
    from playhead_gate.golden.edit import write_back

    try:
        write_back(suite, summary.results)
    except PlayheadError as error:
        logging.getLogger("playhead").warning("%s", error)
        return replace(summary, passed=False, exit_code=error.exit_code)
    return replace(summary, notes=[*summary.notes, f"Wrote the results into {suite.golden_file}."])
