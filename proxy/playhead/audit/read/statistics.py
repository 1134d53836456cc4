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
# Groups by an id that several calls share, each with its column. The sums by the hour do not have these.
ID_GROUPS = {"conversation": "conversation", "run": "run", "trace": "trace_id"}
REFUSAL_GROUPS = ("reason", "field", "action", "app", "model", "contract", "source", *_PERIODS)
_PRICED_BY = ("upstream", "model", "tariff")
TURNED_AWAY_GROUPS = ("status", "code", "app", *_PERIODS)
_COUNTS = ("exchanges", "checked", "refused", "handoffs", "tokens_in", "tokens_out")
_SUMS = """sum(exchanges) as exchanges,
sum(case when verdict in ('accepted', 'refused') then exchanges else 0 end) as checked,
sum(case when verdict = 'refused' then exchanges else 0 end) as refused, sum(handoff * exchanges) as handoffs,
sum(tokens_in) as tokens_in, sum(tokens_out) as tokens_out, sum(tokens_cached) as tokens_cached,
sum(tokens_written) as tokens_written"""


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


def count_refused(db: Connection, row_filter: Filter) -> int:
    """How many replies were refused. One may have several refusals, a row for each reason."""
    where = row_filter.where_refusals(db)
    return db.value(f"select count(distinct exchange_id) from refusal_log where {where}", where.values) or 0


def exchanges_by(
    db: Connection, row_filter: Filter, groups: Sequence[str], page: tuple[int, int] | None = None
) -> list[Row]:
    """Sums of the matching exchanges, with a row for each group. `page` is a limit and an offset."""
    _check_groups(groups, (*EXCHANGE_GROUPS, *ID_GROUPS))
    return _sums_by(db, row_filter, groups, page)


def costs_by(db: Connection, row_filter: Filter, groups: Sequence[str]) -> list[Row]:
    """Like `exchanges_by`, with the `cost` of each group's priced calls. `is_priced` says whether all are."""
    totals: dict[tuple[object, ...], Row] = {}
    for row in _sums_by(db, row_filter, [*groups, *_PRICED_BY]):
        cost = cost_of(row)
        key = tuple(row[name] for name in groups)
        total = totals.setdefault(key, dict(zip(groups, key, strict=True)) | dict.fromkeys(_COUNTS, 0))
        total |= {name: total[name] + row[name] for name in _COUNTS}
        total["cost"] = total.get("cost") if cost is None else (total.get("cost") or 0) + cost
        total["is_priced"] = total.get("is_priced", True) and (cost is not None or not row["tokens_in"])
    return sorted(totals.values(), key=lambda total: -total["exchanges"])


def refusals_by(db: Connection, row_filter: Filter, groups: Sequence[str]) -> list[Row]:
    """Counts of the matching refusals, and of the `replies` that have them, with a row for each group."""
    _check_groups(groups, (*REFUSAL_GROUPS, *ID_GROUPS))
    where = row_filter.where_refusals(db)
    id_columns = [
        f"(select {db.column(ID_GROUPS[name])} from exchange_log where id = exchange_id) as {name}"
        for name in ("conversation", "trace")
        if name in groups
    ]
    rows = f"(select {', '.join(['*', *id_columns])} from refusal_log where {where}) as chosen"
    sums = "count(*) as refusals, count(distinct exchange_id) as replies"
    return list(db.rows(_grouping_sql(groups, "at", sums, rows), where.values))


def turned_away_by(db: Connection, row_filter: Filter, groups: Sequence[str]) -> list[Row]:
    """Counts of the matching requests that were turned away, with a row for each group."""
    where = row_filter.where_turned_away()
    _check_groups(groups, TURNED_AWAY_GROUPS)
    sql = _grouping_sql(groups, "hour", "sum(requests) as requests", f"turned_away where {where}")
    return list(db.rows(sql, where.values)) if db.has("turned_away_log") else []


def stats(db: Connection, row_filter: Filter) -> Stats:
    shown = costs_by(db, row_filter, ["model", "source"])
    everything = costs_by(db, replace(row_filter, all=True), ["source", "outcome"])
    live = [row for row in shown if row["source"] == "live"]
    replays = [row for row in everything if row["source"] == "replay" and row["outcome"] == "ok"]
    totals = {name: sum(row[name] for row in shown) for name in _COUNTS}
    return Stats(
        **totals,
        refusal_rate=totals["refused"] / totals["checked"] if totals["checked"] else None,
        cost=round(sum(row["cost"] or 0 for row in live), 6),
        unpriced_models=sorted(row["model"] for row in live if row["model"] and not row["is_priced"]),
        calls_saved=sum(row["exchanges"] for row in replays),
        cost_saved=round(sum(row["cost"] or 0 for row in replays), 6),
    )


def cost_of(row: Row) -> float | None:
    """The cost of a row's tokens in US dollars, or None if it is not known."""
    return prices.TODAY.cost_of_row(row)


def _sums_by(
    db: Connection, row_filter: Filter, groups: Sequence[str], page: tuple[int, int] | None = None
) -> list[Row]:
    id_columns = [f"{db.column(ID_GROUPS[name])} as {name}" for name in ID_GROUPS if name in groups]
    rows, values = row_filter.from_sums(db, [*id_columns, "at"] if id_columns else [])
    sql = _grouping_sql(groups, "hour", _SUMS + (", max(at) as latest" if id_columns else ""), rows)
    found = db.rows(f"{sql} limit ? offset ?", [*values, *page]) if page else db.rows(sql, values)
    return [{name: None if value == "" else value for name, value in row.items()} for row in found]


def _check_groups(groups: Sequence[str], known: Sequence[str]) -> None:
    for name in groups:
        if name not in known:
            raise PlayheadError(f"Rows cannot be grouped by `{name}`. {suggest(name, known)}")


def _grouping_sql(groups: Sequence[str], time_column: str, sums: str, rows: str) -> str:
    """A query that groups rows. Periods come in order of time, and other groups with the largest first."""
    names = list(dict.fromkeys(groups))
    columns = [
        f'substr({time_column}, 1, {_PERIODS[name]}) as "{name}"' if name in _PERIODS else name for name in names
    ]
    positions = ", ".join(str(number + 1) for number in range(len(names)))
    order = positions if names[0] in _PERIODS else f"{len(names) + 1} desc, {positions}"
    return f"select {', '.join([*columns, sums])} from {rows} group by {positions} order by {order}"
