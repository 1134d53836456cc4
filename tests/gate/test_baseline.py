import json

import pytest

from tests.support.suite import category, rules, ticket


def test_with_no_baseline_the_scores_are_shown_and_nothing_passes(suite):
    text = suite.playhead("gate", code=2).stdout

    assert "4/4 right" in text
    assert "--save-baseline" in text


def test_a_baseline_has_a_line_per_case_and_saving_again_changes_nothing(saved, project):
    first = project.read("baseline.json")
    saved.save()

    assert project.read("baseline.json") == first
    assert [line.split('"')[1] for line in first.splitlines() if '"passed"' in line] == ["t1", "t2", "t3", "t4"]


def test_a_failing_result_is_saved_only_with_accept(saved, project):
    before = project.read("baseline.json")
    saved.replies[1] = category("other")

    saved.save("--version", "v2", code=1)
    assert project.read("baseline.json") == before

    text = saved.playhead("gate", "--version", "v2", "--save-baseline", "--accept").stdout
    assert "ACCEPTED" in text
    assert "1 of its 4 cases fail" in text
    assert saved.candidate()["passed"]


def test_an_app_that_never_answers_does_not_become_the_first_baseline(suite, project):
    suite.command("sys.exit(1)")
    suite.save(code=1)

    assert not (project.folder / "baseline.json").exists()


def test_nothing_right_never_passes_even_against_a_baseline_of_nothing(suite, provider):
    provider.reply = category("other")
    suite.save(code=1)
    suite.save("--accept")

    assert "skipped accuracy: the baseline passed no case" in suite.playhead("gate", code=1).stdout
    assert "it passed no case" in suite.playhead("check", code=1).output


def test_nothing_right_never_passes_a_baseline_with_no_accuracy(suite, project, provider):
    project.write("baseline.json", {"tokens_in_moy": 100, "author": "Ada", "tokens_in_max": 120})
    assert suite.gate()["baseline"]["tokens_in_mean"] == 100

    provider.reply = category("other")
    assert rules(suite.candidate(code=1)) == ["accuracy"]


@pytest.mark.parametrize("first", [None, {"accuracy": 1}])
def test_the_tolerance_counts_from_the_best_saved_result_until_it_is_accepted(suite, project, first):
    suite.settings(tolerance=0.25)
    if first:
        project.write("baseline.json", first)
    else:
        suite.save()
    suite.replies[1] = category("other")
    suite.save("--mode", "record")
    suite.save()

    suite.replies[2] = category("other")
    (reason,) = suite.save("--mode", "record", code=1)["reasons"]
    assert "50.0% (2/4) against the best saved result's 100.0%" in reason["message"]

    suite.save("--accept")
    suite.replies[3] = category("other")
    assert suite.gate("--mode", "record")["passed"]


def test_new_cases_that_crash_block_until_they_are_accepted(suite):
    suite.golden([ticket(1)])
    suite.command("assert case['request'] == 'Ticket 1'\nprint(ask(case['request']))")
    suite.save()
    suite.golden([ticket(1), ticket(2)])

    assert rules(suite.save(code=1)) == ["crashed"]
    suite.save("--accept")
    assert suite.gate()["passed"]


def test_check_finds_a_baseline_whose_suite_is_gone(saved, project):
    saved.playhead("check")
    project.settings("")

    assert "baseline.json: no suite has this baseline" in saved.playhead("check", code=1).output


def test_a_retired_id_cannot_be_added_again(saved, project):
    saved.golden([ticket(1), ticket(2), ticket(3)])
    saved.playhead("golden", "retire", "tickets", "t4", "--reason", "Obsolete.")
    before = project.read("golden.jsonl")

    assert (
        "is retired" in saved.playhead("golden", "add", "tickets", "id=t4", "request=Hi", "category=bug", code=2).stderr
    )
    assert project.read("golden.jsonl") == before


def test_a_full_disk_leaves_the_old_baseline(saved, project):
    saved.candidate()
    before = project.read("baseline.json")
    with_no_room = "ulimit -f 0; playhead gate --version v2 --mode replay --save-baseline"

    assert "baseline.json: cannot be written" in project.run("bash", "-c", with_no_room, code=2).stderr
    assert project.read("baseline.json") == before


def test_a_case_leaves_only_by_being_retired(saved, project):
    saved.golden([ticket(1), ticket(2), ticket(3)])
    assert rules(saved.gate(code=1)) == rules(saved.save("--accept", code=1)) == ["shrunk"]

    saved.playhead("golden", "retire", "tickets", "t4", "--reason", "The product is gone.")

    assert saved.gate()["cases"] == saved.save()["cases"] == 3
    assert json.loads(project.read("baseline.json"))["retired"] == {"t4": "The product is gone."}


def test_a_retired_case_that_is_still_listed_is_not_skipped_in_silence(saved):
    saved.playhead("golden", "retire", "tickets", "t4", "--reason", "Obsolete.")

    assert saved.gate()["notes"] == ["Retired, and so not asked, though still in golden.jsonl: t4."]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["t1", "t44", "--reason", "x"], "Did you mean `t4`?"),
        (["t1", "--reason", " "], "only retired for a reason"),
        (["t1", "t2", "t3", "t4", "--reason", "x"], "no case to compare with"),
    ],
)
def test_a_retirement_that_is_refused_changes_nothing(saved, project, arguments, message):
    before = project.read("baseline.json")

    assert message in saved.playhead("golden", "retire", "tickets", *arguments, code=2).stderr
    assert project.read("baseline.json") == before


def test_a_case_without_an_id_may_move_but_rewording_removes_it(suite):
    rows = [ticket(1, id=None), ticket(2, id=None)]
    suite.golden(rows)
    suite.save()

    suite.golden(rows[::-1])
    assert [case["input"] for case in suite.gate()["results"]] == ["Ticket 2", "Ticket 1"]
    suite.golden([rows[0], rows[1] | {"request": "Reworded"}])
    assert rules(suite.gate(code=1)) == ["shrunk"]


def test_a_baseline_of_totals_works_and_says_what_it_cannot_check(suite, project):
    project.write("baseline.json", {"exactitude": 1.0, "json_valide": 1.0})
    suite.tokens = 10_000

    assert [rule["rule"] for rule in suite.gate()["skipped"]] == ["tokens", "shrunk", "scoring_changed"]
    suite.replies[1] = category("other")
    assert rules(suite.candidate(code=1)) == ["accuracy"]


def test_totals_are_compared_as_the_fractions_that_they_stand_for(suite, project):
    suite.golden([ticket(1), ticket(2), ticket(3), ticket(4), ticket(5), ticket(6)])
    suite.settings(tolerance=0)
    suite.replies[1] = category("other")

    project.write("baseline.json", {"accuracy": 5 / 6, "tokens_in_mean": 200 / 3, "cases": 6})
    assert rules(suite.gate()) == []
    project.write("baseline.json", {"accuracy": 0.84, "tokens_in_mean": 66, "cases": 7})
    assert rules(suite.gate(code=1)) == ["accuracy", "tokens", "shrunk"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "line 1"),
        ('{\n<<<<<<< HEAD\n"accuracy": 1}', "line 2"),
        ("[]", "Expected `object`"),
        ("{}", "no case and no `accuracy`"),
        ('{"acuracy": 1}', "no case and no `accuracy`"),
        ('{"format": 1, "totals": {"cases": 4}}', "no case and no `accuracy`"),
        ('{"format": 1, "totals": {"accuracy": 1}, "cases": {}}', "no case and no `accuracy`"),
        ('{"acuracy": 1, "valid_json": 1}', "Did you mean `accuracy`?"),
        ('{"accuracy": 1, "Tokens_In_Mean": 9}', "Did you mean `tokens_in_mean`?"),
        ('{"totals": {"acuracy": 1, "valid_json": 1}}', "totals.acuracy"),
        ('{"totals": {"accuracy": 1}, "scorring": {}}', "Did you mean `scoring`?"),
        ('{"totals": {}, "cases": {"t1": {"passed": true, "critcal": true}}}', "cases.t1.critcal"),
        ('{"accuracy": NaN}', "JSON has no NaN"),
        ('{"exactitude": 95}', "exactitude: Expected `float` <= 1"),
        ('{"format": 99}', "Upgrade Playhead"),
        ('{"format": 1, "totals": {}, "cases": {"t1": {"passed": "yes"}}}', "cases.t1.passed"),
        ('{"format": 1, "totals": {"cases": 4}, "cases": {"t1": {"passed": true}}}', "golden retire"),
    ],
)
def test_a_broken_baseline_stops_the_gate_before_it_spends_or_overwrites(suite, project, provider, content, message):
    project.write("baseline.json", content)
    error = suite.playhead("gate", "--save-baseline", "--accept", code=2).stderr

    assert "baseline.json" in error
    assert message in error
    assert (provider.requests, project.read("baseline.json")) == ([], content)
