"""A case: what is asked, and what is expected."""

import hashlib
import json
from dataclasses import dataclass

from playhead.errors import PlayheadError
from playhead.jsonio import Json, Object
from playhead.words import folded, yes_or_no
from playhead_gate.golden.sheet import Row


@dataclass(frozen=True, slots=True)
class Case:
    id: str
    row: Row
    input: Object
    expected: Object
    critical: bool = False
    topic: str | None = None

    @property
    def location(self) -> str:
        return self.row.location

    @property
    def fingerprint(self) -> str:
        """A digest of all in its row that a result depends on."""
        return digest([self.input, self.expected])

    @property
    def display_input(self) -> Json:
        """The input as people see it: the value alone when there is one field."""
        return next(iter(self.input.values())) if len(self.input) == 1 else self.input


def digest(value: Json) -> str:
    """A short hash of a value. Baselines hold these, so it cannot change."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def make_case(row: Row, inputs: Object, expected: Object, topic: str | None = None) -> Case:
    case_id = row.fields.get("id")
    if isinstance(case_id, bool) or not isinstance(case_id, str | int | None):
        raise PlayheadError(f"{row.location}: `id` is neither text nor a whole number. Correct it.")
    return Case(
        digest(inputs) if case_id in (None, "") else str(case_id), row, inputs, expected, _is_critical(row), topic
    )


def _is_critical(row: Row) -> bool:
    critical = row.fields.get("critical") or False
    if row.is_text:
        word = folded(str(critical or ""))
        critical = yes_or_no(word) if word else False
    if critical not in (True, False):
        raise PlayheadError(f"{row.location}: `critical` is neither true nor false. Correct it.")
    return bool(critical)
