"""The usual kind of suite: a case is right when every expected field of the reply is."""

import difflib
import re
from collections.abc import Mapping, Sequence

from playhead import jsonio
from playhead.contract.parsing import parse
from playhead.errors import PlayheadError
from playhead.jsonio import ABSENT, Json, Object, field_at, field_steps
from playhead.words import BOOLEANS, plain_number
from playhead_gate.golden.cases import Case, make_case
from playhead_gate.golden.sheet import Columns, Row
from playhead_gate.run.client import JudgeClient
from playhead_gate.run.results import Trial
from playhead_gate.scoring.matchers import check_expectation, matches
from playhead_gate.scoring.scorer import Scorer
from playhead_gate.suite import Matcher, Suite

_OWN_FIELDS = ("id", "critical")
# The ways in which spreadsheets write a number. "1,234" is none of them, since it could mean either thing.
_SHEET_NUMBER = re.compile(
    r"""-?(
        \d{1,3} (,\d{3})+ \.\d+          # 1,234.5
      | \d{1,3} (,\d{3}){2,}             # 1,234,567
      | \d{1,3} (\.\d{3})+ ,\d+          # 1.234,5
      | \d{1,3} ([ ]\d{3})+ ([.,]\d+)?   # 1 234,5
      | \d+ ,(?!\d{3}$) \d+              # 12,5
    )""",
    re.VERBOSE,
)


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
        required = [*self._inputs, *self._matchers]
        self.columns = Columns(dict.fromkeys([*_OWN_FIELDS, *required], ()), required)

    def case(self, row: Row) -> Case:
        expected = {name: _required(row, name, "expected") for name in self._matchers}
        for name, matcher in self._matchers.items():
            expected[name] = _from_cell(expected[name], matcher) if row.is_text else expected[name]
            check_expectation(matcher, expected[name], f"{row.location}, field `{name}`")
        names = self._input_names(row)
        if not names:
            raise PlayheadError(f"{row.location}: the case has no input. Add a field besides the expected ones.")
        self._check_marks(row)
        return make_case(row, {name: _required(row, name, "input") for name in names}, expected)

    async def compare(self, case: Case, reply: str, trial: Trial, judge_client: JudgeClient) -> None:
        if self.suite.wants_json:
            value = parse(reply).value
            trial.is_json = isinstance(value, dict)
            if not trial.is_json:
                trial.why = ["not_json"]
                trial.got = reply
                return
            got = {name: field_at(value, name) for name in self._matchers}
            trial.got = {name: field for name, field in got.items() if field is not ABSENT}
        else:
            trial.got = reply.strip()
            got = dict.fromkeys(self._matchers, trial.got)
        codes = (self._fault(case, name, field) for name, field in got.items())
        trial.why = list(dict.fromkeys(filter(None, codes)))

    def propose_case(self, question: str, reply: str | None, sources: Sequence[str]) -> dict[str, str]:
        names = self._inputs or list(self.cases(self.open().rows)[0].input)
        value = parse(reply or "").value
        got = {name: field_at(value, name) if self.suite.wants_json else reply for name in self._matchers}
        expected = {name: "" if field in (ABSENT, None) else jsonio.to_text(field) for name, field in got.items()}
        return {"id": ""} | dict.fromkeys(names, "") | {names[0]: question} | expected

    def row_fields(self, fields: Mapping[str, str]) -> Object:
        given = {name: text for name, text in fields.items() if text.strip()}
        matchers: dict[str, Matcher] = {} if self.open().is_text else {"critical": "exact", **self._matchers}
        return {name: _from_cell(text, matchers[name]) if name in matchers else text for name, text in given.items()}

    def _fault(self, case: Case, name: str, got: Json) -> str | None:
        if got is ABSENT:
            return "missing_field"
        # Neither a cell nor prose tells the number 1 from the text "1", so there either will do.
        is_untyped = isinstance(got, str) and (case.row.is_text or not self.suite.wants_json)
        values = [got, _value_of(got)] if is_untyped else [got]
        is_right = any(matches(self._matchers[name], case.expected[name], value) for value in values)
        return None if is_right else "wrong_value"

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


def _from_cell(text: str, matcher: Matcher) -> Json:
    if matcher in ("one_of", "contains") and not text.startswith("["):
        items = [item.strip() for item in text.split("|")]
        return list(map(_value_of, items)) if matcher == "one_of" else items
    return text if matcher == "pattern" else _value_of(text)


def _value_of(text: str) -> Json:
    """The number, boolean or JSON that a text stands for, or else the text itself."""
    if text.lower() in BOOLEANS:
        return BOOLEANS[text.lower()]
    try:
        return jsonio.strict_loads(plain_number(text) if _SHEET_NUMBER.fullmatch(text) else text)
    except ValueError:
        return text
