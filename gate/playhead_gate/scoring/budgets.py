"""Budgets: how much more than its baseline a candidate may spend on a case."""

from dataclasses import dataclass
from fractions import Fraction

from playhead_gate.baseline import Usage
from playhead_gate.run.results import CaseResult, Rule, RuleMessage, SuiteResult, mean
from playhead_gate.scoring.comparison import Comparison, as_fraction, compare, limit


@dataclass(frozen=True)
class Budget:
    """A rule that limits the growth of one figure."""

    rule: Rule
    key: str
    figure: Usage
    name: str
    spelling: str
    # Why a candidate may lack the figure.
    gap: str
    # A budget that nobody had to ask for is skipped when the baseline has no figure.
    has_default: bool = False
    # A rise up to this size earns no warning, even if it is a doubling.
    noise: int = 0


_NO_COUNT = "some replies carry no token count"
_NO_PRICE = f"a model has no list price, or {_NO_COUNT}"
_NO_TIMING = "some takes carry no timing"
BUDGETS = (
    Budget("tokens", "max_token_growth", "tokens_in", "input tokens", "{:.1f}", _NO_COUNT, has_default=True),
    Budget("output", "max_output_growth", "tokens_out", "output tokens", "{:.1f}", _NO_COUNT),
    Budget("cost", "max_cost_growth", "cost", "cost", "${:.6f}", _NO_PRICE),
    Budget("latency", "max_latency_growth", "latency_ms", "latency", "{:,.0f} ms", _NO_TIMING, noise=250),
    Budget("calls", "max_call_growth", "calls", "model calls", "{:.1f}", "a case was not asked"),
)


def apply_budgets(result: SuiteResult) -> None:
    """Add to the result each budget that is exceeded or cannot be checked, and a warning for each other doubling."""
    if result.undecided:
        return
    for budget in BUDGETS:
        comparison = compare(result, budget.figure)
        growth = limit(result, budget.key)
        if growth is None:
            _warn_of_doubling(result, budget, comparison)
        elif not budget.has_default and _mean(result, budget, result.cases) is None:
            _note_gap(result, budget)
        elif result.baseline:
            _enforce(result, budget, comparison, growth)


def _enforce(result: SuiteResult, budget: Budget, comparison: Comparison, growth: Fraction) -> None:
    before = comparison.before
    now = _mean(result, budget, comparison.cases)
    no_figure = f"the baseline has no figure for {budget.name}"
    if budget.has_default and not before:
        result.skipped.append(RuleMessage(budget.rule, no_figure))
    elif before is None:
        if "scoring_changed" not in result.failed_rules:
            message = f"{budget.key} is set, but {no_figure}. Run the gate with --save-baseline."
            result.failures.append(RuleMessage("scoring_changed", message))
    elif now is None:
        _note_gap(result, budget)
    elif before and all(case.tokens() == 0 for case in comparison.cases):
        problem = "none came through the proxy, unlike the baseline's"
        result.undecided.append(f"{budget.name} could not be checked: {problem}")
    elif now > before * (1 + growth):
        message = f"{_rise(budget, now, before, comparison.source)}, and the limit is {float(growth * 100):g}%"
        result.failures.append(RuleMessage(budget.rule, message))


def _note_gap(result: SuiteResult, budget: Budget) -> None:
    # The baseline's limit holds until the next save, which would never come if this kept it from being saved.
    if getattr(result.suite.table, budget.key) is None:
        return
    cure = "" if budget.has_default else f". To do without this budget, remove {budget.key}."
    result.undecided.append(f"{budget.name} could not be checked: {budget.gap}{cure}")


def _warn_of_doubling(result: SuiteResult, budget: Budget, comparison: Comparison) -> None:
    before = mean(comparison.last)
    now = _mean(result, budget, comparison.cases)
    if before and now and now >= 2 * before and now - before > budget.noise:
        rise = _rise(budget, now, before, "the baseline's")
        result.warnings.append(RuleMessage(budget.rule, f"{rise}. Set {budget.key} to block such a rise."))


def _mean(result: SuiteResult, budget: Budget, cases: list[CaseResult]) -> Fraction | None:
    # As a baseline would store them, so that the same result is never above itself.
    figures = (case.usage(budget.figure, result.prices) for case in cases)
    return mean(None if figure is None else as_fraction(float(figure)) for figure in figures)


def _rise(budget: Budget, now: Fraction, before: Fraction, source: str) -> str:
    spell = budget.spelling.format
    figures = f"{spell(float(now))} {budget.name} a case against {source} {spell(float(before))}"
    return f"{figures}: {float(now / before - 1):.1%} more" if before else figures
