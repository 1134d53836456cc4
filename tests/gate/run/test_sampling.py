import sys

import pytest

from tests.support.project import REPOSITORY
from tests.support.suite import category, rules, ticket, why

REPLIES = {"+": category("bug"), "-": category("other")}


@pytest.mark.parametrize(
    ("keys", "replies", "code", "codes"),
    [
        ({"repeat": 3}, "+++", 0, []),
        ({"repeat": 3}, "++-", 1, ["wrong_value", "flaky"]),
        ({"confirm": 2}, "+", 0, []),
        ({"confirm": 1}, "-+", 0, ["wrong_value", "flaky"]),
        ({"confirm": 2}, "-++", 0, ["wrong_value", "flaky"]),
        ({"confirm": 2}, "--+", 1, ["wrong_value", "flaky"]),
        ({"confirm": 2}, "---", 1, ["wrong_value"]),
        ({"repeat": 2, "confirm": 1}, "-+++", 0, ["wrong_value", "flaky"]),
        ({"repeat": 2, "confirm": 1}, "-++-", 1, ["wrong_value", "flaky"]),
    ],
)
def test_repeats_and_confirmations_decide_a_case_and_replay_to_the_same_verdict(suite, keys, replies, code, codes):
    suite.golden([ticket(1)])
    suite.settings(**keys)
    suite.save()
    suite.replies[1] = [REPLIES[sign] for sign in replies]

    live, replayed = suite.candidate(code=code), suite.candidate("--mode", "replay", code=code)

    assert live["results"][0]["why"] == codes
    assert live["live_calls"] == replayed["replayed"] == len(replies)
    assert (replayed["results"], replayed["tokens_in_mean"]) == (live["results"], 100)


def test_running_again_does_not_roll_the_dice_again(suite):
    suite.settings(confirm=1)
    suite.save()
    suite.replies[1] = [REPLIES[sign] for sign in "--++"]

    suite.candidate(code=1)
    assert suite.candidate(code=1)["live_calls"] == 0


def test_a_case_that_already_failed_is_not_confirmed(suite):
    suite.settings(confirm=2)
    suite.replies[1] = REPLIES["-"]
    suite.save()

    assert suite.candidate()["live_calls"] == 4


def test_a_confirmation_that_cannot_be_made_excuses_nothing(suite):
    suite.golden([ticket(1)])
    suite.settings(confirm=2)
    suite.save()
    suite.replies[1] = [REPLIES[sign] for sign in "-+"]

    assert "not_sent" in why(suite.candidate("--max-calls", "2", code=3))["t1"]


@pytest.mark.parametrize(
    ("critical", "first", "failed"), [(True, REPLIES["-"], ["critical"]), (False, "Sure!", ["valid_json"])]
)
def test_confirmation_excuses_neither_a_critical_case_nor_broken_json(suite, critical, first, failed):
    suite.golden([ticket(1, critical=critical)])
    suite.settings(confirm=2, tolerance=1)
    suite.save()
    suite.replies[1] = [first, REPLIES["+"], REPLIES["+"]]

    assert rules(suite.candidate(code=1)) == failed


def test_a_change_that_could_be_chance_still_blocks(saved):
    saved.replies[1] = REPLIES["-"]

    report = saved.playhead("gate", "--version", "v2", "--verbose", code=1).stdout

    assert "(95% interval 30% to 95%; McNemar mid-p 0.5)" in report


@pytest.mark.parametrize(
    ("replies", "code", "said"),
    [
        ({}, 0, ""),
        ({1: "-"}, 0, "Chance explains that"),
        ({1: "-" * 99}, 1, "Chance does not explain that"),
        (dict.fromkeys(range(1, 5), "+-++-+++-") | {1: "-"}, 1, "Chance does not explain that"),
    ],
)
def test_auto_samples_until_it_knows_and_replays_the_same_takes_at_any_concurrency(suite, project, replies, code, said):
    suite.settings(confirm='"auto"', concurrency=1)
    suite.save()
    suite.replies = {number: [REPLIES[sign] for sign in signs.ljust(99, "+")] for number, signs in replies.items()}
    live = suite.candidate(code=code)
    suite.settings(confirm='"auto"', concurrency=7)
    replayed = suite.candidate("--mode", "replay", code=code)

    assert said in "".join(live["notes"])
    assert (live["live_calls"] > 4) == bool(replies)
    assert live["live_calls"] == replayed["replayed"] == len(project.takes()) - 4
    assert replayed["results"] == live["results"]


def test_what_auto_cannot_tell_by_its_cap_is_undecided(suite):
    suite.golden([ticket(1)])
    suite.settings(confirm='"auto"')
    suite.save()
    # One wrong reply in 15 lies between a usual model and a worse one.
    suite.replies[1] = [REPLIES[sign] for sign in ("-" + "+" * 14) * 33]
    summary = suite.candidate(code=3)

    assert summary["live_calls"] == 481
    assert "neither shows a worse candidate nor rules one out" in summary["undecided"][0]


def test_auto_stops_at_the_call_cap_and_excuses_nothing(suite):
    suite.settings(confirm='"auto"')
    suite.save()
    suite.replies[1] = [REPLIES[sign] for sign in "-" + "+" * 9]

    assert suite.candidate("--max-calls", "6", code=3)["live_calls"] == 6


def test_auto_spends_nothing_more_once_a_critical_case_has_failed(suite):
    suite.golden([ticket(1, critical=True), ticket(2)])
    suite.settings(confirm='"auto"')
    suite.save()
    suite.replies[1] = REPLIES["-"]

    assert suite.candidate(code=1)["live_calls"] == 2


def test_the_simulation_is_seeded_and_agrees_with_arithmetic(project):
    command = (sys.executable, REPOSITORY / "scripts/simulate-gate", "--runs", "250", "--cases", "12")
    command += ("--confirm", "0", "2")
    table = project.run(*command, code=0).stdout
    false_alarms = {
        row[2].strip(): float(row[3].strip(" %")) for row in (line.split("|") for line in table.splitlines()[2:])
    }

    assert project.run(*command).stdout == table
    assert false_alarms["0"] == pytest.approx(100 * (1 - 0.98**12), abs=5)
    assert false_alarms["2"] < 3


def test_auto_raises_few_false_alarms_and_catches_most_models_that_fell(project):
    options = ("--runs", "250", "--cases", "12", "--confirm", "auto")
    row = project.run(sys.executable, REPOSITORY / "scripts/simulate-gate", *options, code=0).stdout.splitlines()[2]
    unchanged, always_wrong, _, fallen = (float(cell.strip(" %")) for cell in row.split("|")[3:7])

    assert (unchanged, always_wrong) == (0, 100)
    assert fallen >= 80
