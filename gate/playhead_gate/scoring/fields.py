"""The usual kind of suite: a case is right when every expected field of the reply is."""

import difflib
from collections.abc import Mapping, Sequence
from itertools import product

from playhead import jsonio
from playhead.contract.parsing import parse
from playhead.errors import PlayheadError, suggest
from playhead.jsonio import ABSENT, Json, Object, field_at, field_steps
from playhead_gate.golden.cases import Case, make_case
from playhead_gate.golden.sheet import Columns, Row
from playhead_gate.prompts import is_conversation
from playhead_gate.scoring.calls import expected_calls
from playhead_gate.scoring.cells import as_cell, from_cell, value_of
from playhead_gate.scoring.check import RIGHT, Check, CheckResult, JudgedCheck, Observed, wrong
from playhead_gate.scoring.field_checks import FieldChecks
from playhead_gate.scoring.matchers import check_expectation
from playhead_gate.scoring.scorer import Scorer
from playhead_gate.suite import CALL_MATCHERS, Matcher, MatcherTable, Suite

_OWN_FIELDS = ("id", "critical")
_MOST_CHOICES = 50


class FieldsScorer(Scorer):
    def __init__(self, suite: Suite) -> None:
        super().__init__(suite)
        self._matchers = suite.matchers
        named = suite.table.input
        self._inputs = [named] if isinstance(named, str) else named or []
        if leaked := next(filter(self._overlaps_expected, self._inputs), None):
            raise PlayheadError(
                f"{suite.location}.input: `{leaked}` is also expected, which gives the answer away. Remove it."
            )
        self._fields = {name: FieldChecks(suite, name, matcher) for name, matcher in self._matchers.items()}
        needed = [name for name in self._matchers if name not in suite.table.optional and not self._has_rubric(name)]
        spellings = dict.fromkeys([*_OWN_FIELDS, *self._inputs, *self._matchers], ())
        self.columns = Columns(spellings, [*self._inputs, *needed])

    def case(self, row: Row) -> Case:
        expected = {name: value for name in self._matchers if (value := self._expected(row, name)) is not ABSENT}
        if not expected:
            cure = f"Give it one of: {', '.join(self._matchers)}."
            raise PlayheadError(f"{row.location}: the case expects nothing, so it could not fail. {cure}")
        names = self._input_names(row)
        if not names:
            raise PlayheadError(f"{row.location}: the case has no input. Add a field besides the expected ones.")
        self._check_marks(row)
        return make_case(row, {name: _required(row, name, "input") for name in names}, expected)

    def cases(self, rows: Sequence[Row]) -> list[Case]:
        cases = super().cases(rows)
        if not self._inputs:
            self._check_no_input_is_expected(cases)
        return cases

    def checks(self, case: Case) -> list[Check]:
        checks: list[Check] = [_check_json] if self.suite.wants_json else []
        checks += [check for name in case.expected for check in self._fields[name].checks]
        # Judges come last, as they are not asked about a reply that is already wrong.
        return sorted(checks, key=lambda check: isinstance(check, JudgedCheck))

    def got(self, case: Case, observed: Observed) -> Json:
        if not self.suite.wants_json:
            return observed.reply.strip()
        if not isinstance(observed.value, dict):
            return observed.reply
        got = {name: self._fields[name].got(observed) for name in case.expected if name not in self.suite.call_fields}
        return {name: field for name, field in got.items() if field is not ABSENT}

    def input_names(self, cases: Sequence[Case]) -> list[str]:
        return self._inputs or (list(cases[0].input) if cases else [self.suite.table.turns or "input"])

    def propose_expected(self, reply: str | None, calls: Sequence[Object], sources: Sequence[str]) -> dict[str, str]:
        value = parse(reply or "").value
        made = [{call["name"]: call["arguments"]} if call["arguments"] else call["name"] for call in calls]
        expected = {"id": ""}
        for name, matcher in self._matchers.items():
            got = field_at(value, name) if self.suite.wants_json else reply and reply.strip()
            if matcher in CALL_MATCHERS:
                got = made if made and matcher != "never_calls" else None
            expected[name] = "" if got in (ABSENT, None) or matcher == "excludes" else as_cell(got, matcher)
        return expected

    def choices(self, cases: Sequence[Case]) -> dict[str, list[str]]:
        choices = {}
        for name in (name for name, matcher in self._matchers.items() if matcher == "exact"):
            values = self._allowed(name) or [case.expected[name] for case in cases if name in case.expected]
            choices[name] = list(dict.fromkeys(as_cell(value, "exact") for value in values))[:_MOST_CHOICES]
        return choices

    def row_fields(self, fields: Mapping[str, str]) -> Object:
        sheet = self.open()
        given = {name: text.strip() for name, text in fields.items() if text.strip()}
        typed = {name: self._typed(name, text, sheet.rows) for name, text in given.items()}
        for name, matcher in self._matchers.items():
            if matcher == "exact" and name in typed and (allowed := self._allowed(name)) and typed[name] not in allowed:
                problem = (
                    f"the contract {self.suite.table.contract} refuses `{given[name]}`, so the case could never pass"
                )
                raise PlayheadError(f"{name}: {problem}. {suggest(given[name], map(jsonio.to_text, allowed))}")
        return dict(given) if sheet.is_text else typed

    def _typed(self, name: str, text: str, rows: Sequence[Row]) -> Json:
        """The value that someone means by a text. A field that is text in all the other cases stays text."""
        others = [value for row in rows if not row.is_text and (value := field_at(row.fields, name)) is not ABSENT]
        is_always_text = bool(others) and all(isinstance(value, str) for value in others)
        if name not in (*self._matchers, "critical"):
            value = value_of(text)
            is_messages = is_conversation(value) or (name == self.suite.table.turns and isinstance(value, list))
            return value if is_messages or (others and not is_always_text and name != "id") else text
        value = from_cell(text, self._matchers.get(name, "exact"))
        return text if is_always_text and not isinstance(value, str | list | dict) else value

    def _allowed(self, name: str) -> list[Json]:
        """The only values that the suite's contract allows for a field. Empty if it does not list them."""
        if self.suite.table.contract is None:
            return []
        contract = self.suite.settings.contracts[self.suite.table.contract]
        listed = jsonio.dig(contract.allow, name) or jsonio.dig(contract.schema, "properties", name, "enum")
        return list((listed if self.suite.wants_json else contract.one_of) or [])

    def _has_rubric(self, name: str) -> bool:
        matcher = self._matchers[name]
        return isinstance(matcher, MatcherTable) and matcher.rubric is not None

    def _expected(self, row: Row, name: str) -> Json:
        """The row's value for an expected field, or ABSENT if it leaves an optional one out."""
        matcher = self._matchers[name]
        is_optional = name in self.suite.table.optional
        value = field_at(row.fields, name)
        if value is ABSENT or (row.is_text and value == ""):
            if is_optional:
                self._check_not_misspelt(row, name)
                return ABSENT
            # A rubric says what is expected, so the row need not.
            return None if self._has_rubric(name) else _required(row, name, "expected")
        if row.is_text:
            value = from_cell(value, matcher)
        if is_optional and _is_blank(value, matcher):
            return ABSENT
        location = f"{row.location}, field `{name}`"
        check_expectation(matcher, value, location)
        if matcher in CALL_MATCHERS:
            expected_calls(value, location)
        return value

    def _check_not_misspelt(self, row: Row, optional: str) -> None:
        others = [name for name in row.fields if name not in self.columns.spellings]
        for name in others:
            if difflib.get_close_matches(name.strip().lower(), [optional.lower()], cutoff=0.8):
                cure = f"Did you mean `{optional}`? If it is an input, list it in `input`."
                raise PlayheadError(f"{row.location}: unknown field `{name}`. {cure}")

    def _check_no_input_is_expected(self, cases: list[Case]) -> None:
        for name, expected in product(cases[0].input, self._matchers):
            holders = [case for case in cases if expected in case.expected]
            if holders and all(_gives_away(case.row, name, expected) for case in holders):
                problem = f"`{name}` equals `{expected}` in every row, so as an input it gives the answer away"
                cure = f"Name the input fields in suites.{self.suite.name}.input."
                raise PlayheadError(f"{self.suite.golden_file}: {problem}. {cure}")

    def _input_names(self, row: Row) -> list[str]:
        others = (name for name, value in row.fields.items() if value != "" or not row.is_text)
        return self._inputs or [
            name for name in others if name not in _OWN_FIELDS and not self._overlaps_expected(name)
        ]

    def _overlaps_expected(self, name: str) -> bool:
        return any(_overlap(name, expected) for expected in self._matchers)

    def _check_marks(self, row: Row) -> None:
        # Other fields are free, so a slip of the finger would quietly unguard the cases that matter most.
        for name, value in row.fields.items():
            is_near = value is True and difflib.get_close_matches(name.strip().lower(), ["critical"], cutoff=0.85)
            if is_near and name != "critical" and name not in self._matchers:
                raise PlayheadError(f"{row.location}: unknown mark `{name}`. Did you mean `critical`?")


def _overlap(path: str, other: str) -> bool:
    """Whether two fields are the same, or one lies inside the other."""
    return all(step == other_step for step, other_step in zip(field_steps(path), field_steps(other), strict=False))


def _required(row: Row, name: str, role: str) -> Json:
    value = field_at(row.fields, name)
    if value is ABSENT or (row.is_text and value == ""):
        raise PlayheadError(f"{row.location}: the {role} field `{name}` is missing. Add it to this case.")
    return value


def _is_blank(value: Json, matcher: Matcher) -> bool:
    """Whether an optional field's value only stands in for none."""
    if matcher == "exact":
        return False
    can_expect_nothing = matcher == "calls_exactly" or (isinstance(matcher, MatcherTable) and matcher.scorer)
    return value is None or (value in ([], "") and not can_expect_nothing)


def _gives_away(row: Row, name: str, expected: str) -> bool:
    """Whether a field of the row is the expected value, or a whole reply that holds it."""
    value = row.fields.get(name, ABSENT)
    whole_reply = parse(value).value if isinstance(value, str) else value
    answer = field_at(row.fields, expected)
    texts = [jsonio.to_text(each).strip() for each in (value, field_at(whole_reply, expected)) if each is not ABSENT]
    return answer is not ABSENT and jsonio.to_text(answer).strip() in texts


async def _check_json(case: Case, observed: Observed) -> CheckResult:
    if isinstance(observed.value, dict):
        return RIGHT
    return wrong("not_json", "The reply is not a JSON object.", is_final=True)
