"""Which rows of the log are wanted. The command line and the console's URLs name the filters alike."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Self, get_args

from playhead import clock
from playhead.audit.derived import hourly, search
from playhead.audit.exchange import Outcome, Verdict
from playhead.contract.verdict import ReasonCode
from playhead.database.store import Connection, Values
from playhead.errors import PlayheadError, suggest
from playhead.words import yes_or_no

CHOICES = {"reason": get_args(ReasonCode), "verdict": get_args(Verdict), "outcome": get_args(Outcome)}
_EXCHANGE_ID = re.compile("[0-9a-f]{19}")


@dataclass
class Where:
    """The conditions of a `where` clause, and the values of their parameters."""

    conditions: list[str] = field(default_factory=list)
    values: list[Any] = field(default_factory=list)

    def add(self, condition: str, *values: Any) -> None:
        self.conditions.append(condition)
        self.values += values

    def __str__(self) -> str:
        return " and ".join(self.conditions) or "1 = 1"


@dataclass(frozen=True)
class Filter:
    """A choice of rows. A field that is not set matches every row."""

    since: str | None = None
    until: str | None = None
    app: str | None = None
    model: str | None = None
    contract: str | None = None
    conversation: str | None = None
    run: str | None = None
    trace_id: str | None = None
    reason: str | None = None
    verdict: str | None = None
    outcome: str | None = None
    text: str | None = None
    handoff: bool = False
    # Replays and runs too. Without it, only live traffic outside runs.
    all: bool = False

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        """The filter that a person typed. Empty values and unknown names are ignored."""
        values = {each.name: given[each.name] for each in fields(cls) if given.get(each.name)}
        for name, value in values.items():
            if name in ("handoff", "all"):
                values[name] = yes_or_no(str(value)) is not False
            elif name in ("since", "until"):
                values[name] = clock.moment(value, name, is_end=name == "until")
            elif name in CHOICES and value not in CHOICES[name]:
                raise PlayheadError(f"There is no {name} `{value[:40]}`. {suggest(value, CHOICES[name])}")
            else:
                values[name] = value.replace("\0", " ").encode(errors="replace").decode()
        if "text" in values:
            values["text"] = values["text"].strip() or values["text"]
        return cls(**values)

    @property
    def names_its_exchanges(self) -> bool:
        """Whether it asks for one exchange, conversation, run or trace, whose replays are then wanted too."""
        return bool(self.conversation or self.run or self.trace_id or _EXCHANGE_ID.fullmatch(self.text or ""))

    @property
    def is_backwards(self) -> bool:
        """Whether its period ends before it begins, so that nothing can match."""
        return bool(self.since and self.until and self.since >= self.until)

    def where_exchanges(self, db: Connection, search_after: int = 0) -> Where:
        """The conditions on `exchange_log`. A text search skips exchanges up to number `search_after`."""
        where = self._where_shared_columns()
        self._add_exchange_conditions(db, where, search_after)
        if self.reason:
            where.add("id in (select exchange_id from refusal_log where reason = ?)", self.reason)
        return where

    def where_refusals(self, db: Connection, search_after: int = 0) -> Where:
        """The conditions on `refusal_log`."""
        where = self._where_shared_columns()
        of_exchange = Where()
        self._add_equal(where, "reason")
        self._add_exchange_conditions(db, of_exchange, search_after)
        if of_exchange.conditions:
            where.add(
                f"exists (select 1 from exchange_log where id = exchange_id and {of_exchange})", *of_exchange.values
            )
        return where

    def from_sums(self, db: Connection, more: Sequence[str] = ()) -> tuple[str, Values]:
        """The SQL that follows `from`, and its values, for the matching rows in the shape of `hourly`.

        Asking for `more` of an exchange's columns makes it read single exchanges, which is slower.
        """
        if self.reason or self.text or self.names_its_exchanges or more:
            where = self.where_exchanges(db)
            return f"({hourly.exchanges_as_sums(db, more)} where {where}) as sums", where.values
        where = Where([] if self.all else ["source = 'live' and in_run = 0"])
        self._add_equal(where, "app", "model", "contract")
        self._add_exchange_conditions(db, where)
        period, values = hourly.between(db, self.since, self.until)
        return f"({period}) as sums where {where}", [*values, *where.values]

    def where_drafts(self) -> Where:
        """The conditions on `draft_log`."""
        where = self._where_in_period()
        self._add_equal(where, "app", "contract")
        return where

    def where_turned_away(self) -> Where:
        """The conditions on `turned_away`. An hour counts whole if any of it is in the period."""
        where = Where()
        if self.since:
            where.add("hour >= ?", self.since[:13])
        if self.until:
            where.add("hour || ':00:00.000Z' < ?", self.until)
        self._add_equal(where, "app")
        return where

    def _where_shared_columns(self) -> Where:
        where = self._where_in_period()
        self._add_equal(where, "app", "model", "contract")
        if not (self.all or self.names_its_exchanges):
            where.add("source = 'live' and run is null")
        return where

    def _where_in_period(self) -> Where:
        where = Where()
        if self.since:
            where.add("at >= ?", self.since)
        if self.until:
            where.add("at < ?", self.until)
        return where

    def _add_exchange_conditions(self, db: Connection, where: Where, search_after: int = 0) -> None:
        self._add_equal(where, "verdict", "outcome", "run")
        for name in ("conversation", "trace_id"):
            if value := getattr(self, name):
                where.add(f"{db.column(name)} = ?", value)
        if self.handoff:
            where.add("handoff = 1")
        if self.text:
            matches, values = search.matching(db, self.text, search_after)
            if _EXCHANGE_ID.fullmatch(self.text):
                matches += " union select seq from exchange_log where id = ?"
                values = [*values, self.text]
            where.add(f"exchange_log.seq in ({matches})", *values)

    def _add_equal(self, where: Where, *names: str) -> None:
        for name in names:
            if value := getattr(self, name):
                where.add(f"{name} = ?", value)
