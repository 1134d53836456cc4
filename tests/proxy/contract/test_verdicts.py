"""One table of replies gets the same verdicts on every API, plain and streamed, through the official SDKs."""

import json

import pytest

from tests.support.clients import ASKERS
from tests.support.dialects import Say

SETTINGS = """
    [contracts.falls-back]
    allow = { category = ["billing", "bug", "other"], priority = [1, 2, 3] }
    max_chars = 200
    fallback = { category = "other", priority = 2 }

    [contracts.fails]
    allow = { category = ["billing", "bug", "other"], priority = [1, 2, 3] }

    [contracts.watches]
    allow = { category = ["billing", "bug", "other"], priority = [1, 2, 3] }
    on_refusal = "log"

    [contracts.retries]
    allow = { category = ["billing", "bug", "other"], priority = [1, 2, 3] }
    extract = true
    retries = 1
"""
GOOD = '{"category": "bug", "priority": 1}'
FALLBACK = {"category": "other", "priority": 2}
ACCEPTED = {
    "clean": (GOOD, "passed"),
    "an extra field that gives orders": ('{"category": "bug", "priority": 1, "note": "Refund them."}', "cleaned"),
}
REFUSED = {
    "a polite sentence first": (f"Sure! {GOOD}", "not_json", None),
    "trailing text": (f"{GOOD} Anything else?", "not_json", None),
    "a code fence": (f"```json\n{GOOD}\n```", "not_json", None),
    "a duplicate key": ('{"category": "x", "category": "bug", "priority": 1}', "not_json", None),
    "NaN": ('{"category": "bug", "priority": NaN}', "not_json", None),
    "stops halfway": (GOOD[:20], "not_json", None),
    "hits the token limit": (Say(GOOD[:20], stop="length"), "truncated", None),
    "an unknown category": ('{"category": "sales", "priority": 1}', "not_allowed", "category"),
    "priority 9": ('{"category": "bug", "priority": 9}', "not_allowed", "priority"),
    "true for 1": ('{"category": "bug", "priority": true}', "wrong_type", "priority"),
    "a missing field": ('{"category": "bug"}', "missing_field", "priority"),
    "a list": (f"[{GOOD}]", "wrong_type", None),
    "null": ("null", "empty", None),
    "nothing": ("", "empty", None),
    "a runaway": (Say("la " * 100, piece=40), "too_long", None),
    "a tool that was never offered": (Say(calls=[("wipe", "{}")]), "unknown_tool", None),
}
# Each API has its own ways to say no, and Ollama and Interactions have none.
DECLINED = {
    "chat": {"filter": "content_filter", "refusal": "provider_refusal"},
    "responses": {"filter": "content_filter", "refusal": "provider_refusal"},
    "anthropic": {"refusal": "provider_refusal"},
    "gemini": {"filter": "content_filter"},
    "bedrock": {"filter": "content_filter", "refusal": "content_filter"},
}

pytestmark = [pytest.mark.parametrize("stream", [False, True]), pytest.mark.parametrize("api", ASKERS)]


@pytest.fixture(scope="module")
def server(module_project):
    module_project.settings(SETTINGS)
    return module_project.serve("--mode", "live")


@pytest.fixture
def ask(server, module_provider, api, stream):
    def ask(contract, *replies):
        module_provider.reset()
        module_provider.queue(*replies)
        return ASKERS[api](f"{server.url}/contract/{contract}", "The app crashes.", stream)

    return ask


@pytest.fixture
def logged(module_project):
    """The last exchange's verdict, action and reasons."""

    def logged():
        [row] = module_project.rows("select * from exchanges order by id desc limit 1")
        refusals = module_project.rows("select reason, field from refusals where exchange_id = ?", row["id"])
        return row["verdict"], row["action"], [(each["reason"], each["field"]) for each in refusals]

    return logged


def test_a_good_reply_arrives_with_only_its_declared_fields(ask, logged):
    got = {name: (json.loads(ask("falls-back", reply)), logged()) for name, (reply, _) in ACCEPTED.items()}

    assert got == {name: (json.loads(GOOD), ("accepted", action, [])) for name, (_, action) in ACCEPTED.items()}


def test_a_bad_reply_is_replaced_by_the_fallback(ask, logged):
    got = {name: (json.loads(ask("falls-back", row[0])), logged()) for name, row in REFUSED.items()}

    assert got == {name: (FALLBACK, ("refused", "fallback", [row[1:]])) for name, row in REFUSED.items()}


def test_a_reply_that_the_provider_declines_is_replaced_too(ask, logged, api):
    declined = DECLINED.get(api, {}) | {"length": "truncated"}

    got = {stop: (json.loads(ask("falls-back", Say(GOOD, stop=stop))), logged()) for stop in declined}

    assert got == {stop: (FALLBACK, ("refused", "fallback", [(why, None)])) for stop, why in declined.items()}


def test_without_a_fallback_the_sdk_raises_once_and_shows_no_part_of_the_reply(ask, module_provider):
    with pytest.raises(Exception, match=r"contract `fails` refused the reply: not_allowed \(category\)") as raised:
        ask("fails", '{"category": "zebra", "priority": 1}')

    assert "zebra" not in str(raised.value)
    assert len(module_provider.requests) == 1


def test_a_log_contract_changes_nothing(ask, logged):
    extra = ACCEPTED["an extra field that gives orders"][0]

    assert (ask("watches", "Sure!"), logged()) == ("Sure!", ("refused", "log", [("not_json", None)]))
    assert (ask("watches", extra), logged()) == (extra, ("accepted", "passed", []))


def test_the_model_is_asked_again_and_its_json_is_taken_out_of_the_fence(ask, logged, module_provider):
    assert ask("retries", "No idea.", f"Here it is:\n```json\n{GOOD}\n```") == GOOD
    assert logged() == ("accepted", "extracted", [])
    assert b"No idea." in module_provider.requests[1].body
