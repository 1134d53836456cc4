"""Changing a golden set. Nothing is written that the gate would then refuse to read."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from playhead.errors import PlayheadError, suggest
from playhead.words import folded
from playhead_gate.baseline import load_baseline
from playhead_gate.golden.cases import Case
from playhead_gate.golden.sheet import Row, cell_text
from playhead_gate.run.candidate import scorer_for
from playhead_gate.run.results import CaseResult, SuiteResult
from playhead_gate.suite import Suite
from playhead_gate.support.questions import ANSWER, OUTDATED, RESULT, SOURCE, Question, type_as_written_in

_QUESTION_LABEL = re.compile(r"(?im)^\W*(?:customer |user )?question\s*:\s*")


def proposed_case(suite: Suite, prompt: str, reply: str | None, sources: Sequence[str] = ()) -> dict[str, str]:
    """A case for someone to correct, from a logged call. Its question is what follows the last `Question:`."""
    return scorer_for(suite).propose_case(_QUESTION_LABEL.split(prompt)[-1].strip(), reply, sources)


def add_case(suite: Suite, fields: Mapping[str, str]) -> Case:
    scorer = scorer_for(suite)
    sheet = scorer.open()
    new_fields = scorer.row_fields(fields)
    case = scorer.cases([*sheet.rows, Row("The new case", 0, new_fields, sheet.is_text)])[-1]
    baseline = load_baseline(suite.baseline_file)
    if baseline and case.id in baseline.retired:
        cure = "Give the case another `id`, or delete that line under `retired`."
        raise PlayheadError(f"{suite.baseline_file}: `{case.id}` is retired, so it would never be asked. {cure}")
    sheet.append(new_fields)
    sheet.save()
    return case


def update_fact(suite: Suite, which: str, answer: str, source: str | None) -> Case:
    """Give a question a new answer, and make the old one fail. Returns the case as it was."""
    scorer = scorer_for(suite)
    sheet = scorer.open()
    cases = scorer.cases(sheet.rows)
    case = next((case for case in cases if which == case.id or folded(which) == folded(case.input["question"])), None)
    if case is None:
        known = [name for case in cases[:200] for name in (case.id, case.input["question"])]
        raise PlayheadError(f"{suite.golden_file}: no question has this id or text. {suggest(which, known)}")
    old = Question.of(case)
    if old.type in ("unanswerable", "false premise"):
        raise PlayheadError(f"{case.location}: a question of type {old.type} has no fact to update. Edit its row.")
    changes = {ANSWER: answer, OUTDATED: old.answer} | ({SOURCE: source} if source else {})
    changes |= {name: "" for name in (RESULT, "date") if name in case.row.fields}
    changes |= {"type": type_as_written_in("outdated", sheet.rows)} if old.type == "standard" else {}
    scorer.case(replace(case.row, fields=case.row.fields | changes))
    sheet.update(case.row, changes)
    sheet.save()
    return case


def write_back(result: SuiteResult) -> None:
    """Write each case's result into its row. The sheet is read again, as someone may have edited it meanwhile."""
    scorer = scorer_for(result.suite)
    sheet = scorer.open()
    results = {each.case.id: each for each in result.cases}
    for case in scorer.cases(sheet.rows):
        asked = results.get(case.id)
        if asked is None or (asked.case.input, asked.case.expected) != (case.input, case.expected):
            continue
        fields = {RESULT: _result_cell(asked), "date": date.today().isoformat()}
        changes = {name: text for name, text in fields.items() if cell_text(case.row.fields.get(name)) != text}
        sheet.update(case.row, changes)
    sheet.save()


def _result_cell(result: CaseResult) -> str:
    if result.is_undecided:
        return "not checked"
    return "pass" if result.passed else f"fail: {' '.join(result.why)}"
