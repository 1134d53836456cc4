"""The answers of a suite's last run, for a person to rule on. They come from its report in the log."""

from dataclasses import dataclass

import msgspec

from playhead.audit import gate_runs
from playhead.database.store import Connection
from playhead.errors import PlayheadError, suggest
from playhead.words import folded
from playhead_gate.reports.summary import CaseSummary, SuiteSummary
from playhead_gate.suite import Suite
from playhead_gate.support.verdicts import Judgement, Verdict, now


@dataclass(frozen=True)
class LastRun:
    id: str
    at: str
    summary: SuiteSummary

    def case(self, which: str) -> CaseSummary:
        """The case with this id or question."""
        cases = self.summary.results
        matches = [case for case in cases if case.id == which]
        matches += [case for case in cases if case.input and folded(str(case.input)) == folded(which)]
        if not matches:
            cure = suggest(which, [case.id for case in cases[:200]])
            raise PlayheadError(f"The last run of {self.summary.suite} had no case `{which}`. {cure}")
        return matches[0]


def last_run(db: Connection, suite: Suite) -> LastRun | None:
    row = gate_runs.latest_with_report(db, suite.name)
    if row is None:
        return None
    return LastRun(row["id"], row["at"], msgspec.json.decode(row["report"], type=SuiteSummary))


def verdict_on(case: CaseSummary, judgement: Judgement, by: str, note: str | None) -> Verdict:
    """A verdict on the answer that a report shows."""
    if case.answer_key is None:
        problem = f"it has no answer to rule on ({', '.join(case.why) or 'the run is from an earlier release'})"
        raise PlayheadError(f"{case.id}: {problem}. Run the gate again once that is mended.")
    return Verdict(
        id=case.id,
        verdict=judgement,
        by=by,
        at=now(),
        note=(note or "").strip() or None,
        question=case.input or None,
        answer=case.got,
        key=case.answer_key,
    )
