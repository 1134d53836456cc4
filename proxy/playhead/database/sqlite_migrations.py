"""The SQLite log's migrations. sqlite-utils takes a tenth of a second to import, so this loads only when needed."""

import sqlite3

from sqlite_utils import Database, Migrations

from playhead.database.schema import FIRST_SCHEMA, statements
from playhead.database.store import FORMAT_VERSION

migrations = Migrations("playhead")


@migrations()
def m001_first_schema(db: Database) -> None:
    for statement in statements(FIRST_SCHEMA, key="integer primary key", time="text", without_rowid="without rowid"):
        db.execute(statement)
    # No triggers: indexing a row costs more than the rest of its exchange, so it is done later.
    db.execute(
        "create virtual table exchange_search using fts5"
        "(prompt, reply, content=exchange_text, content_rowid=seq, columnsize=0)"
    )


def migrate(connection: sqlite3.Connection) -> None:
    db = Database(connection)
    # A usual exchange's text fills two thirds of the default page, and leaves the rest of it empty.
    connection.execute("pragma page_size = 8192")
    db.enable_wal()
    # The write lock comes before the list of pending migrations, so processes that start together take turns.
    connection.execute("begin immediate")
    migrations.apply(db)
    connection.execute(f"pragma user_version = {FORMAT_VERSION}")
    connection.execute("commit")
