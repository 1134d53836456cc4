"""The gate judges what the model really said, live and on replay, and shows no secret."""

import json

from tests.support.suite import category, why

KEYS = [f"sk-{start}Lm2Zp9Rt4Vw8Ab3Cd5Ef" for start in ("Qx7", "Yh3")]


def verdicts(suite, code):
    """Why cases failed when recorded and when replayed, and all that was printed."""
    runs = [suite.playhead("gate", "--json", "--mode", mode, code=None) for mode in ("auto", "replay")]
    assert runs[-1].returncode == code, runs[-1].output
    return [why(run.json["suites"][0]) for run in runs], "".join(run.output for run in runs)


def test_cases_that_differ_only_in_a_key_get_a_take_each(suite):
    suite.golden(
        [{"id": f"k{number}", "request": f"Check {key}", "category": "bug"} for number, key in enumerate(KEYS)]
    )
    suite.provider.reply = lambda seen: category("bug" if KEYS[0] in seen.last_message else "other")

    failed, printed = verdicts(suite, code=2)

    assert failed == [{"k1": ["wrong_value"]}] * 2
    assert len(suite.provider.requests) == 2
    assert [key for key in KEYS if key in printed] == []


def test_an_answer_with_a_stand_in_or_the_case_s_own_secret_passes(suite):
    answers = ["postgresql://user:password@localhost/db", "hunter2-Qx7"]
    asked = ["Give an example", "Repeat DB_PASSWORD=hunter2-Qx7"]
    suite.golden([{"request": question, "category": answer} for question, answer in zip(asked, answers, strict=True)])
    suite.provider.reply = lambda seen: json.dumps({"category": answers["Repeat" in seen.last_message]})

    failed, printed = verdicts(suite, code=2)

    assert failed == [{}, {}]
    assert "hunter2" not in printed


def test_a_check_on_a_secret_that_only_the_model_wrote_is_undecided_on_replay(suite):
    suite.golden([{"id": "k", "request": "Make a key", "category": KEYS[0]}])
    suite.provider.reply = category(KEYS[0])

    failed, _ = verdicts(suite, code=3)

    assert failed == [{}, {"k": ["check_failed"]}]
