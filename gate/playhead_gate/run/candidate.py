"""A suite with its files read and checked, and one version of its target: all that a run needs."""

from dataclasses import dataclass
from itertools import product

from playhead.errors import PlayheadError
from playhead.pipeline.model_choice import ModelChoice
from playhead_gate.baseline import Baseline, load_baseline
from playhead_gate.golden.cases import Case
from playhead_gate.golden.sheet import Row
from playhead_gate.promptfoo.cells import refuse_promptfoo_file, refuse_promptfoo_rows
from playhead_gate.prompts import Registry, load_registry
from playhead_gate.scoring.fields import FieldsScorer
from playhead_gate.scoring.scorer import Scorer
from playhead_gate.suite import Suite
from playhead_gate.targets import Target
from playhead_gate.targets.prompt import PromptTarget
from playhead_gate.targets.turns import user_turns, with_history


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


def load_candidates(suite: Suite, versions: tuple[str, ...] = (), models: tuple[str, ...] = ()) -> list[Candidate]:
    """A candidate for each version and model. Every fault in the files is raised here, before anything is spent."""
    baseline = load_baseline(suite.baseline_file)
    scorer = scorer_for(suite)
    listed = scorer.cases(_rows(scorer))
    retired = baseline.retired if baseline else {}
    cases = [case for case in listed if case.id not in retired]
    left_out = [case.id for case in listed if case.id in retired]
    if not cases:
        raise PlayheadError(f"{suite.golden_file}: every case is retired, and an empty set proves nothing. Add a case.")
    first_turns = [_first_turn(case, suite.table.turns) for case in cases]
    choices: list[ModelChoice | None] = [_model_choice(text, suite) for text in dict.fromkeys(models)] or [None]
    if suite.table.prompts is None:
        if versions:
            problem = "--version needs a prompt registry, and this suite tests an app"
            raise PlayheadError(f"{suite.location}: {problem}. Leave it out, or name only the other suites.")
        apps = [_app_target(suite, cases, choice) for choice in choices]
        return [Candidate(suite, scorer, cases, baseline, None, app, left_out) for app in apps]
    registry = load_registry(suite.settings.path(suite.table.prompts))
    names = dict.fromkeys(versions or [registry.production])
    targets = [PromptTarget(suite, registry, version, choice) for version, choice in product(names, choices)]
    for target, case in product(targets, first_turns):
        target.request(case)  # fails now if a case does not fit the prompt
    return [Candidate(suite, scorer, cases, baseline, registry, target, left_out) for target in targets]


def load_every_version(suite: Suite) -> list[Candidate]:
    """A candidate for each version in the suite's registry, or the only one of an app."""
    candidates = load_candidates(suite)
    registry = candidates[0].registry
    return load_candidates(suite, tuple(registry.versions)) if registry else candidates


def _rows(scorer: Scorer) -> list[Row]:
    """The golden set's rows, unless they were written for promptfoo."""
    try:
        rows = scorer.open().rows
    except PlayheadError:
        refuse_promptfoo_file(scorer.suite.golden_file)
        raise
    refuse_promptfoo_rows(rows, scorer.suite.matchers)
    return rows


def _first_turn(case: Case, field: str | None) -> Case:
    """The case as a target first gets it."""
    if field is None:
        return case
    return with_history(case, field, [{"role": "user", "content": user_turns(case, field)[0]}])


def _model_choice(text: str, suite: Suite) -> ModelChoice:
    """`MODEL` or `UPSTREAM:MODEL`. Models' names have colons too, so only an upstream's name is split off."""
    upstream, colon, model = text.partition(":")
    choice = (
        ModelChoice(model, upstream) if colon and upstream in suite.settings.upstream_by_name else ModelChoice(text)
    )
    if not choice.model.strip():
        raise PlayheadError(f"--model `{text}` names no model. Write MODEL or UPSTREAM:MODEL.")
    return choice


def _app_target(suite: Suite, cases: list[Case], choice: ModelChoice | None) -> Target:
    target = _new_app_target(suite, cases)
    if choice:
        target.use_model(choice)
    return target


def _new_app_target(suite: Suite, cases: list[Case]) -> Target:
    if suite.table.answers is not None:
        from playhead_gate.targets.pasted import PastedTarget

        return PastedTarget(suite, cases)
    if suite.table.url is not None:
        from playhead_gate.targets.url import UrlTarget

        return UrlTarget(suite)
    from playhead_gate.targets.command import CommandTarget
    from playhead_gate.targets.function import FunctionTarget

    return FunctionTarget(suite) if suite.table.function is not None else CommandTarget(suite)
