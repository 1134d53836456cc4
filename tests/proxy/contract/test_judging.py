"""The built-in checks, and contracts on tool calls."""

import json

import pytest

from tests.support.clients import ASKERS, anthropic_client, openai_client
from tests.support.dialects import Say
from tests.support.provider import Raw

SETTINGS = """
    [contracts.any-text]
    fallback = "Sorry."

    [contracts.agent]
    allow = { a = [1] }
    tools = { refund = { allow = { amount = [5, 10] } }, look_up = {} }
"""
SCHEMA = {"type": "object", "properties": {"amount": {"type": "integer"}}, "required": ["amount"]}
DIALECT = {"type": "OBJECT", "properties": {"amount": {"type": "INTEGER"}}, "required": ["amount"]}
FUNCTION = {"name": "refund", "parameters": SCHEMA}
WITH_SCHEMA = {
    "chat": {"response_format": {"type": "json_schema", "json_schema": {"name": "r", "schema": SCHEMA}}},
    "responses": {"extra_body": {"text": {"format": {"type": "json_schema", "name": "r", "schema": SCHEMA}}}},
    "anthropic": {"output_config": {"format": {"type": "json_schema", "schema": SCHEMA}}},
    "gemini": {"config": {"response_mime_type": "application/json", "response_schema": DIALECT}},
    "interactions": {"response_format": {"type": "text", "mime_type": "application/json", "schema": SCHEMA}},
    "ollama": {"format": SCHEMA},
    "bedrock": {
        "outputConfig": {
            "textFormat": {"type": "json_schema", "structure": {"jsonSchema": {"schema": json.dumps(SCHEMA)}}}
        }
    },
}
WITH_TOOL = {
    "chat": {"tools": [{"type": "function", "function": FUNCTION}]},
    "responses": {"tools": [{"type": "function", **FUNCTION}]},
    "anthropic": {"tools": [{"name": "refund", "input_schema": SCHEMA}]},
    "gemini": {"config": {"tools": [{"function_declarations": [{"name": "refund", "parameters": DIALECT}]}]}},
    "interactions": {"tools": [{"type": "function", **FUNCTION}]},
    "ollama": {"tools": [{"type": "function", "function": FUNCTION}]},
    "bedrock": {"toolConfig": {"tools": [{"toolSpec": {"name": "refund", "inputSchema": {"json": SCHEMA}}}]}},
}
both_ways = pytest.mark.parametrize("stream", [False, True])
every_api = pytest.mark.parametrize("api", ASKERS)


@pytest.fixture(scope="module")
def server(module_project):
    module_project.settings(SETTINGS)
    return module_project.serve("--mode", "live")


@pytest.fixture
def reasons(module_project):
    """The reasons logged for the last exchange."""
    sql = "select reason, field from refusals where exchange_id = (select max(id) from exchanges)"
    return lambda: [tuple(row.values()) for row in module_project.rows(sql)]


def calling(name, **arguments):
    return Say(calls=[(name, json.dumps(arguments))])


@both_ways
@every_api
def test_alone_the_requests_own_schema_only_logs(server, module_provider, reasons, api, stream):
    for reply, expected in [('{"amount": 1}', []), ('{"amount": "1"}', [("wrong_type", "amount")])]:
        module_provider.reply = reply

        assert ASKERS[api](server.url, "Hi", stream, **WITH_SCHEMA[api]) == reply
        assert reasons() == expected


@both_ways
@every_api
def test_a_contract_acts_on_the_requests_own_tools(server, module_provider, reasons, api, stream):
    for reply, expected in [
        (calling("refund", amount=5), ("", [])),
        (calling("refund", amount="all"), ("Sorry.", [("tool_arguments", "refund.amount")])),
        (calling("wipe"), ("Sorry.", [("unknown_tool", None)])),
    ]:
        module_provider.reply = reply

        assert (ASKERS[api](f"{server.url}/contract/any-text", "Hi", stream, **WITH_TOOL[api]), reasons()) == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (calling("look_up", anything=1), []),
        (Say(calls=[("look_up", "")]), []),
        (calling("refund", amount=500), [("tool_arguments", "refund.amount")]),
        (Say(calls=[("refund", '{"amount": 500, "amount": 5}')]), [("tool_arguments", "refund")]),
        (Say(calls=[("look_up", "{}"), ("close_account", "{}")]), [("unknown_tool", None)]),
        (Say("Let me see.", calls=[("look_up", "{}")]), [("not_json", None)]),
    ],
)
def test_a_contract_narrows_the_tools_that_the_request_offers(server, module_provider, reasons, reply, expected):
    module_provider.reply = reply
    tools = [{"type": "function", "function": {"name": name}} for name in ("refund", "look_up", "close_account")]

    response = server.chat(prefix="/contract/agent", tools=tools)

    assert (response.status_code, reasons()) == (422 if expected else 200, expected)


def test_undeclared_arguments_go_and_stream_helpers_accept_the_call(server, module_provider):
    module_provider.reply = calling("refund", amount=5, to="elsewhere")
    base, asked = f"{server.url}/contract/agent", {"model": "m", "messages": [{"role": "user", "content": "Hi"}]}

    with openai_client(base).chat.completions.stream(**asked, **WITH_TOOL["chat"]) as events:
        assert events.get_final_completion().choices[0].message.tool_calls[0].function.arguments == '{"amount":5}'
    with openai_client(base).responses.stream(model="m", input="Hi", **WITH_TOOL["responses"]) as events:
        assert events.get_final_response().output[0].arguments == '{"amount":5}'
    with anthropic_client(base).messages.stream(**asked, max_tokens=9, **WITH_TOOL["anthropic"]) as events:
        assert events.get_final_message().content[0].input == {"amount": 5}


@both_ways
def test_azures_400_is_a_refusal(server, module_provider, reasons, stream):
    error = {"code": "content_filter", "message": "Filtered.", "innererror": {"code": "ResponsibleAIPolicyViolation"}}
    module_provider.reply = Raw.json({"error": error}, 400)

    assert ASKERS["chat"](f"{server.url}/contract/any-text", "Hi", stream) == "Sorry."
    assert reasons() == [("content_filter", None)]
    assert server.chat(stream=stream).json() == {"error": error}


def test_a_prompt_that_gemini_blocks_is_a_refusal(server, module_provider, reasons):
    module_provider.reply = Raw.json({"promptFeedback": {"blockReason": "SAFETY"}})

    assert ASKERS["gemini"](f"{server.url}/contract/any-text", "Hi") == "Sorry."
    assert reasons() == [("content_filter", None)]


def test_an_ordinary_error_passes_through_a_contract(server, module_provider):
    module_provider.reply = Raw.json({"error": {"message": "Slow down."}}, 429)

    assert server.chat(prefix="/contract/any-text").status_code == 429


@pytest.mark.parametrize(
    ("reply", "schema"), [("{}", {"$ref": "elsewhere.json"}), (Raw([b"<html>"], content_type="text/html"), SCHEMA)]
)
def test_what_cannot_be_checked_does_not_pass(server, module_provider, reasons, reply, schema):
    module_provider.reply = reply
    format_ = {"type": "json_schema", "json_schema": {"name": "r", "schema": schema}}

    assert ASKERS["chat"](f"{server.url}/contract/any-text", "Hi", response_format=format_) == "Sorry."
    assert reasons() == [("check_failed", None)]
