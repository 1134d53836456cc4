"""Contracts on traffic: which one applies, what is held back, retries and runaways."""

import json
import threading

import httpx
import pytest

from tests.support.dialects import Say
from tests.support.project import chat_body, said
from tests.support.provider import RESET, Raw

SETTINGS = """
    [contracts.strict]
    allow = { a = [1, 2] }

    [contracts.lenient]
    allow = { a = [1, 2] }
    max_chars = 50
    fallback = { a = 2 }

    [contracts.patient]
    allow = { a = [1, 2] }
    max_chars = 50
    retries = 2
    fallback = { a = 2 }

    [contracts.watches]
    max_chars = 3
    on_refusal = "log"
    match = { app = "watched" }

    [contracts.by-system]
    one_of = ["system"]
    fallback = "system"
    match = { system = "support ticket" }

    [contracts.by-model-and-app]
    one_of = ["model"]
    fallback = "model"
    match = { model = "small-*", app = "shop" }

    [contracts.by-schema]
    one_of = ["schema"]
    fallback = "schema"
    match = { schema = "Ticket" }
"""
SYSTEM = {"messages": [{"role": "system", "content": "Sort this Support\nticket."}]}


@pytest.fixture(scope="module")
def server(module_project):
    module_project.settings(SETTINGS)
    return module_project.serve()


@pytest.fixture
def provider(module_provider):
    module_provider.reset()
    return module_provider


def rows_of(project, cassette):
    rows = project.rows("select * from exchanges where cassette = ? order by id", cassette)
    return [(row["source"], row["attempt"], row["action"]) for row in rows]


@pytest.mark.parametrize(
    ("request_", "answer"),
    [
        (SYSTEM, "system"),
        (SYSTEM | {"prefix": "/contract/lenient"}, "system"),
        (SYSTEM | {"headers": {"x-playhead-app": "watched"}}, "system"),
        ({"text": "a support ticket"}, "Hello."),
        ({"model": "small-1", "headers": {"x-playhead-app": "shop"}}, "model"),
        ({"model": "small-1"}, "Hello."),
        ({"response_format": {"type": "json_schema", "json_schema": {"name": "Ticket", "schema": {}}}}, "schema"),
        ({"headers": {"x-playhead-app": "watched", "x-playhead-contract": "lenient"}}, '{"a":2}'),
    ],
)
def test_match_picks_the_contract_and_no_caller_escapes_it(server, provider, request_, answer):
    assert said(server.chat(**request_)) == answer


def test_a_misspelt_contract_is_an_error_before_any_call(server, provider):
    response = server.chat(prefix="/contract/strikt")

    assert (response.status_code, provider.requests) == (400, [])
    assert "Did you mean `strict`?" in response.text


@pytest.mark.parametrize("stream", [False, True])
def test_a_reply_with_nothing_to_drop_arrives_byte_for_byte(server, provider, stream):
    sent = []
    provider.reply = lambda seen: sent.append(seen.rendered('{ "a" : 1 }\n')) or sent[0]

    response = server.chat(prefix="/contract/strict", stream=stream)

    assert response.content == b"".join(sent[0].chunks)
    assert response.headers["x-playhead-verdict"] == "accepted"


def test_no_byte_of_a_refused_stream_gets_out(server, provider):
    provider.reply = Say('{"a": 1} zebra', piece=9)

    response = server.chat(prefix="/contract/strict", stream=True)

    assert (response.status_code, response.headers["x-playhead-reasons"]) == (422, "not_json")
    assert response.json()["error"]["message"] == "Playhead: contract `strict` refused the reply: not_json."


def test_no_fallback_hides_a_stream_that_broke(server, provider):
    provider.reply = lambda seen: Raw([*seen.rendered("zebra").chunks[:2], RESET], content_type="text/event-stream")

    response = server.chat(prefix="/contract/lenient", stream=True)

    assert response.status_code == 502
    assert "zebra" not in response.text


def test_a_log_contract_lets_a_stream_flow(server, provider):
    seen_by_app = threading.Event()

    def pausing(seen):
        raw = seen.rendered("zebra crossing")
        raw.chunks.insert(2, seen_by_app)
        return raw

    provider.reply = pausing
    url = f"{server.url}/contract/watches/openai/v1/chat/completions"
    with httpx.stream("POST", url, json=chat_body(stream=True), timeout=30) as response:
        lines = response.iter_lines()
        assert any("zebra" in line for line in lines)
        seen_by_app.set()
        assert "data: [DONE]" in list(lines)


def test_every_choice_is_checked_and_cleaned(server, provider):
    def choices(*texts):
        listed = [{"index": n, "message": {"content": text}, "finish_reason": "stop"} for n, text in enumerate(texts)]
        provider.reply = Raw.json({"choices": [choice | {"logprobs": {"content": ["z"]}} for choice in listed]})
        answered = server.chat(prefix="/contract/lenient", n=2).json()["choices"]
        assert not any("logprobs" in choice for choice in answered)
        return [json.loads(choice["message"]["content"]) for choice in answered]

    assert choices('{"a": 1}', '{"a": 1, "z": 1}') == [{"a": 1}, {"a": 1}]
    assert choices('{"a": 1}', '{"a": 9}') == [{"a": 2}, {"a": 2}]


def test_retries_are_logged_recorded_and_replayed(server, provider, module_project):
    provider.queue('{"a": 9}', "zebra " * 20, '{"a": 1}')

    answers = [said(server.chat(prefix="/cassette/retried/contract/patient")) for _ in range(2)]

    assert answers == ['{"a": 1}'] * 2
    assert rows_of(module_project, "retried") == [
        (source, *attempt) for source in ("live", "replay") for attempt in [(1, "retry"), (2, "retry"), (3, "passed")]
    ]
    # This wording is in users' cassettes. Changing it turns their recorded retries into misses.
    assert [message["content"] for message in provider.requests[-1].json["messages"]] == [
        "Hi",
        '{"a": 9}',
        "Your last reply was refused:\n- not_allowed (a): it is not an allowed value; use one of [1,2]\n"
        "Reply again with only the corrected answer.",
        "(too long to repeat)",
        "Your last reply was refused:\n- too_long: it is too long; the limit is 50 characters\n"
        "Reply again with only the corrected answer.",
    ]


def test_the_fallback_comes_after_the_last_retry_and_the_log_quotes_no_refused_reply(server, provider, module_project):
    provider.reply = "A quagga."

    assert said(server.chat(prefix="/cassette/spent/contract/patient")) == '{"a":2}'
    assert rows_of(module_project, "spent") == [("live", 1, "retry"), ("live", 2, "retry"), ("live", 3, "fallback")]
    assert "quagga" not in str(module_project.rows())


def test_a_runaway_is_cut_off_and_replays_to_the_same_verdict(server, provider, module_project):
    def endless(seen):
        raw = seen.rendered("la " * 100)
        raw.chunks.insert(30, threading.Event())
        return raw

    provider.reply = endless

    live, replayed = (server.chat(prefix="/cassette/runaway/contract/lenient", stream=True) for _ in range(2))

    assert provider.requests[0].cancelled.wait(30)
    assert (live.headers["x-playhead-reasons"], replayed.headers["x-playhead-reasons"]) == ("too_long", "too_long")
    assert (replayed.headers["x-playhead-source"], replayed.content) == ("replay", live.content)
    assert "cut: true" in module_project.takes("runaway")[0].read_text()


def test_text_that_cannot_be_read_never_passes_but_other_routes_do(server, provider):
    provider.reply = Raw.json({"choices": [{"text": "zebra"}]})

    def post(path):
        response = server.request("POST", f"/contract/strict/openai/v1/{path}", json={"model": "m"})
        return response.status_code, response.headers["x-playhead-verdict"]

    assert (post("completions"), post("embeddings")) == ((422, "refused"), (200, "unchecked"))
