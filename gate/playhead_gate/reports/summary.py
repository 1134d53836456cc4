"""A gate's result as plain data that is safe to show. As JSON, this is what `--json` prints."""

from dataclasses import asdict, dataclass, field

import msgspec

from playhead import clock, jsonio
from playhead.audit import prices
from playhead.audit.exchange import Exchange
from playhead.jsonio import Json
from playhead_gate.baseline import Baseline
from playhead_gate.redact import ReportRedactor
from playhead_gate.run.results import AnswerKey, CaseResult, Change, Doubt, RuleMessage, SuiteResult
from playhead_gate.scoring.statistics import mcnemar_mid_p, wilson


@dataclass(frozen=True, slots=True)
class CaseSummary:
    id: str
    input: Json
    passed: bool
    why: list[str]
    undecided: bool
    critical: bool
    change: Change | None
    input_changed: bool
    expectation_changed: bool
    expected: Json
    got: Json
    baseline_got: Json
    detail: str | None
    calls: int
    tokens_in: float | None
    refused: bool
    # These are for support suites and judged fields.
    type: str | None
    topic: str | None
    decided_by: str | None
    quote: str | None
    warnings: list[str]
    # Reports in older logs lack the fields from here on. This one shows whether the row was edited since.
    fingerprint: str | None = None
    # The calls that the app received, if the suite expects any.
    tool_calls: list[jsonio.Object] | None = None
    # What a person's verdict on this answer applies to.
    answer_key: AnswerKey | None = None
    # The parts of each of the `warnings`.
    doubts: list[Doubt] = field(default_factory=list)
    # It failed in the baseline too, and for the same reasons.
    known_failure: bool = False


@dataclass(frozen=True)
class JudgeSummary:
    """What a model judge cost, apart from the agent under test."""

    live_calls: int
    replayed: int
    tokens_in: int
    tokens_out: int
    cost: float | None


@dataclass(frozen=True)
class SuiteSummary:
    suite: str
    version: str | None
    model: str | None
    passed: bool
    exit_code: int
    cases: int
    accuracy: float
    accuracy_interval: tuple[float, float]
    mcnemar_p: float | None
    valid_json: float | None
    tokens_in_mean: float | None
    tokens_out_mean: float | None
    latency_ms_mean: float | None
    cost: float | None
    live_calls: int
    replayed: int
    judge: JudgeSummary | None
    baseline: jsonio.Object | None
    reasons: list[RuleMessage]
    skipped: list[RuleMessage]
    undecided: list[str]
    notes: list[str]
    results: list[CaseSummary]
    # The model is from --model, and not the target's own.
    model_given: bool = False
    # Reports that an earlier release logged have none.
    warnings: list[RuleMessage] = field(default_factory=list)
    # A digest of the registry's version, which shows an edit under the same name.
    fingerprint: str | None = None
    saved_baseline: bool = False

    @property
    def title(self) -> str:
        name = f"{self.suite} {self.version}" if self.version else self.suite
        return f"{name} on {self.model}" if self.model_given else name

    @property
    def outcome(self) -> str:
        if self.passed and self.reasons:
            return "accepted"
        return ("passed", "blocked", "not written" if self.baseline else "no baseline", "undecided")[self.exit_code]

    @property
    def headline(self) -> str:
        """The outcome in a report's first line. A result that became the baseline has passed no test."""
        return "saved" if self.saved_baseline and self.outcome == "passed" else self.outcome

    @property
    def failing_cases(self) -> list[CaseSummary]:
        """The cases that failed. A support suite's come by type and topic."""
        return sorted((case for case in self.results if case.why), key=lambda case: (case.type or "", case.topic or ""))

    def changes(self) -> dict[str, list[str]]:
        """The ids worth a look, under their headings."""
        groups = {
            "broke": [case.id for case in self.results if case.change == "broke"],
            "fixed": [case.id for case in self.results if case.change == "fixed"],
            "flaky": [case.id for case in self.results if "flaky" in case.why],
            "new, passing": [case.id for case in self.results if case.change == "new" and case.passed],
            "new, failing": [
                case.id for case in self.results if case.change == "new" and not (case.passed or case.undecided)
            ],
            "input changed": [case.id for case in self.results if case.input_changed],
            "expectation changed": [case.id for case in self.results if case.expectation_changed],
        }
        return {heading: ids for heading, ids in groups.items() if ids}


# `asyncio.run` takes the repr of its result, which here would print every case.
@dataclass(frozen=True, repr=False)
class Report:
    suites: list[SuiteSummary]
    at: str = field(default_factory=clock.now)
    # Of the project's checkout, with `-dirty` if it has changes.
    commit: str | None = None

    @property
    def exit_code(self) -> int:
        """The worst of the suites' codes. Bad input outranks a regression, which outranks not knowing."""
        return min((suite.exit_code for suite in self.suites), key=(2, 1, 3, 0).index)

    def as_json(self) -> str:
        return jsonio.dumps_text({"passed": self.exit_code == 0, "suites": list(map(asdict, self.suites))}, indent=True)


def summarise(result: SuiteResult, exit_code: int, redactor: ReportRedactor) -> SuiteSummary:
    baseline = result.baseline
    totals = result.totals()
    exchanges = result.exchanges
    has_cases = baseline is not None and baseline.cases is not None
    cases = [_case_summary(case, has_cases, result.suite.is_support, redactor) for case in result.cases]
    broke, fixed = (sum(case.change == change for case in cases) for change in ("broke", "fixed"))
    return SuiteSummary(
        suite=result.suite.name,
        version=result.version,
        model=result.model,
        passed=exit_code == 0,
        exit_code=exit_code,
        accuracy_interval=wilson(sum(case.passed for case in cases), len(cases)),
        mcnemar_p=mcnemar_mid_p(broke, fixed) if broke or fixed else None,
        live_calls=sum(exchange.went_live for exchange in exchanges),
        replayed=sum(exchange.was_replayed for exchange in exchanges),
        judge=_judge_summary([exchange for trial in result.trials for exchange in trial.judging]),
        baseline=_baseline_figures(baseline) if baseline else None,
        reasons=result.failures,
        skipped=result.skipped,
        warnings=result.warnings,
        undecided=result.undecided,
        notes=result.notes,
        fingerprint=result.fingerprint,
        results=cases,
        **msgspec.structs.asdict(totals),
    )


def _judge_summary(calls: list[Exchange]) -> JudgeSummary | None:
    costs = [prices.TODAY.cost(call) for call in calls if call.outcome == "ok"]
    summary = JudgeSummary(
        live_calls=sum(call.went_live for call in calls),
        replayed=sum(call.was_replayed for call in calls),
        tokens_in=sum(call.tokens_in or 0 for call in calls),
        tokens_out=sum(call.tokens_out or 0 for call in calls),
        cost=None if None in costs else round(sum(filter(None, costs)), 8),
    )
    return summary if calls else None


def _baseline_figures(baseline: Baseline) -> jsonio.Object:
    return {"version": baseline.version, "model": baseline.model} | msgspec.structs.asdict(baseline.totals)


def _case_summary(result: CaseResult, has_cases: bool, is_support: bool, redactor: ReportRedactor) -> CaseSummary:
    case = result.case
    shown = result.main_trial
    tokens = result.tokens()
    masked = redactor.for_case(case, [shown.got, shown.tool_calls], result.before)
    redact = masked.redact
    doubts = [Doubt(doubt.code, redact(doubt.reason), redact(doubt.quote)) for doubt in shown.doubts]
    return CaseSummary(
        id=case.id,
        input=masked.input,
        passed=result.passed,
        why=result.why,
        undecided=result.is_undecided,
        critical=result.is_critical,
        change=result.change if has_cases else None,
        input_changed=result.input_changed,
        expectation_changed=result.expectation_changed,
        expected=masked.expected,
        got=redact(shown.got),
        baseline_got=masked.from_baseline(result.before.got) if result.before else None,
        detail=redact(shown.detail),
        calls=sum(len(trial.exchanges) for trial in result.trials),
        tokens_in=None if tokens is None or result.is_undecided else float(tokens),
        refused=shown.is_refused,
        type=case.expected["type"] if is_support else None,
        topic=case.topic,
        fingerprint=case.fingerprint,
        decided_by=shown.decided_by,
        quote=redact(shown.quote),
        warnings=[doubt.warning for doubt in doubts],
        doubts=doubts,
        known_failure=not result.passed and result.is_accepted_failure,
        tool_calls=redact(shown.tool_calls),
        answer_key=shown.answer_key,
    )
