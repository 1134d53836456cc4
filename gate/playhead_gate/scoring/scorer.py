"""What each kind of suite must provide."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

from playhead.errors import PlayheadError
from playhead.jsonio import Json, Object
from playhead_gate.golden import open_sheet
from playhead_gate.golden.cases import Case
from playhead_gate.golden.sheet import Columns, Row, Sheet
from playhead_gate.run.results import AnswerKey
from playhead_gate.scoring.check import Check, Observed
from playhead_gate.suite import Suite


class Scorer(ABC):
    """Says what a golden set's row means, and when a reply is right."""

    columns: Columns
    # What a trial's `decided_by` says when no judge was asked.
    decided_by: str | None = None

    def __init__(self, suite: Suite) -> None:
        self.suite = suite

    @abstractmethod
    def case(self, row: Row) -> Case:
        """The case that a row stands for. Raises `PlayheadError` for a row that is wrong."""

    @abstractmethod
    def checks(self, case: Case) -> list[Check]:
        """The case's checks, in the order in which they run."""

    @abstractmethod
    def got(self, case: Case, observed: Observed) -> Json:
        """The part of the reply that reports show and baselines keep."""

    @abstractmethod
    def propose_case(self, question: str, reply: str | None, sources: Sequence[str]) -> dict[str, str]:
        """A new case for someone to correct: its fields, as text."""

    @abstractmethod
    def row_fields(self, fields: Mapping[str, str]) -> Object:
        """A new row's fields, from the text that someone typed."""

    def answer_key(self, case: Case, observed: Observed) -> AnswerKey | None:
        """What a person's verdict on the reply would apply to. None if people cannot rule on it."""
        return None

    def open(self) -> Sheet:
        return open_sheet(self.suite.golden_file, self.columns)

    def cases(self, rows: Sequence[Row]) -> list[Case]:
        """The rows' cases. There is at least one, and no id appears twice."""
        cases: dict[str, Case] = {}
        for row in rows:
            case = self.case(row)
            if earlier := cases.get(case.id):
                what = f"the id `{case.id}`" if row.fields.get("id") not in (None, "") else "this input"
                raise PlayheadError(
                    f"{row.location}: {what} is also at {earlier.location}. Give each case its own `id`."
                )
            cases[case.id] = case
        if not cases:
            raise PlayheadError(
                f"{self.suite.golden_file}: the golden set is empty, and an empty set proves nothing. Add a case."
            )
        return list(cases.values())
