"""Streams under a contract that acts: those that flow, and those that are held for long."""

import json
import threading

import anthropic
import httpx
import pytest
import requests

from playhead.wire import api_for
from playhead.wire.replies import parse_reply
from tests.support.clients import ASKERS, anthropic_client, openai_client
from tests.support.conversations import BUILDERS, Talk
from tests.support.dialects import Say
from tests.support.project import chat_body

SETTINGS = """
    [contracts.chat]
    stream = "flow"
    max_chars = 40
    retries = 1
    fallback = "Sorry."
    tools.mark_as_read.allow = { max = ["1"] }

    [contracts.held]
    one_of = ["Yes, it is so."]

    [contracts.early]
    one_of = ["Yes, it is so."]
    open_early = true
"""
GOOD = ("mark_as_read", '{"max": "1"}')
FORBIDDEN = ("delete_all", '{"max": "1"}')
every_api = pytest.mark.parametrize("api", BUILDERS)


@pytest.fixture(scope="module")
def server(module_project):
    module_project.settings(SETTINGS)
    return module_project.serve()


@pytest.fixture
def provider(module_provider):
    module_provider.reset()
    return module_provider


def stream(server, api, prefix="", on_bytes=lambda _: None):
    """All the bytes that the app got, the reply that they make, and whether the stream ended well."""
    path, body = Talk().request(api, stream=True)
    got, has_ended = b"", True
    try:
        with httpx.stream("POST", f"{server.url}{prefix}/contract/chat{path}", json=body, timeout=30) as response:
            for chunk in response.iter_bytes():
                got += chunk
                on_bytes(got)
    except httpx.RemoteProtocolError:
        has_ended = False
    return got, parse_reply(api_for("POST", path.partition("?")[0]), got, True).reply.first, has_ended


@every_api
def test_text_arrives_before_the_model_has_finished_and_a_call_is_cleaned(server, provider, api):
    seen_by_app = threading.Event()

    def pausing(seen):
        raw = seen.rendered(Say("First words", calls=[("mark_as_read", '{"max": "1", "extra": 2}'), GOOD]))
        raw.chunks.insert(next(index for index, chunk in enumerate(raw.chunks) if b"First" in chunk) + 1, seen_by_app)
        return raw

    provider.reply = pausing
    got, choice, has_ended = stream(server, api, on_bytes=lambda got: b"First" in got and seen_by_app.set())

    assert (choice.text, has_ended, b"extra" in got) == ("First words", True, False)
    assert [json.loads(call.arguments.text) for call in choice.calls] == [{"max": "1"}] * 2


@every_api
def test_a_forbidden_call_never_reaches_the_app_live_or_on_replay(server, provider, api):
    provider.reply = Say("Let me see.", calls=[GOOD, FORBIDDEN])

    for run in ("live", "replay"):
        got, choice, has_ended = stream(server, api, f"/run/{run}/cassette/{api}")

        assert (choice.text, choice.calls, has_ended) == ("Let me see.", [], False)
        assert b"unknown_tool" in got
        assert b"delete_all" not in got
    assert len(provider.requests) == 1


@every_api
def test_a_refusal_before_anything_has_gone_out_is_retried_and_then_falls_back(server, provider, api):
    provider.reply = Say(calls=[FORBIDDEN])

    _, choice, has_ended = stream(server, api)

    assert (choice.text, choice.calls, has_ended, len(provider.requests)) == ("Sorry.", [], True, 2)


@pytest.mark.parametrize("api", ASKERS)
def test_each_official_sdk_raises_when_a_flowing_stream_is_refused(server, provider, api):
    provider.reply = Say("Let me see.", calls=[FORBIDDEN])

    with pytest.raises(Exception, match=r"refused the reply|incomplete chunked read"):
        ASKERS[api](f"{server.url}/contract/chat", "Hi", True)


def test_no_text_past_the_limit_goes_out(server, provider, module_project):
    provider.reply = "word " * 20

    _, choice, has_ended = stream(server, "chat")

    assert (choice.text, has_ended) == ("word " * 8, False)
    assert [(row["verdict"], row["action"]) for row in module_project.rows()[-1:]] == [("refused", "error")]


@pytest.mark.parametrize("rule", ["allow.a = [1]", "pattern = 'a'", "min_chars = 2", "shadow = true\nfallback = 'a'"])
def test_a_contract_that_needs_the_whole_text_cannot_flow(project, rule):
    project.settings(f'[contracts.a]\nstream = "flow"\n{rule}')

    assert "needs the whole text" in project.playhead("serve", code=2).stderr


def slowly(text):
    """Two seconds in all, with no pause of more than a quarter of one."""

    def reply(seen):
        raw = seen.rendered(Say(text, piece=2))
        raw.chunks = [each for chunk in raw.chunks for each in (0.2, chunk)]
        return raw

    return reply


def test_a_held_stream_outlasts_the_read_timeout_with_its_status_and_headers(server, provider):
    provider.queue(slowly("Yes, it is so."), slowly("No, it is not."))
    client = anthropic_client(f"{server.url}/contract/held").with_options(timeout=1.5, max_retries=0)
    url = f"{server.url}/contract/held/openai/v1/chat/completions"

    with client.messages.stream(**chat_body(), max_tokens=9) as events:
        assert (events.get_final_text(), events.response.headers["x-playhead-verdict"]) == (
            "Yes, it is so.",
            "accepted",
        )
    assert requests.post(url, json=chat_body(stream=True), timeout=1.5).status_code == 422


def test_a_contract_may_send_the_200_early_for_a_client_that_gets_no_interim_response(server, provider):
    provider.queue(slowly("Yes, it is so."), slowly("No, it is not."))
    options = {"timeout": 1.5, "max_retries": 0, "default_headers": {"user-agent": "unknown"}}
    base = f"{server.url}/contract/early"

    with openai_client(base).with_options(**options).chat.completions.stream(**chat_body()) as events:
        assert events.get_final_completion().choices[0].message.content == "Yes, it is so."
    with pytest.raises(anthropic.APIStatusError, match="refused the reply"):
        list(anthropic_client(base).with_options(**options).messages.create(**chat_body(stream=True), max_tokens=9))
