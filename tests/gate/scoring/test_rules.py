import pytest

from tests.support.dialects import Say
from tests.support.provider import Raw
from tests.support.suite import CONTRACT, category, rules, ticket, why

WRONG = category("other")


def tickets(count):
    return [ticket(number) for number in range(1, count + 1)]


@pytest.mark.parametrize(("wrong", "failed"), [(1, []), (2, ["accuracy"])])
def test_accuracy_exactly_on_the_tolerance_passes(suite, wrong, failed):
    suite.golden(tickets(20))
    suite.save()
    suite.replies = dict.fromkeys(range(1, wrong + 1), WRONG)

    assert rules(suite.candidate(code=len(failed))) == failed


@pytest.mark.parametrize(("tokens", "failed"), [(115, []), (116, ["tokens"])])
def test_tokens_exactly_on_the_limit_pass(suite, tokens, failed):
    suite.settings(max_token_growth=0.15)  # in floats, 100 * 1.15 is less than 115
    suite.save()
    suite.tokens = tokens

    assert rules(suite.candidate(code=len(failed))) == failed


@pytest.mark.parametrize("reply", ["Sure!", "[]", "null", "", '{"category": "other", "category": "bug"}'])
def test_one_reply_that_is_no_json_object_blocks_whatever_the_tolerance(suite, reply):
    suite.settings(tolerance=1)
    suite.save()
    suite.replies[1] = reply

    assert rules(suite.candidate(code=1)) == ["valid_json"]


def test_every_rule_that_failed_is_given_with_its_figures(saved):
    saved.replies[1], saved.tokens = "Sure!", 200
    accuracy, valid_json, tokens = saved.candidate(code=1)["reasons"]

    assert "75.0% (3/4) against the baseline's 100.0%" in accuracy["message"]
    assert "1 of 4" in valid_json["message"]
    assert "200.0 input tokens a case against the baseline's 100.0" in tokens["message"]


def test_new_cases_hide_neither_a_broken_case_nor_a_dearer_prompt(saved):
    saved.golden(tickets(24))
    saved.tokens = 1
    saved.replies = {number: Say(WRONG if number == 1 else category("bug"), tokens_in=200) for number in range(1, 5)}

    summary = saved.candidate(code=1)

    assert summary["accuracy"] > 0.95
    assert rules(summary) == ["accuracy", "tokens"]


def test_a_new_failing_case_is_reported_apart(saved):
    saved.golden(tickets(5))
    saved.replies[5] = WRONG

    assert "new, failing (1): t5" in saved.playhead("gate").stdout


def test_broken_and_fixed_cases_are_listed(suite):
    suite.replies = {1: WRONG}
    suite.save()
    suite.replies = {2: WRONG}
    text = suite.playhead("gate", "--version", "v2").stdout

    assert "broke (1): t2" in text
    assert "fixed (1): t1" in text


def test_a_case_rewritten_under_its_old_id_is_shown_as_such(saved):
    saved.golden([ticket(1, request="Easier"), ticket(2, category="other"), ticket(3), ticket(4)])
    text = saved.playhead("gate", code=1).stdout

    assert "input changed (1): t1" in text
    assert "expectation changed (1): t2" in text


@pytest.mark.parametrize(
    "change",
    [
        {"tolerance": 0.5},
        {"max_token_growth": 9},
        {"expect": '{ category = "contains" }'},
        {"confirm": 1},
        {"repeat": 2},
    ],
)
def test_changed_scoring_blocks_until_the_baseline_is_saved(saved, change):
    saved.settings(**change)

    assert rules(saved.gate(code=1)) == ["scoring_changed"]
    saved.save()
    assert rules(saved.gate()) == []


def test_a_looser_tolerance_cannot_bring_a_regression_in_with_it(saved):
    saved.settings(tolerance=0.5)
    saved.replies[1] = WRONG

    assert "accuracy" in rules(saved.save("--version", "v2", code=1))


def test_a_critical_case_must_pass_even_when_it_is_new(saved):
    saved.golden([*tickets(4), ticket(5, critical=True)])
    saved.replies[5] = WRONG

    assert rules(saved.gate(code=1)) == ["critical"]


def test_taking_the_mark_off_a_critical_case_does_not_let_it_fail(suite):
    suite.settings(tolerance=1)
    suite.golden([ticket(1, critical=True), ticket(2)])
    suite.save()
    suite.golden(tickets(2))
    suite.replies[1] = WRONG

    assert rules(suite.candidate(code=1)) == ["scoring_changed", "critical"]
    suite.save("--version", "v2", code=1)


def test_replies_without_a_token_count_are_undecided(saved):
    message = {"role": "assistant", "content": category("bug")}
    saved.replies[1] = Raw.json({"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]})

    assert "no token count" in saved.candidate(code=3)["undecided"][0]


def test_a_known_regression_outranks_a_case_that_could_not_be_checked(saved):
    saved.replies = {1: WRONG, 2: Raw.json({"error": {"message": "Bad request."}}, 400)}

    assert "at most 75.0%" in saved.candidate(code=1)["reasons"][0]["message"]


@pytest.mark.parametrize("action", ['fallback = { category = "bug" }', 'on_refusal = "log"', 'on_refusal = "error"'])
@pytest.mark.parametrize("target", ["prompts", "command"])
def test_a_refused_reply_fails_even_when_the_app_ends_up_with_the_expected_value(suite, target, action):
    suite.golden(tickets(1))
    suite.replies[1] = category("made up")
    if target == "command":
        app = f"try: ask(case['request'])\nfinally: print({category('bug')!r}); sys.exit(0)"
        suite.command(app, CONTRACT + action, contract='"ticket"')
    else:
        suite.settings(CONTRACT + action, contract='"ticket"')

    summary = suite.gate(code=2)

    assert why(summary) == {"t1": ["not_allowed"]}
    assert summary["results"][0]["got"] == {"category": "made up"}


def test_a_reply_that_a_contracts_retry_puts_right_passes_and_both_calls_count(suite):
    suite.settings(CONTRACT + "retries = 1", contract='"ticket"')
    suite.replies[1] = ["Sure!", category("bug")]

    assert [case["tokens_in"] for case in suite.save()["results"]] == [200, 100, 100, 100]
    assert suite.gate("--mode", "replay")["accuracy"] == 1


def test_a_reply_that_was_cut_short_fails_without_any_contract(saved):
    saved.replies[1] = Say(category("bug"), stop="length", tokens_in=100)

    assert why(saved.candidate(code=1)) == {"t1": ["truncated"]}


def test_across_suites_bad_input_beats_a_regression_which_beats_not_knowing(saved, project):
    saved.replies[1] = WRONG
    saved.candidate(code=1)
    ours = project.read("playhead.toml")
    project.write("b.json", project.read("baseline.json"))
    project.settings(ours + ours.replace("tickets", "unrecorded").replace("baseline.json", "b.json"))

    report = saved.playhead("gate", "--version", "v2", "--mode", "replay", "--json", code=1).json
    assert (report["passed"], [summary["exit_code"] for summary in report["suites"]]) == (False, [1, 3])
    saved.playhead("gate", "--mode", "replay", code=3)
    (project.folder / "b.json").unlink()
    saved.playhead("gate", "--version", "v2", code=2)
