"""What monitoring sees: `/_/metrics` and the JSON log."""

import json

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.dialects import Say
from tests.support.project import chat_body, wait_until

PRIVATE = "A private question"


@pytest.fixture(scope="module")
def server(module_project, module_provider):
    """After a live call, its replay, a refusal, and a request for an upstream that does not exist."""
    module_project.settings('[contracts.verdict]\none_of = ["yes", "no"]\nfallback = "no"')
    module_provider.reply = Say("A private answer", tokens_in=10, tokens_out=3)
    server = module_project.serve("--log-format", "json", "--cassette", "tape")
    for prefix in ("", "", "/contract/verdict"):
        server.chat(PRIVATE, prefix=prefix, model="made-up", headers={"x-playhead-app": "made-up"})
    server.request("POST", "/made-up/v1/chat/completions", json=chat_body())
    return server


def total(server, name, **labels):
    families = text_string_to_metric_families(server.request("GET", "/_/metrics").text)
    samples = [sample for family in families for sample in family.samples]
    assert all(sample.name.startswith("playhead_") for sample in samples)
    return sum(sample.value for sample in samples if sample.name == name and labels.items() <= sample.labels.items())


def test_exchanges_refusals_tokens_and_time_are_counted(server):
    assert total(server, "playhead_exchanges_total", source="replay") == 2
    assert total(server, "playhead_refusals_total", contract="verdict", reason="not_allowed", action="fallback") == 1
    assert total(server, "playhead_tokens_total", source="live", direction="in") == 10
    assert total(server, "playhead_exchange_seconds_count", upstream="openai") == 3


def test_no_label_is_one_that_a_caller_made_up(server):
    assert "made-up" not in server.request("GET", "/_/metrics").text


def test_every_line_is_json_and_none_holds_a_prompt_or_a_reply(server, module_project):
    wait_until(lambda: server.output.count("\n") == 5)

    entries = [json.loads(line) for line in server.output.splitlines()]

    assert sorted(entry["event"] for entry in entries) == ["exchange"] * 3 + ["start", "warning"]
    printed = [(entry["id"], entry["conversation"]) for entry in entries if "id" in entry]
    assert printed == [(row["id"], row["conversation"]) for row in module_project.rows()]
    assert "private" not in server.output
