"""A suite's cases."""

import difflib
import hashlib
import json
from dataclasses import dataclass

from playhead.errors import PlayheadError
from playhead.jsonio import Json, Object
from playhead_gate.golden.rows import Row, read_rows
from playhead_gate.matchers import ABSENT, check_expectation, field_at
from playhead_gate.suite import Suite

_OWN_FIELDS = ("id", "critical")


@dataclass(frozen=True, slots=True)
class Case:
    id: str
    place: str
    input: Object
    expected: Object
    critical: bool = False

    @property
    def shown_input(self) -> Json:
        return next(iter(self.input.values())) if len(self.input) == 1 else self.input


def digest(value: Json) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def load_cases(suite: Suite) -> list[Case]:
    cases: dict[str, Case] = {}
    for row in read_rows(suite.golden_file):
        case = _case(suite, row)
        if earlier := cases.get(case.id):
            what = f"the id `{case.id}`" if row.fields.get("id") not in (None, "") else "this input"
            raise PlayheadError(f"{row.place}: {what} is also at {earlier.place}. Give each case its own `id`.")
        cases[case.id] = case
    return list(cases.values())


def _case(suite: Suite, row: Row) -> Case:
    expected = {name: _required(row, name, "expected") for name in suite.matchers}
    for name, matcher in suite.matchers.items():
        check_expectation(matcher, expected[name], f"{row.place}, field `{name}`")
    inputs = {name: _required(row, name, "input") for name in _input_names(suite, row)}
    case_id = row.fields.get("id")
    if isinstance(case_id, bool) or not isinstance(case_id, str | int | None):
        raise PlayheadError(f"{row.place}: `id` is neither text nor a whole number. Correct it.")
    case_id = digest(inputs) if case_id in (None, "") else str(case_id)
    return Case(case_id, row.place, inputs, expected, _is_critical(suite, row))


def _is_critical(suite: Suite, row: Row) -> bool:
    # Other fields are free, so a slip of the finger would quietly unguard the cases that matter most.
    for name, value in row.fields.items():
        is_near = value is True and difflib.get_close_matches(name.strip().lower(), ["critical"], cutoff=0.85)
        if is_near and name != "critical" and name not in suite.matchers:
            raise PlayheadError(f"{row.place}: unknown mark `{name}`. Did you mean `critical`?")
    if (critical := row.fields.get("critical") or False) not in (True, False):
        raise PlayheadError(f"{row.place}: `critical` is neither true nor false. Correct it.")
    return bool(critical)


def _input_names(suite: Suite, row: Row) -> list[str]:
    named = suite.table.input
    names = [named] if isinstance(named, str) else named or []
    if leaked := next((name for name in names if _overlaps_expected(suite, name)), None):
        raise PlayheadError(
            f"{suite.place}.input: `{leaked}` is also expected, which gives the answer away. Remove it."
        )
    names = names or [name for name in row.fields if name not in _OWN_FIELDS and not _overlaps_expected(suite, name)]
    if not names:
        raise PlayheadError(f"{row.place}: the case has no input. Add a field besides the expected ones.")
    return names


def _overlaps_expected(suite: Suite, name: str) -> bool:
    return any(f"{name}.".startswith(f"{other}.") or other.startswith(f"{name}.") for other in suite.matchers)


def _required(row: Row, name: str, role: str) -> Json:
    value = field_at(row.fields, name)
    if value is ABSENT:
        raise PlayheadError(f"{row.place}: the {role} field `{name}` is missing. Add it to this case.")
    return value
