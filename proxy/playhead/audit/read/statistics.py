"""Counting what the log holds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from playhead.audit import prices
from playhead.audit.read.filters import Filter
from playhead.database.store import Connection, Row
from playhead.errors import PlayheadError, suggest

CountQuery = Callable[[Connection, Filter], int]

_PERIODS = {"hour": 13, "day": 10, "month": 7}
EXCHANGE_GROUPS = ("app", "upstream", "model", "contract", "source", "outcome", "verdict", "handoff", *_PERIODS)
REFUSAL_GROUPS = ("reason", "field", "action", "app", "model", "contract", "source", *_PERIODS)
TURNED_AWAY_GROUPS = ("status", "code", "app", *_PERIODS)
_SUMS = """sum(exchanges) as exchanges,
sum(case when verdict in ('accepted', 'refused') then exchanges else 0 end) as checked,
sum(case when verdict = 'refused' then exchanges else 0 end) as refused, sum(handoff * exchanges) as handoffs,
sum(tokens_in) as tokens_in, sum(tokens_out) as tokens_out, sum(tokens_cached) as tokens_cached"""


@dataclass(frozen=True)
class Stats:
    """The totals that `audit stats` and the console's overview show."""

    exchanges: int
    # Exchanges whose reply could be read. The refusal rate is a share of these.
    checked: int
    refused: int
    refusal_rate: float | None
    handoffs: int
    tokens_in: int
    tokens_out: int
    # Of live calls, in US dollars at list prices.
    cost: float
    unpriced_models: list[str]
    # Replays count here whether or not the other figures include them.
    calls_saved: int
    cost_saved: float


def count_exchanges(db: Connection, row_filter: Filter) -> int:
    rows, values = row_filter.from_sums(db)
    return db.value(f"select sum(exchanges) from {rows}", values) or 0


def count_refusals(db: Connection, row_filter: Filter) -> int:
    where = row_filter.where_refusals(db)
    return db.value(f"select count(*) from refusal_log where {where}", where.values) or 0


def count_left_out(db: Connection, row_filter: Filter, count: CountQuery = count_exchanges) -> int:
    """How many more rows would match if replays and runs were included."""
    return 0 if row_filter.all else count(db, replace(row_filter, all=True)) - count(db, row_filter)


def exchanges_by(db: Connection, row_filter: Filter, groups: Sequence[str]) -> list[Row]:
    """Sums of the matching exchanges, with a row for each group."""
    rows, values = row_filter.from_sums(db)
    found = db.rows(_grouping_sql(groups, EXCHANGE_GROUPS, "hour", _SUMS, rows), values)
    return [{name: None if value == "" else value for name, value in row.items()} for row in found]


def refusals_by(db: Connection, row_filter: Filter, groups: Sequence[str]) -> list[Row]:
    """Counts of the matching refusals, with a row for each group."""
    where = row_filter.where_refusals(db)
    sql = _grouping_sql(groups, REFUSAL_GROUPS, "at", "count(*) as refusals", f"refusal_log where {where}")
    return list(db.rows(sql, where.values))


def turned_away_by(db: Connection, row_filter: Filter, groups: Sequence[str]) -> list[Row]:
    """Counts of the matching requests that were turned away, with a row for each group."""
    where = row_filter.where_turned_away()
    sql = _grouping_sql(groups, TURNED_AWAY_GROUPS, "hour", "sum(requests) as requests", f"turned_away where {where}")
    return list(db.rows(sql, where.values)) if db.has("turned_away_log") else []


def stats(db: Connection, row_filter: Filter) -> Stats:
    shown = exchanges_by(db, row_filter, ["model", "source"])
    everything = exchanges_by(db, replace(row_filter, all=True), ["model", "source", "outcome"])
    live = [row for row in shown if row["source"] == "live"]
    replays = [row for row in everything if row["source"] == "replay" and row["outcome"] == "ok"]
    counted = ("exchanges", "checked", "refused", "handoffs", "tokens_in", "tokens_out")
    totals = {name: sum(row[name] for row in shown) for name in counted}
    return Stats(
        **totals,
        refusal_rate=totals["refused"] / totals["checked"] if totals["checked"] else None,
        cost=round(sum(cost_of(row) or 0 for row in live), 6),
        unpriced_models=sorted(
            row["model"] for row in live if row["model"] and row["tokens_in"] and cost_of(row) is None
        ),
        calls_saved=sum(row["exchanges"] for row in replays),
        cost_saved=round(sum(cost_of(row) or 0 for row in replays), 6),
    )


def cost_of(row: Row) -> float | None:
    """The cost of a row's tokens in US dollars, or None if it is not known."""
    return prices.cost(row["model"], row["tokens_in"], row["tokens_out"], row["tokens_cached"])


def _grouping_sql(groups: Sequence[str], known: Sequence[str], time_column: str, sums: str, rows: str) -> str:
    """A query that groups rows. Periods come in order of time, and other groups with the largest first."""
    for name in groups:
        if name not in known:
            raise PlayheadError(f"Rows cannot be grouped by `{name}`. {suggest(name, known)}")
    names = list(dict.fromkeys(groups))
    columns = [
        f'substr({time_column}, 1, {_PERIODS[name]}) as "{name}"' if name in _PERIODS else name for name in names
    ]
    positions = ", ".join(str(number + 1) for number in range(len(names)))
    order = positions if names[0] in _PERIODS else f"{len(names) + 1} desc, {positions}"
    return f"select {', '.join([*columns, sums])} from {rows} group by {positions} order by {order}"
