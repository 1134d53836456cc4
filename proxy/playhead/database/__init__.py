"""Where the log is kept: a SQLite file or a PostgreSQL database.

A *store* is the log's location, and opens *connections* to it. The log's *format* is the version of its tables. Queries
elsewhere are written once, in SQL that both databases read. What differs between them is a method of `Connection`.
"""

from playhead.database.sqlite import SqliteStore
from playhead.database.store import Store
from playhead.errors import PlayheadError
from playhead.settings import Settings


def store_for(settings: Settings, location: str | None = None) -> Store:
    """The store at `location`, or the one that the settings name. Nothing is opened yet."""
    location = location or settings.audit.database
    if "://" not in location:
        return SqliteStore(settings.fixed_path(location))
    if not location.startswith(("postgresql://", "postgres://")):
        raise PlayheadError(f"{settings.file}: audit.database: write a file's path or a postgresql:// URL.")
    try:
        from playhead.database.postgres import PostgresStore
    except ImportError:
        raise PlayheadError(
            "A PostgreSQL log needs the `postgres` extra. Install Playhead with `[postgres]`."
        ) from None
    return PostgresStore(location)
