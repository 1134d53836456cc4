import asyncio
import signal

import pytest

from tests.support.project import wait_until
from tests.support.provider import Raw
from tests.support.suite import category, rules, ticket, why

BUSY = Raw.json({"error": {"message": "Slow down."}}, 429, retry_after="0")
DOWN = Raw.json({"error": {"message": "Out of order."}}, 503, retry_after="0")


def test_only_what_changed_goes_live(saved, provider):
    assert (saved.gate()["live_calls"], len(provider.requests)) == (0, 4)

    saved.golden([ticket(1, request="Reworded"), ticket(2), ticket(3), ticket(4)])
    summary = saved.gate()
    assert (summary["live_calls"], summary["replayed"], len(provider.requests)) == (1, 3, 5)

    saved.prompts(v1={"system": "Edited."})
    assert (saved.gate()["live_calls"], len(provider.requests)) == (4, 9)


def test_a_prompt_that_fails_on_tokens_live_fails_again_on_replay(saved):
    saved.tokens = 151
    live, replayed = saved.candidate(code=1), saved.candidate("--mode", "replay", code=1)

    assert rules(live) == ["tokens"]
    assert (replayed["reasons"], replayed["live_calls"]) == (live["reasons"], 0)


@pytest.mark.parametrize(("arguments", "env"), [(["--mode", "replay"], {}), ([], {"CI": "true"})])
def test_offline_a_changed_prompt_is_undecided_and_says_how_to_record(saved, provider, arguments, env):
    summary = saved.candidate("--model", "other", *arguments, env=env, code=3)

    assert why(summary) == {f"t{number}": ["miss"] for number in range(1, 5)}
    assert "playhead gate tickets --version v2 --model other --mode auto" in summary["results"][0]["detail"]
    assert (rules(summary), len(provider.requests)) == ([], 4)


def test_the_plan_names_the_edit_once_and_calls_nobody(suite, provider, project):
    suite.settings(model='"gpt-4o-mini"')
    suite.save()
    suite.prompts(v1={"system": "Sort the new ticket."})

    text, plan = suite.playhead("gate", "--plan").stdout, suite.gate("--plan")

    assert "4 of 4 cases would go live, with 4 live calls" in text
    assert text.count("new") == 1
    assert plan["cost"] == pytest.approx((plan["tokens_in"] * 0.15 + 4 * 7 * 0.6) / 1e6)
    assert len(provider.requests) == len(project.rows()) == 4


@pytest.mark.parametrize(("mode", "calls"), [("auto", 2), ("record", 10), ("live", 12)])
def test_the_plan_counts_the_calls_that_the_gate_then_makes(suite, mode, calls):
    suite.settings(repeat=2)
    suite.save()
    suite.golden([*map(ticket, range(1, 6)), ticket(5, id="twin")])

    assert suite.gate("--plan", "--mode", mode)["live_calls"] == calls
    assert suite.gate("--mode", mode)["live_calls"] == calls


def test_the_plan_does_not_call_a_crashing_app_free(suite):
    suite.command("sys.exit(1)")

    assert suite.gate("--plan", code=3)["unknown"] == ["t1", "t2", "t3", "t4"]


def test_the_cap_stops_the_spending_and_keeps_what_was_paid_for(saved, provider):
    capped = saved.candidate("--max-calls", "3", code=3)

    assert list(why(capped).values()) == [["not_sent"]]
    assert len(provider.requests) == 4 + 3
    assert saved.candidate("--max-calls", "1")["live_calls"] == 1


def test_record_mode_catches_drift_and_a_replay_agrees(saved):
    saved.replies[2] = category("other")

    assert saved.gate()["passed"]
    assert why(saved.gate("--mode", "record", code=1)) == {"t2": ["wrong_value"]}
    assert why(saved.gate("--mode", "replay", code=1)) == {"t2": ["wrong_value"]}


def test_another_model_is_held_to_the_same_baseline(saved, provider):
    saved.replies[1] = category("other")
    text = saved.playhead("gate", "--model", "small", code=1).stdout

    assert {seen.json["model"] for seen in provider.requests[4:]} == {"small"}
    assert "v1 on small" in text


def test_a_busy_provider_is_asked_again(saved):
    saved.replies = {1: [BUSY, BUSY, category("bug")], 2: [DOWN, category("bug")]}

    assert saved.candidate()["live_calls"] == 7


def test_a_provider_that_is_down_is_not_hammered_and_nothing_is_decided(suite, provider, project):
    suite.settings(concurrency=1)
    provider.reply = DOWN

    assert set(map(tuple, why(suite.save("--accept", code=3)).values())) == {("upstream_error",)}
    assert len(provider.requests) == 5 + 3
    assert not (project.folder / "baseline.json").exists()


def test_a_reply_that_cannot_be_kept_is_not_paid_for_twice(suite, provider, project):
    project.write("cassettes", "a file where the folder should be")

    assert "cannot be written" in suite.gate(code=3)["results"][0]["detail"]
    assert len(provider.requests) == 4


def test_a_broken_log_stops_a_live_gate_before_it_spends_but_not_a_replay(saved, provider, project):
    env = {"PLAYHEAD_AUDIT_DATABASE": str(project.write("broken.db", "junk" * 500))}

    assert "broken.db" in saved.playhead("gate", "--version", "v2", env=env, code=2).stderr
    assert saved.gate(env=env | {"CI": "true"})["passed"]
    assert len(provider.requests) == 4


def test_a_rejected_key_names_its_variable(saved, provider):
    provider.reply = Raw.json({"error": {"message": "No key."}}, 401)

    assert "OPENAI_API_KEY" in saved.candidate(code=3)["results"][0]["detail"]


def test_cases_are_asked_side_by_side(suite, provider):
    async def once_all_are_waiting(seen):
        while len(provider.requests) < 4:
            await asyncio.sleep(0.005)
        return category("bug")

    provider.reply = once_all_are_waiting
    suite.project.playhead("gate", "--save-baseline", code=0)


def test_an_interrupted_run_keeps_what_it_paid_for(suite, provider, project):
    suite.settings(concurrency=1)
    suite.replies[3] = [Raw([600]), category("bug")]
    gate = project.start("playhead", "gate")
    wait_until(lambda: len(provider.requests) == 3)

    gate.process.send_signal(signal.SIGTERM)

    assert gate.process.wait(60) == 130
    assert "Traceback" not in gate.output
    assert suite.save()["live_calls"] == 2


def test_a_gate_that_is_stopped_while_it_is_busy_says_one_line(suite, provider, project):
    suite.golden([ticket(case) for case in range(2000)])
    gate = project.start("playhead", "gate", "--mode", "auto")
    wait_until(lambda: len(provider.requests) >= 20)

    gate.process.send_signal(signal.SIGTERM)

    assert gate.process.wait(60) == 130
    assert gate.output == "playhead: interrupted. The takes recorded so far are kept.\n"


def test_pruning_keeps_the_takes_of_every_version_in_the_registry(saved, project):
    saved.candidate()
    saved.prompts(v2={"system": "Reworded."})
    saved.candidate()

    assert "Pruned 4 unused takes." in saved.gate("--prune")["notes"]
    assert len(project.takes()) == 8
    assert saved.candidate("--mode", "replay")["replayed"] == 4


def test_pruning_keeps_the_baselines_takes_until_a_new_baseline_is_saved(suite, project):
    suite.command("print(ask(case['request']))")
    suite.save()
    suite.command("ask('Reworded ' + case['request']); print('{}')")

    assert any("the baseline's takes would go" in note for note in suite.gate("--prune", code=1)["notes"])
    assert len(project.takes()) == 8
    assert "Pruned 4 unused takes." in suite.gate("--prune", "--save-baseline", "--accept")["notes"]


def test_pruning_keeps_the_takes_of_a_baseline_whose_version_was_edited(saved, project):
    saved.prompts(v1={"system": "Reworded."})

    saved.gate("--prune")

    assert len(project.takes()) == 8


def test_a_prune_of_most_takes_needs_force(saved, project):
    for wording in ("One.", "Two."):
        saved.prompts(v2={"system": wording})
        saved.candidate()
    saved.prompts()

    assert any("8 of 12 takes are unused" in note for note in saved.gate("--prune")["notes"])
    assert "Pruned 8 unused takes." in saved.gate("--prune", "--force")["notes"]


def test_a_command_gets_the_time_of_its_suites_recording(suite, project, provider):
    suite.command("ask(os.environ['PLAYHEAD_NOW']); print(ask(case['request']))", "[match]\npin_clock = true")
    provider.reply = '{"category": "bug"}'
    project.write("cassettes/tickets/clock.txt", "2024-02-28T10:00:00Z")

    suite.save()

    assert provider.requests[0].last_message == "2024-02-28T10:00:00.000Z"
    assert suite.gate("--mode", "replay")["passed"]


def test_nothing_is_pruned_by_a_run_that_missed_or_lost_cases(saved, project):
    saved.golden([ticket(1)])
    saved.gate("--prune", code=1)
    saved.golden([ticket(number, request="Reworded") for number in range(1, 5)])
    saved.gate("--prune", "--mode", "replay", code=3)

    assert len(project.takes()) == 4
