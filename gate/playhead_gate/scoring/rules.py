"""The rules that block a candidate. Each is independent, and all compare exact fractions."""

import shlex
from collections.abc import Iterable
from fractions import Fraction
from typing import get_args

from playhead import jsonio
from playhead_gate.baseline import Baseline, Figure
from playhead_gate.golden.cases import Case
from playhead_gate.run.results import NEEDS_REVIEW, Rule, RuleMessage, SuiteResult, as_number
from playhead_gate.scoring.budgets import BUDGETS, apply_budgets
from playhead_gate.scoring.comparison import as_fraction, compare, limit
from playhead_gate.suite import Suite

_MOST_IDS = 10
# From the least review to the most.
_REVIEWS = (None, "doubts", "changed")


def apply_rules(result: SuiteResult) -> None:
    """Add to the result each rule that failed, was skipped or could not be decided."""
    suite = result.suite
    baseline = result.baseline
    cases = [case.case for case in result.cases]
    waiting = [case.case.id for case in result.cases if case.main_trial.why == [NEEDS_REVIEW]]
    if waiting:
        cure = f"Rule with `playhead golden approve {shlex.quote(suite.name)} ID`, or `reject`"
        result.undecided.append(
            f"{len(waiting)} of {len(cases)} answers wait for a person: {join_ids(waiting)}. {cure}"
        )
    if undecided := [case for case in result.cases if case.is_undecided and case.main_trial.why != [NEEDS_REVIEW]]:
        codes = ", ".join(sorted({code for case in undecided for code in case.main_trial.why}))
        result.undecided.append(f"{len(undecided)} of {len(cases)} cases could not be checked ({codes})")
    failures: dict[Rule, str | None] = {
        "accuracy": _accuracy(result) if baseline else None,
        "valid_json": _valid_json(result),
        "shrunk": missing_cases(suite, baseline, cases) if baseline else None,
        "scoring_changed": scoring_changes(suite, baseline, cases) if baseline else None,
        "critical": _critical(result),
        "broken": _broken(result) if suite.is_support else None,
        "crashed": _crashed(result) if baseline and not suite.is_support else None,
    }
    result.failures += [RuleMessage(rule, message) for rule, message in failures.items() if message]
    apply_budgets(result)
    is_blocked = result.failed_rules - {"scoring_changed"}
    if not is_blocked and not any(case.passed or case.is_undecided for case in result.cases):
        result.failures.append(RuleMessage("accuracy", "no case is right, and that never passes"))
    result.failures.sort(key=lambda failure: get_args(Rule).index(failure.rule))
    if baseline and baseline.cases is None and baseline.totals.cases is None:
        result.skipped.append(RuleMessage("shrunk", "the baseline does not say which cases it had"))
    if baseline and baseline.scoring is None:
        result.skipped.append(RuleMessage("scoring_changed", "the baseline does not say how it was scored"))


def why_not_a_baseline(result: SuiteResult, *, accept: bool) -> str | None:
    """What keeps a result from being saved as the baseline, if anything."""
    failed = result.failed_rules - {"scoring_changed"}
    if result.undecided:
        return "not everything could be checked"
    if "shrunk" in failed:
        return "even --accept does not drop a case; `playhead golden retire` does"
    if not accept and failed:
        return "the result fails. Add --accept to make it the baseline all the same"
    return None


def keep_best(result: SuiteResult, new: Baseline) -> None:
    """Note in the result's new baseline the old figures that were better, so that limits still count from those."""
    limited = [budget.figure for budget in BUDGETS if getattr(result.suite.table, budget.key) is not None]
    figures: list[Figure] = ["passed", *limited]
    new_cases = new.cases or {}
    for figure in figures:
        comparison = compare(result, figure)
        pairs = [(new_cases[case.case.id], best) for case, best in zip(comparison.cases, comparison.best, strict=True)]
        known = [(case, best) for case, best in pairs if getattr(case, figure) is not None]
        now = [as_fraction(getattr(case, figure)) for case, _ in known]
        if comparison.before and comparison.is_worse(now, [best for _, best in known]):
            for (case, best), value in zip(known, now, strict=True):
                if value != best:
                    case.best[figure] = as_number(best)


def missing_cases(suite: Suite, baseline: Baseline, cases: list[Case]) -> str | None:
    """A message if the golden set lacks cases that the baseline has."""
    present = {case.id for case in cases}
    if gone := [case_id for case_id in baseline.cases or () if case_id not in present]:
        cure = f"Put them back, or run `playhead golden retire {shlex.quote(suite.name)} ID --reason TEXT`."
        return f"cases of the baseline are gone from the golden set: {join_ids(gone)}. {cure}"
    if baseline.cases is None and (baseline.totals.cases or 0) > len(present):
        return f"the golden set has {len(present)} cases and the baseline had {baseline.totals.cases}. Put them back."
    return None


def scoring_changes(suite: Suite, baseline: Baseline, cases: list[Case]) -> str | None:
    """A message if the suite is scored differently from its baseline."""
    now = suite.scoring()
    before = now if baseline.scoring is None else baseline.scoring
    # Asking for more review needs no new baseline, which could not be saved until the review was done.
    if before.get("review") in _REVIEWS[: _REVIEWS.index(now.get("review"))]:
        before = before | {"review": now["review"]}
    changes = [
        f"{name} was {jsonio.dumps_text(before.get(name))}, now {jsonio.dumps_text(now.get(name))}"
        for name in before | now
        if before.get(name) != now.get(name)
    ]
    marked = {case_id for case_id, case in (baseline.cases or {}).items() if case.critical}
    if unmarked := [case.id for case in cases if case.id in marked and not case.critical]:
        changes.append(f"no longer critical: {join_ids(unmarked)}")
    return f"{'; '.join(changes)}. Undo that, or run the gate with --save-baseline." if changes else None


def join_ids(ids: Iterable[str]) -> str:
    """The first few ids, and how many more there are."""
    names = list(ids)
    return ", ".join(names[:_MOST_IDS]) + (f" and {len(names) - _MOST_IDS} more" if len(names) > _MOST_IDS else "")


def _accuracy(result: SuiteResult) -> str | None:
    comparison = compare(result, "passed")
    compared = comparison.cases
    before = comparison.before
    scope = "" if len(compared) == len(result.cases) else " on the cases shared with the baseline"
    if not before:
        gap = "has no accuracy for these cases" if before is None else "passed no case, so none can break"
        result.skipped.append(RuleMessage("accuracy", f"the baseline {gap}"))
        return None
    # Cases that could not be checked get the benefit of the doubt: this rule fails only on what is known.
    right = sum(case.passed or case.is_undecided for case in compared)
    now = Fraction(right, len(compared))
    tolerance = limit(result, "tolerance") or 0
    if before - now <= tolerance:
        return None
    bound = "at most " if any(case.is_undecided for case in compared) else ""
    figures = (
        f"{bound}{float(now):.1%} ({right}/{len(compared)}){scope} against {comparison.source} {float(before):.1%}"
    )
    return f"{figures}: {float(before - now) * 100:.1f} points lower, and the tolerance is {float(tolerance * 100):g}"


def _valid_json(result: SuiteResult) -> str | None:
    invalid = [case.case.id for case in result.cases if any(trial.is_json is False for trial in case.trials)]
    problem = f"{len(invalid)} of {len(result.cases)} cases got a reply that is not a JSON object"
    return f"{problem}: {join_ids(invalid)}" if invalid else None


def _critical(result: SuiteResult) -> str | None:
    failed = [case.case.id for case in result.cases if case.is_critical and not (case.passed or case.is_undecided)]
    return f"critical cases failed: {join_ids(failed)}" if failed else None


def _broken(result: SuiteResult) -> str | None:
    failed = [
        case.case.id for case in result.cases if not (case.passed or case.is_undecided or case.is_accepted_failure)
    ]
    return f"questions fail, and the baseline has not accepted that: {join_ids(failed)}" if failed else None


def _crashed(result: SuiteResult) -> str | None:
    """A message for crashes that `accuracy` cannot see, as their cases are new or failed already."""
    passed = compare(result, "passed")
    seen = {case.case.id for case, before in zip(passed.cases, passed.last, strict=True) if before}
    crashed = [
        case.case.id
        for case in result.cases
        if case.case.id not in seen
        and any(trial.ended_early for trial in case.trials)
        and not (case.before and {"crashed", "timeout"}.intersection(case.before.why))
    ]
    problem = "the app crashed or ran out of time, and the baseline has not accepted that"
    return f"{problem}: {join_ids(crashed)}" if crashed else None
