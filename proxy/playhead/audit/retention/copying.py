"""Copying a whole log from one database to another."""

from playhead.audit.derived import search
from playhead.database.schema import TABLES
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
