"""`golden add --from`: the case that a logged call stands for."""

import json

import pytest

from tests.support.suite import ticket

HISTORY = [
    {"role": "user", "content": "My lamp broke"},
    {"role": "assistant", "content": "Since when?"},
    {"role": "user", "content": "Monday"},
]


def add_from(suite, messages, *arguments):
    exchange_id = suite.project.serve().chat(messages=messages).headers["x-playhead-exchange"]
    output = suite.playhead("golden", "add", "tickets", "--from", exchange_id, *arguments).output
    return json.loads(suite.project.read("golden.jsonl").splitlines()[-1]), output


def test_a_conversation_stays_one(suite):
    added, _ = add_from(suite, HISTORY, "category=bug")

    assert added["request"] == HISTORY


def test_a_suite_with_turns_gets_each_of_the_user_s(suite):
    suite.golden([ticket(1, request=["Hi", "Ticket 1"])])
    suite.settings(turns='"request"')

    added, _ = add_from(suite, HISTORY, "category=bug")

    assert added["request"] == ["My lamp broke", "Monday"]


def test_a_template_and_its_examples_are_taken_off(suite):
    examples = [{"user": "My lamp broke", "assistant": "Since when?"}]
    suite.prompts(v1={"user": "From {{city}}: {{request}}.", "examples": examples})
    suite.golden([ticket(1, city="Oslo")])

    added, output = add_from(suite, [*HISTORY[:2], {"role": "user", "content": "From Rome: no bill."}], "category=bug")

    assert added == {"city": "Rome", "request": "no bill", "category": "bug"}
    assert '"city": "Rome"' in output


@pytest.mark.parametrize(("other", "typed", "saved"), [("10001", "20002\n", "20002"), (10001, "20002", 20002)])
def test_a_value_has_the_type_that_its_field_has_in_the_other_cases(suite, other, typed, saved):
    suite.golden([ticket(1, category=other)])

    added, _ = add_from(suite, HISTORY[:1], f"category={typed}")

    assert added["category"] == saved


def test_a_dry_run_saves_nothing(suite):
    added, output = add_from(suite, HISTORY[:1], "category=bug", "--dry-run")

    assert (added["id"], "Would add" in output) == ("t4", True)
