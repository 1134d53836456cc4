from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date

import msgspec
import pytest

from playhead.settings import load_settings
from playhead_gate.golden.edit import add_cases, filled_sheet
from playhead_gate.reports.summary import SuiteSummary
from playhead_gate.run.results import Doubt
from playhead_gate.suite import load_suite
from tests.support.desk import HEADER, REFUND, Desk, reply

DAY = date(2026, 3, 4)
FRENCH_HEADER = "id,Question,Type,Réponse attendue,Source attendue,Résultat du dernier passage,Date du dernier passage"
DOUBTFUL = reply("A refund takes 5 days, and we will text you.", "refunds")


@pytest.fixture
def desk(project, provider):
    return Desk(project, provider)


def suite_of(desk):
    return load_suite(load_settings(desk.project.folder / "playhead.toml"), "desk")


def logged_results(desk):
    """Run the gate, and return its cases as the log keeps them."""
    desk.gate(code=None)
    (row,) = desk.project.rows("select report from gate_report")
    return msgspec.json.decode(row["report"], type=SuiteSummary).results


@pytest.mark.parametrize("text", ["full", "none"])
def test_a_logged_run_fills_a_copy_of_the_sheet(desk, text):
    desk.settings(f'[audit]\ntext = "{text}"')
    desk.says(DOUBTFUL)

    filled = filled_sheet(suite_of(desk), logged_results(desk), DAY)

    assert filled.file_name == "questions-2026-03-04.csv"
    assert filled.content.decode().splitlines() == [HEADER, f"{REFUND[:-1]}doubt: overclaim,2026-03-04"]
    assert desk.project.read("questions.csv").splitlines() == [HEADER, REFUND]


def test_a_row_that_was_edited_since_the_run_gets_no_result(desk):
    results = logged_results(desk)
    desk.sheet(REFUND.replace("5 days", "3 days"))

    assert filled_sheet(suite_of(desk), results, DAY).content.decode() == desk.project.read("questions.csv")


@pytest.mark.parametrize(
    ("changes", "english", "french"),
    [
        ({}, "pass", "réussi"),
        ({"passed": False, "why": ["wrong_source"]}, "fail: wrong_source", "échec : mauvaise source"),
        (
            {"warnings": ["perhaps"], "doubts": [Doubt("stale_answer")]},
            "doubt: stale_answer",
            "doute : réponse périmée",
        ),
        ({"passed": False, "undecided": True, "why": ["needs_review"]}, "to review", "à revoir"),
        ({"passed": False, "undecided": True, "why": ["miss"]}, "not checked", "non vérifié"),
    ],
)
def test_a_result_is_in_the_sheet_s_language(desk, changes, english, french):
    results = [replace(result, **changes) for result in logged_results(desk)]

    for header, cell in ((HEADER, english), (FRENCH_HEADER, french)):
        desk.sheet(REFUND, header=header)
        lines = filled_sheet(suite_of(desk), results, DAY).content.decode().splitlines()
        assert lines == [header, f"{REFUND[:-1]}{cell},2026-03-04"]


def test_a_date_that_is_not_the_run_s_is_never_written_over(desk):
    header = "Question,Type,Réponse attendue,Source attendue,Date de création"
    desk.sheet("How long does a refund take?,standard,5 days.,refunds,2020-01-01", header=header)

    desk.save("--write-back")

    assert desk.project.read("questions.csv").splitlines() == [
        f"{header},Résultat,Date",
        f"How long does a refund take?,standard,5 days.,refunds,2020-01-01,réussi,{date.today()}",
    ]


def test_writers_at_the_same_time_lose_no_row(desk):
    suite = suite_of(desk)
    questions = [f"Question {number}?" for number in range(16)]

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda question: add_cases(suite, [{"question": question, "type": "unanswerable"}]), questions))

    written = [line.split(",")[1] for line in desk.project.read("questions.csv").splitlines()[2:]]
    assert sorted(written) == sorted(questions)
