"""Sums by the hour, which let a question about a million exchanges read a few thousand rows."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from operator import attrgetter

from playhead.audit.exchange import Exchange
from playhead.database.store import Connection, Values, insert_sql

_LABELS = ("app", "upstream", "model", "contract", "source", "outcome", "verdict", "tariff")
_KEY = ("hour", *_LABELS, "handoff", "in_run")
_SUMS = ("exchanges", "tokens_in", "tokens_out", "tokens_cached", "tokens_written")
_ADD = (
    f"{insert_sql('hourly', _KEY + _SUMS)} on conflict ({', '.join(_KEY)}) do update set "
    f"{', '.join(f'{name} = hourly.{name} + excluded.{name}' for name in _SUMS)}"
)
_labels_of = attrgetter(*_LABELS)
_tokens_of = attrgetter(*_SUMS[1:])


def exchanges_as_sums(db: Connection, more: Sequence[str] = ()) -> str:
    """A query for single exchanges in the shape of the sums, with `more` of their columns."""
    labels = [f"coalesce({db.column(name)}, '') as {name}" for name in _LABELS]
    flags = ["coalesce(handoff, 0) as handoff", "case when run is null then 0 else 1 end as in_run"]
    sums = ["1 as exchanges", *(f"coalesce({db.column(name)}, 0) as {name}" for name in _SUMS[1:])]
    return f"select {', '.join(['substr(at, 1, 13) as hour', *labels, *flags, *sums, *more])} from exchange_log"


def add(db: Connection, exchanges: list[Exchange]) -> None:
    """Adds new exchanges to their hours' sums."""
    sums: dict[tuple[object, ...], list[int]] = {}
    for row in exchanges:
        key = (
            row.at[:13],
            *[label or "" for label in _labels_of(row)],
            int(row.handoff is True),
            int(row.run is not None),
        )
        totals = sums.setdefault(key, [0] * len(_SUMS))
        for index, count in enumerate((1, *_tokens_of(row))):
            totals[index] += count or 0
    db.execute_many(_ADD, [(*key, *totals) for key, totals in sums.items()])


def subtract(db: Connection, where: str, values: Values, first: str, last: str) -> None:
    """Subtracts the exchanges that `where` selects, before they are deleted. They date from `first` to `last`."""
    rows = db.execute(f"{exchanges_as_sums(db)} where {where}", values).fetchall()
    db.execute_many(_ADD, [(*row[: len(_KEY)], *(-count for count in row[len(_KEY) :])) for row in rows])
    db.execute("delete from hourly where hour >= ? and hour <= ? and exchanges = 0", [first[:13], last[:13]])


def between(db: Connection, since: str | None, until: str | None) -> tuple[str, Values]:
    """A query for a period: whole hours from their sums, and the partial hours at its ends from single exchanges."""
    since = since or "0001-01-01T00"
    until = until or "9998-12-31T00"
    first_whole_hour = _next_hour(since)
    last_partial_hour = max(until[:13], first_whole_hour)
    partial = f"{exchanges_as_sums(db)} where at >= ? and at < ?"
    whole = f"select {db.select_list(_KEY + _SUMS)} from hourly where hour >= ? and hour < ?"
    sql = f"{whole} union all {partial} union all {partial}"
    return sql, [first_whole_hour, until[:13], since, min(first_whole_hour, until), last_partial_hour, until]


def _next_hour(at: str) -> str:
    return (datetime.fromisoformat(min(at[:13], "9999-12-31T00")) + timedelta(hours=1)).isoformat()[:13]
