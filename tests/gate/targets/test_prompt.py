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


SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}}
BOOK = {"name": "book", "description": "Book a seat."}
FUNCTION = {"type": "function", "function": BOOK | {"parameters": SCHEMA}}


@pytest.mark.parametrize(
    ("api", "offered"),
    [
        ("openai-chat", FUNCTION),
        ("ollama", FUNCTION),
        ("openai-responses", BOOK | {"type": "function", "parameters": SCHEMA, "strict": False}),
        ("anthropic", BOOK | {"input_schema": SCHEMA}),
        ("gemini", {"functionDeclarations": [BOOK | {"parametersJsonSchema": SCHEMA}]}),
        ("gemini-interactions", BOOK | {"type": "function", "parameters": SCHEMA}),
        ("bedrock-converse", {"toolSpec": BOOK | {"inputSchema": {"json": SCHEMA}}}),
    ],
)
def test_a_registrys_tools_are_offered_in_the_form_of_the_versions_api(suite, project, provider, api, offered):
    suite.golden([ticket(1)])
    versions = {"v1": {"upstream": "ollama", "api": api}}
    project.write("prompts.json", {"production": "v1", "tools": [BOOK | {"parameters": SCHEMA}], "versions": versions})

    suite.save()

    body = provider.requests[0].json
    assert body.get("toolConfig", body)["tools"] == [offered]
    assert project.rows()[0]["upstream"] == "ollama"


def test_a_version_on_another_upstream_speaks_that_ones_api(suite, provider):
    suite.prompts(v1={"upstream": "anthropic"})
    suite.settings(api='"openai-responses"')

    suite.save()

    assert {seen.path for seen in provider.requests} == {"/v1/messages"}


CHAT = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Yes?"}, {"role": "user", "content": "Bug"}]
BRIEF = {"role": "system", "content": "Be brief."}


@pytest.mark.parametrize(
    ("user", "sent"),
    [
        (None, [BRIEF, *CHAT]),
        ("{{request}}", [BRIEF, *CHAT]),
        (
            "Sum up: {{request}}",
            [{"role": "user", "content": f"Sum up: {json.dumps([BRIEF, *CHAT], separators=',:')}"}],
        ),
    ],
)
def test_a_list_of_messages_is_sent_as_messages_unless_the_prompt_quotes_it(suite, provider, user, sent):
    suite.golden([ticket(1, request=[BRIEF, *CHAT])])
    suite.prompts(v1={"user": user})

    suite.save()

    assert provider.requests[0].json["messages"] == sent


def test_a_message_that_is_not_text_is_refused(suite):
    suite.golden([ticket(1, request=[{"role": "user", "content": [{"type": "image_url"}]}])])

    assert "line 1: message 1 of `request` is not plain text" in suite.playhead("gate", code=2).stderr
