"""The rules that block a candidate. Each is independent, and all compare exact fractions."""

import shlex
from collections.abc import Iterable
from fractions import Fraction

from playhead import jsonio
from playhead_gate.baseline import Baseline
from playhead_gate.golden.cases import Case
from playhead_gate.run.results import Rule, RuleMessage, SuiteResult, mean
from playhead_gate.suite import Suite

_MOST_IDS = 10


def apply_rules(result: SuiteResult) -> None:
    """Add to the result each rule that failed, was skipped or could not be decided."""
    suite = result.suite
    baseline = result.baseline
    cases = [case.case for case in result.cases]
    if undecided := [case for case in result.cases if case.is_undecided]:
        codes = ", ".join(sorted({code for case in undecided for code in case.main_trial.why}))
        result.undecided.append(f"{len(undecided)} of {len(cases)} cases could not be checked ({codes})")
    failures: dict[Rule, str | None] = {
        "accuracy": _accuracy(result, baseline) if baseline else None,
        "valid_json": _valid_json(result),
        "tokens": _tokens(result, baseline) if baseline else None,
        "shrunk": missing_cases(suite, baseline, cases) if baseline else None,
        "scoring_changed": scoring_changes(suite, baseline, cases) if baseline else None,
        "critical": _critical(result),
        "broken": _broken(result) if suite.is_support else None,
    }
    result.failures += [RuleMessage(rule, message) for rule, message in failures.items() if message]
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
    if not accept and (failed or all(trial.ended_early for trial in result.trials)):
        return "the result fails. Add --accept to make it the baseline all the same"
    return None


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


def _as_fraction(number: float) -> Fraction:
    """The fraction that a stored figure stands for: 0.9166666666666666 is 11/12."""
    return Fraction(str(number)).limit_denominator(10**7)


def _limit(result: SuiteResult, name: str) -> Fraction:
    """The stricter of today's limit and the baseline's, so that saving a looser one cannot let a regression in."""
    frozen = (result.baseline.scoring or {}).get(name) if result.baseline else None
    current: float = getattr(result.suite.table, name)
    return _as_fraction(min(current, frozen) if isinstance(frozen, int | float) else current)


def _accuracy(result: SuiteResult, baseline: Baseline) -> str | None:
    if baseline.cases is None:
        compared = result.cases
        scope = ""
        before = None if baseline.totals.accuracy is None else _as_fraction(baseline.totals.accuracy)
    else:
        compared = [case for case in result.cases if case.before]
        before = mean(case.before.passed for case in compared if case.before)
        scope = "" if len(compared) == len(result.cases) else " on the cases shared with the baseline"
    if not before:
        gap = "has no accuracy for these cases" if before is None else "passed no case, so none can break"
        result.skipped.append(RuleMessage("accuracy", f"the baseline {gap}"))
        return None
    # Cases that could not be checked get the benefit of the doubt: this rule fails only on what is known.
    right = sum(case.passed or case.is_undecided for case in compared)
    now = Fraction(right, len(compared))
    tolerance = _limit(result, "tolerance")
    if before - now <= tolerance:
        return None
    bound = "at most " if any(case.is_undecided for case in compared) else ""
    figures = f"{bound}{float(now):.1%} ({right}/{len(compared)}){scope} against the baseline's {float(before):.1%}"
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


def _tokens(result: SuiteResult, baseline: Baseline) -> str | None:
    if result.undecided:
        return None
    if baseline.cases is None:
        compared = result.cases
        before = None if baseline.totals.tokens_in_mean is None else _as_fraction(baseline.totals.tokens_in_mean)
    else:
        compared = [case for case in result.cases if case.before and case.before.tokens_in is not None]
        before = mean(_as_fraction(case.before.tokens_in or 0) for case in compared if case.before)
    now = mean(case.tokens() for case in compared)
    growth = _limit(result, "max_token_growth")
    if not before:
        result.skipped.append(RuleMessage("tokens", "the baseline has no figure for input tokens"))
    elif now is None:
        result.undecided.append("input tokens could not be checked: some replies carry no token count")
    elif not now:
        result.undecided.append("input tokens could not be checked: none came through the proxy, unlike the baseline's")
    elif now > before * (1 + growth):
        figures = f"{float(now):.1f} input tokens a case against the baseline's {float(before):.1f}"
        return f"{figures}: {float(now / before - 1):.1%} more, and the limit is {float(growth * 100):g}%"
    return None
