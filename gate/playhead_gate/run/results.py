"""The results of a trial, of a case and of a suite, and the form in which a baseline keeps them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Literal

import msgspec

from playhead.audit.exchange import CalledTool, Exchange
from playhead.audit.prices import PriceList
from playhead.jsonio import Json
from playhead.pipeline.runs import Run
from playhead_gate.baseline import FORMAT, USAGES, Baseline, BaselineCase, Totals, Usage
from playhead_gate.golden.cases import Case, digest
from playhead_gate.redact import ReportRedactor
from playhead_gate.suite import Suite

Rule = Literal[
    "accuracy",
    "valid_json",
    "tokens",
    "output",
    "cost",
    "latency",
    "calls",
    "shrunk",
    "scoring_changed",
    "critical",
    "broken",
    "crashed",
]
Change = Literal["broke", "fixed", "new", "same"]
# A trial's `decided_by` when a person has ruled on its answer, and its `why` while it waits for one.
PERSON = "person"
NEEDS_REVIEW = "needs_review"


@dataclass(frozen=True, slots=True)
class AnswerKey:
    """Digests of all that a person reads to rule on an answer. A verdict lapses when one of them changes."""

    # The question, and what is expected.
    case: str
    # Its text, its citations and its hand-off.
    answer: str
    # The text of the expected articles and of the cited ones.
    articles: str


@dataclass(frozen=True, slots=True)
class Doubt:
    """A fault that a judge suspects and is not sure of."""

    code: str
    reason: str = ""
    quote: str | None = None

    @property
    def warning(self) -> str:
        reason = f", {self.reason}" if self.reason else ""
        return f"perhaps {self.code}{reason}" + (f': "{self.quote}"' if self.quote else "")


@dataclass(slots=True)
class Trial:
    """One case, asked once."""

    # Its calls to models. Those of its tools to other hosts are not counted.
    exchanges: list[Exchange]
    used_files: set[Path] = field(default_factory=set)
    # The codes of what was wrong. Empty when the trial passed.
    why: list[str] = field(default_factory=list)
    got: Json = None
    # The tool calls that the app received, if the suite expects any.
    tool_calls: list[CalledTool] | None = None
    detail: str | None = None
    # None when there was no reply to look at.
    is_json: bool | None = None
    # A miss, a failing upstream or the call cap: nothing is known of the target.
    is_undecided: bool = False
    is_refused: bool = False
    # For a judged case: `code` or the judge's name, the sentence at fault, its doubts and its own model calls.
    decided_by: str | None = None
    quote: str | None = None
    doubts: list[Doubt] = field(default_factory=list)
    judging: list[Exchange] = field(default_factory=list)
    # Set for a support agent's answer.
    answer_key: AnswerKey | None = None
    # By exchange id, how many characters each prompt had before `drop_prompts`.
    prompt_lengths: dict[str, int] = field(default_factory=dict)

    def drop_prompts(self, runs: Iterable[Run]) -> None:
        """Let go of the prompts of this scored trial and of its runs, since a suite's would not fit in memory."""
        self.prompt_lengths = {row.id: len(row.prompt or "") for row in self.exchanges + self.judging}
        for exchanges in (self.exchanges, self.judging, *(run.exchanges for run in runs)):
            # Copies, as the log may not have written the originals yet.
            exchanges[:] = [msgspec.structs.replace(row, prompt=None) for row in exchanges]

    def mark_undecided(self, code: str, detail: str | None) -> None:
        self.why = [code]
        self.detail = detail
        self.is_undecided = True

    @property
    def ended_early(self) -> bool:
        """Whether the target crashed or ran out of time."""
        return self.why in (["crashed"], ["timeout"])

    @property
    def answered(self) -> list[Exchange]:
        return [exchange for exchange in self.exchanges if exchange.outcome == "ok"]

    def tokens(self, direction: Literal["tokens_in", "tokens_out"]) -> int | None:
        counts = [
            getattr(exchange, direction) for exchange in self.answered if exchange.api and exchange.source != "stub"
        ]
        return None if None in counts else sum(counts)

    def usage(self, figure: Usage, prices: PriceList) -> int | Fraction | None:
        """What its model calls spent, or None if one of them does not tell."""
        if figure in ("tokens_in", "tokens_out"):
            return self.tokens(figure)
        if figure == "calls":
            return len(self.answered)
        paid = [row for row in self.answered if row.source != "stub" and (row.api or row.tokens_in is not None)]
        if figure == "latency_ms":
            times = [row.provider_ms for row in paid]
            return None if None in times else sum(filter(None, times))
        costs = list(map(prices.cost, paid))
        if None in costs or self.tokens("tokens_out") is None:
            return None
        return round(Fraction(sum(filter(None, costs))), 8)


@dataclass(slots=True)
class CaseResult:
    """All the trials of one case."""

    case: Case
    # The same case in the baseline.
    before: BaselineCase | None
    # A round is `repeat` trials, and passes if all do. Rounds after the first are confirmations.
    rounds: list[list[Trial]] = field(default_factory=list)
    # Set when the sequential test has shown that failures are not chance.
    needs_every_round: bool = False

    @property
    def used_a_stub(self) -> bool:
        return any(each.source == "stub" for trial in self.trials for each in trial.exchanges + trial.judging)

    @property
    def trials(self) -> list[Trial]:
        return [trial for trials in self.rounds for trial in trials]

    @property
    def is_undecided(self) -> bool:
        return any(trial.is_undecided for trial in self.trials)

    @property
    def is_flaky(self) -> bool:
        return len({not trial.why for trial in self.trials if not trial.is_undecided}) > 1

    @property
    def passed(self) -> bool:
        """Whether the case passed: at least half of its rounds did, or all of them if it is critical."""
        if self.is_undecided or ((self.is_critical or self.needs_every_round) and self.why):
            return False
        good = sum(not any(trial.why for trial in trials) for trials in self.rounds)
        return 2 * good >= len(self.rounds)

    @property
    def is_critical(self) -> bool:
        """Whether the case is critical, now or in the baseline. Unmarking it counts once a new baseline is saved."""
        return self.case.critical or (self.before is not None and self.before.critical)

    @property
    def why(self) -> list[str]:
        codes = dict.fromkeys(code for trial in self.trials for code in trial.why)
        return [*codes, "flaky"] if self.is_flaky else list(codes)

    @property
    def main_trial(self) -> Trial:
        """The trial that best explains the result."""
        return max(self.trials, key=lambda trial: (trial.is_undecided, bool(trial.why), bool(trial.doubts)))

    @property
    def change(self) -> Change:
        if self.before is None:
            return "new"
        if self.is_undecided or self.passed == self.before.passed:
            return "same"
        return "fixed" if self.passed else "broke"

    @property
    def is_accepted_failure(self) -> bool:
        """Whether the baseline holds this very failure: the same question, expectation, reasons and answers."""
        if self.before is None or self.before.passed or self.expectation_changed or self.input_changed:
            return False
        # An older baseline lists no answers, and accepts any until it is saved again.
        has_answers = not self.before.answers or all(self.baseline_has(trial) for trial in self.trials if trial.why)
        return has_answers and set(self.why) - {"flaky"} <= set(self.before.why)

    def baseline_has(self, trial: Trial) -> bool:
        """Whether the baseline holds the trial's answer to the same question and expectation."""
        if self.before is None or self.expectation_changed or self.input_changed:
            return False
        if self.before.answers:
            return trial.answer_key is None or trial.answer_key.answer in self.before.answers
        return bool(self.before.got == trial.got)

    @property
    def expectation_changed(self) -> bool:
        return self.before is not None and self.before.expected not in (None, digest(self.case.expected))

    @property
    def input_changed(self) -> bool:
        return self.before is not None and self.before.input not in (None, digest(self.case.input))

    def tokens(self, direction: Literal["tokens_in", "tokens_out"] = "tokens_in") -> Fraction | None:
        return mean(trial.tokens(direction) for trial in self.rounds[0])

    def usage(self, figure: Usage, prices: PriceList) -> Fraction | None:
        return mean(trial.usage(figure, prices) for trial in self.rounds[0])

    def as_baseline(self, redactor: ReportRedactor, prices: PriceList) -> BaselineCase:
        answer = self.main_trial.got
        got, numbering = redactor.for_case(self.case, answer).for_baseline(answer)
        saved = BaselineCase(
            passed=self.passed,
            critical=self.case.critical,
            input=digest(self.case.input),
            expected=digest(self.case.expected),
            why=self.why,
            got=got,
            numbering=numbering,
            answers=sorted({trial.answer_key.answer for trial in self.trials if trial.answer_key}),
        )
        # What a case spent before it crashed is no measure of what it needs.
        if not self.main_trial.ended_early:
            for figure in USAGES:
                if (value := self.usage(figure, prices)) is not None:
                    setattr(saved, figure, as_number(value))
        return saved


@dataclass(frozen=True, slots=True)
class RuleMessage:
    """Why a rule failed, or why it was skipped."""

    rule: Rule
    message: str


@dataclass
class SuiteResult:
    """A candidate's cases, and what the rules made of them."""

    suite: Suite
    version: str | None
    fingerprint: str | None
    model: str | None
    baseline: Baseline | None
    cases: list[CaseResult]
    failures: list[RuleMessage] = field(default_factory=list)
    skipped: list[RuleMessage] = field(default_factory=list)
    undecided: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: list[RuleMessage] = field(default_factory=list)

    @cached_property
    def prices(self) -> PriceList:
        return PriceList(self.suite.settings.fixed_path(".playhead/prices.json"))

    @property
    def exit_code(self) -> int:
        if self.baseline is None and not self.undecided:
            return 2
        if self.failures:
            return 1
        return 3 if self.undecided else 0

    @property
    def failed_rules(self) -> set[Rule]:
        return {failure.rule for failure in self.failures}

    @property
    def trials(self) -> list[Trial]:
        return [trial for case in self.cases for trial in case.trials]

    @property
    def exchanges(self) -> list[Exchange]:
        return [exchange for trial in self.trials for exchange in trial.exchanges]

    def totals(self) -> Totals:
        """The figures for one pass over the set, however often its cases were repeated."""
        trials = [trial for case in self.cases for trial in case.rounds[0] if not trial.is_undecided]
        decided = [case for case in self.cases if not case.is_undecided]
        answered = [exchange for trial in trials for exchange in trial.answered if exchange.tokens_in is not None]
        costs = list(map(self.prices.cost, answered))
        return Totals(
            cases=len(self.cases),
            accuracy=float(Fraction(sum(case.passed for case in self.cases), len(self.cases))),
            valid_json=_float(mean(trial.is_json for trial in trials if trial.is_json is not None)),
            tokens_in_mean=_float(mean(case.tokens() for case in decided)),
            tokens_out_mean=_float(mean(case.tokens("tokens_out") for case in decided)),
            latency_ms_mean=_float(mean(sum(row.provider_ms or 0 for row in trial.answered) for trial in trials)),
            cost=None if None in costs or not costs else round(sum(filter(None, costs)) / self.suite.table.repeat, 8),
        )

    def as_baseline(self, redactor: ReportRedactor) -> Baseline:
        totals = self.totals()
        figures = msgspec.structs.asdict(totals)
        rounded = {name: round(value, 6) for name, value in figures.items() if value is not None}
        return Baseline(
            format=FORMAT,
            version=self.version,
            fingerprint=self.fingerprint,
            model=self.model,
            scoring=self.suite.scoring(),
            totals=msgspec.structs.replace(totals, **rounded),
            cases={result.case.id: result.as_baseline(redactor, self.prices) for result in self.cases},
            retired=self.baseline.retired if self.baseline else {},
        )


def mean(values: Iterable[int | Fraction | None]) -> Fraction | None:
    """The exact mean, or None unless every value is known."""
    listed = list(values)
    if len(listed) == 1:
        return None if listed[0] is None else Fraction(listed[0])
    # Adding fractions is slow, and nearly all of these are integers.
    known = [value.numerator if value.denominator == 1 else value for value in listed if value is not None]
    return Fraction(sum(known), len(known)) if known and len(known) == len(listed) else None


def as_number(value: Fraction) -> int | float:
    """The fraction as a baseline stores it."""
    return int(value) if value.denominator == 1 else float(value)


def _float(value: Fraction | None) -> float | None:
    return None if value is None else float(value)
