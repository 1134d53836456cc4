"""The log in a SQLite file."""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from playhead import files
from playhead.database.schema import EXCHANGE_TEXT, FORMAT_VERSION, TURN_TEXT, TextTable
from playhead.database.store import WAIT_SECONDS, Connection, Store, Values, insert_sql, query_error

_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)
_MERGED_PAGES = 200
_CHECKPOINT_SECONDS = 2


class SqliteConnection(Connection):
    unicode_lower = "unicode_lower"

    def __init__(self, connection: sqlite3.Connection, path: Path, log_format: int) -> None:
        self.format = log_format
        self._connection = connection
        self._path = path
        self._inode = path.stat().st_ino
        connection.create_function(self.unicode_lower, 1, str.lower, deterministic=True)

    def is_current(self) -> bool:
        # A file that was deleted or moved aside takes writes for ever, and nobody would see them.
        try:
            return self._path.stat().st_ino == self._inode
        except OSError:
            return False

    def execute(self, sql: str, values: Values = ()) -> sqlite3.Cursor:
        return self._connection.execute(sql, values)

    def execute_many(self, sql: str, rows: Iterable[Values]) -> None:
        self._connection.executemany(sql, rows)

    @contextmanager
    def writing(self) -> Iterator[None]:
        self.execute("begin immediate")
        with self._connection:
            yield

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        self.execute("begin")
        with self._connection:
            yield

    def run_user_query(self, sql: str) -> tuple[list[str], list[Values]]:
        # A read-only connection can still attach, or vacuum into, a new file.
        def authorize(action: int, table: str | None, *_: object) -> int:
            return sqlite3.SQLITE_OK if action in _READING and table != "draft_text" else sqlite3.SQLITE_DENY

        # The first use of a table-valued function asks for more than reading.
        self.execute("select 1 from json_each('[]'), json_tree('[]')")
        self._connection.set_authorizer(authorize)
        try:
            cursor = self.execute(sql)
            return [column[0] for column in cursor.description or ()], cursor.fetchall()
        except sqlite3.Error as error:
            raise query_error(error) from None

    def index_text(self, table: TextTable, where: str, values: Values) -> None:
        columns = ", ".join(table.columns)
        self.execute(
            f"insert into {table.index} (rowid, {columns}) select seq, {columns} from {table.name} where {where}",
            values,
        )

    def unindex_text(self, table: TextTable, where: str, values: Values) -> None:
        columns = ", ".join(table.columns)
        chosen = f"select 'delete', seq, {columns} from {table.name} where {where}"
        self.execute(f"insert into {table.index} ({table.index}, rowid, {columns}) {chosen}", values)

    def text_matches(self, table: TextTable, phrase: str, after: int) -> tuple[str, Values]:
        quoted = '"' + phrase.replace('"', '""') + '"'
        return f"select rowid as seq from {table.index} where {table.index} match ? and rowid > ?", [quoted, after]

    def wipe_index(self) -> None:
        for table in (EXCHANGE_TEXT, TURN_TEXT):
            self._merge(table.index)

    def _merge(self, index: str) -> None:
        # The index keeps deleted words until its parts are merged. A negative number starts a merge of them all.
        pages = -_MERGED_PAGES
        while True:
            before = self._connection.total_changes
            self.execute(f"insert into {index} ({index}, rank) values ('merge', ?)", [pages])
            if self._connection.total_changes - before < 2:
                return
            pages = _MERGED_PAGES
            time.sleep(0.02)

    def wipe_deleted(self) -> bool:
        # secure_delete zeroes a row, but not the copy that it left behind if it was ever moved to another page.
        with self.writing():
            kept = self.execute("select * from draft_text order by id")
            columns = [column[0] for column in kept.description]
            rows = kept.fetchall()
            self.execute("delete from draft_text")
            self.execute_many(insert_sql("draft_text", columns), rows)
        deadline = time.monotonic() + _CHECKPOINT_SECONDS
        while not (is_empty := self._empty_wal()) and time.monotonic() < deadline:
            time.sleep(0.05)
        return is_empty

    def checkpoint(self) -> None:
        self._empty_wal()

    def _empty_wal(self) -> bool:
        # A checkpoint holds up writers while it waits for readers, so it waits only briefly.
        usual = self.value("pragma busy_timeout")
        self.execute("pragma busy_timeout = 20")
        is_blocked = self.value("pragma wal_checkpoint(truncate)")
        self.execute(f"pragma busy_timeout = {usual}")
        return not is_blocked

    def compact(self) -> None:
        self.execute("vacuum")

    def size(self) -> int:
        return int(self.value("pragma page_count") * self.value("pragma page_size"))

    def close(self) -> None:
        self._connection.close()


class SqliteStore(Store):
    errors = (sqlite3.Error, OSError)
    cure = "Check the disk, the file's permissions and what holds it, or move a damaged file aside."
    is_remote = False

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = files.display_path(path)

    def connect(self, *, write: bool, wait_for_lock: bool) -> Connection:
        if write:
            self._create_private_file()
        elif not self.path.is_file():
            raise self.missing_log_error()
        address = f"{self.path.resolve().as_uri()}?mode={'rwc' if write else 'ro'}"
        timeout = WAIT_SECONDS if wait_for_lock else 0
        connection = sqlite3.connect(address, timeout=timeout, isolation_level=None, check_same_thread=False, uri=True)
        try:
            log_format = self._prepare(connection, write)
        except BaseException:
            connection.close()
            raise
        return SqliteConnection(connection, self.path, log_format)

    def is_transient(self, error: Exception) -> bool:
        return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)

    def _create_private_file(self) -> None:
        """Makes a new log's file for this user alone. SQLite gives its `-wal` and `-shm` files the same mode."""
        files.make_folder(self.path.parent)
        # A file that exists is not opened, since closing it would drop this process's locks on it.
        with suppress(FileExistsError):
            os.close(os.open(self.path.resolve(), os.O_CREAT | os.O_EXCL, 0o600))

    def _prepare(self, connection: sqlite3.Connection, write: bool) -> int:
        """Sets up a new connection, and returns the log's format."""
        version: int = connection.execute("pragma user_version").fetchone()[0]
        self.check_version(version)
        if version < FORMAT_VERSION and write:
            from playhead.database.sqlite_migrations import migrate

            migrate(connection)
            version = FORMAT_VERSION
        elif version == 0:
            raise self.missing_log_error()
        # Under WAL this survives a killed process, and spares a sync on every row.
        connection.execute("pragma synchronous = normal")
        connection.execute("pragma secure_delete = on")
        return version
