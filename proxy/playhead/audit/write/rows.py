"""Inserting exchanges into the log's tables."""

from operator import attrgetter
from typing import NamedTuple

from playhead import jsonio
from playhead.audit import conversations, turns
from playhead.audit.conversations import Links
from playhead.audit.derived import chain, hourly
from playhead.audit.exchange import Exchange
from playhead.audit.turns import LoggedTurn
from playhead.database.store import Connection, insert_sql
from playhead.review import inbox

_COPIED_COLUMNS = (
    *("id", "at", "app", "run", "upstream", "api", "model", "cassette", "source", "attempt", "outcome", "status"),
    *("contract", "verdict", "action", "finish", "tokens_in", "tokens_out", "tokens_cached", "latency_ms"),
    *("token_name", "conversation", "trace_id", "first_attempt", "contract_version", "tokens_written", "tariff"),
)
_copied_values = attrgetter(*_COPIED_COLUMNS)
_text_of = attrgetter("text")
_INSERT_EXCHANGE = insert_sql(
    "exchange_log", ("seq", "streamed", "handoff", "tool_calls", *_COPIED_COLUMNS, *Links._fields[:3])
)
_INSERT_TEXT = insert_sql(
    "exchange_text", ("seq", "last_turn", "calls_seq", "reply", "detail", "delivered", "prompt_length")
)
_INSERT_CONTRACT = (
    insert_sql("contract_log", ("version", "name", "first_used", "definition")) + " on conflict do nothing"
)
# A purge can empty the table, and the search index would overlook a number that was used again.
_LAST_SEQ = "select coalesce((select max(seq) from exchange_log where seq > indexed_seq), indexed_seq) from log_state"


class LogEntry(NamedTuple):
    """An exchange as the log may keep it, with what goes into the log beside it."""

    # Its prompt is not read: `history` has it, turn by turn.
    exchange: Exchange
    history: tuple[LoggedTurn, ...] = ()
    links: Links = Links()
    # What the app got, if that was not the reply as it stands.
    delivered: str | None = None
    contract_definition: str | None = None

    @classmethod
    def of(cls, exchange: Exchange) -> "LogEntry":
        """The entry of an exchange whose prompt is one text."""
        return cls(exchange, (LoggedTurn.of("user", exchange.prompt),) if exchange.prompt else ())


def insert_entries(db: Connection, entries: list[LogEntry]) -> None:
    """Inserts exchanges with their text, sums, refusals and drafts. Call it inside `db.writing()`."""
    for seq, entry in enumerate(entries, start=db.value(_LAST_SEQ) + 1):
        _insert(db, seq, entry)
    exchanges = [entry.exchange for entry in entries]
    hourly.add(db, exchanges)
    if refused := [row for row in exchanges if row.reasons]:
        chain.append(db, refused)


def _insert(db: Connection, seq: int, entry: LogEntry) -> None:
    row = entry.exchange
    row.conversation = row.conversation or _conversation_of(db, entry)
    flags = (int(row.streamed), None if row.handoff is None else int(row.handoff))
    db.execute(
        _INSERT_EXCHANGE, [seq, *flags, jsonio.dumps_text(row.tool_calls), *_copied_values(row), *entry.links[:3]]
    )
    # Calls are kept as a turn's text is, so that one search index covers them.
    calls_seq = turns.store_text(db, LoggedTurn.of("assistant", jsonio.dumps_text(row.calls))) if row.calls else None
    texts = (turns.store_history(db, entry.history), calls_seq, row.reply, row.detail, entry.delivered)
    if any(texts):
        db.execute(_INSERT_TEXT, [seq, *texts, sum(map(len, map(_text_of, entry.history)))])
    if entry.contract_definition:
        db.execute(_INSERT_CONTRACT, [row.contract_version, row.contract, row.at, entry.contract_definition])
    if row.draft:
        inbox.add_draft(db, row.draft)


def _conversation_of(db: Connection, entry: LogEntry) -> str | None:
    """A conversation is named for its first exchange."""
    row = entry.exchange
    if not row.is_model_call:
        return None
    if row.first_attempt:
        return db.value("select conversation from exchange_log where id = ?", [row.first_attempt]) or row.first_attempt
    return conversations.continued(db, entry.links) or row.id
