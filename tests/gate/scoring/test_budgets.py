import json
import re

import pytest

from tests.support.dialects import Say
from tests.support.provider import Raw
from tests.support.suite import category, rules, ticket

PRICED = '"gpt-4o-mini"'
ASKS_OFTEN = "for step in range(int(os.environ.get('STEPS', 1))): reply = ask(f'{step} {case}')\nprint(reply)"


def spend(suite, tokens_in=100, tokens_out=10):
    suite.provider.reply = Say(category("bug"), tokens_in=tokens_in, tokens_out=tokens_out)


def set_latency(project, milliseconds):
    for take in project.takes():
        timing = re.search(r"timing: .*:(\d+)", take.read_text())
        take.write_text(re.sub(r"timing: .*", f"timing: '{milliseconds}:{timing[1]}'", take.read_text()))


def warned(summary):
    return [warning["rule"] for warning in summary["warnings"] if warning["rule"] != "latency"]


@pytest.mark.parametrize(
    ("key", "spent", "failed"),
    [
        ("max_output_growth", (100, 13), []),
        ("max_output_growth", (100, 14), ["output"]),
        ("max_cost_growth", (130, 13), []),
        ("max_cost_growth", (131, 13), ["cost"]),
    ],
)
def test_exactly_on_a_budget_passes(suite, key, spent, failed):
    suite.settings(model=PRICED, **{key: 0.3})
    spend(suite)
    suite.save()
    spend(suite, *spent)

    assert rules(suite.candidate(code=len(failed))) == failed


def test_a_dearer_model_is_a_warning_until_a_budget_blocks_it(suite):
    suite.settings(model=PRICED)
    suite.prompts(v2={"system": "Sort the ticket.", "model": "gpt-4o"})
    suite.save()
    assert warned(suite.candidate()) == ["cost"]
    assert "warning cost: $0.000320" in suite.playhead("gate", "--version", "v2").stdout

    suite.settings(model=PRICED, max_cost_growth=0.5)
    assert rules(suite.gate(code=1)) == ["scoring_changed"]
    suite.save()
    assert rules(suite.candidate(code=1)) == ["cost"]

    suite.settings(model=PRICED)
    assert rules(suite.save("--version", "v2", code=1)) == ["cost", "scoring_changed"]


def test_needless_calls_are_blocked(suite):
    suite.golden([ticket(1)])
    suite.command(ASKS_OFTEN, max_call_growth=0.5, max_token_growth=9)
    suite.save()
    summary = suite.gate(code=1, env={"STEPS": "2"})

    assert (rules(summary), warned(summary)) == (["calls"], ["output"])


@pytest.mark.parametrize(
    ("budget", "before", "now", "failed", "warnings"),
    [(0.5, 400, 600, [], 0), (0.5, 400, 601, ["latency"], 0), (None, 400, 800, [], 1), (None, 2, 50, [], 0)],
)
def test_latency_is_the_recorded_one(suite, project, budget, before, now, failed, warnings):
    suite.settings(max_latency_growth=budget)
    suite.gate(code=2)
    set_latency(project, before)
    suite.save()
    set_latency(project, now)
    summary = suite.gate(code=len(failed))

    assert (rules(summary), len(summary["warnings"])) == (failed, warnings)


def test_cheap_new_cases_do_not_hide_dearer_old_ones(suite):
    suite.settings(max_output_growth=0.5)
    suite.save()
    suite.golden([ticket(number) for number in range(1, 13)])
    suite.replies = {n: Say(category("bug"), tokens_in=100, tokens_out=14 if n < 5 else 1) for n in range(1, 13)}

    assert rules(suite.candidate(code=1)) == ["output"]


def test_a_budget_that_cannot_be_checked_never_passes(suite):
    suite.settings(model=PRICED, max_cost_growth=0.5)
    suite.prompts(v2={"system": "Sort the ticket.", "model": "fake-model"})
    assert "no list price" in suite.save("--version", "v2", "--accept", code=3)["undecided"][0]
    suite.save()
    assert "remove max_cost_growth" in suite.candidate(code=3)["undecided"][0]

    suite.golden([ticket(number) for number in range(1, 6)])
    message = {"role": "assistant", "content": category("bug")}
    suite.replies[5] = Raw.json({"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]})
    assert "no token count" in suite.gate(code=3)["undecided"][0]


def test_a_budget_that_the_baseline_has_no_figure_for_blocks_until_one_is_saved(suite, project):
    suite.settings(max_call_growth=0.5)
    project.write("baseline.json", {"accuracy": 1})

    assert rules(suite.gate(code=1)) == ["scoring_changed"]
    suite.save()
    assert suite.gate()["passed"]


def test_a_baseline_of_the_first_release_sees_no_change_and_still_warns(saved, project):
    baseline = json.loads(project.read("baseline.json"))
    assert list(baseline["scoring"]) == ["expect", "json", "tolerance", "max_token_growth", "repeat", "confirm"]
    baseline["cases"] = {case_id: {"passed": True, "tokens_in": 100} for case_id in baseline["cases"]}
    project.write("baseline.json", baseline)
    spend(saved, tokens_out=14)

    assert warned(saved.candidate()) == ["output"]


def test_small_rises_add_up_until_they_are_accepted(saved):
    saved.tokens = 140
    saved.save("--mode", "record")
    saved.tokens = 190
    (reason,) = saved.save("--mode", "record", code=1)["reasons"]
    assert "against the best saved result's 100.0" in reason["message"]

    saved.save("--accept")
    assert saved.gate()["passed"]
