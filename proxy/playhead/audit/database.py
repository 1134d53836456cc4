"""Opening the log's SQLite file."""

import sqlite3
from contextlib import closing
from pathlib import Path

from playhead import files
from playhead.errors import PlayheadError

VERSION = 1
BUSY_SECONDS = 5


class LogError(PlayheadError):
    def __init__(self, path: Path, problem: object) -> None:
        cure = "Check the disk, the file's permissions and what holds it, or move a damaged file aside."
        super().__init__(f"The log {path} cannot be used: {problem}. {cure}")


def open_for_writing(path: Path) -> sqlite3.Connection:
    """The connection never waits for a lock: its caller does, without stalling other traffic."""
    files.make_folder(path.parent)
    connection = sqlite3.connect(path, isolation_level=None, timeout=0, check_same_thread=False)
    try:
        if _version(connection, path) < VERSION:
            _migrate(connection)
        # Under WAL this survives a killed process, and spares a sync on every row.
        connection.execute("pragma synchronous = normal")
    except BaseException:
        connection.close()
        raise
    return connection


def open_for_reading(path: Path) -> sqlite3.Connection:
    if not path.is_file():
        raise PlayheadError(f"There is no log at {path} yet. Send a request through `playhead serve` first.")
    try:
        connection = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, timeout=BUSY_SECONDS)
        if _version(connection, path) < VERSION:
            with closing(open_for_writing(path)):
                pass
    except (sqlite3.Error, OSError) as error:
        raise LogError(path, error) from None
    connection.row_factory = sqlite3.Row
    return connection


def is_busy(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


def _version(connection: sqlite3.Connection, path: Path) -> int:
    version: int = connection.execute("pragma user_version").fetchone()[0]
    if version > VERSION:
        raise PlayheadError(f"The log {path} is in format {version}, from a newer release. Upgrade Playhead.")
    return version


def _migrate(connection: sqlite3.Connection) -> None:
    # sqlite-utils takes a tenth of a second to import, so it is loaded only when there is work for it.
    from sqlite_utils import Database

    from playhead.audit.schema import migrations

    db = Database(connection)
    db.enable_wal()
    # The write lock comes before the list of pending migrations, so processes that start together take turns.
    connection.execute("begin immediate")
    migrations.apply(db)
    connection.execute(f"pragma user_version = {VERSION}")
    connection.execute("commit")
