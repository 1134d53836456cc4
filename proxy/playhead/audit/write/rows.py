"""Exchanges into their tables."""

from operator import attrgetter

from playhead import jsonio
from playhead.audit import chain, hourly
from playhead.audit.exchange import Exchange
from playhead.database.store import Connection, insertion
from playhead.review.inbox import file_draft

_PLAIN = (
    *("id", "at", "app", "run", "upstream", "api", "model", "cassette", "source", "attempt", "outcome", "status"),
    *("contract", "verdict", "action", "finish", "tokens_in", "tokens_out", "tokens_cached", "latency_ms"),
)
_plain_values = attrgetter(*_PLAIN)
_INSERT_EXCHANGE = insertion("exchange_log", ("seq", "streamed", "handoff", "tool_calls", *_PLAIN))
_INSERT_TEXT = insertion("exchange_text", ("seq", "prompt", "reply", "detail"))
# A purge can empty the table, and the search index would overlook a number that was used again.
_LAST_SEQ = "select coalesce((select max(seq) from exchange_log where seq > indexed_seq), indexed_seq) from log_state"


def insert_exchanges(db: Connection, exchanges: list[Exchange]) -> None:
    """Inside `db.writing()`."""
    numbered = list(enumerate(exchanges, start=db.value(_LAST_SEQ) + 1))
    db.execute_many(
        _INSERT_EXCHANGE,
        [
            (seq, int(row.streamed), _flag(row.handoff), _names(row.tool_calls), *_plain_values(row))
            for seq, row in numbered
        ],
    )
    texts = [(seq, row.prompt, row.reply, row.detail) for seq, row in numbered if row.prompt or row.reply or row.detail]
    db.execute_many(_INSERT_TEXT, texts)
    hourly.add(db, exchanges)
    if refused := [row for row in exchanges if row.reasons]:
        chain.append(db, refused)
    for row in exchanges:
        if row.draft:
            file_draft(db, row.draft)


def _flag(value: bool | None) -> int | None:
    return None if value is None else int(value)


def _names(names: tuple[str, ...]) -> str:
    return jsonio.dumps_text(names) if names else "[]"
