"""Is the agent ready? The share of its drafts that reviewers sent as they were."""

from playhead.audit.read.filters import Filter
from playhead.database.store import Connection, Row
from playhead.review import inbox
from playhead_gate.scoring.statistics import wilson

PERIODS = {"day": 10, "month": 7}
_STATUSES = ("sent", "edited", "rejected", "pending", "expired")


def readiness(db: Connection, chosen: Filter, period: str = "day") -> list[Row]:
    """A row for each period, and last one for them all."""
    where = chosen.on_drafts()
    rows = inbox.outcomes_by(db, PERIODS[period], str(where), where.values)
    total = {"period": "total"} | {status: sum(row[status] for row in rows) for status in _STATUSES}
    return [row | _share(row) for row in (*rows, total)]


def _share(row: Row) -> Row:
    decided = row["sent"] + row["edited"] + row["rejected"]
    figures = (
        [round(figure, 4) for figure in (row["sent"] / decided, *wilson(row["sent"], decided))]
        if decided
        else [None] * 3
    )
    return dict(zip(("unchanged", "low", "high"), figures, strict=True))
