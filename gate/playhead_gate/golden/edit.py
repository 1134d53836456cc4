"""Changing a golden set. Nothing is written that the gate would then refuse to read."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from playhead.errors import PlayheadError, suggest
from playhead.words import folded
from playhead_gate.golden.cases import Case
from playhead_gate.golden.sheet import Row, cell_text
from playhead_gate.run.candidate import scorer_for
from playhead_gate.run.results import SuiteResult
from playhead_gate.suite import Suite
from playhead_gate.support.questions import ANSWER, OUTDATED, RESULT, SOURCE, Question, spelled_like

_QUESTION_LABEL = re.compile(r"(?im)^\W*(?:customer |user )?question\s*:\s*")


def proposed_case(suite: Suite, prompt: str, reply: str | None, sources: Sequence[str] = ()) -> dict[str, str]:
    """An app that retrieves documents usually puts them first, and the customer's words after `Question:`."""
    return scorer_for(suite).proposal(_QUESTION_LABEL.split(prompt)[-1].strip(), reply, sources)


def add_case(suite: Suite, fields: Mapping[str, str]) -> Case:
    scorer = scorer_for(suite)
    sheet, typed = scorer.open(), scorer.typed(fields)
    case = scorer.cases([*sheet.rows, Row("The new case", 0, typed, sheet.is_text)])[-1]
    sheet.append(typed)
    sheet.save()
    return case


def update_fact(suite: Suite, which: str, answer: str, source: str | None) -> Case:
    """The question stays, and the old answer becomes the one that fails. Returns the case as it was."""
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
    changes |= {"type": spelled_like("outdated", sheet.rows)} if old.type == "standard" else {}
    scorer.case(replace(case.row, fields=case.row.fields | changes))
    sheet.update(case.row, changes)
    sheet.save()
    return case


def write_back(result: SuiteResult) -> None:
    """The sheet is read again, since someone may have edited it while the gate ran."""
    scorer = scorer_for(result.suite)
    sheet, asked = scorer.open(), {each.case.id: each for each in result.cases}
    for case in scorer.cases(sheet.rows):
        if (each := asked.get(case.id)) and (each.case.input, each.case.expected) == (case.input, case.expected):
            verdict = "not checked" if each.is_undecided else "pass" if each.passed else f"fail: {' '.join(each.why)}"
            fields = {RESULT: verdict, "date": date.today().isoformat()}
            sheet.update(
                case.row, {name: text for name, text in fields.items() if cell_text(case.row.fields.get(name)) != text}
            )
    sheet.save()
