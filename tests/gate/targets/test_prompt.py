import json

import pytest

from tests.support.suite import ticket

KEY = "a-key-for-the-fake-provider"
SHOT = {"user": "An example", "assistant": {"category": "other"}}


@pytest.mark.parametrize(
    ("upstream", "api", "path"),
    [
        ("openai", None, "/v1/chat/completions"),
        ("openai", "openai-responses", "/v1/responses"),
        ("anthropic", None, "/v1/messages"),
        ("gemini", None, "/v1beta/models/fake-model:generateContent"),
        ("gemini", "gemini-interactions", "/v1beta/interactions"),
        ("ollama", None, "/api/chat"),
        ("bedrock", "bedrock-converse", "/model/fake-model/converse"),
    ],
)
def test_a_registry_works_on_every_api(suite, provider, project, upstream, api, path):
    suite.golden([ticket(1)])
    suite.prompts(v1={"system": "Sort the ticket.", "examples": [SHOT], "params": {"temperature": 0.25}})
    own_key = '[upstreams.bedrock]\nurl = "http://127.0.0.1"\napi_key_env = "BEDROCK_API_KEY"'
    suite.settings(own_key, upstream=f'"{upstream}"', api=api and f'"{api}"')

    suite.save(env={f"{upstream.upper()}_API_KEY": KEY})
    summary = suite.gate("--mode", "replay")

    (seen,) = provider.requests
    assert (seen.path, summary["accuracy"], summary["tokens_in_mean"]) == (path, 1, 100)
    assert all(text in seen.body for text in (b"Sort the ticket.", b"An example", b"Ticket 1", b"0.25"))
    assert KEY in json.dumps(seen.headers)
    assert KEY not in project.takes()[0].read_text()


def test_placeholders_are_filled_once_from_the_cases_input(suite, provider):
    suite.golden([ticket(1, request="Ticket 1 {{customer.plan}}", customer={"plan": "pro", "seats": [2]})])
    version = {"system": ["Sort it.", "Plan: {{ customer.plan }}"], "user": ["{{request}}", "{{customer.seats}}"]}
    suite.prompts(v1=version | {"examples": [SHOT], "model": "its-own"})

    suite.save()

    assert provider.requests[0].json == {
        "model": "its-own",
        "messages": [
            {"role": "system", "content": "Sort it.\nPlan: pro"},
            {"role": "user", "content": "An example"},
            {"role": "assistant", "content": '{"category":"other"}'},
            {"role": "user", "content": "Ticket 1 {{customer.plan}}\n[2]"},
        ],
    }


def test_a_version_may_stream(saved):
    saved.prompts(v2={"params": {"stream": True}})

    assert saved.candidate()["accuracy"] == saved.candidate("--mode", "replay")["accuracy"] == 1


def test_paths_are_relative_to_the_settings_file(saved, project):
    inner = project.folder / "inner"
    inner.mkdir()
    for name in ("playhead.toml", "golden.jsonl", "prompts.json", "baseline.json", "cassettes"):
        (project.folder / name).rename(inner / name)

    assert "4 replayed" in saved.playhead("--config", "inner/playhead.toml", "gate", "--mode", "replay").stdout
