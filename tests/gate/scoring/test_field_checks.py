import json
import sys

import pytest

from tests.support.suite import category, rules, ticket, why

JUDGE = '{ upstream = "openai", model = "fake-judge" }'
CHECKS = """
import sys, threading
from playhead import Doubt

RELEASE = threading.Event()

def total(got, expected):
    print("Chatter on stdout")
    if got == "raise": raise KeyError("no such total")
    if got == "exit": sys.exit(0)
    if got == "hang": RELEASE.wait()
    if got == "false": return False
    if got == "unsure": return Doubt("it is hard to say")
    return None if got == expected else "it does not add up"

async def judge(request):
    if request.answer == "raise": raise KeyError("no such answer")
    wanted = request.rubric if request.check == "rubric" else request.expected
    return None if wanted in request.answer else f"no {wanted} in {request.question}"
"""


@pytest.fixture
def checks(project, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    project.write("own_checks.py", CHECKS)
    yield
    sys.modules.pop("own_checks").RELEASE.set()


def answers(suite, expect, rows, replies, **keys):
    suite.settings(expect=expect, **keys)
    suite.golden([{"id": f"t{n}", "request": f"Ticket {n}", **row} for n, row in enumerate(rows, 1)])
    suite.replies = dict(enumerate(replies, 1))


def fields(*values):
    return [json.dumps({"field": value}) for value in values]


def codes(summary):
    return [" ".join(case["why"]) for case in summary["results"]]


def test_excludes_looks_in_any_value_and_needs_the_field(suite):
    replies = [*fields("Welcome.", "So SORRY.", ["not sorry"], {"note": "a refund"}), "{}"]
    answers(suite, '{ field = "excludes" }', [{"field": ["sorry", "refund"]}] * 5, replies)

    assert codes(suite.save()) == ["", "wrong_value", "wrong_value", "wrong_value", "missing_field"]


def test_contains_finds_only_a_whole_number(suite):
    right, wrong = ["7", "It is 7.", "$7.00", "6, 7, 8"], ["27", "72", "0.7", "7.5", "7,000", "7.05"]
    answers(suite, '{ field = "contains" }', [{"field": 7}] * 10, fields(*right, *wrong))

    assert codes(suite.save()) == [""] * 4 + ["wrong_value"] * 6


@pytest.mark.parametrize("matcher", ["exact", "one_of"])
def test_a_text_needs_the_digits_of_the_cell(suite, project, matcher):
    answers(suite, f'{{ field = "{matcher}" }}', [], fields("3.10", 3.1, "3.1"), golden='"golden.csv"')
    project.write("golden.csv", "request,field\n" + "".join(f"Ticket {n},3.10\n" for n in (1, 2, 3)))

    assert codes(suite.save()) == ["", "", "wrong_value"]


def test_space_around_an_expected_text_in_prose_is_ignored(suite):
    answers(suite, '["field"]', [{"field": " Yes"}] * 3, [" Yes", "Yes", "No"], json="false")

    assert codes(suite.save()) == ["", "", "wrong_value"]


@pytest.mark.parametrize("output", ["bug", category("bug")])
def test_a_default_input_that_gives_the_answer_away_is_refused(suite, provider, output):
    suite.golden([ticket(number, actual_output=output) for number in (1, 2)])

    assert "`actual_output` equals `category` in every row" in suite.playhead("gate", code=2).stderr
    assert provider.requests == []

    suite.settings(input='"request"')
    assert suite.save()["accuracy"] == 1


@pytest.mark.parametrize(("second", "expected"), [("case['request']", ""), ("'Give a title.'", "empty")])
def test_only_asking_the_same_thing_again_recovers_from_an_empty_reply(suite, second, expected):
    suite.golden([ticket(1)])
    suite.command(f"ask(case['request'])\nask({second})\nprint({category('bug')!r})")
    suite.replies[1] = ["", category("bug")]

    assert codes(suite.gate(code=2)) == [expected]


def test_means_uses_the_lexical_judge_by_default(suite):
    replies = ["A refund takes five days.", "A refund takes nine days."]
    answers(suite, '{ field = "means" }', [{"field": "Refunds take 5 days."}] * 2, replies, json="false")

    assert codes(suite.save()) == ["", "wrong_answer"]


@pytest.mark.parametrize(
    ("matcher", "row", "code"),
    [('"means"', {"field": "Be kind."}, "wrong_answer"), ('{ rubric = "Be kind." }', {}, "unmet_rubric")],
)
def test_a_model_judge_is_recorded_counted_apart_and_frozen(suite, provider, matcher, row, code):
    def reply(seen):
        if seen.json["model"] == "fake-model":
            return agent(seen)
        assert b"Be kind." in seen.body
        return json.dumps({"verdict": "fail" if "Go away" in seen.last_message else "pass"})

    agent, provider.reply = provider.reply, reply
    expect = f"{{ field = {matcher} }}"
    answers(suite, expect, [row] * 3, fields("Gladly.", "Go away.", ""), judge=JUDGE)

    live, replayed = suite.save(), suite.gate("--mode", "replay")
    suite.settings(expect=expect, judge=JUDGE.replace("fake-judge", "other-judge"))

    assert codes(replayed) == ["", code, "wrong_answer"]
    assert (live["live_calls"], live["tokens_in_mean"], live["judge"]["live_calls"]) == (3, 100, 2)
    assert (replayed["judge"]["replayed"], len(provider.requests)) == (2, 5)
    changed = suite.gate("--mode", "replay", code=1)
    assert (rules(changed), codes(changed)[:2]) == (["scoring_changed"], ["miss", "miss"])


def test_a_scorer_decides_and_one_that_cannot_leaves_its_case_undecided(suite, checks):
    replies = fields(3, 4, "unsure", "raise", "exit", "false")
    answers(suite, '{ field = { scorer = "own_checks:total" } }', [{"field": 3}] * 6, replies)

    summary = suite.save(code=3)

    results = summary["results"]
    assert codes(summary) == ["", "wrong_value", "", *["check_failed"] * 3]
    assert [case["undecided"] for case in results] == [False] * 3 + [True] * 3
    assert results[1]["detail"] == "`field`: it does not add up"
    assert results[2]["warnings"] == ["perhaps wrong_value, it is hard to say"]
    assert "KeyError: 'no such total'" in results[3]["detail"]


def test_a_scorer_that_hangs_leaves_its_case_undecided(suite, checks):
    answers(suite, '{ field = { scorer = "own_checks:total" } }', [{"field": 3}], fields("hang"), timeout=0.1)

    assert "did not return in 0.1 s" in suite.gate(code=3)["results"][0]["detail"]


@pytest.mark.parametrize(("matcher", "code"), [('"means"', "wrong_answer"), ('{ rubric = "thanks" }', "unmet_rubric")])
def test_a_function_can_be_the_judge(suite, checks, matcher, code):
    replies = fields("Many thanks", "No", "raise")
    judge = '{ function = "own_checks:judge" }'
    answers(suite, f"{{ field = {matcher} }}", [{"field": "thanks"}] * 3, replies, judge=judge)

    summary = suite.gate(code=3)

    assert codes(summary) == ["", code, "judge_failed"]
    assert summary["results"][1]["detail"] == "no thanks in Ticket 2"
    assert summary["results"][1]["decided_by"] == "own_checks:judge"


def test_optional_fields_are_checked_where_a_case_has_them_and_are_frozen(suite, provider):
    rows = [{"a": 1}, {"b": "x"}, {"a": 1, "b": None}]
    answers(suite, '{ a = "exact", b = "contains" }', rows, ['{"a": 1}'] * 3, optional='["a", "b"]')
    assert why(suite.save()) == {"t2": ["missing_field"]}
    assert sorted(seen.last_message for seen in provider.requests) == ["Ticket 1", "Ticket 2", "Ticket 3"]

    answers(suite, '{ a = "exact", b = "contains" }', [{"a": 1}] * 3, [], optional='["b"]')

    assert rules(suite.gate(code=1)) == ["scoring_changed"]


def test_a_suite_without_the_newer_settings_is_frozen_as_before(suite, project):
    reply = json.dumps({"field": 1, "a": {"rubric": 1}})
    answers(suite, '{ field = { margin = 1 }, a.rubric = "exact" }', [{"field": 1, "a.rubric": 1}], [reply])
    suite.save()

    scoring = json.loads(project.read("baseline.json"))["scoring"]

    assert scoring["expect"] == {"a.rubric": "exact", "field": {"margin": 1}}
    assert not scoring.keys() & {"optional", "judge"}


@pytest.mark.parametrize(
    ("expect", "keys", "row", "message"),
    [
        ('["never"]', {"optional": '["never"]'}, {}, "line 1: the case expects nothing"),
        ('["never"]', {"optional": '["nevr"]'}, {}, "optional: `nevr` is not expected. Did you mean `never`?"),
        ('["a", "never"]', {"optional": '["never"]'}, {"a": 1, "nevr": 1}, "Did you mean `never`?"),
        ('{ a = { rubric = "Be kind." } }', {}, {}, "the judge lexical cannot follow the rubric"),
        ('{ a = { rubric = " " } }', {"judge": JUDGE}, {}, "expect.a.rubric"),
        ('{ a = { rubric = "Be kind.", margin = 1 } }', {}, {}, "a field has one matcher"),
        ('{ a = { scorer = "absent:f" } }', {}, {"a": 1}, "expect.a.scorer: it cannot be imported"),
        ('{ a = "excludes" }', {}, {"a": ""}, "Give some text"),
    ],
)
def test_a_check_that_cannot_work_is_refused(suite, monkeypatch, expect, keys, row, message):
    monkeypatch.setattr(sys, "path", list(sys.path))
    answers(suite, expect, [row], [], **keys)

    assert message in suite.playhead("gate", code=2).stderr
