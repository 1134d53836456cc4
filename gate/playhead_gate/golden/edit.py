"""Changing a golden set. Nothing is written that the gate would then refuse to read."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from datetime import date

from playhead import files
from playhead.errors import PlayheadError, suggest
from playhead.words import folded
from playhead_gate.baseline import load_baseline
from playhead_gate.golden.cases import Case
from playhead_gate.golden.sheet import Row, Sheet
from playhead_gate.reports.summary import CaseSummary
from playhead_gate.run.candidate import scorer_for
from playhead_gate.scoring.scorer import Scorer
from playhead_gate.suite import Suite
from playhead_gate.support.questions import ANSWER, DATE, OUTDATED, RESULT, SOURCE, Question, type_as_written_in
from playhead_gate.support.result_cells import ResultWording


@dataclass(frozen=True)
class FilledSheet:
    """A sheet to download, in the format of the suite's own."""

    file_name: str
    content: bytes


def add_cases(suite: Suite, typed: Sequence[Mapping[str, str]], *, is_preview: bool = False) -> list[Case]:
    """Add a case for each set of fields that someone typed: all of them, or none. A preview writes nothing."""
    scorer = scorer_for(suite)
    with nullcontext(scorer.open()) if is_preview else _editing(scorer) as sheet:
        names = ["The new case"] if len(typed) == 1 else [f"New case {number + 1}" for number in range(len(typed))]
        rows = [Row(name, 0, scorer.row_fields(each), sheet.is_text) for name, each in zip(names, typed, strict=True)]
        cases = scorer.cases([*sheet.rows, *rows])[-len(rows) :]
        baseline = load_baseline(suite.baseline_file)
        for case in cases:
            if baseline and case.id in baseline.retired:
                cure = "Give the case another `id`, or delete that line under `retired`."
                raise PlayheadError(
                    f"{suite.baseline_file}: `{case.id}` is retired, so it would never be asked. {cure}"
                )
            sheet.append(case.row.fields)
    return cases


def update_fact(suite: Suite, which: str, answer: str, source: str | None) -> Case:
    """Give a question a new answer, and make the old one fail. Returns the case as it was."""
    scorer = scorer_for(suite)
    with _editing(scorer) as sheet:
        case = _find(suite, scorer.cases(sheet.rows), which)
        old = Question.of(case)
        if old.type in ("unanswerable", "false premise"):
            raise PlayheadError(f"{case.location}: a question of type {old.type} has no fact to update. Edit its row.")
        changes = {ANSWER: answer, OUTDATED: old.answer} | ({SOURCE: source} if source else {})
        changes |= {name: "" for name in (RESULT, DATE) if name in case.row.fields}
        changes |= {"type": type_as_written_in("outdated", sheet)} if old.type == "standard" else {}
        scorer.case(replace(case.row, fields=case.row.fields | changes))
        sheet.update(case.row, changes)
    return case


def write_back(suite: Suite, results: Sequence[CaseSummary]) -> None:
    """Write each case's result, and today's date, into its row of a support suite's sheet."""
    scorer = scorer_for(suite)
    with _editing(scorer) as sheet:
        _fill_in(sheet, scorer.cases(sheet.rows), results, date.today())


def filled_sheet(suite: Suite, results: Sequence[CaseSummary], day: date) -> FilledSheet:
    """A copy of a support suite's sheet with the results of a run on that day. The file itself is only read."""
    scorer = scorer_for(suite)
    sheet = scorer.open()
    _fill_in(sheet, scorer.cases(sheet.rows), results, day)
    return FilledSheet(f"{sheet.file.stem}-{day}{sheet.file.suffix}", sheet.content())


def _find(suite: Suite, cases: list[Case], which: str) -> Case:
    """The case with this id or question."""
    for case in cases:
        if which == case.id or folded(which) == folded(case.input["question"]):
            return case
    known = [name for case in cases[:200] for name in (case.id, case.input["question"])]
    raise PlayheadError(f"{suite.golden_file}: no question has this id or text. {suggest(which, known)}")


def _fill_in(sheet: Sheet, cases: list[Case], results: Sequence[CaseSummary], day: date) -> None:
    """Give each row its result. One that was added or edited since the run is left alone."""
    wording = ResultWording(sheet)
    by_case = {(result.id, result.fingerprint): result for result in results}
    for case in cases:
        if result := by_case.get((case.id, case.fingerprint)):
            sheet.update(case.row, {RESULT: wording.cell(result), DATE: day})


@contextmanager
def _editing(scorer: Scorer) -> Iterator[Sheet]:
    """The sheet, which is saved at the end of the block. Other writers wait, and then read it with these changes."""
    with files.locked(scorer.suite.golden_file):
        sheet = scorer.open()
        yield sheet
        sheet.save()
