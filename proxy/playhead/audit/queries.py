"""Questions put to the log."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playhead.audit.database import LogError, open_for_reading

_ORDINARY_TRAFFIC = "source = 'live' and run is null"


@dataclass(frozen=True)
class Listing:
    rows: list[dict[str, Any]]
    matching: int
    # Rows from replays and runs, which were left out.
    others: int


def refusals(path: Path, *, everything: bool = False, limit: int | None = None) -> Listing:
    """The newest first. Unless `everything` is set, only live traffic outside runs."""
    wanted = "true" if everything else _ORDINARY_TRAFFIC
    with closing(open_for_reading(path)) as connection:
        try:
            rows = connection.execute(
                f"select * from refusals where {wanted} order by at desc, exchange_id desc limit ?", [limit or -1]
            )
            total, matching = connection.execute(
                f"select count(*), count(*) filter (where {wanted}) from refusals"
            ).fetchone()
            return Listing([dict(row) for row in rows], matching, total - matching)
        except sqlite3.Error as error:
            raise LogError(path, error) from None
