"""Inserting exchanges into the log's tables."""

from operator import attrgetter

from playhead import jsonio
from playhead.audit.derived import chain, hourly
from playhead.audit.exchange import Exchange
from playhead.database.store import Connection, insert_sql
from playhead.review import inbox

_COPIED_COLUMNS = (
    *("id", "at", "app", "run", "upstream", "api", "model", "cassette", "source", "attempt", "outcome", "status"),
    *("contract", "verdict", "action", "finish", "tokens_in", "tokens_out", "tokens_cached", "latency_ms"),
    "token_name",
)
_copied_values = attrgetter(*_COPIED_COLUMNS)
_INSERT_EXCHANGE = insert_sql("exchange_log", ("seq", "streamed", "handoff", "tool_calls", *_COPIED_COLUMNS))
_INSERT_TEXT = insert_sql("exchange_text", ("seq", "prompt", "reply", "detail"))
# A purge can empty the table, and the search index would overlook a number that was used again.
_LAST_SEQ = "select coalesce((select max(seq) from exchange_log where seq > indexed_seq), indexed_seq) from log_state"


def insert_exchanges(db: Connection, exchanges: list[Exchange]) -> None:
    """Inserts exchanges with their text, sums, refusals and drafts. Call it inside `db.writing()`."""
    numbered = list(enumerate(exchanges, start=db.value(_LAST_SEQ) + 1))
    db.execute_many(
        _INSERT_EXCHANGE,
        [
            (seq, int(row.streamed), _flag(row.handoff), _json_array(row.tool_calls), *_copied_values(row))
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
            inbox.add_draft(db, row.draft)


def _flag(value: bool | None) -> int | None:
    return None if value is None else int(value)


def _json_array(names: tuple[str, ...]) -> str:
    return jsonio.dumps_text(names) if names else "[]"
