"""People's verdicts, and suites that wait for them."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from playhead_gate.run.results import AnswerKey
from playhead_gate.support.verdicts import Verdict, add_verdicts, load_verdicts
from tests.support.desk import DOUBTING, REFUND, reply
from tests.support.suite import rules, why

RIGHT = reply("A refund takes 5 days.", "refunds")
WRONG = reply("A refund takes 9 days.", "refunds")
DOUBTED = reply("A refund takes maybe 5 days.", "refunds")


def rule(desk, command, *arguments, by="first", code=0):
    return desk.playhead("golden", command, "desk", "refund", "--by", by, *arguments, code=code)


def test_a_doubt_passes_with_a_warning_unless_the_suite_wants_it_reviewed(desk):
    desk.settings(DOUBTING)
    desk.save()
    desk.says(DOUBTED)
    assert desk.gate()["results"][0]["warnings"]

    desk.settings(DOUBTING + 'review = "doubts"')
    waiting = desk.gate(code=3)

    assert why(waiting) == {"refund": ["needs_review"]}
    assert "playhead golden approve desk ID" in waiting["undecided"][0]
    desk.save("--accept", code=3)

    rule(desk, "approve")
    assert not desk.gate()["results"][0]["warnings"]


@pytest.mark.parametrize("answer", [WRONG, reply("A refund takes 5 days.", "plans")])
def test_an_approved_answer_passes_and_the_file_says_who_and_when(desk, answer):
    desk.settings('review = "doubts"')
    desk.save()
    desk.says(answer)
    assert not desk.gate(code=None)["passed"]

    assert answer["answer"] in rule(desk, "approve", "--note", "Checked with billing").stdout

    assert desk.gate()["results"][0]["decided_by"] == "person"
    kept = json.loads((desk.project.folder / "desk.verdicts.jsonl").read_text())
    assert (kept["verdict"], kept["by"], kept["note"]) == ("right", "first", "Checked with billing")
    assert kept["at"].endswith("Z")


def test_a_rejected_answer_blocks_though_the_judge_passes_it(desk):
    desk.save()

    rule(desk, "reject", "--note", "Too curt")

    blocked = desk.gate(code=1)
    assert why(blocked) == {"refund": ["rejected"]}
    assert "Too curt" in blocked["results"][0]["detail"]


@pytest.mark.parametrize(
    "change",
    [
        lambda desk: desk.says(reply("A refund takes 8 days.", "refunds")),
        lambda desk: desk.says(reply(WRONG["answer"], "refunds", "plans")),
        lambda desk: desk.sheet(REFUND.replace("A refund takes 5 days.", "It takes 5 days.")),
        lambda desk: desk.project.write("kb/billing/refunds.md", "# Refunds\n\nA refund takes 5 days, no more."),
    ],
    ids=["answer", "citations", "expectation", "article"],
)
def test_a_verdict_lapses_when_what_was_ruled_on_changes(desk, change):
    desk.save()
    desk.says(WRONG)
    desk.gate(code=1)
    rule(desk, "approve")
    desk.gate()

    change(desk)

    desk.gate(code=1)


def test_a_verdict_is_on_the_answer_that_was_shown_and_not_on_a_later_one(desk):
    desk.save()
    desk.says(WRONG)

    rule(desk, "approve")

    desk.gate(code=1)


def test_changed_holds_any_answer_that_no_person_or_baseline_has_seen(desk):
    desk.save()
    desk.settings('review = "changed"')
    desk.gate()

    desk.says(RIGHT)
    assert why(desk.gate(code=3)) == {"refund": ["needs_review"]}
    rule(desk, "approve")
    desk.save()

    desk.says(WRONG)
    desk.gate(code=1)
    desk.says(RIGHT)
    desk.settings('review = "doubts"')
    assert rules(desk.gate(code=1)) == ["scoring_changed"]


def test_an_accepted_failure_is_one_answer_but_any_in_a_baseline_that_lists_none(desk):
    desk.sheet(REFUND, "price,What does Pro cost?,standard,20 euros a month.,plans")
    price = {"What does Pro cost?": reply("Pro costs 20 euros a month.", "plans")}
    desk.says(WRONG, price)
    desk.save("--accept")
    desk.gate()

    desk.says(reply("A refund takes 90 days.", "refunds"), price)
    assert rules(desk.gate(code=1)) == ["broken"]

    file = desk.project.folder / "desk.baseline.json"
    baseline = json.loads(file.read_text())
    for case in baseline["cases"].values():
        del case["answers"]
    file.write_text(json.dumps(baseline))
    desk.gate()


def test_only_ones_own_verdict_is_reversed_without_asking(desk):
    desk.save()
    rule(desk, "reject")
    rule(desk, "approve")

    refused = rule(desk, "reject", by="second", code=2)
    assert "first approved this answer" in refused.stderr
    desk.gate()

    rule(desk, "reject", "--overrule", by="second")
    desk.gate(code=1)


def test_what_cannot_be_ruled_on_is_refused_and_nothing_is_written(desk):
    desk.says("Traceback")
    desk.gate(code=2)

    assert "no answer to rule on (not_json)" in rule(desk, "approve", code=2).stderr
    assert "Did you mean `refund`" in desk.playhead("golden", "approve", "desk", "refnud", code=2).stderr
    assert not (desk.project.folder / "desk.verdicts.jsonl").exists()


def test_a_damaged_file_names_its_line(desk):
    desk.project.write("desk.verdicts.jsonl", "\n<<<<<<< HEAD\n")

    assert "desk.verdicts.jsonl, line 2" in desk.playhead("gate", code=2).stderr


def test_verdicts_that_are_given_at_once_are_all_kept(tmp_path):
    file = tmp_path / "verdicts.jsonl"
    verdicts = [Verdict(id="a", verdict="right", by="b", at="c", key=AnswerKey(str(n), "", "")) for n in range(20)]

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda verdict: add_verdicts(file, [verdict], []), verdicts))

    assert len(load_verdicts(file)) == 20


@pytest.mark.parametrize("name", ["desk", "desk.verdicts.jsonl"])
def test_calibration_measures_every_check_against_the_verdicts_that_hold(desk, name):
    assert "needs approved and rejected" in desk.playhead("judge", "calibrate", name, code=2).stderr
    miscited = reply("A refund takes 5 days.", "plans")
    for answer, command in [(RIGHT, "approve"), (miscited, "approve"), (WRONG, "reject")]:
        desk.says(answer)
        desk.gate(code=None)
        rule(desk, command)

    result = desk.playhead("judge", "calibrate", name, "--json").json

    assert (result["rows"], result["false_rejection_rate"], result["false_acceptance_rate"]) == (3, 0.5, 0)
    assert result["mistakes"] == ["questions.csv, row 2"]
    desk.project.write("kb/billing/plans.md", "# Plans\n\nPro costs 25 euros a month.")
    result = desk.playhead("judge", "calibrate", name, "--json").json
    assert (result["lapsed"], result["balanced_accuracy"]) == (1, 1)


def test_calibrate_blames_a_wrong_judge_on_the_option_that_names_it(desk):
    result = desk.playhead("judge", "calibrate", "desk", "--judge", "lexical:foo", code=2)

    assert result.stderr.startswith("playhead: --judge: no upstream is named `lexical`.")
