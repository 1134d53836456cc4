"""What became of an agent's shadow drafts, which shows whether it is ready to answer alone."""

from playhead.audit.read.filters import Filter
from playhead.database.store import Connection, Row
from playhead.review import inbox
from playhead_gate.scoring.statistics import wilson

PERIODS = {"day": 10, "month": 7}
# Each is a share, and then the two ends of its interval.
UNCHANGED = ("unchanged", "low", "high")
ALONE = ("alone", "alone_low", "alone_high")


def readiness(db: Connection, row_filter: Filter, period: str = "day") -> list[Row]:
    """A row for each period, and a last one for their total."""
    where = row_filter.where_drafts()
    rows = inbox.count_by_status(db, PERIODS[period], str(where), where.values)
    counts = (*inbox.STATUSES, "handoffs", "answered_alone")
    total = {"period": "total"} | {name: sum(row[name] for row in rows) for name in counts}
    return [_with_shares(row) for row in (*rows, total)]


def _with_shares(row: Row) -> Row:
    decided = row["sent"] + row["edited"] + row["rejected"]
    by_status = {name: row[name] for name in ("period", *inbox.STATUSES)}
    # A draft that expired counts against the agent, since the hard ones are those that reviewers put off.
    alone = _share(ALONE, row["answered_alone"], decided + row["expired"])
    # In this order, the columns of the first release keep their places in a CSV file.
    return by_status | _share(UNCHANGED, row["sent"], decided) | row | alone


def _share(names: tuple[str, ...], part: int, whole: int) -> Row:
    if not whole:
        return dict.fromkeys(names)
    figures = (part / whole, *wilson(part, whole))
    return {name: round(figure, 4) for name, figure in zip(names, figures, strict=True)}
