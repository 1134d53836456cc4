import json

import pytest

from tests.support.suite import ticket

GOOD = json.dumps(ticket(1)) + "\n"


def error(suite, *arguments):
    message = suite.playhead("gate", *arguments, code=2).stderr
    assert suite.provider.requests == []
    return message


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n \n", "golden.jsonl: the golden set is empty"),
        (GOOD + '{"id": "t2",\n', "golden.jsonl, line 2, column 13: not valid JSON"),
        (f"[\n{GOOD}, 1]", "golden.jsonl, item 2: this is not a JSON object"),
        (f"[\n{GOOD},]", "golden.jsonl, line 3, column"),
        ("[]", "golden.jsonl: the golden set is empty"),
        (GOOD + "[1]", "line 2: this is not a JSON object"),
        (GOOD.encode() + b'{"request": "caf\xe9"}', "line 2: this is not UTF-8"),
        (GOOD + '{"request": "a", "category": "bug", "category": "other"}', "`category` appears twice"),
        ([ticket(1), {"id": "t2", "request": "a"}], "line 2: the expected field `category` is missing"),
        ([{"id": "t1", "category": "bug"}], "line 1: the case has no input"),
        ([ticket(1), ticket(1)], "line 2: the id `t1` is also at golden.jsonl, line 1"),
        ([ticket(1, id=None)] * 2, "line 2: this input is also at"),
        ([ticket(1, id=True)], "`id` is neither text nor a whole number"),
        ([ticket(1, critical="no")], "`critical` is neither true nor false"),
        ([ticket(1, Critical=True)], "Did you mean `critical`?"),
        ([ticket(1, critcal=True)], "Did you mean `critical`?"),
    ],
)
def test_a_broken_golden_file_is_named_with_its_line(suite, content, message):
    suite.golden(content)

    assert message in error(suite)


def test_a_golden_file_from_windows_reads_the_same(saved, project):
    saved.golden(b"\xef\xbb\xbf" + project.read("golden.jsonl").replace("\n", "\r\n\r\n").encode())

    assert saved.gate("--mode", "replay")["replayed"] == 4


@pytest.mark.parametrize(
    ("matcher", "expected", "message"),
    [
        ('"one_of"', "bug", "needs a list"),
        ('"contains"', " ", "every reply contains nothing"),
        ('"contains"', [], "every reply contains nothing"),
        ('"pattern"', "(", "not a regular expression"),
        ('"pattern"', "bug|", "found in any text"),
        ("{ margin = 1 }", "3", "needs a number"),
    ],
)
def test_an_expectation_that_cannot_tell_right_from_wrong_is_refused(suite, matcher, expected, message):
    suite.settings(expect=f"{{ category = {matcher} }}")
    suite.golden([ticket(1, category=expected)])

    assert message in error(suite)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"tolerence": 0.1}, "Did you mean `tolerance`?"),
        ({"tolerance": 5}, "suites.tickets.tolerance"),
        ({"tolerance": "nan"}, "suites.tickets.tolerance"),
        ({"repeat": 0}, "suites.tickets.repeat"),
        ({"golden": None}, "missing key `golden`"),
        ({"golden": '"absent.jsonl"'}, "absent.jsonl: cannot be read"),
        ({"expect": "[]"}, "nothing is expected"),
        ({"expect": '{ category = "equals" }'}, "expect.category: Invalid enum value 'equals'. Use one of:"),
        ({"expect": "{ category = { margin = inf } }"}, "expect.category.margin"),
        ({"input": '["request", "category"]'}, "gives the answer away"),
        ({"input": '"text"'}, "the input field `text` is missing"),
        ({"prompts": None}, "Set exactly one of"),
        ({"command": '"true"', "url": '"http://127.0.0.1"'}, "Set exactly one of"),
        ({"url": '"localhost"'}, "not a URL"),
        ({"model": None}, "no model is named"),
        ({"contract": '"ticket"'}, "no contract is named `ticket`"),
        ({"upstream": '"opnai"'}, "Did you mean `openai`?"),
        ({"api": '"openai-response"'}, "Did you mean `openai-responses`?"),
        ({"more": '[suites.twin]\nbaseline = "./baseline.json"'}, "`twin` has the same file"),
    ],
)
def test_a_broken_suite_is_named_with_its_key(suite, keys, message):
    suite.settings(**keys)

    assert message in error(suite)


@pytest.mark.parametrize(
    ("version", "message"),
    [
        ("Sort it.", "versions.v1: Expected `object`"),
        ({"sytem": "Sort it."}, "versions.v1: unknown key `sytem`. Did you mean `system`?"),
        ({"user": "{{requets}}"}, "Did you mean `request`?"),
        ({"user": "{{request}} {{category}}"}, "`{{category}}` is not an input field"),
        ({"user": "{request}"}, "never uses the case's input"),
        ({"examples": [{"user": "Hi"}]}, "missing key `assistant`"),
        ({"params": {"model": "other"}}, "`model` is not a parameter"),
        ({"user": "{% if vip %}Dear{% endif %} {{request}}"}, "`{% if vip %}` is template logic"),
        ({"system": "{%- for rule in rules %}"}, "is template logic"),
        ({"user": "{{request}} {{ request | upper }}"}, "`{{ request | upper }}` is template logic"),
        ({"upstream": "antropic"}, "Did you mean `anthropic`?"),
        ({"api": "antropic"}, "unknown API"),
        ({"tools": [{"description": "Books."}]}, "missing key `name`"),
        ({"tools": [{"name": "book"}] * 2}, "two tools are named `book`"),
        ({"tools": [{"name": "book"}], "params": {"tools": []}}, "`tools` is given twice"),
    ],
)
def test_a_broken_prompt_is_named_with_its_version(suite, version, message):
    suite.prompts(v1=version)

    assert "prompts.json: versions.v1" in error(suite)
    assert message in error(suite)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ticket"], "Did you mean `tickets`?"),
        (["--version", "v1", "--version", "v22"], "Did you mean `v2`?"),
        (["--accept"], "only has a meaning with --save-baseline"),
        (["--save-baseline", "--version", "v1", "--version", "v2"], "A baseline is of one version"),
        (["--plan", "--save-baseline"], "--plan changes and writes nothing"),
        (["--prune", "--mode", "live"], "Choose another --mode"),
        (["--json", "--junit", "-"], "Only one report fits on stdout"),
    ],
)
def test_options_that_make_no_sense_are_refused(suite, arguments, message):
    assert message in error(suite, *arguments)


def test_a_folder_without_a_suite_is_no_pass(suite, project):
    (project.folder / "playhead.toml").unlink()

    assert "playhead init" in error(suite)


def test_a_damaged_take_is_named_and_the_other_cases_still_replay(saved, project):
    take = project.takes()[0]
    take.write_text("interactions: [")

    summary = saved.gate("--mode", "replay", code=3)

    assert summary["replayed"] == 3
    assert any(take.name in (case["detail"] or "") for case in summary["results"])
