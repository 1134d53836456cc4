"""The checks that each matcher in a suite's `expect` stands for."""

from functools import partial

from playhead import jsonio
from playhead.contract.shape import json_type
from playhead.errors import PlayheadError
from playhead.jsonio import ABSENT, Json, field_at
from playhead.testing.judging import Doubt
from playhead_gate.golden.cases import Case
from playhead_gate.judges import JudgeInput, JudgeVerdict, RubricJudge, load_judge
from playhead_gate.scoring.calls import check_calls
from playhead_gate.scoring.cells import has_digits_of, value_of
from playhead_gate.scoring.check import RIGHT, Check, CheckResult, JudgedCheck, Observed, wrong
from playhead_gate.scoring.matchers import as_list, matches
from playhead_gate.scoring.user_code import UserFunction
from playhead_gate.suite import CALL_MATCHERS, Matcher, MatcherTable, Suite, is_judged


class FieldChecks:
    """One expected field's checks. Its scorer or judge is loaded at once, so a fault is found before any spending."""

    def __init__(self, suite: Suite, name: str, matcher: Matcher) -> None:
        self._suite = suite
        self._name = name
        self._matcher = matcher
        self._subject = f"`{name}`" if suite.wants_json else "The reply"
        self.checks = self._load_checks()

    def got(self, observed: Observed) -> Json:
        """The reply's field, which in prose is the whole reply."""
        return field_at(observed.value, self._name) if self._suite.wants_json else observed.reply.strip()

    def _load_checks(self) -> list[Check]:
        suite = self._suite
        matcher = self._matcher
        if matcher in CALL_MATCHERS:
            return [partial(check_calls, self._name, str(matcher))]
        if is_judged(matcher):
            return [self._check_present, self._judged_check()]
        if isinstance(matcher, MatcherTable) and matcher.scorer:
            location = f"{suite.location}.expect.{self._name}.scorer"
            scorer = UserFunction(matcher.scorer, suite.settings.folder, location, suite.table.timeout)
            return [self._check_present, partial(self._check_by_scorer, scorer)]
        return [self._check_present, self._check_value]

    def _judged_check(self) -> JudgedCheck:
        suite = self._suite
        judge = load_judge(suite.table.judge, suite.settings, f"{suite.location}.judge", suite.table.timeout)

        async def lacks_a_fact(case: Case, observed: Observed) -> JudgeVerdict:
            verdicts = []
            for fact in as_list(case.expected[self._name]):
                verdicts.append(await judge.lacks(self._judge_input(case, observed), jsonio.to_text(fact)))
                if verdicts[-1].is_fault and verdicts[-1].is_sure:
                    return verdicts[-1]
            return max(verdicts, key=lambda verdict: verdict.is_fault)

        if not isinstance(self._matcher, MatcherTable):
            return JudgedCheck(judge, "wrong_answer", f"{self._subject} does not say what is expected.", lacks_a_fact)
        if not isinstance(judge, RubricJudge):
            problem = f"the judge {judge.name} cannot follow the rubric of `{self._name}`"
            raise PlayheadError(f'{suite.location}: {problem}. Set judge = {{ upstream = "...", model = "..." }}.')
        rubric = self._matcher.rubric or ""

        async def breaks_rubric(case: Case, observed: Observed) -> JudgeVerdict:
            expected = case.expected[self._name]
            text = "" if expected is None or expected is True else jsonio.to_text(expected)
            return await judge.breaks_rubric(self._judge_input(case, observed), rubric, text)

        return JudgedCheck(judge, "unmet_rubric", f"{self._subject} does not meet the rubric: {rubric}", breaks_rubric)

    def _judge_input(self, case: Case, observed: Observed) -> JudgeInput:
        question = jsonio.to_text(case.display_input)
        return JudgeInput(question, jsonio.to_text(self.got(observed)), observed.judge_client)

    async def _check_present(self, case: Case, observed: Observed) -> CheckResult:
        got = self.got(observed)
        if got is ABSENT:
            return wrong("missing_field", f"The reply has no {self._subject}.")
        if is_judged(self._matcher) and (got is None or not jsonio.to_text(got).strip()):
            return wrong("wrong_answer", f"{self._subject} is empty.")
        return RIGHT

    async def _check_value(self, case: Case, observed: Observed) -> CheckResult:
        got = self.got(observed)
        expected = case.expected[self._name]
        if not self._suite.wants_json and self._matcher in ("exact", "one_of"):
            # Prose is compared without the space around it.
            expected = jsonio.map_texts(expected, str.strip) if self._matcher == "one_of" else _stripped(expected)
        if got is ABSENT or any(matches(self._matcher, expected, value) for value in self._readings(case, got)):
            return RIGHT
        problem = "holds something that it must not" if self._matcher == "excludes" else "is not as expected"
        return wrong("wrong_value", f"{self._subject} {problem}.")

    async def _check_by_scorer(self, scorer: UserFunction, case: Case, observed: Observed) -> CheckResult:
        got = self.got(observed)
        fault = None if got is ABSENT else await scorer(got, case.expected[self._name])
        if isinstance(fault, Doubt):
            return CheckResult("doubt", "wrong_value", fault.reason)
        return RIGHT if fault is None else wrong("wrong_value", f"{self._subject}: {fault}")

    def _readings(self, case: Case, got: Json) -> list[Json]:
        """The values that a field may stand for. Neither a cell nor prose tells the number 1 from the text "1"."""
        is_untyped = case.row.is_text or not self._suite.wants_json
        if not (isinstance(got, str) and is_untyped) or self._matcher == "excludes":
            return [got]
        value = value_of(got)
        needs_same_digits = case.row.is_text and json_type(value) is float and self._matcher in ("exact", "one_of")
        if needs_same_digits and not has_digits_of(field_at(case.row.fields, self._name), got):
            return [got]
        return [got, value]


def _stripped(value: Json) -> Json:
    return value.strip() if isinstance(value, str) else value
