"""What the log needs of a database."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from typing import Any, ClassVar

from playhead.errors import PlayheadError

Row = dict[str, Any]
Values = Sequence[Any]

# The format of the log. Both schemas carry it.
VERSION = 1
PATIENCE_SECONDS = 5


class LogError(PlayheadError):
    pass


class Connection(ABC):
    """Parameters are written `?`. A statement outside `writing` commits at once."""

    # The SQL function that lowers letters beyond ASCII too.
    unicode_lower: ClassVar[str] = "lower"

    @abstractmethod
    def execute(self, sql: str, values: Values = ()) -> Any:
        """A DB-API cursor."""

    @abstractmethod
    def execute_many(self, sql: str, rows: Iterable[Values]) -> None: ...

    @abstractmethod
    def writing(self) -> AbstractContextManager[None]:
        """A transaction that no other writer overlaps, so rows are numbered and chained in one order."""

    @abstractmethod
    def snapshot(self) -> AbstractContextManager[None]:
        """A transaction whose queries all see the log as it was at one moment."""

    @abstractmethod
    def users_query(self, sql: str) -> tuple[list[str], list[Values]]:
        """The column names and rows of one statement, which can change nothing."""

    @abstractmethod
    def index_text(self, where: str, values: Values) -> None:
        """Make the chosen rows of `exchange_text` searchable."""

    @abstractmethod
    def unindex_text(self, where: str, values: Values) -> None: ...

    @abstractmethod
    def text_matches(self, words: list[str], after: int) -> tuple[str, Values]:
        """A query for the `seq` of each indexed text past `after` that has all the words."""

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
        """In bytes."""

    @abstractmethod
    def close(self) -> None: ...

    def is_current(self) -> bool:
        """False once what it is connected to is no longer the log."""
        return True

    def rows(self, sql: str, values: Values = ()) -> Iterator[Row]:
        cursor = self.execute(sql, values)
        names = [column[0] for column in cursor.description]
        return (dict(zip(names, row, strict=True)) for row in cursor)

    def row(self, sql: str, values: Values = ()) -> Row | None:
        return next(iter(list(self.rows(sql, values))), None)

    def value(self, sql: str, values: Values = ()) -> Any:
        rows = self.execute(sql, values).fetchall()
        return rows[0][0] if rows else None

    def insert(self, table: str, row: Row) -> None:
        self.execute(insertion(table, list(row)), list(row.values()))

    def request_wipe(self) -> None:
        """In the transaction that deletes text, so that the wipe happens even if this process does not live to."""
        self.execute("update log_state set unwiped = unwiped + 1")

    def wipe_if_requested(self) -> bool:
        """Whether nothing is left to wipe."""
        if requests := self.value("select unwiped from log_state"):
            if not self.wipe_deleted():
                return False
            self.execute("update log_state set unwiped = 0 where unwiped = ?", [requests])
        return True


class Store(ABC):
    errors: ClassVar[tuple[type[Exception], ...]]
    cure: ClassVar[str]
    # Calls to a server must leave the event loop. Those to a local file are quicker than the hand-over.
    is_remote: ClassVar[bool]
    # Never with a password.
    name: str

    @abstractmethod
    def connect(self, *, write: bool, patient: bool) -> Connection:
        """A writer creates and migrates the log. An impatient one fails at once where another holds the lock."""

    @abstractmethod
    def may_pass(self, error: Exception) -> bool:
        """Whether trying again in a moment may work."""

    @contextmanager
    def open(self, *, write: bool = False) -> Iterator[Connection]:
        """The database's own errors come out as `LogError`."""
        try:
            with closing(self._connect_in_turn(write)) as connection:
                yield connection
        except BrokenPipeError:
            raise  # of whoever reads our output, as in `playhead audit exchanges --csv | head`
        except self.errors as error:
            raise self.failure(error) from None

    def failure(self, error: Exception) -> LogError:
        problem = " ".join(str(error).split("\n")[0].split()).rstrip(".")
        return LogError(f"The log {self.name} cannot be used: {problem}. {self.cure}")

    def check_version(self, version: int) -> None:
        if version > VERSION:
            raise LogError(f"The log {self.name} is in format {version}, from a newer release. Upgrade Playhead.")

    def absence(self) -> LogError:
        return LogError(f"There is no log at {self.name} yet. Send a request through `playhead serve` first.")

    def _connect_in_turn(self, write: bool) -> Connection:
        # SQLite does not wait for the lock that switching a new file to WAL needs.
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                return self.connect(write=write, patient=True)
            except self.errors as error:
                if self.is_remote or not self.may_pass(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)


def query_failure(problem: object) -> PlayheadError:
    return PlayheadError(
        f"The query failed: {str(problem).rstrip('.')}. Write one SELECT on `exchanges` or `refusals`."
    )


def insertion(table: str, columns: Sequence[str]) -> str:
    return f"insert into {table} ({', '.join(columns)}) values ({', '.join('?' * len(columns))})"
