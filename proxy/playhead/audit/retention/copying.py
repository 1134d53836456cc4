"""Moving a log, whole, from one database to another."""

from playhead.database.schema import TABLES
from playhead.database.store import Connection, insertion
from playhead.errors import PlayheadError

_BATCH = 2000


def copy_log(source: Connection, target: Connection) -> int:
    """All or nothing. The chain's hashes carry over, and the search index is built again later."""
    with source.snapshot(), target.writing():
        if any(target.value(f"select count(*) from {table}") for table in ("exchange_log", "gate_log", "erasure_log")):
            raise PlayheadError(
                "The target already holds a log, and two hash chains cannot be joined. Use an empty one."
            )
        target.execute("delete from log_state")
        for table in TABLES:
            cursor = source.execute(f"select * from {table}")
            insert = insertion(table, [column[0] for column in cursor.description])
            while rows := cursor.fetchmany(_BATCH):
                target.execute_many(insert, rows)
        target.execute("update log_state set indexed_seq = coalesce((select min(seq) - 1 from exchange_log), 0)")
        copied: int = target.value("select count(*) from exchange_log")
    return copied
