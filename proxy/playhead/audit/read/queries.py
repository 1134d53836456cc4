"""Listing what the log holds, newest first."""

import random
from collections.abc import Callable, Iterator
from typing import Any

from playhead import jsonio
from playhead.audit.derived import chain
from playhead.audit.read.filters import Filter
from playhead.database.store import Connection, Row, placeholders
from playhead.errors import PlayheadError

EXCHANGE_COLUMNS = (
    *("id", "at", "app", "run", "upstream", "api", "model", "cassette", "source", "attempt", "outcome", "status"),
    *("streamed", "contract", "verdict", "action", "handoff", "finish", "tool_calls", "tokens_in", "tokens_out"),
    *("latency_ms", "prompt", "reply", "token_name", "conversation", "trace_id", "first_attempt", "calls"),
    *("delivered", "contract_version"),
)
PRICE_COLUMNS = ("tokens_cached", "tokens_written", "tariff")
REFUSAL_COLUMNS = (*chain.COLUMNS, "contract_version")
_NEWEST = "order by at desc, seq desc"
# The order of a search's matches. Sorting those of a common word by time would read them all.
_LAST_WRITTEN = "order by seq desc"
_RECENT = (10_000, 100_000)
_NO_LIMIT = 2**62


class UnknownIdError(PlayheadError):
    """The log has no row with the id that was asked for."""


def list_refusals(db: Connection, row_filter: Filter, limit: int | None = None, offset: int = 0) -> Iterator[Row]:
    """The matching rows of the `refusals` view."""
    order = _LAST_WRITTEN if row_filter.text else _NEWEST

    def find(search_after: int) -> Iterator[Row]:
        where = row_filter.where_refusals(db, search_after)
        version = db.column("contract_version")
        columns = f"{', '.join(chain.COLUMNS)}, (select {version} from exchange_log where id = exchange_id)"
        sql = f"select {columns} as contract_version from refusal_log where {where} {order} limit ? offset ?"
        return db.rows(sql, [*where.values, limit or _NO_LIMIT, offset])

    return _recent_first(db, find, limit) if row_filter.text and limit else find(0)


def list_exchanges(db: Connection, row_filter: Filter, limit: int | None = None, offset: int = 0) -> Iterator[Row]:
    """The matching rows of the `exchanges` view."""
    order = _LAST_WRITTEN if row_filter.text else _NEWEST

    def find(search_after: int) -> Iterator[Row]:
        where = row_filter.where_exchanges(db, search_after)
        page = f"select seq, id from exchange_log where {where} {order} limit ? offset ?"
        columns = db.select_list(EXCHANGE_COLUMNS)
        sql = f"select {columns} from ({page}) as page join exchanges using (id) {order}"
        return db.rows(sql, [*where.values, limit or _NO_LIMIT, offset])

    return _recent_first(db, find, limit) if row_filter.text and limit else find(0)


def exchange_ids(db: Connection, row_filter: Filter) -> list[str]:
    where = row_filter.where_exchanges(db)
    return [found for (found,) in db.execute(f"select id from exchange_log where {where}", where.values)]


def sample(db: Connection, row_filter: Filter, size: int, seed: int) -> list[Row]:
    """A random sample of the matching exchanges. The same seed picks the same ones from the same log."""
    where = row_filter.where_exchanges(db)
    seqs = [seq for (seq,) in db.execute(f"select seq from exchange_log where {where} order by seq", where.values)]
    picked = sorted(random.Random(seed).sample(seqs, min(size, len(seqs))), reverse=True)
    return [row for seq in picked if (row := _full_row(db, "seq", seq))]


def get_exchange(db: Connection, exchange_id: str) -> Row:
    """One exchange in full. An unknown id is an error."""
    row = _full_row(db, "id", exchange_id) if exchange_id.isascii() and exchange_id.isalnum() else None
    if row is None:
        cure = "Take an id from `playhead audit exchanges` or the x-playhead-exchange header."
        raise UnknownIdError(f"The log has no exchange `{exchange_id[:40]}`. {cure}")
    return row


def first_of_conversation(db: Connection, name: str) -> str | None:
    """The id of a conversation's oldest exchange. A conversation that an app named is not called by such an id."""
    sql = f"select id from exchange_log where {db.column('conversation')} = ? order by seq limit 1"
    first: str | None = db.value(sql, [jsonio.printable(name)])
    return first


def with_reasons(db: Connection, exchanges: list[Row]) -> list[Row]:
    """The exchanges, each with the `reasons` for which it was refused."""
    reasons: dict[str, list[Row]] = {row["id"]: [] for row in exchanges}
    ids = list(reasons)
    sql = f"select exchange_id, reason, field from refusal_log where exchange_id in {placeholders(ids)} order by seq"
    for row in db.rows(sql, ids):
        reasons[row.pop("exchange_id")].append(row)
    return [row | {"reasons": reasons[row["id"]]} for row in exchanges]


def count_up_to(db: Connection, row_filter: Filter, most: int) -> int:
    """How many exchanges match, or `most` if more do. Counting all the matches of a common word would be slow."""

    def find(search_after: int) -> Iterator[Row]:
        where = row_filter.where_exchanges(db, search_after)
        return db.rows(f"select seq from exchange_log where {where} limit ?", [*where.values, most])

    return len(list(_recent_first(db, find, most)))


def get_contract(db: Connection, version: str | None) -> Row | None:
    """A contract as it stood when it refused a reply."""
    return db.row("select * from contracts where version = ?", [version]) if db.has("contract_log") else None


def known_values(db: Connection, column: str) -> list[str]:
    """Up to 200 of the values that a column of `hourly` holds, for a filter's menu."""
    return [
        value
        for (value,) in db.execute(f"select distinct {column} from hourly where {column} <> '' order by 1 limit 200")
    ]


def _recent_first(db: Connection, find: Callable[[int], Iterator[Row]], limit: int) -> Iterator[Row]:
    """A page of search results. The latest exchanges are tried first, since a common word fills a page there."""
    last = db.value("select max(seq) from exchange_log") or 0
    for count in _RECENT:
        if count < last and len(rows := list(find(last - count))) == limit:
            return iter(rows)
    return find(0)


def _full_row(db: Connection, column: str, value: Any) -> Row | None:
    """An exchange's row of the view, with its reasons and why it missed or failed."""
    own = db.select_list(["id", *PRICE_COLUMNS, "detail"])
    others = f"select {own} from exchange_log left join exchange_text using (seq) where {column} = ?"
    columns = db.select_list([*EXCHANGE_COLUMNS, *PRICE_COLUMNS, "detail"])
    row = db.row(f"select {columns} from ({others}) as others join exchanges using (id)", [value])
    return row and with_reasons(db, [row])[0]
