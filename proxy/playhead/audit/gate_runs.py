"""The gate's history: a row and a report for each suite that it ran."""

from playhead.audit.exchange import new_identity
from playhead.audit.read.queries import UnknownIdError
from playhead.database.store import Connection, Row


def add(db: Connection, figures: Row, report: str) -> None:
    """Logs one suite's run, with its report."""
    run_id, at = new_identity()
    with db.writing():
        db.insert("gate_log", {"id": run_id, "at": at} | figures)
        db.insert("gate_report", {"id": run_id, "report": report})


def latest(db: Connection, most_per_suite: int) -> dict[str, list[Row]]:
    """Each suite's runs, newest first."""
    suites = [suite for (suite,) in db.execute("select distinct suite from gate_log order by suite")]
    sql = "select * from gate_log where suite = ? order by id desc limit ?"
    return {suite: list(db.rows(sql, [suite, most_per_suite])) for suite in suites}


def latest_with_report(db: Connection, suite: str) -> Row | None:
    """The figures and report of a suite's newest run."""
    return db.row(
        "select * from gate_log join gate_report using (id) where suite = ? order by id desc limit 1", [suite]
    )


def get_with_report(db: Connection, run_id: str) -> Row:
    """One run's figures and report."""
    row = db.row("select * from gate_log join gate_report using (id) where id = ?", [run_id])
    if row is None:
        raise UnknownIdError("The log has no such run of the gate. It may have been purged.")
    return row


def delete_before(db: Connection, before: str) -> None:
    with db.writing():
        db.execute("delete from gate_report where id in (select id from gate_log where at < ?)", [before])
        db.execute("delete from gate_log where at < ?", [before])
