"""`[privacy] mask`: the provider sees placeholders, and the app gets its values back."""

import json
import threading

import httpx
import pytest

from tests.support.clients import ASKERS, anthropic_client, openai_client
from tests.support.dialects import Say
from tests.support.project import chat_body, said
from tests.support.provider import Raw

SETTINGS = """
    [privacy]
    mask = ["email", "phone", "nickname"]
    patterns = { nickname = 'the "\\w+"', link = 'https://\\S+' }

    [contracts.known]
    allow = { to = ["a@example.com"] }
"""
both_ways = pytest.mark.parametrize("stream", [False, True])
every_api = pytest.mark.parametrize("api", ASKERS)


@pytest.fixture(scope="module")
def server(module_project):
    module_project.settings(SETTINGS)
    return module_project.serve()


@pytest.fixture
def provider(module_provider):
    module_provider.reset()
    return module_provider


def as_sent(server, provider, *texts):
    server.chat(messages=[{"role": "user", "content": text} for text in texts])
    return [message["content"] for message in provider.requests[-1].json["messages"]]


@both_ways
@every_api
def test_values_come_back_however_the_stream_splits_their_placeholders(server, provider, api, stream):
    for piece in (1, 4, 13):
        provider.reply = Say("<<EMAIL_2><EMAIL_1> 1<2 <EMAIL_9> <PHONE_1> <EMA", piece=piece)

        answer = ASKERS[api](server.url, "a@example.com b@example.com a@example.com 202-555-0143", stream)

        assert b"<EMAIL_1> <EMAIL_2> <EMAIL_1> <PHONE_1>" in provider.requests[-1].body
        assert answer == "<b@example.coma@example.com 1<2 <EMAIL_9> 202-555-0143 <EMA"


@both_ways
@every_api
def test_the_contract_checks_the_restored_reply(server, provider, api, stream):
    provider.reply = '{"to": "<EMAIL_1>"}'

    assert ASKERS[api](f"{server.url}/contract/known", "I am a@example.com", stream) == '{"to": "a@example.com"}'


def test_a_stream_flows_while_it_is_unmasked(server, provider):
    seen_by_app = threading.Event()

    def pausing(seen):
        raw = seen.rendered("<EMAIL_1> and the rest")
        raw.chunks.insert(3, seen_by_app)
        return raw

    provider.reply = pausing
    url, body = f"{server.url}/openai/v1/chat/completions", chat_body("a@example.com", stream=True)
    with httpx.stream("POST", url, json=body, timeout=30) as response:
        lines = response.iter_lines()
        assert any("a@example.com" in line for line in lines)
        seen_by_app.set()
        assert "data: [DONE]" in list(lines)


def test_a_value_with_quotes_keeps_json_and_tool_arguments_valid(server, provider):
    provider.reply = Say('{"who": "<NICKNAME_1>"}', calls=[("greet", '{"who": "<NICKNAME_1>"}')])
    asked, expected = chat_body('I am the "Boss"'), {"who": 'the "Boss"'}

    with openai_client(server.url).chat.completions.stream(**asked) as events:
        message = events.get_final_completion().choices[0].message
    text, call = anthropic_client(server.url).messages.create(**asked, max_tokens=9).content

    assert json.loads(message.content) == json.loads(message.tool_calls[0].function.arguments) == expected
    assert json.loads(text.text) == call.input == expected


def test_one_take_serves_everyone_who_differs_only_in_masked_values(server, provider):
    provider.reply = "Sent to <EMAIL_1>."

    answers = [said(server.chat(f"Mail {name}@example.com", prefix="/cassette/shared")) for name in "ab"]

    assert (answers, len(provider.requests)) == (["Sent to a@example.com.", "Sent to b@example.com."], 1)


@pytest.mark.parametrize(
    ("texts", "sent"),
    [
        (["<EMAIL_1> is not a@example.com"], ["<EMAIL_1> is not <EMAIL_2>"]),
        (
            ["Call 3125550148", "Saved 3125550148, not 31255501489."],
            ["Call <PHONE_1>", "Saved <PHONE_1>, not 31255501489."],
        ),
        (['{"to": "Hi,\\nn\\u00e9@example.com"}'], ['{"to":"Hi,\\n<EMAIL_1>"}']),
        (["https://example.com/?to=a@example.com"], ["https://example.com/?to=<EMAIL_1>"]),
        (["Card 4111 1111 1111 1111"], ["Card 4111 1111 1111 1111"]),
        (["\\ud83d a@example.com"], ["\\ud83d <EMAIL_1>"]),
    ],
    ids=["a literal placeholder", "known by context", "JSON in text", "inside another kind", "not listed", "an escape"],
)
def test_what_the_provider_is_sent(server, provider, texts, sent):
    assert as_sent(server, provider, *texts) == sent


def test_a_request_with_nothing_to_mask_is_sent_byte_for_byte(server, provider):
    body = b'{ "model": "m",\n "messages": [] }'

    server.request("POST", "/openai/v1/chat/completions", content=body)

    assert provider.requests[0].body == body


def test_a_body_that_cannot_be_masked_is_not_sent(server, provider):
    response = server.request("POST", "/openai/v1/chat/completions", content=b'{"messages": "a@example.com"')

    assert (response.status_code, provider.requests) == (400, [])


def test_signed_thinking_is_untouched_and_renumbers_nothing(server, provider):
    thinking = {"type": "thinking", "thinking": "<EMAIL_1> or 202-555-0143", "signature": "c2ln"}
    call = {"type": "tool_use", "id": "t", "name": "mail", "input": {"signature": "Me, a@example.com"}}
    messages = [{"role": "assistant", "content": [thinking, call]}]

    server.request("POST", "/anthropic/v1/messages", json={"model": "m", "messages": messages})

    sent_thinking, sent_call = provider.requests[0].json["messages"][0]["content"]
    assert (sent_thinking, sent_call["input"]) == (thinking, {"signature": "Me, <EMAIL_1>"})


@pytest.mark.parametrize("stop", ["end_turn", "pause_turn"])
def test_a_reply_is_restored_except_for_its_signed_thinking(server, provider, stop):
    thinking = {"type": "thinking", "thinking": "Mail <EMAIL_1>", "signature": "c2ln"}
    content = [thinking, {"type": "text", "text": "To <EMA"}, {"type": "text", "text": "IL_1>"}]
    provider.reply = Raw.json({"type": "message", "content": content, "stop_reason": stop})

    first, *texts = server.request("POST", "/anthropic/v1/messages", json=chat_body("a@example.com")).json()["content"]

    assert (first, "".join(block["text"] for block in texts)) == (thinking, "To a@example.com")
