"""Whatever the app would run is a tool under a contract, and a rewritten stream keeps its vendor's shape."""

import json

import pytest

from tests.support.clients import openai_client
from tests.support.dialects import sse
from tests.support.provider import Raw

SHELL = {"type": "shell_call", "call_id": "c", "action": {"commands": ["ls"]}}
FOR_THE_APP = {
    "shell": SHELL,
    "local_shell": {"type": "local_shell_call", "call_id": "c", "action": {"type": "exec", "command": ["ls"]}},
    "apply_patch": {"type": "apply_patch_call", "call_id": "c", "operation": {"type": "delete_file", "path": "a"}},
    "computer": {"type": "computer_call", "call_id": "c", "actions": [{"type": "wait"}]},
    "tool_search": {"type": "tool_search_call", "call_id": "c", "execution": "client", "arguments": {}},
    "crm.look_up": {"type": "mcp_approval_request", "server_label": "crm", "name": "look_up", "arguments": "{}"},
    "future": {"type": "future_call", "call_id": "c"},
}
HOSTED = [
    [{"type": "web_search_call", "action": {"type": "search"}}],
    [{"type": "mcp_call", "server_label": "crm", "name": "refund", "arguments": "{}"}],
    [{"type": "tool_search_call", "call_id": "c", "execution": "server", "arguments": {}}],
    [SHELL | {"environment": {"type": "container_reference"}}],
    [SHELL, {"type": "shell_call_output", "call_id": "c"}],
]
TEXT = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}


@pytest.fixture(scope="module")
def server(module_project):
    module_project.settings(f"""
        contracts.reader.tools = ["look_up"]
        contracts.all.tools = {json.dumps(list(FOR_THE_APP))}
        contracts.patcher.tools.apply_patch.allow.type = ["create_file"]
        contracts.ticket = {{ allow.priority = [1], fallback.priority = 1 }}
    """)
    return module_project.serve("--mode", "live")


@pytest.fixture
def reasons(server, module_provider):
    def reasons(contract, *output):
        module_provider.reply = Raw.json({"id": "resp_1", "status": "completed", "output": output})
        prefix = f"/contract/{contract}" if contract else ""
        response = server.request("POST", f"{prefix}/openai/v1/responses", json={"model": "m", "input": "Hi"})
        return response.headers.get("x-playhead-reasons")

    return reasons


@pytest.mark.parametrize("name", FOR_THE_APP)
def test_a_call_that_the_app_would_run_must_be_listed(reasons, name):
    call = FOR_THE_APP[name]

    assert reasons("reader", TEXT, call) == reasons("reader", call) == "unknown_tool"
    assert reasons("all", call) is reasons(None, call) is None


@pytest.mark.parametrize("items", HOSTED)
def test_a_tool_that_the_provider_ran_need_not_be(reasons, items):
    assert reasons("reader", *items, TEXT) is None


def test_a_built_in_call_has_its_arguments_checked(reasons):
    assert reasons("patcher", FOR_THE_APP["apply_patch"]) == "tool_arguments"


@pytest.mark.parametrize("text", ['{"priority": 1, "note": "x"}', "Bad"])
@pytest.mark.parametrize("place", ["chunk", "choice", "apart"])
def test_usage_gets_a_chunk_of_its_own_only_if_it_had_one(server, module_provider, text, place):
    usage = {"usage": {"prompt_tokens": 3, "completion_tokens": 4}}
    choice = {"index": 0, "delta": {"content": text}, "finish_reason": "stop"}
    events = {
        "chunk": [{"choices": [choice]} | usage],
        "choice": [{"choices": [choice | usage]}],
        "apart": [{"choices": [choice]}, {"choices": []} | usage],
    }[place]
    module_provider.reply = Raw([*map(sse, events), b"data: [DONE]\n\n"], content_type="text/event-stream")
    completions = openai_client(f"{server.url}/contract/ticket").chat.completions

    chunks = list(completions.create(model="m", messages=[], stream=True))

    assert json.loads(chunks[0].choices[0].delta.content) == {"priority": 1}
    assert all(chunk.choices for chunk in chunks) == (place != "apart")
    assert chunks[-1].usage.completion_tokens == 4
    assert not any(chunk.model_extra for chunk in chunks)
