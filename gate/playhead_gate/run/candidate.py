"""A suite with its files read and checked, and one version of its target: all that a run needs."""

from dataclasses import dataclass
from itertools import product

from playhead.errors import PlayheadError
from playhead_gate.baseline import Baseline, load_baseline
from playhead_gate.golden.cases import Case
from playhead_gate.prompts import Registry, load_registry
from playhead_gate.scoring.fields import FieldsScorer
from playhead_gate.scoring.scorer import Scorer
from playhead_gate.suite import Suite
from playhead_gate.targets import Target
from playhead_gate.targets.prompt import PromptTarget


@dataclass(frozen=True)
class Candidate:
    suite: Suite
    scorer: Scorer
    cases: list[Case]
    baseline: Baseline | None
    registry: Registry | None
    target: Target
    # Cases that the baseline has retired and the golden file still holds.
    left_out: list[str]


def scorer_for(suite: Suite) -> Scorer:
    if not suite.is_support:
        return FieldsScorer(suite)
    from playhead_gate.support.grading import SupportScorer

    return SupportScorer(suite)


def load_candidates(suite: Suite, versions: tuple[str, ...] = (), model: str | None = None) -> list[Candidate]:
    """A candidate for each version. Every fault in the files is raised here, before anything is spent."""
    baseline = load_baseline(suite.baseline_file)
    scorer = scorer_for(suite)
    listed = scorer.cases(scorer.open().rows)
    retired = baseline.retired if baseline else {}
    cases = [case for case in listed if case.id not in retired]
    left_out = [case.id for case in listed if case.id in retired]
    if not cases:
        raise PlayheadError(f"{suite.golden_file}: every case is retired, and an empty set proves nothing. Add a case.")
    if suite.table.prompts is None:
        if versions or model:
            problem = "--version and --model need a prompt registry, and this suite tests an app"
            raise PlayheadError(f"{suite.location}: {problem}. Leave them out, or name only the other suites.")
        return [Candidate(suite, scorer, cases, baseline, None, _app_target(suite), left_out)]
    registry = load_registry(suite.settings.path(suite.table.prompts))
    targets = [
        PromptTarget(suite, registry, version, model) for version in dict.fromkeys(versions or [registry.production])
    ]
    for target, case in product(targets, cases):
        target.request(case)  # fails now if a case does not fit the prompt
    return [Candidate(suite, scorer, cases, baseline, registry, target, left_out) for target in targets]


def load_every_version(suite: Suite) -> list[Candidate]:
    """A candidate for each version in the suite's registry, or the only one of an app."""
    candidates = load_candidates(suite)
    registry = candidates[0].registry
    return load_candidates(suite, tuple(registry.versions)) if registry else candidates


def _app_target(suite: Suite) -> Target:
    if suite.table.url is not None:
        from playhead_gate.targets.url import UrlTarget

        return UrlTarget(suite)
    from playhead_gate.targets.command import CommandTarget
    from playhead_gate.targets.function import FunctionTarget

    return FunctionTarget(suite) if suite.table.function is not None else CommandTarget(suite)
