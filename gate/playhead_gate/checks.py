"""`playhead check`: everything that can be wrong with a project's files, found offline."""

from collections.abc import Iterator

from playhead.cassette.inspection import cassette_names, problems_in
from playhead.errors import PlayheadError
from playhead.pipeline.pipeline import Pipeline
from playhead.settings import Settings
from playhead_gate.candidate import Candidate, load_candidates
from playhead_gate.suite import load_suite


class FailedCheckError(PlayheadError):
    """The files can be read, but something in them is not as it should be."""

    exit_code = 1


def check_project(settings: Settings) -> Iterator[PlayheadError]:
    pipeline = Pipeline(settings, logged=False)
    for name in settings.suites:
        try:
            suite = load_suite(settings, name)
            (candidate,) = load_candidates(suite)
            if candidate.registry:
                load_candidates(suite, tuple(candidate.registry.versions))
            yield from map(FailedCheckError, _baseline_problems(candidate))
        except PlayheadError as error:
            yield error
    for name in cassette_names(pipeline.shelf.root):
        yield from map(FailedCheckError, problems_in(pipeline.shelf.cassette(name), finder=None))


def _baseline_problems(candidate: Candidate) -> Iterator[str]:
    suite, baseline, registry = candidate.suite, candidate.baseline, candidate.registry
    file, save = suite.baseline_file, f"`playhead gate {suite.name} --save-baseline`"
    if baseline is None:
        yield f"{file}: there is no baseline. Run {save}."
        return
    if registry and baseline.version and baseline.fingerprint:
        if baseline.version not in registry.versions:
            yield f"{registry.file}: the baseline's version `{baseline.version}` is gone. Put it back, or run {save}."
        elif registry.versions[baseline.version].fingerprint != baseline.fingerprint:
            yield f"{registry.file}: version `{baseline.version}` was edited in place. Add a new version instead."
        elif baseline.version != registry.production:
            yield f"{file}: it is of `{baseline.version}`, but `{registry.production}` is in production. Run {save}."
    if gone := sorted((baseline.cases or {}).keys() - {case.id for case in candidate.cases}):
        yield f"{suite.golden_file}: the baseline's cases {', '.join(gone[:10])} are gone. Restore or retire them."
    if baseline.scoring not in (None, suite.scoring()):
        yield f"{suite.place}: the scoring differs from the baseline's. Undo that, or run {save}."
