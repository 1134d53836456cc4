"""A contract's own settings, through the public `ReplyChecker`."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playhead import PlayheadError, ReplyChecker

ALLOW = "allow = { a = [1, 2] }\n"
EXTRACT = ALLOW + "extract = true"


@pytest.fixture(scope="module")
def checker(tmp_path_factory):
    file = tmp_path_factory.mktemp("contract") / "playhead.toml"

    def checker(settings):
        file.write_text(f"[contracts.c]\n{settings}")
        return ReplyChecker("c", file)

    return checker


@pytest.mark.parametrize(
    ("settings", "reply", "handed_over"),
    [
        (ALLOW, ' {\n  "a" : 1 }\n', ' {\n  "a" : 1 }\n'),
        (EXTRACT, 'Sure! {"a": 1} Anything else?', '{"a": 1}'),
        (EXTRACT, 'For {you}:\n```JSON\n{"a": 1, "z": "}"}\n```', '{"a":1}'),
        ('schema = { type = "array" }\nextract = true', 'They are [{"a": 1}].', '[{"a": 1}]'),
        ('one_of = ["yes", "no"]', " yes\n", "yes"),
        ("pattern = '[A-Z]{2}-\\d+'", "AB-12\n", "AB-12"),
        ("min_chars = 2\nmax_chars = 3", "é🙂é", "é🙂é"),
    ],
)
def test_what_the_app_gets_of_an_accepted_reply(checker, settings, reply, handed_over):
    checked = checker(settings).check(reply)

    assert (checked.accepted, checked.text) == (True, handed_over)


@pytest.mark.parametrize(
    ("settings", "reply", "reason"),
    [
        (ALLOW, '{"a": "1"}', "wrong_type (a)"),
        (ALLOW, '{"a": 1, "z": 1e999}', "not_json"),
        (ALLOW, '{"a": 1, "z": {"k": 1, "k": 2}}', "not_json"),
        pytest.param(ALLOW, "[" * 100_000, "not_json", id="too deep"),
        (EXTRACT, 'Either {"a": 1} or {"a": 2}', "not_json"),
        (EXTRACT, '{"a": 1} No, wait: {"a": ', "not_json"),
        (EXTRACT, '{"wrapped": {"a": 1}', "not_json"),
        (EXTRACT, '```\n{"a": 1}\n```\n```\n{"a": 2}\n```', "not_json"),
        ('one_of = ["yes", "no"]', "Yes.", "not_allowed (one_of)"),
        ("pattern = '[A-Z]{2}-\\d+'", "AB-12 and more", "not_allowed (pattern)"),
        ("min_chars = 2", "a   ", "not_allowed (min_chars)"),
        ("max_chars = 3", "four", "too_long"),
        ("", " \n", "empty"),
        ("pattern = '(a|aa)+'", "a" * 80 + "!", "check_failed"),
    ],
)
def test_why_a_reply_is_refused(checker, settings, reply, reason):
    checked = checker(settings).check(reply)

    assert (list(map(str, checked.reasons)), checked.text, checked.value) == ([reason], "", None)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (ALLOW + "fallback = { a = 3 }", r"c\.fallback: .* breaks its own contract: not_allowed \(a\)"),
        (ALLOW + "fallback = { a = 1, z = 1 }", "more than the contract declares"),
        ('max_chars = 3\nfallback = "Sorry."', "breaks its own contract: too_long"),
        ('on_refusal = "fallback"', "Add `fallback`"),
        ("allow = { a = [] }", r"c\.allow\.a: the list is empty"),
        ("one_of = []", r"c\.one_of: .*could pass"),
        ('one_of = ["yes "]', r"c\.one_of: .*could pass"),
        ("min_chars = 5\nmax_chars = 4", "`min_chars` is above `max_chars`"),
        (ALLOW + 'one_of = ["x"]', "for plain text"),
        ("extract = true", "Add `allow` or `schema`"),
        ('on_refusal = "log"\nretries = 1', "Remove `retries`"),
        ("match = {}", r"c\.match: it is empty"),
        ('match = { system = " " }', r"c\.match: it is empty"),
        ("pattern = '('", r"c\.pattern: .* not a regular expression"),
        ('schema = { type = "text" }', r"c\.schema: not a usable JSON Schema"),
        ('schema = { "$ref" = "other.json" }', "may only point inside it"),
        ('schema = { "$ref" = "#/$defs/Gone" }', "may only point inside it"),
        ('schema = "gone.json"', "gone.json: cannot be read"),
        ("schema = { const = 2026-01-01 }", r"c\.schema: not a usable JSON Schema"),
        ("tools = { look_up = { allow = {} } }", r"look_up\.allow: no field is listed"),
    ],
)
def test_a_contract_that_cannot_work_is_refused_at_the_start(checker, settings, message):
    with pytest.raises(PlayheadError, match=message):
        checker(settings)


def test_a_schema_cannot_fetch_another(checker, provider):
    with pytest.raises(PlayheadError, match="may only point inside it"):
        checker(f'schema = {{ "$ref" = "{provider.url}/schema.json" }}')
    assert provider.requests == []


def test_whatever_is_accepted_is_exactly_an_allowed_value(checker):
    check = checker(EXTRACT).check
    pieces = st.sampled_from(['{"a": 1}', '{"a":', "2", "3", "true", ',"z":', "}", "{", "[", "]", "```", " ", "\ud83d"])

    @given(st.lists(pieces, max_size=6).map("".join))
    def holds(reply):
        checked = check(reply)
        assert "check_failed" not in map(str, checked.reasons)
        assert not checked.accepted or json.loads(checked.text) in ({"a": 1}, {"a": 2})

    holds()


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ('<think>Maybe {"a": 1}, or {</think>\n{"a": 2}', 2),
        ('<think>```json\n{"a": 1}\n```</think>\nIt is {"a": 2}.', 2),
        ('Maybe {"a": 1}.</think>```json\n{"a": 2}\n```', 2),
        ('[THINK]{"a": 1}[/THINK]{"a": 2}', 2),
        ('{"a": 2}<thinking>Not {"a": 1}.</thinking>', 2),
        ('Sure! {"a": 2, "z": "</think>"}', 2),
        ('<think>{"a": 1}</think>I cannot say.', None),
        ('{"a": 1}</think>I cannot say.', None),
        ('<think>Maybe ```{"a": 1}```', None),
        ('You wrote ```{"a": 1}``` but it is {"a": 2}', None),
        ('```json\n{"a": 1}\n```\nNo, wait: {"a": ', None),
    ],
)
def test_a_value_that_the_model_discarded_is_never_extracted(checker, reply, answer):
    assert checker(EXTRACT).check(reply).value == (answer and {"a": answer})


@pytest.mark.parametrize(
    ("field", "good", "bad"),
    [
        ('format = "date-time"', "2026-01-02T03:04:05.678", "2026-02-30T03:04:05"),
        ('format = "date-time"', "2026-01-02T03:04:05+01:00", "2026-01-02"),
        ('format = "time"', "03:04:05", "25:04:05"),
        ('format = "duration"', "-P1Y35DT1.5S", "PT"),
        (r"pattern = '^[\w-.]+$'", "a-b.c", "a,b"),
        (r"pattern = '^[a-c]\_[^]$'", "b_\n", "-_x"),
        ('type = "string", enum = ["x"], nullable = true', None, "y"),
        ('allOf = [{ type = "string" }], nullable = true', None, 1),
        ('items = [{ type = "string" }, { type = "integer" }], additionalItems = false', ["x", 1], ["x", 1, 2]),
        ('items = [{ type = "string" }, { "$ref" = "#/properties/a/items/0" }]', ["x", "y"], ["x", 1]),
        ('type = "string, integer"', 1, True),
        ("minimum = 0, exclusiveMinimum = true", 1, 0),
        ("const = { nullable = true, type = 'a, b' }", {"nullable": True, "type": "a, b"}, None),
    ],
)
def test_schemas_as_libraries_write_them(checker, field, good, bad):
    check = checker(f"schema.properties.a = {{ {field} }}").check

    assert check(json.dumps({"a": good})).value == {"a": good}
    assert [reason.field.split(".")[0] for reason in check(json.dumps({"a": bad})).reasons] == ["a"]
