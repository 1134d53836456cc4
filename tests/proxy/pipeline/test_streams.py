"""Streams that arrive slowly, stop early, or lose their client."""

import json
import socket
import threading
from contextlib import contextmanager
from dataclasses import replace

import httpx
import openai
import pytest

from tests.support.clients import ASKERS, openai_client
from tests.support.dialects import Say, sse
from tests.support.project import chat_body, wait_until
from tests.support.provider import RESET, Raw
from tests.support.recordings import CHAT_PATH, chat_events, chat_reply

NEVER = threading.Event()
SSE = "text/event-stream"


@pytest.fixture(scope="module")
def server(module_project):
    return module_project.serve()


class Tape:
    """One test's own cassette."""

    def __init__(self, project, server, name):
        self._project, self._server, self._name = project, server, name
        self.base = f"{server.url}/cassette/{name}"

    def ask(self):
        return self._server.chat(prefix=f"/cassette/{self._name}", stream=True)

    @contextmanager
    def connection(self):
        """A client that leaves when the block ends."""
        body, url = json.dumps(chat_body(stream=True)), httpx.URL(self.base + CHAT_PATH)
        with socket.create_connection((url.host, url.port), timeout=30) as client, client.makefile("rb") as lines:
            client.sendall(
                f"POST {url.path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
            )
            yield lambda text: next(line for line in lines if text in line)

    def outcome(self):
        """The first exchange's outcome, and how many takes there are."""
        rows = wait_until(
            lambda: self._project.rows("select * from exchanges where cassette = ? order by id", self._name)
        )
        return rows[0]["outcome"], len(self._project.takes(self._name))


@pytest.fixture
def tape(module_project, module_provider, server, tmp_path):
    module_provider.reset()
    return Tape(module_project, server, tmp_path.name)


def test_an_event_is_relayed_before_the_next_one_exists(tape, module_provider):
    events = chat_events("FirstLater")
    module_provider.reply = Raw([*events[:2], seen := threading.Event(), *events[2:]], content_type=SSE)

    with tape.connection() as read_until:
        read_until(b"First")
        seen.set()
        read_until(b"[DONE]")

    assert tape.outcome() == ("ok", 1)


def test_a_finish_that_silence_follows_leaves_only_after_its_take_and_row(tape, module_provider, module_project):
    events = chat_events()
    end = next(index for index, event in enumerate(events) if b'"stop"' in event)
    module_provider.reply = Raw([*events[: end + 1], 0.6, *events[end + 1 :]], content_type=SSE)
    takes_before, rows_before = len(module_project.takes()), len(module_project.rows())

    with tape.connection() as read_until:
        read_until(b'"stop"')

        assert (len(module_project.takes()), len(module_project.rows())) == (takes_before + 1, rows_before + 1)


@pytest.mark.parametrize("last", [b"[DONE]", b'"stop"'])
def test_a_client_that_closes_at_the_end_while_upstream_waits_is_a_success(tape, module_provider, last):
    events = chat_events()
    end = next(index for index, event in enumerate(events) if last in event)
    module_provider.reply = Raw([*events[: end + 1], NEVER], content_type=SSE)

    with tape.connection() as read_until:
        read_until(last)

    assert tape.outcome() == ("ok", 1)


@pytest.mark.parametrize("sent", [0, 2])
def test_a_client_that_leaves_cancels_the_upstream_call(tape, module_provider, sent):
    module_provider.reply = Raw([*chat_events("First")[:sent], NEVER], content_type=SSE)

    with tape.connection() as read_until:
        [seen] = wait_until(lambda: module_provider.requests)
        if sent:
            read_until(b"First")

    assert seen.cancelled.wait(30)
    assert tape.outcome() == ("aborted", 0)


@pytest.mark.parametrize("ending", [[], [RESET]], ids=["closed", "dropped"])
@pytest.mark.parametrize("api", ASKERS)
def test_a_stream_that_stops_early_fails_in_the_sdk_and_is_not_recorded(tape, module_provider, api, ending):
    def two_events(seen):
        whole = seen.rendered("A reply of several events.")
        return replace(whole, chunks=[*whole.chunks[:2], 0.02, *ending])

    module_provider.reply = two_events

    with pytest.raises(Exception, match=r"Playhead: the (stream stopped|reply broke off)|incomplete chunked read"):
        ASKERS[api](tape.base, "Hi", stream=True)
    assert tape.outcome() == ("upstream_error", 0)


@pytest.mark.parametrize(
    ("body", "message"),
    [(b"", "cannot be read"), (b"<html>", "cannot be read"), (b'{"error": {"message": "Overloaded."}}', "Overloaded")],
)
def test_a_200_that_holds_no_stream_does_not_pass_for_an_empty_one(tape, module_provider, body, message):
    module_provider.reply = Raw([body])

    with pytest.raises(openai.APIError, match=message):
        list(openai_client(tape.base).chat.completions.create(**chat_body(stream=True)))
    assert tape.outcome() == ("upstream_error", 0)


FAILURES = {
    "an error event": sse({"error": {"message": "Overloaded."}}),
    "an error as the finish": sse({"choices": [{"index": 0, "delta": {}, "finish_reason": "error"}]}),
    "an event that is not JSON": b"data: {oops\n\n",
}


@pytest.mark.parametrize("failure", FAILURES)
def test_a_failure_in_the_middle_is_not_hidden_by_an_end_marker(tape, module_provider, failure):
    events = chat_events()
    module_provider.reply = Raw([b"".join([*events[:2], FAILURES[failure], events[-1]])], content_type=SSE)

    with tape.connection() as read_until, pytest.raises(StopIteration):
        read_until(b"[DONE]")
    assert tape.outcome() == ("upstream_error", 0)


@pytest.mark.parametrize("missing", [b"[DONE]", b'"stop"'])
def test_either_end_marker_alone_makes_a_chat_stream_complete(tape, module_provider, missing):
    events = [event for event in chat_events() if missing not in event]
    module_provider.reply = Raw(events, content_type=SSE)

    assert tape.ask().content == b"".join(events)
    assert tape.outcome() == ("ok", 1)


def test_plain_json_in_answer_to_a_streaming_request_is_passed_on_once(tape, module_provider):
    module_provider.reply = Raw([reply := chat_reply()])

    assert [tape.ask().content, tape.ask().content] == [reply, reply]


def test_text_split_at_every_byte_gives_the_same_bytes_text_and_verdict(tape, module_project, module_provider):
    stream = b"".join(chat_events("世界 🙂 ça"))
    module_provider.reply = Raw([bytes([byte]) for byte in stream], content_type=SSE)

    assert [tape.ask().content, tape.ask().content] == [stream, stream]
    rows = [(row["source"], row["reply"], row["verdict"]) for row in module_project.rows()[-2:]]
    assert rows == [("live", "世界 🙂 ça", "accepted"), ("replay", "世界 🙂 ça", "accepted")]


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("say", "reason"), [(Say("I cannot.", stop="refusal"), "provider_refusal"), (Say(stop="filter"), "content_filter")]
)
def test_a_200_that_is_a_refusal_is_logged_as_one(server, module_project, module_provider, say, reason, stream):
    module_provider.reply = say

    exchange = server.chat(stream=stream).headers["x-playhead-exchange"]

    assert module_project.rows("select reason from refusals where exchange_id = ?", exchange) == [{"reason": reason}]
