"""What each kind of suite must provide."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from playhead.errors import PlayheadError
from playhead.jsonio import Json, Object
from playhead_gate.golden import open_sheet
from playhead_gate.golden.cases import Case
from playhead_gate.golden.sheet import Columns, Row, Sheet, raise_all
from playhead_gate.run.results import AnswerKey
from playhead_gate.scoring.check import Check, Observed
from playhead_gate.suite import Suite


class UniqueKey(NamedTuple):
    """A value that no two cases may share, with the words for an error when they do."""

    name: str
    value: str
    cure: str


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
    def input_names(self, cases: Sequence[Case]) -> list[str]:
        """The input fields of a new case beside these."""

    @abstractmethod
    def propose_expected(self, reply: str | None, calls: Sequence[Object], sources: Sequence[str]) -> dict[str, str]:
        """The other fields of a new case that would pass on this reply, as text."""

    @abstractmethod
    def choices(self, cases: Sequence[Case]) -> dict[str, list[str]]:
        """For some fields of a new case, the values to pick from."""

    @abstractmethod
    def row_fields(self, fields: Mapping[str, str]) -> Object:
        """A new row's fields, from the text that someone typed."""

    def answer_key(self, case: Case, observed: Observed) -> AnswerKey | None:
        """What a person's verdict on the reply would apply to. None if people cannot rule on it."""
        return None

    def open(self) -> Sheet:
        return open_sheet(self.suite.golden_file, self.columns)

    def cases(self, rows: Sequence[Row]) -> list[Case]:
        """The rows' cases. There is at least one, and none appears twice. An error lists every row that is wrong."""
        cases = []
        problems = []
        first_with: dict[tuple[str, str], Row] = {}
        for row in rows:
            try:
                case = self.case(row)
            except PlayheadError as error:
                problems.append(str(error))
                continue
            cases.append(case)
            for key in self.unique_keys(case):
                earlier = first_with.setdefault((key.name, key.value), row)
                if earlier is not row:
                    problems.append(f"{row.location}: {key.name} is also at {earlier.location}. {key.cure}")
                    break
        raise_all(problems)
        if not cases:
            raise PlayheadError(
                f"{self.suite.golden_file}: the golden set is empty, and an empty set proves nothing. Add a case."
            )
        return cases

    def unique_keys(self, case: Case) -> list[UniqueKey]:
        name = "this input" if case.row.fields.get("id") in (None, "") else f"the id `{case.id}`"
        return [UniqueKey(name, case.id, "Give each case its own `id`.")]
