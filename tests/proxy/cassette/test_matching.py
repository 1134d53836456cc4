"""Which requests are the same one. Each case records the first and replays the second."""

import json

import pytest

from tests.support.conversations import BUILDERS, Step, Talk
from tests.support.project import chat_body, said
from tests.support.provider import Raw
from tests.support.recordings import CHAT_PATH


def tool_loop(first, second, results=("sun", "rain"), swapped=False):
    def call(id_, city):
        return {"id": id_, "type": "function", "function": {"name": "weather", "arguments": f'{{"city": "{city}"}}'}}

    ids = (second, first) if swapped else (first, second)
    answers = [{"role": "tool", "tool_call_id": id_, "content": text} for id_, text in zip(ids, results, strict=True)]
    calls = {"role": "assistant", "tool_calls": [call(first, "Paris"), call(second, "Oslo")]}
    return chat_body(messages=[*chat_body()["messages"], calls, *answers])


def with_schema(*names):
    schema = {"type": "object", "properties": {name: {"type": "string"} for name in names}}
    return chat_body(response_format={"type": "json_schema", "json_schema": {"name": "s", "schema": schema}})


def with_system(text):
    return chat_body(messages=[{"role": "system", "content": text}, *chat_body()["messages"]])


SAME = {
    "fields reordered": (chat_body(top_p=1), dict(reversed(chat_body(top_p=1).items()))),
    "JavaScript numbers": (chat_body(temperature=1.0), chat_body(temperature=1)),
    "defaults spelled out": (chat_body(), chat_body(stream=False, tools=[])),
    "bookkeeping": (chat_body(user="a", metadata={"trace": "1"}), chat_body(user="b", prompt_cache_key="k")),
    "fresh tool ids": (tool_loop("a1", "a2"), tool_loop("b1", "b2")),
    "`required` reordered": tuple(chat_body(response_format={"required": list(names)}) for names in ("ab", "ba")),
    "spacing in a past call": (tool_loop("a", "b"), json.dumps(tool_loop("a", "b")).replace(': \\"', ':\\"')),
    "half an emoji": (chat_body("cut \ud83d"), chat_body("cut \ud83d")),
    "an ignored field": (chat_body(seed=1), chat_body(seed=2)),
    "an ignored nested field": tuple(chat_body(messages=[{"role": "user", "name": name}]) for name in "ab"),
    "an ignored pattern": (chat_body("Today is 2027-01-01. Hi"), chat_body("Today is 2027-01-02. Hi")),
}
DIFFERENT = {
    "model": (chat_body(), chat_body(model="other")),
    "system prompt": (with_system("Be brief."), with_system("Be kind.")),
    "a tool call and its result": (chat_body(), tool_loop("a1", "a2")),
    "tool_choice": (chat_body(tool_choice="auto"), chat_body(tool_choice="none")),
    "an unknown field": (chat_body(brand_new=1), chat_body(brand_new=2)),
    "true for 1": (chat_body(brand_new=1), chat_body(brand_new=True)),
    "huge integers": (chat_body(brand_new=2**70), chat_body(brand_new=2**70 + 1)),
    "results swapped": (tool_loop("a1", "a2"), tool_loop("b1", "b2", results=("rain", "sun"))),
    "result ids swapped": (tool_loop("a1", "a2"), tool_loop("b1", "b2", swapped=True)),
    "properties swapped": (with_schema("why", "answer"), with_schema("answer", "why")),
    "streaming": (chat_body(), chat_body(stream=True)),
    "text around an ignored pattern": (chat_body("Today is 2027-01-01. Hi"), chat_body("Today is 2027-01-01. Bye")),
}
HISTORIES = {
    "/openai/v1/responses": """{"input": [{"type": "function_call", "id": "fc_ID", "call_id": "ID", "name": "f"},
        {"type": "function_call_output", "call_id": "ID", "output": "1"}]}""",
    "/anthropic/v1/messages": """{"messages": [{"content": [{"type": "tool_use", "id": "ID", "name": "f"}]},
        {"content": [{"type": "tool_result", "tool_use_id": "ID"}]}]}""",
    "/gemini/v1/models/m:generateContent": """{"contents": [{"parts": [{"functionCall": {"id": "ID", "name": "f"}}]},
        {"parts": [{"functionResponse": {"id": "ID", "name": "f"}}]}]}""",
    "/bedrock/model/m/converse": """{"messages": [{"content": [{"toolUse": {"toolUseId": "ID", "name": "f"}}]},
        {"content": [{"toolResult": {"toolUseId": "ID"}}]}]}""",
}


@pytest.fixture(scope="module")
def server(module_project):
    module_project.settings(r"""
        [match]
        ignore = ["seed", "messages.*.name"]
        ignore_patterns = ['Today is \d{4}-\d\d-\d\d']
    """)
    return module_project.serve()


@pytest.fixture
def source(server, module_provider, request):
    """Sends a request to this test's own cassette, and says where the reply came from."""
    module_provider.reset()

    def source(body=None, path=CHAT_PATH, headers=None, **options):
        content = json.dumps(body) if isinstance(body, dict) else body
        headers = {"x-playhead-cassette": request.node.name.replace("/", "")} | (headers or {})
        answer = server.request("POST", path, content=content, headers=headers, **options)
        assert answer.status_code == 200, answer.text
        return answer.headers["x-playhead-source"]

    return source


@pytest.mark.parametrize("case", SAME)
def test_the_same_request_spelled_otherwise_is_replayed(source, case):
    assert [source(body) for body in SAME[case]] == ["live", "replay"]


@pytest.mark.parametrize("case", DIFFERENT)
def test_requests_that_differ_get_separate_takes(source, case):
    assert [source(body) for body in DIFFERENT[case] * 2] == ["live", "live", "replay", "replay"]


@pytest.mark.parametrize("path", HISTORIES)
def test_tool_call_ids_count_by_position_in_every_api(source, path):
    assert [source(HISTORIES[path].replace("ID", id_), path) for id_ in ("one", "two")] == ["live", "replay"]


def test_the_provider_gets_the_original_bytes(source, module_provider):
    body = b'{ "messages":[{"role":"user","content":"\\u0048i"}],\n "seed": 1.0, "model":"m", "user":"u" }'

    source(body)

    assert module_provider.requests[0].body == body


def test_only_headers_that_change_the_meaning_count(source):
    headers = [
        {"anthropic-beta": "a,b", "user-agent": "one", "openai-project": "one"},
        {"anthropic-beta": "b, a", "user-agent": "two", "x-stainless-os": "Linux"},
        {"anthropic-beta": "a"},
    ]

    assert [source(chat_body(), headers=each) for each in headers] == ["live", "replay", "live"]


def test_the_query_counts_but_not_its_order_or_its_key(source):
    queries = ["api-version=1&x=y&key=one", "x=y&api-version=1", "api-version=2&x=y"]

    assert [source(chat_body(), f"{CHAT_PATH}?{query}") for query in queries] == ["live", "replay", "live"]


def test_an_upload_is_compared_by_its_parts(source, module_provider):
    module_provider.reply = Raw.json({"text": "Hello."})

    def upload(audio):  # httpx picks a new boundary each time
        return source(path="/openai/v1/audio/transcriptions", data={"model": "m"}, files={"file": ("a.wav", audio)})

    assert [upload(audio) for audio in (b"\xff\0\r\n", b"\xff\0\r\n", b"\xff\1\r\n")] == ["live", "replay", "live"]


def test_editing_the_match_table_costs_no_call(project, provider):
    provider.queue("First.")
    project.serve("--cassette", "c").chat(seed=1)
    project.settings('[match]\nignore = ["seed"]')

    assert said(project.serve("--cassette", "c").chat(seed=2)) == "First."
    assert len(provider.requests) == 1


@pytest.mark.parametrize("api", BUILDERS)
def test_parallel_results_may_come_in_any_order_but_not_for_the_wrong_calls(source, api):
    calls = [("a", "weather", {"city": "Oslo"}, "rain"), ("b", "trains", {"city": "Oslo"}, "late")]

    def request(results, order):
        path, body = Talk(
            steps=[Step([(*call[:3], result) for call, result in zip(calls, results, strict=True)])]
        ).request(api)
        history = next(body[name] for name in ("messages", "input", "contents") if name in body)
        blocks = history[-1].get("parts") or history[-1].get("content")
        holder = blocks if isinstance(blocks, list) and len(blocks) == 3 else history
        holder[-3:-1] = holder[-3:-1][::order]
        return source(body, path)

    assert [request(["rain", "late"], 1), request(["rain", "late"], -1), request(["late", "rain"], 1)] == [
        "live",
        "replay",
        "live",
    ]
