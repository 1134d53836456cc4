"""Structured output that is not a whole text: a forced tool call, or the rest of a prefill."""

import json

import pytest

from tests.support.clients import ASKERS, anthropic_client
from tests.support.conversations import Talk
from tests.support.dialects import Say
from tests.support.provider import Raw

SETTINGS = """
    [contracts.ticket]
    allow = { kind = ["bug", "other"] }
    fallback = { kind = "other" }
    retries = 1
    match = { schema = "Matched" }

    [contracts.shadowed]
    allow = { kind = ["bug", "other"] }
    fallback = { kind = "other" }
    shadow = true

    [upstreams.own]
    url = "PROVIDER"
"""
SCHEMA = {"type": "object", "properties": {"kind": {"type": "string"}}}
FUNCTION = {"name": "Ticket", "parameters": SCHEMA}
FORCED = {
    "chat": {
        "tools": [{"type": "function", "function": FUNCTION}],
        "tool_choice": {"type": "function", "function": {"name": "Ticket"}},
    },
    "responses": {"tools": [{"type": "function", **FUNCTION}], "tool_choice": {"type": "function", "name": "Ticket"}},
    "anthropic": {
        "tools": [{"name": "Ticket", "input_schema": SCHEMA}],
        "tool_choice": {"type": "tool", "name": "Ticket"},
    },
    "gemini": {
        "tools": [{"functionDeclarations": [FUNCTION]}],
        "toolConfig": {"functionCallingConfig": {"mode": "ANY"}},
    },
    "interactions": {"tools": [{"type": "function", **FUNCTION}], "generation_config": {"tool_choice": "any"}},
    "ollama": {"tools": [{"type": "function", "function": FUNCTION | {"name": "final_result"}}]},
    "bedrock": {
        "toolConfig": {
            "tools": [{"toolSpec": {"name": "Ticket", "inputSchema": {"json": SCHEMA}}}],
            "toolChoice": {"tool": {"name": "Ticket"}},
        }
    },
}


@pytest.fixture(scope="module")
def server(module_project, module_provider):
    module_project.settings(SETTINGS.replace("PROVIDER", module_provider.url))
    return module_project.serve("--mode", "live")


@pytest.fixture
def provider(module_provider):
    module_provider.reset()
    return module_provider


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("api", FORCED)
def test_a_forced_call_is_the_reply(server, provider, api, stream):
    path, body = Talk().request(api, stream)
    name = "final_result" if api == "ollama" else "Ticket"

    for contract, kinds, expected in [
        ("ticket", ["bug"], "bug"),
        ("ticket", ["zebra", "bug"], "bug"),
        ("ticket", ["zebra", "zebra"], "other"),
        ("shadowed", ["bug"], "other"),
    ]:
        provider.queue(*(Say("zebra", [(name, json.dumps({"kind": kind, "note": "zebra"}))]) for kind in kinds))
        content = server.request("POST", f"/contract/{contract}{path}", json=body | FORCED[api]).content

        assert (name.encode() in content, expected.encode() in content, b"zebra" in content) == (True, True, False)


@pytest.mark.parametrize(
    ("tools", "choice", "called", "expected"),
    [
        ({"look_up": ["order"], "final_result": ["kind"]}, "required", "final_result", "final_result"),
        ({"look_up": ["order"], "final_result": ["kind"]}, "auto", "final_result", "final_result"),
        ({"look_up": ["order"], "final_result": ["kind"]}, "required", "made_up", "final_result"),
        ({"look_up": ["order"], "Ticket": ["kind"]}, "required", "Ticket", "Ticket"),
        ({"look_up": ["order"], "final_result": ["kind"]}, "required", "look_up", None),
        ({"look_up": ["order"], "search": ["kind", "words"]}, "required", "search", None),
        ({"look_up": ["order"]}, "required", "look_up", None),
        ({"search": ["kind"]}, "auto", "search", None),
    ],
)
def test_an_agents_own_calls_pass_and_its_answer_does_not(server, provider, tools, choice, called, expected):
    provider.reply = Say(calls=[(called, '{"kind":"zebra"}')])
    offered = [
        {"type": "function", "function": {"name": name, "parameters": {"properties": {each: {} for each in fields}}}}
        for name, fields in tools.items()
    ]

    response = server.chat(prefix="/contract/ticket", tools=offered, tool_choice=choice)

    call = response.json()["choices"][0]["message"]["tool_calls"][0]["function"]
    assert call == {"name": expected or called, "arguments": '{"kind":"other"}' if expected else '{"kind":"zebra"}'}


def test_a_forced_call_is_the_reply_when_the_request_also_gives_its_schema_as_a_format(server, provider):
    provider.reply = Say(calls=[("Ticket", '{"kind":"zebra"}')])
    also = {"type": "json_schema", "json_schema": {"name": "Ticket", "schema": SCHEMA}}

    response = server.chat(prefix="/contract/ticket", response_format=also, **FORCED["chat"])

    assert response.json()["choices"][0]["message"]["tool_calls"][0]["function"]["arguments"] == '{"kind":"other"}'


def test_a_contract_matches_a_forced_tool_by_name(server, provider):
    provider.reply = Say(calls=[("Matched", '{"kind":"zebra"}')])

    response = server.chat(tools=[{"type": "function", "function": {"name": "Matched"}}], tool_choice="required")

    assert response.headers["x-playhead-reasons"] == "not_allowed"


def test_a_shadowed_call_is_the_draft(server, provider, module_project):
    provider.reply = Say(calls=[("Ticket", '{"kind":"bug"}')])

    with anthropic_client(f"{server.url}/contract/shadowed").messages.stream(
        model="m", max_tokens=9, messages=[{"role": "user", "content": "Hi"}], **FORCED["anthropic"]
    ) as events:
        assert events.get_final_message().content[0].input == {"kind": "other"}

    assert json.loads(module_project.rows("select answer from draft_log")[-1]["answer"]) == {"kind": "bug"}


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("prefill", "replies", "kind"),
    [
        ("{", ['"kind": "bug"}'], "bug"),
        ('{\n  "kind": "', ['bug", "note": 1}'], "bug"),
        ("{", ['"kind": "zebra"}', '{ "kind": "bug" }'], "bug"),
        ('{"kind":', ['"zebra"}', "No."], "other"),
    ],
)
def test_the_app_gets_what_follows_its_prefill(server, provider, prefill, replies, kind, stream):
    provider.queue(*replies)
    messages = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": prefill}]

    rest = ASKERS["anthropic"](f"{server.url}/contract/ticket", "", stream, messages=messages)

    assert (json.loads(prefill + rest), len(provider.requests)) == ({"kind": kind}, len(replies))


@pytest.mark.parametrize(
    ("route", "status"),
    [
        ("POST /contract/ticket/own/generate", 422),
        ("POST /contract/shadowed/own/generate", 422),
        ("POST /contract/shadowed/openai/generate", 422),
        ("GET /contract/shadowed/openai/v1/responses/resp_1", 422),
        ("POST /own/generate", 200),
        ("POST /contract/ticket/openai/v1/images/generations", 200),
        ("GET /contract/ticket/openai/v1/files/file-1", 200),
        ("GET /contract/ticket/openai/v1/models", 200),
    ],
)
def test_only_a_route_known_to_be_harmless_skips_a_contract(server, provider, route, status):
    provider.reply = Raw.json({"generated_text": "zebra"})

    response = server.request(*route.split(), json={"inputs": "Hi"})

    assert (response.status_code, "zebra" in response.text) == (status, status == 200)


def test_a_tool_stays_unchecked_under_a_contract_that_its_call_does_not_name(project, provider):
    provider.reply = Raw.json({"stock": 3})
    project.settings(f'[upstreams.shop]\nurl = "{provider.url}"\n[contracts.all]\nmatch.model = "*"\none_of = ["x"]')

    response = project.serve().request("POST", "/shop/stock", json={"item": 1})

    assert (response.json(), response.headers["x-playhead-verdict"]) == ({"stock": 3}, "unchecked")
