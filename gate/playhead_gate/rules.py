"""The rules that block a candidate. Each is independent, and all compare exact fractions."""

from collections.abc import Iterable
from fractions import Fraction

from playhead import jsonio
from playhead_gate.baseline import Baseline
from playhead_gate.results import CaseResult, Finding, Rule, SuiteResult, mean

_MOST_IDS = 10


def apply_rules(result: SuiteResult) -> None:
    decided = [case for case in result.cases if not case.is_undecided]
    if undecided := [case for case in result.cases if case.is_undecided]:
        codes = ", ".join(sorted({code for case in undecided for code in case.shown.why}))
        result.undecided.append(f"{len(undecided)} of {len(result.cases)} cases could not be checked ({codes})")
    if baseline := result.baseline:
        _accuracy(result, baseline)
    if invalid := [case for case in result.cases if any(trial.is_json is False for trial in case.trials)]:
        _fail(
            result,
            "valid_json",
            f"{len(invalid)} of {len(result.cases)} cases got a reply that is not a JSON object: {_ids(invalid)}",
        )
    if baseline:
        _tokens(result, baseline, decided)
        _shrunk(result, baseline)
        _scoring(result, baseline)
    if critical := [case for case in decided if case.case.critical and not case.passed]:
        _fail(result, "critical", f"critical cases failed: {_ids(critical)}")


def exact(number: float) -> Fraction:
    """The fraction that a stored figure stands for: 0.9166666666666666 is 11/12."""
    return Fraction(str(number)).limit_denominator(10**7)


def _limit(result: SuiteResult, name: str) -> Fraction:
    """The stricter of today's limit and the baseline's, so that saving a looser one cannot let a regression in."""
    frozen = (result.baseline.scoring or {}).get(name) if result.baseline else None
    current: float = getattr(result.suite.table, name)
    return exact(min(current, frozen) if isinstance(frozen, int | float) else current)


def _accuracy(result: SuiteResult, baseline: Baseline) -> None:
    if baseline.cases is None:
        compared, scope = result.cases, ""
        before = None if baseline.totals.accuracy is None else exact(baseline.totals.accuracy)
    else:
        compared = [case for case in result.cases if case.before]
        before = mean(case.before.passed for case in compared if case.before)
        scope = "" if len(compared) == len(result.cases) else " on the cases shared with the baseline"
    if before is None:
        result.skipped.append(Finding("accuracy", "the baseline has no accuracy for these cases"))
        return
    # Cases that could not be checked get the benefit of the doubt: this rule fails only on what is known.
    right = sum(case.passed or case.is_undecided for case in compared)
    now, tolerance = Fraction(right, len(compared)), _limit(result, "tolerance")
    if before - now > tolerance:
        bound = "at most " if any(case.is_undecided for case in compared) else ""
        figures = f"{bound}{float(now):.1%} ({right}/{len(compared)}){scope} against the baseline's {float(before):.1%}"
        _fail(
            result,
            "accuracy",
            f"{figures}: {float(before - now) * 100:.1f} points lower, and the tolerance is {float(tolerance * 100):g}",
        )


def _tokens(result: SuiteResult, baseline: Baseline, decided: list[CaseResult]) -> None:
    if baseline.cases is None:
        compared = decided
        before = None if baseline.totals.tokens_in_mean is None else exact(baseline.totals.tokens_in_mean)
    else:
        compared = [case for case in decided if case.before and case.before.tokens_in is not None]
        before = mean(exact(case.before.tokens_in or 0) for case in compared if case.before)
    if not before:
        if decided:
            result.skipped.append(Finding("tokens", "the baseline has no figure for input tokens"))
        return
    if result.undecided:
        return
    now, growth = mean(case.tokens() for case in compared), _limit(result, "max_token_growth")
    if now is None:
        result.undecided.append("input tokens could not be checked: some replies carry no token count")
    elif not result.exchanges:
        result.undecided.append(
            "input tokens could not be checked: no model call came through the proxy, unlike in the baseline"
        )
    elif now > before * (1 + growth):
        figures = f"{float(now):.1f} input tokens a case against the baseline's {float(before):.1f}"
        _fail(
            result,
            "tokens",
            f"{figures}: {float(now / before - 1):.1%} more, and the limit is {float(growth * 100):g}%",
        )


def _shrunk(result: SuiteResult, baseline: Baseline) -> None:
    present = {case.case.id for case in result.cases}
    if gone := [case_id for case_id in baseline.cases or () if case_id not in present]:
        cure = f"Put them back, or run `playhead golden retire {result.suite.name} ID --reason TEXT`."
        _fail(result, "shrunk", f"cases of the baseline are gone from the golden set: {_listed(gone)}. {cure}")
    elif baseline.cases is None and (baseline.totals.cases or 0) > len(present):
        _fail(
            result,
            "shrunk",
            f"the golden set has {len(present)} cases and the baseline had {baseline.totals.cases}. Put them back.",
        )


def _scoring(result: SuiteResult, baseline: Baseline) -> None:
    before, now = baseline.scoring, result.suite.scoring()
    if before is not None and before != now:
        changes = (
            f"{name} was {jsonio.dumps_text(before.get(name))}, now {jsonio.dumps_text(now.get(name))}"
            for name in before | now
            if before.get(name) != now.get(name)
        )
        _fail(result, "scoring_changed", f"{'; '.join(changes)}. Undo that, or run with --save-baseline.")


def _fail(result: SuiteResult, rule: Rule, message: str) -> None:
    result.failures.append(Finding(rule, message))


def _ids(cases: Iterable[CaseResult]) -> str:
    return _listed([case.case.id for case in cases])


def _listed(ids: list[str]) -> str:
    return ", ".join(ids[:_MOST_IDS]) + (f" and {len(ids) - _MOST_IDS} more" if len(ids) > _MOST_IDS else "")
