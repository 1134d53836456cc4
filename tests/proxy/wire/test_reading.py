"""Every API, plain and streamed, read from replies that Playhead's code did not write."""

import io
import itertools
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playhead.wire import api_for, api_named
from playhead.wire.replies import ReplyParser, parse_reply
from tests.support import dialects
from tests.support.dialects import Say, sse

CALLS = [("weather", '{"city":"Zürich"}'), ("time", '{"zone":1}')]
SAY = Say('Ça va,\n世界 🙂 "]}\\\u2028', CALLS, tokens_in=11)


def gemini_array(say, model):
    document, events = dialects.gemini(say, model)
    objects = [event.removeprefix(b"data: ").strip() for event in events]
    return document, [b"[" + objects[0], *(b",\r\n" + each for each in objects[1:]), b"\n]"]


def chat_with_crlf_and_comments(say, model):
    document, events = dialects.chat(say, model)
    return document, [b": working\r\n\r\n" + event.replace(b"\n", b"\r\n") for event in events]


# Each dialect, its API, and how many events at the end of its stream it is complete without.
DIALECTS = {
    dialects.chat: ("openai-chat", 2),
    chat_with_crlf_and_comments: ("openai-chat", 2),
    dialects.responses: ("openai-responses", 0),
    dialects.anthropic: ("anthropic", 0),
    dialects.gemini: ("gemini", 0),
    gemini_array: ("gemini", 0),
    dialects.interactions: ("gemini-interactions", 0),
    dialects.ollama: ("ollama", 0),
    dialects.bedrock: ("bedrock-converse", 1),
}
every_dialect = pytest.mark.parametrize("dialect", DIALECTS)
both_ways = pytest.mark.parametrize("stream", [False, True])


def api_of(dialect):
    return api_named(DIALECTS[dialect][0])


def read(dialect, say, stream):
    document, events = dialect(say, "m")
    return parse_reply(api_of(dialect), b"".join(events) if stream else json.dumps(document).encode(), stream)


def summary(reading):
    choice = reading.reply.first
    calls = [(call.name, call.arguments.text) for call in choice.calls]
    return reading.fault, choice.text, calls, choice.signal, reading.reply.tokens_in, reading.reply.tokens_out


@every_dialect
@both_ways
def test_text_tool_calls_and_usage_are_read(dialect, stream):
    reading = read(dialect, SAY, stream)

    assert summary(reading) == (None, SAY.text, CALLS, None, 11, 7)
    assert reading.streamed == stream


@every_dialect
@both_ways
def test_a_reply_that_is_written_out_again_reads_the_same(dialect, stream):
    reading = read(dialect, SAY, stream)

    assert summary(parse_reply(reading.api, reading.write(), stream)) == summary(reading)


@every_dialect
@both_ways
def test_a_reply_that_hit_its_limit_is_whole_and_says_so(dialect, stream):
    reading = read(dialect, Say("Once upon", stop="length", tokens_in=1), stream)

    assert (reading.fault, reading.reply.first.signal) == (None, "truncated")


@every_dialect
def test_a_stream_without_its_end_marker_is_not_complete(dialect):
    events = dialect(SAY, "m")[1]

    for count in range(1, len(events) - DIALECTS[dialect][1]):
        assert parse_reply(api_of(dialect), b"".join(events[:count]), stream_asked=True).fault, count


@every_dialect
@settings(max_examples=25)
@given(text=st.text(min_size=1), sizes=st.lists(st.integers(1, 40), min_size=1))
def test_a_stream_split_at_any_byte_reads_the_same(dialect, text, sizes):
    stream = b"".join(dialect(Say(text + SAY.text, CALLS, tokens_in=11), "m")[1])
    reader, unread = ReplyParser(api_of(dialect), stream_asked=True), io.BytesIO(stream)
    chunks = itertools.takewhile(len, map(unread.read, itertools.cycle(sizes)))

    frames = [frame for chunk in chunks for frame in reader.feed(chunk)]
    frames += reader.close()

    assert summary(reader.parsed()) == (None, text + SAY.text, CALLS, None, 11, 7)
    assert b"".join(frame.raw for frame, _ in frames) == stream


def with_one_value_replaced(value, wrong):
    yield wrong
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        for inner in with_one_value_replaced(value[key], wrong):
            copy = value.copy()
            copy[key] = inner
            yield copy


@pytest.mark.parametrize("wrong", [None, 1.5, "text", [[]], {"index": {}}])
@pytest.mark.parametrize("dialect", [each for each in DIALECTS if each.__module__ == dialects.__name__])
def test_a_value_of_the_wrong_type_anywhere_gives_a_reply_or_a_fault(dialect, wrong):
    api, (document, chunks) = api_of(dialect), dialect(Say("Hi", CALLS[:1], tokens_in=1), "m")
    framing = api.framing(api.event_name_field)
    events = [frame.event for frame in framing.feed(b"".join(chunks))]
    bodies = [json.dumps(each).encode() for each in with_one_value_replaced(document, wrong)]
    for index, event in enumerate(events):
        changed = (each for each in with_one_value_replaced(event, wrong) if isinstance(each, dict))
        bodies += [b"".join([*chunks[:index], framing.encode(each), *chunks[index + 1 :]]) for each in changed]

    for body in bodies:
        reading = parse_reply(api, body, stream_asked=True)
        assert reading.fault or (summary(reading) and reading.write()), body


@pytest.mark.parametrize(
    ("api", "body"),
    [
        ("openai-chat", sse({"error": {"message": "Overloaded."}})),
        ("openai-responses", sse({"type": "error", "message": "Overloaded."}, "error")),
        ("openai-responses", sse({"type": "response.failed", "response": {"error": {"message": "Overloaded."}}})),
        ("anthropic", b"event: error\ndata: Overloaded.\n\n"),
        ("gemini", sse({"candidates": []}) + b'{"error": {"code": 503, "message": "Overloaded."}}'),
        ("gemini-interactions", sse({"event_type": "error", "error": {"message": "Overloaded."}})),
        ("ollama", b'{"error": "Overloaded."}\n'),
        ("bedrock-converse", dialects.aws_frame("throttlingException", {"message": "Overloaded."})),
    ],
)
def test_an_error_inside_a_stream_is_a_fault_with_its_message(api, body):
    assert parse_reply(api_named(api), body, stream_asked=True).fault == "the provider reported an error: Overloaded."


@pytest.mark.parametrize(
    ("path", "api", "model"),
    [
        ("/openai/deployments/mine/chat/completions", "openai-chat", "mine"),
        ("/v1beta/openai/chat/completions/", "openai-chat", None),
        ("/openai/responses", "openai-responses", None),
        ("/v1/projects/p/locations/l/publishers/anthropic/models/m:streamRawPredict", "anthropic", "m"),
        ("/v1/projects/p/locations/l/publishers/google/models/m:generateContent", "gemini", "m"),
        ("/model/vendor.m/converse-stream", "bedrock-converse", "vendor.m"),
        ("/api/generate", "ollama", None),
    ],
)
def test_an_api_is_known_by_the_end_of_its_path(path, api, model):
    found = api_for("POST", path)

    assert (found.name, found.read_request(path, {}).model) == (api, model)


@pytest.mark.parametrize("path", ["/v1/messages/count_tokens", "/v1/threads/t/messages", "/v1/responses/r/cancel"])
def test_a_neighbouring_route_is_not_taken_for_an_api(path):
    assert api_for("POST", path) is None
