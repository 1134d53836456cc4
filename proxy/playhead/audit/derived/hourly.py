"""Sums by the hour, which let a question about a million exchanges read a few thousand rows."""

from datetime import datetime, timedelta

from playhead.audit.exchange import Exchange
from playhead.database.store import Connection, Values, insert_sql

_LABELS = ("app", "upstream", "model", "contract", "source", "outcome", "verdict")
_KEY = ("hour", *_LABELS, "handoff", "in_run")
_SUMS = ("exchanges", "tokens_in", "tokens_out", "tokens_cached")
_ADD = (
    f"{insert_sql('hourly', _KEY + _SUMS)} on conflict ({', '.join(_KEY)}) do update set "
    f"{', '.join(f'{name} = hourly.{name} + excluded.{name}' for name in _SUMS)}"
)
# Single exchanges in the shape of that table.
EXCHANGES_AS_HOURLY = (
    "select substr(at, 1, 13) as hour, "
    + "".join(f"coalesce({name}, '') as {name}, " for name in _LABELS)
    + "coalesce(handoff, 0) as handoff, case when run is null then 0 else 1 end as in_run, 1 as exchanges, "
    + ", ".join(f"coalesce({name}, 0) as {name}" for name in _SUMS[1:])
    + " from exchange_log"
)


def add(db: Connection, exchanges: list[Exchange]) -> None:
    """Adds new exchanges to their hours' sums."""
    sums: dict[tuple[object, ...], tuple[int, int, int, int]] = {}
    for row in exchanges:
        labels = (row.app or "", row.upstream, row.model or "", row.contract or "", row.source, row.outcome)
        key = (row.at[:13], *labels, row.verdict or "", int(row.handoff is True), int(row.run is not None))
        count, tokens_in, tokens_out, cached = sums.get(key, (0, 0, 0, 0))
        sums[key] = (
            count + 1,
            tokens_in + (row.tokens_in or 0),
            tokens_out + (row.tokens_out or 0),
            cached + (row.tokens_cached or 0),
        )
    db.execute_many(_ADD, [key + total for key, total in sums.items()])


def subtract(db: Connection, where: str, values: Values, first: str, last: str) -> None:
    """Subtracts the exchanges that `where` selects, before they are deleted. They date from `first` to `last`."""
    rows = db.execute(f"{EXCHANGES_AS_HOURLY} where {where}", values).fetchall()
    db.execute_many(_ADD, [(*row[: len(_KEY)], *(-count for count in row[len(_KEY) :])) for row in rows])
    db.execute("delete from hourly where hour >= ? and hour <= ? and exchanges = 0", [first[:13], last[:13]])


def between(since: str | None, until: str | None) -> tuple[str, Values]:
    """A query for a period: whole hours from their sums, and the partial hours at its ends from single exchanges."""
    since = since or "0001-01-01T00"
    until = until or "9998-12-31T00"
    first_whole_hour = _next_hour(since)
    last_partial_hour = max(until[:13], first_whole_hour)
    partial = f"{EXCHANGES_AS_HOURLY} where at >= ? and at < ?"
    sql = f"select * from hourly where hour >= ? and hour < ? union all {partial} union all {partial}"
    return sql, [first_whole_hour, until[:13], since, min(first_whole_hour, until), last_partial_hour, until]


def _next_hour(at: str) -> str:
    return (datetime.fromisoformat(min(at[:13], "9999-12-31T00")) + timedelta(hours=1)).isoformat()[:13]
