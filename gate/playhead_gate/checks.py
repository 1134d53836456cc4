"""`playhead check`: everything that can be wrong with a project's files, found offline."""

import logging
from collections.abc import Iterator

from playhead.cassette.inspection import problems_in
from playhead.cassette.stubs import STUBS_FILE, load_stubs
from playhead.errors import PlayheadError
from playhead.proxy import Proxy
from playhead.settings import Settings
from playhead_gate.run.candidate import Candidate, load_every_version
from playhead_gate.scoring.rules import missing_cases, scoring_changes
from playhead_gate.suite import load_suite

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
        except PlayheadError as error:
            yield error
    for file in sorted(proxy.cassettes.root.rglob(STUBS_FILE)):
        try:
            load_stubs(file)
        except PlayheadError as error:
            yield error
    for name in proxy.cassettes.names():
        yield from map(FailedCheckError, problems_in(proxy.cassettes.cassette(name), proxy.secret_finder, finder=None))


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
