import json

import pytest

from tests.support.suite import Tickets

SOURCE = {"question": "How long?", "source": "A refund takes 5 days."}
GOOD = SOURCE | {"answer": "Five days.", "supported": True}
BAD = SOURCE | {"answer": "Nine days.", "supported": False}


@pytest.fixture
def calibrate(project, provider):
    playhead = Tickets(project, provider).playhead

    def run(rows, *arguments, **options):
        return playhead("judge", "calibrate", project.write("rows.jsonl", rows).name, *arguments, **options)

    return run


def test_each_kind_of_answer_weighs_the_same(calibrate):
    rows = [GOOD, GOOD, GOOD, BAD | {"supported": True}, BAD]

    assert calibrate(rows, "--json").json == {
        "judge": "lexical",
        "rows": 5,
        "balanced_accuracy": 0.875,
        "false_rejection_rate": 0.25,
        "false_acceptance_rate": 0,
        "warned": 0,
        "mistakes": ["rows.jsonl, line 4"],
        "undecided": [],
    }
    assert "balanced accuracy 87.5%" in calibrate(rows).stdout


def test_a_model_is_paid_once(calibrate, provider):
    provider.reply = json.dumps({"verdict": "pass"})

    results = [calibrate([GOOD, BAD], "--judge", "openai:fake:1b", "--json").json for _ in range(2)]

    assert [result["false_acceptance_rate"] for result in results] == [1, 1]
    assert [seen.json["model"] for seen in provider.requests] == ["fake:1b"] * 2


def test_a_judge_that_fails_gets_no_score(calibrate, provider):
    provider.reply = "Hard to say."

    assert "gave no verdict" in calibrate([GOOD, BAD], "--judge", "openai:fake", code=3).stderr


def test_one_unusable_reply_does_not_waste_the_others(calibrate, provider):
    provider.reply = lambda seen: "Hard to say." if b"Ten days" in seen.body else json.dumps({"verdict": "pass"})

    result = calibrate([GOOD, BAD, BAD | {"answer": "Ten days."}], "--judge", "openai:fake", "--json", code=3).json

    assert (result["balanced_accuracy"], result["undecided"]) == (0.5, ["rows.jsonl, line 3"])


@pytest.mark.parametrize(
    ("rows", "judge", "message"),
    [
        ([GOOD], "lexical", "needs supported and unsupported answers"),
        ([GOOD, BAD | {"supported": "maybe"}], "lexical", "line 2: `supported` is neither true nor false"),
        ([GOOD, BAD | {"source": ""}], "lexical", "line 2: `source` is missing"),
        ([GOOD, BAD], "clever", "`clever` is not a judge"),
        ([GOOD, BAD], "opnai:fake", "Did you mean `openai`"),
    ],
)
def test_bad_input_is_named(calibrate, rows, judge, message):
    assert message in calibrate(rows, "--judge", judge, code=2).stderr
