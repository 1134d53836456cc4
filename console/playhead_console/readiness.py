"""The share of shadow drafts that reviewers sent unchanged, which shows whether an agent is ready."""

from playhead.audit.read.filters import Filter
from playhead.database.store import Connection, Row
from playhead.review import inbox
from playhead_gate.scoring.statistics import wilson

PERIODS = {"day": 10, "month": 7}


def readiness(db: Connection, row_filter: Filter, period: str = "day") -> list[Row]:
    """A row for each period, and a last one for their total."""
    where = row_filter.where_drafts()
    rows = inbox.count_by_status(db, PERIODS[period], str(where), where.values)
    total = {"period": "total"} | {status: sum(row[status] for row in rows) for status in inbox.STATUSES}
    return [row | _share_unchanged(row) for row in (*rows, total)]


def _share_unchanged(row: Row) -> Row:
    decided = row["sent"] + row["edited"] + row["rejected"]
    if not decided:
        return {"unchanged": None, "low": None, "high": None}
    low, high = wilson(row["sent"], decided)
    return {"unchanged": round(row["sent"] / decided, 4), "low": round(low, 4), "high": round(high, 4)}
