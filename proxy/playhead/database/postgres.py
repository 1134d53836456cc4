"""The log in PostgreSQL, shared by any number of proxies."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import psycopg
from psycopg.adapt import Buffer, Loader
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus

from playhead.database.schema import FORMAT_VERSION, MIGRATIONS, TURN_TEXT, TextTable
from playhead.database.store import WAIT_SECONDS, Connection, Store, Values, query_error
from playhead.errors import PlayheadError

_WRITE_LOCK = int.from_bytes(b"playhead")
_PIECE = 110_000
_OVERLAP = 2000
_TEXT_TABLES = "exchange_text, exchange_search, turn_text, turn_search, draft_log"
# Only letters and digits make words, as in SQLite.
_WORDS = "regexp_replace({}, '[^[:alnum:]]+', ' ', 'g')"
_READS_DRAFTS = "select 1 from pg_locks where pid = pg_backend_pid() and relation = 'draft_text'::regclass"
# A server that vanishes without closing its socket must not hold a reply for minutes.
_TIME_LIMITS = {"connect_timeout": WAIT_SECONDS, "tcp_user_timeout": 10_000, "keepalives_idle": 10}


class _PlainNumber(Loader):
    """Loads a sum as an int or a float, as SQLite does, and not as a `Decimal`."""

    def load(self, data: Buffer) -> int | float:
        return int(bytes(data)) if bytes(data).lstrip(b"-").isdigit() else float(bytes(data))


class PostgresConnection(Connection):
    """Nothing that it sets outlives a transaction, since a pooler may give the next one to another client."""

    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        self._connection = connection

    def execute(self, sql: str, values: Values = ()) -> psycopg.Cursor[Any]:
        with self._transaction():
            return self._connection.execute(sql.replace("?", "%s"), values or None)

    def execute_many(self, sql: str, rows: Iterable[Values]) -> None:
        with self._transaction():
            self._connection.cursor().executemany(sql.replace("?", "%s"), rows)

    def writing(self) -> AbstractContextManager[None]:
        return self._transaction(f"select pg_advisory_xact_lock({_WRITE_LOCK})")

    def snapshot(self) -> AbstractContextManager[None]:
        return self._transaction("set transaction isolation level repeatable read, read only")

    @contextmanager
    def _transaction(self, first: str = "") -> Iterator[None]:
        """A transaction that begins with our settings and `first`, unless one is open already."""
        if self._connection.info.transaction_status != TransactionStatus.IDLE:
            yield
            return
        with self._connection.transaction():
            self._connection.execute(f"set local lock_timeout = {WAIT_SECONDS * 1000}; set local jit = off; {first}")
            yield

    def run_user_query(self, sql: str) -> tuple[list[str], list[Values]]:
        # A cursor takes one SELECT, so no second statement can end the read-only transaction.
        try:
            with self.snapshot(), self._connection.cursor("run_user_query") as cursor:
                self.execute("select 1")
                cursor.execute(sql)
                if self.value(_READS_DRAFTS):
                    raise query_error("access to draft_text is prohibited")
                return [column.name for column in cursor.description or ()], list(cursor.fetchall())
        except psycopg.Error as error:
            raise query_error(error.diag.message_primary or error) from None

    def index_text(self, table: TextTable, where: str, values: Values) -> None:
        # A tsvector holds 1 MB. Format 1 cut its texts, and a turn is indexed in pieces that overlap.
        if table is TURN_TEXT:
            pieces = f"{table.name}, generate_series(1, length(text), {_PIECE}) as start"
            words = _WORDS.format(f"substr(text, start, {_PIECE + _OVERLAP})")
        else:
            pieces = table.name
            words = _WORDS.format(f"left(concat_ws(' ', reply, prompt), {2 * _PIECE})")
        self.execute(
            f"insert into {table.index} select seq, strip(to_tsvector('simple', {words})) from {pieces} where {where}",
            values,
        )

    def unindex_text(self, table: TextTable, where: str, values: Values) -> None:
        self.execute(f"delete from {table.index} where {where}", values)

    def text_matches(self, table: TextTable, phrase: str, after: int) -> tuple[str, Values]:
        has_words = (
            f"select seq from {table.index} where words @@ plainto_tsquery('simple', {_WORDS.format('?')}) and seq > ?"
        )
        if phrase.isalnum():
            return has_words, [phrase, after]
        # A tsvector forgets where its later words stand, so their order is checked in the text itself.
        text, wanted = (_WORDS.format(f"lower(' ' || {each} || ' ')") for each in (table.text, "?"))
        sql = f"select seq from {table.name} where seq in ({has_words}) and strpos({text}, {wanted}) > 0"
        return sql, [phrase, after, phrase]

    def wipe_index(self) -> None:
        self._vacuum(_TEXT_TABLES)

    def wipe_deleted(self) -> bool:
        self._vacuum("draft_text")
        return True

    def compact(self) -> None:
        self._vacuum(f"{_TEXT_TABLES}, draft_text, gate_report", is_full=True)

    def checkpoint(self) -> None:
        """The server sees to that."""

    def _vacuum(self, tables: str, *, is_full: bool = False) -> None:
        # It cannot be in a transaction, and so has no time limit. Taking its lock first shows that it need not wait.
        self.execute(f"lock {tables} in {'access' if is_full else 'share update'} exclusive mode")
        self._connection.execute(f"vacuum {'full ' if is_full else ''}{tables}")

    def size(self) -> int:
        return int(self.value("select pg_database_size(current_database())"))

    def close(self) -> None:
        self._connection.close()


class PostgresStore(Store):
    errors = (psycopg.Error,)
    cure = "Check that the server is running, and the address and password in `audit.database`."
    is_remote = True

    def __init__(self, url: str) -> None:
        try:
            self._options: dict[str, Any] = _TIME_LIMITS | conninfo_to_dict(url)
        except psycopg.Error:
            self._options = {"host": "@"}
        host, port, database = (str(self._options.get(name, "")) for name in ("host", "port", "dbname"))
        # Neither the URL nor libpq's complaint is shown: a misplaced password may be anywhere in them.
        if "@" in host + port + database or (not port.replace(",", "0").isdigit() and port):
            raise PlayheadError("audit.database: not a PostgreSQL URL. Percent-encode its password, or use PGPASSWORD.")
        self.name = f"postgresql://{host}{f':{port}' if port else ''}/{database}"

    def connect(self, *, write: bool, wait_for_lock: bool) -> Connection:
        raw = psycopg.connect(**self._options, autocommit=True, prepare_threshold=None)
        raw.read_only = None if write else True
        raw.adapters.register_loader("numeric", _PlainNumber)
        connection = PostgresConnection(raw)
        try:
            self._prepare(connection, write)
        except BaseException:
            connection.close()
            raise
        return connection

    def is_transient(self, error: Exception) -> bool:
        return isinstance(error, psycopg.OperationalError)

    def _prepare(self, connection: Connection, write: bool) -> None:
        connection.format = self._version(connection)
        if connection.format < FORMAT_VERSION and write:
            with connection.writing():
                # Asked again under the lock, since another replica may have migrated meanwhile.
                for migration in MIGRATIONS[self._version(connection) :]:
                    for statement in migration.postgres_statements():
                        connection.execute(statement)
                connection.execute("update log_version set version = ?", [FORMAT_VERSION])
            connection.format = FORMAT_VERSION
        elif connection.format == 0:
            raise self.missing_log_error()

    def _version(self, connection: Connection) -> int:
        tables = "select count(*) from pg_tables where tablename = 'log_version' and schemaname = current_schema()"
        version: int = connection.value(tables) and connection.value("select version from log_version")
        self.check_version(version)
        return version
