"""What the log needs of a database."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from typing import Any, ClassVar

from playhead.database.schema import ADDED_IN, FORMAT_VERSION, TextTable
from playhead.errors import PlayheadError

Row = dict[str, Any]
Values = Sequence[Any]

# How long to wait for a lock or a connection.
WAIT_SECONDS = 5


class LogError(PlayheadError):
    """The log cannot be read or written."""


class Connection(ABC):
    """An open log. Parameters are written `?`. A statement outside `writing` commits at once."""

    # The SQL function that lowers letters beyond ASCII too.
    unicode_lower: ClassVar[str] = "lower"
    # The log's format. Only a connection that cannot write finds an older one.
    format: int

    @abstractmethod
    def execute(self, sql: str, values: Values = ()) -> Any:
        """Runs a statement and returns a DB-API cursor."""

    @abstractmethod
    def execute_many(self, sql: str, rows: Iterable[Values]) -> None: ...

    @abstractmethod
    def writing(self) -> AbstractContextManager[None]:
        """A transaction that no other writer overlaps, so rows are numbered and chained in one order."""

    @abstractmethod
    def snapshot(self) -> AbstractContextManager[None]:
        """A transaction whose queries all see the log as it was at one moment."""

    @abstractmethod
    def run_user_query(self, sql: str) -> tuple[list[str], list[Values]]:
        """The column names and rows of one statement, which can change nothing."""

    @abstractmethod
    def index_text(self, table: TextTable, where: str, values: Values) -> None:
        """Make the chosen rows searchable."""

    @abstractmethod
    def unindex_text(self, table: TextTable, where: str, values: Values) -> None: ...

    @abstractmethod
    def text_matches(self, table: TextTable, phrase: str, after: int) -> tuple[str, Values]:
        """A query for the `seq` of each indexed text past `after` that has the word or phrase."""

    @abstractmethod
    def wipe_index(self) -> None:
        """Remove what deleted texts have left in the search index, without holding up writers."""

    @abstractmethod
    def wipe_deleted(self) -> bool:
        """Remove what deleted drafts have left on disk, and old versions of pages. False if a reader prevents it."""

    @abstractmethod
    def compact(self) -> None:
        """Write all text afresh, which leaves no stray copy of what was deleted. Writers wait meanwhile."""

    @abstractmethod
    def size(self) -> int:
        """The database's size in bytes."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def checkpoint(self) -> None:
        """Move what was written lately into the log's own file, unless a reader prevents it."""

    def is_current(self) -> bool:
        """Whether this still leads to the log, which may have been moved or deleted."""
        return True

    def has(self, name: str) -> bool:
        """Whether the log's format has this table or column."""
        return self.format >= ADDED_IN.get(name, 1)

    def column(self, name: str) -> str:
        """A column's name, or null if the log's format lacks it."""
        return name if self.has(name) else "null"

    def select_list(self, columns: Iterable[str]) -> str:
        """The list that follows `select`, with null for each column that the log's format lacks."""
        return ", ".join(name if self.has(name) else f"null as {name}" for name in columns)

    def rows(self, sql: str, values: Values = ()) -> Iterator[Row]:
        """A query's rows, by column name."""
        cursor = self.execute(sql, values)
        names = [column[0] for column in cursor.description]
        return (dict(zip(names, row, strict=True)) for row in cursor)

    def row(self, sql: str, values: Values = ()) -> Row | None:
        """A query's first row, if it has one."""
        return next(iter(list(self.rows(sql, values))), None)

    def value(self, sql: str, values: Values = ()) -> Any:
        """The first column of a query's first row, or None."""
        rows = self.execute(sql, values).fetchall()
        return rows[0][0] if rows else None

    def insert(self, table: str, row: Row) -> None:
        self.execute(insert_sql(table, list(row)), list(row.values()))

    def request_wipe(self) -> None:
        """Notes that a wipe is due. Call it in the transaction that deletes text, so that a crash cannot skip it."""
        self.execute("update log_state set unwiped = unwiped + 1")

    def wipe_if_requested(self) -> bool:
        """Wipes if a wipe is due, and returns whether nothing is left to wipe."""
        if requests := self.value("select unwiped from log_state"):
            if not self.wipe_deleted():
                return False
            self.execute("update log_state set unwiped = 0 where unwiped = ?", [requests])
        return True


class Store(ABC):
    """The location of a log, and the way to connect to it."""

    # The driver's exceptions, and what to tell the user to do about one.
    errors: ClassVar[tuple[type[Exception], ...]]
    cure: ClassVar[str]
    # Calls to a server must leave the event loop. Those to a local file are quicker than the hand-over.
    is_remote: ClassVar[bool]
    # For messages, so never with a password.
    name: str

    @abstractmethod
    def connect(self, *, write: bool, wait_for_lock: bool) -> Connection:
        """A new connection. One that writes first creates or migrates the log."""

    @abstractmethod
    def is_transient(self, error: Exception) -> bool:
        """Whether trying again in a moment may work."""

    @contextmanager
    def open(self, *, write: bool = False) -> Iterator[Connection]:
        """A connection for the length of a block. The database's own errors come out as `LogError`."""
        try:
            with closing(self._connect_with_retries(write)) as connection:
                yield connection
        except BrokenPipeError:
            raise  # of whoever reads our output, as in `playhead audit exchanges --csv | head`
        except self.errors as error:
            raise self.log_error(error) from None

    def log_error(self, error: Exception) -> LogError:
        problem = " ".join(str(error).split("\n")[0].split()).rstrip(".")
        return LogError(f"The log {self.name} cannot be used: {problem}. {self.cure}")

    def check_version(self, version: int) -> None:
        if version > FORMAT_VERSION:
            raise LogError(f"The log {self.name} is in format {version}, from a newer release. Upgrade Playhead.")

    def missing_log_error(self) -> LogError:
        return LogError(f"There is no log at {self.name} yet. Send a request through `playhead serve` first.")

    def _connect_with_retries(self, write: bool) -> Connection:
        # SQLite does not wait for the lock that switching a new file to WAL needs.
        deadline = time.monotonic() + WAIT_SECONDS
        while True:
            try:
                return self.connect(write=write, wait_for_lock=True)
            except self.errors as error:
                if self.is_remote or not self.is_transient(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)


def query_error(problem: object) -> PlayheadError:
    return PlayheadError(
        f"The query failed: {str(problem).rstrip('.')}. Write one SELECT on `exchanges` or `refusals`."
    )


def insert_sql(table: str, columns: Sequence[str]) -> str:
    """An `insert` statement with a parameter for each column."""
    return f"insert into {table} ({', '.join(columns)}) values ({', '.join('?' * len(columns))})"


def placeholders(values: Sequence[object]) -> str:
    """The list that follows `in`, with a parameter for each value."""
    return f"({', '.join('?' * len(values)) or 'null'})"
