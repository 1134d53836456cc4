"""Copying a whole log from one database to another."""

import tempfile
from pathlib import Path

from playhead.audit.derived import search
from playhead.database.schema import TABLES
from playhead.database.sqlite import SqliteStore
from playhead.database.store import Connection, insert_sql
from playhead.errors import PlayheadError

_BATCH = 2000


def copy_log(source: Connection, target: Connection) -> int:
    """Copies everything or nothing, and returns the number of exchanges. The search index is built later."""
    with source.snapshot(), target.writing():
        if any(target.value(f"select count(*) from {table}") for table in ("exchange_log", "gate_log", "erasure_log")):
            raise PlayheadError(
                "The target already holds a log, and two hash chains cannot be joined. Use an empty one."
            )
        target.execute("delete from log_state")
        target.execute("delete from turned_away_log")
        for table in filter(source.has, TABLES):
            cursor = source.execute(f"select * from {table}")
            insert = insert_sql(table, [column[0] for column in cursor.description])
            while rows := cursor.fetchmany(_BATCH):
                target.execute_many(insert, rows)
        search.mark_all_unindexed(target)
        copied: int = target.value("select count(*) from exchange_log")
    return copied


def back_up(source: Connection, file: Path) -> int:
    """Copies a log, as it is at one moment, into a new SQLite file, and returns the number of exchanges."""
    if file.exists():
        raise PlayheadError(f"{file}: it exists, and a backup replaces nothing. Name a new file.")
    try:
        # The file gets its name only once it is whole.
        with tempfile.TemporaryDirectory(prefix=".playhead-backup-", dir=file.parent) as folder:
            unfinished = Path(folder, "audit.db")
            with SqliteStore(unfinished).open(write=True) as target:
                copied = copy_log(source, target)
                target.checkpoint()
            unfinished.replace(file)
    except OSError as error:
        raise PlayheadError(f"{file}: cannot be written ({error.strerror}). Check its folder and the disk.") from None
    return copied
