"""`playhead check`: everything that can be wrong with a project's files, found offline."""

import logging
from collections.abc import Iterator
from contextlib import suppress

from playhead import files, jsonio
from playhead.cassette.inspection import problems_in
from playhead.cassette.stubs import STUBS_FILE, load_stubs
from playhead.errors import PlayheadError
from playhead.proxy import Proxy
from playhead.settings import Settings
from playhead_gate.run.candidate import Candidate, load_every_version
from playhead_gate.scoring.rules import missing_cases, scoring_changes
from playhead_gate.suite import baseline_file, load_suite
from playhead_gate.support.expectations import stale_expectation
from playhead_gate.support.grading import SupportScorer
from playhead_gate.support.questions import Question

logger = logging.getLogger("playhead")


class FailedCheckError(PlayheadError):
    """The files can be read, but something in them is not as it should be."""

    exit_code = 1


def check_project(settings: Settings) -> Iterator[PlayheadError]:
    """Every problem in the project's suites and cassettes."""
    proxy = Proxy(settings, logged=False)
    for name in settings.suites:
        try:
            candidates = load_every_version(load_suite(settings, name))
            yield from map(FailedCheckError, _baseline_problems(candidates[0]))
            yield from map(FailedCheckError, _stale_expectations(candidates[0]))
        except PlayheadError as error:
            yield error
    yield from map(FailedCheckError, _baselines_without_a_suite(settings))
    for file in sorted(proxy.cassettes.root.rglob(STUBS_FILE)):
        try:
            load_stubs(file)
        except PlayheadError as error:
            yield error
    for name in proxy.cassettes.names():
        yield from map(FailedCheckError, problems_in(proxy.cassettes.cassette(name), proxy.secret_finder, finder=None))


def _stale_expectations(candidate: Candidate) -> Iterator[str]:
    """A message for each expected answer that its article contradicts. One that it only lacks gets a warning."""
    if not isinstance(candidate.scorer, SupportScorer):
        return
    for case in candidate.cases:
        verdict = stale_expectation(Question.of(case), candidate.scorer.knowledge)
        message = f"{case.location}: {verdict.reason}. If the fact has changed, run `playhead golden update`."
        if verdict.is_fault and verdict.is_sure:
            yield message
        elif verdict.is_fault:
            logger.warning("%s", message)


def _baselines_without_a_suite(settings: Settings) -> Iterator[str]:
    """A message for each saved baseline that no suite uses, beside the settings or beside one that is used."""
    used = {baseline_file(settings, name).resolve() for name in settings.suites}
    for folder in sorted({settings.path(".").resolve(), *(file.parent for file in used)}):
        # A baseline there may belong to the suites of another settings file.
        others = [file for file in folder.glob("*.toml") if file != settings.file.resolve()]
        if any(b"suites." in file.read_bytes() for file in others):
            continue
        for file in sorted(folder.glob("*baseline*.json")):
            with suppress(PlayheadError):
                keys = jsonio.as_object(files.read_json(file)).keys()
                if file.resolve() not in used and keys >= {"format", "scoring", "totals"}:
                    problem = "no suite has this baseline, so its cases are not checked"
                    yield f"{files.display_path(file)}: {problem}. Put the suite back, or delete the file."


def _baseline_problems(candidate: Candidate) -> Iterator[str]:
    suite = candidate.suite
    baseline = candidate.baseline
    registry = candidate.registry
    file = suite.baseline_file
    save = f"`playhead gate {suite.name} --save-baseline`"
    if baseline is None:
        # Every new suite starts like this, and the gate itself never passes it.
        logger.warning("%s: there is no baseline yet. Run %s.", file, save)
        return
    if baseline.totals.accuracy == 0:
        yield f"{file}: it passed no case, so it protects none. Mend the suite, and run {save}."
    if registry and baseline.version and baseline.fingerprint:
        if baseline.version not in registry.versions:
            yield f"{registry.file}: the baseline's version `{baseline.version}` is gone. Put it back, or run {save}."
        elif registry.versions[baseline.version].fingerprint != baseline.fingerprint:
            yield f"{registry.file}: version `{baseline.version}` was edited in place. Add a new version instead."
        elif baseline.version != registry.production:
            yield f"{file}: it is of `{baseline.version}`, but `{registry.production}` is in production. Run {save}."
    if problem := missing_cases(suite, baseline, candidate.cases):
        yield f"{suite.golden_file}: {problem}"
    if problem := scoring_changes(suite, baseline, candidate.cases):
        yield f"{suite.location}: the scoring differs from the baseline's: {problem}"
