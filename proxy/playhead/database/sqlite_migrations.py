"""The SQLite log's migrations. sqlite-utils takes a tenth of a second to import, so this loads only when needed."""

import sqlite3

from sqlite_utils import Database, Migrations

from playhead.database.schema import FORMAT_VERSION, MIGRATIONS, Migration


def migrate(connection: sqlite3.Connection) -> None:
    """Brings a log to the current format, wholly or not at all."""
    migrations = Migrations("playhead")
    for migration in MIGRATIONS:
        _register(migration, migrations)
    db = Database(connection)
    db.enable_wal()
    # The write lock comes before the list of pending migrations, so processes that start together take turns.
    connection.execute("begin immediate")
    migrations.apply(db)
    connection.execute(f"pragma user_version = {FORMAT_VERSION}")
    connection.execute("commit")


def _register(migration: Migration, migrations: Migrations) -> None:
    @migrations(name=migration.name)
    def apply(db: Database) -> None:
        for statement in migration.sqlite_statements():
            db.execute(statement)
