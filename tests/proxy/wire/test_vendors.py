"""Where providers and compatible vendors depart from the plain form of their API."""

import json

import pytest

from playhead.wire import api_for, api_named
from playhead.wire.replies import parse_reply
from tests.support.dialects import sse


def plain(api, document):
    return parse_reply(api_named(api), json.dumps(document).encode(), stream_asked=False).reply


def streamed(api, *events):
    return parse_reply(api_named(api), b"".join(map(sse, events)), stream_asked=True)


def chunk(finish=None, index=0, **delta):
    return {"choices": [{"index": index, "delta": delta, "finish_reason": finish}]}


def call(name, arguments, **fields):
    return chunk(tool_calls=[{"function": {"name": name, "arguments": arguments}, **fields}])


def calls_in(reading):
    return [(each.name, json.loads(each.arguments.text)) for each in reading.reply.first.calls]


TOOL_STREAMS = {
    "interleaved": [call("a", "[1", index=0), call("b", "[2", index=1), call("", "]", index=0), call("", "]", index=1)],
    "no index": [call("a", "[1"), call(None, "]"), call("b", "[2]")],
    "one index for all": [call("a", "[1]", index=0, id="x"), call("b", "[2]", index=0, id="y")],
    "the name on every piece": [call("a", "[1", index=0, id="x"), call("a", "]", index=0), call("b", "[2]", index=1)],
    "an id on every piece": [
        call("a", "[1", index=0, id="x"),
        call("", "]", index=0, id="y"),
        call("b", "[2]", index=1),
    ],
}


@pytest.mark.parametrize("habit", TOOL_STREAMS)
def test_streamed_tool_calls_are_told_apart(habit):
    assert calls_in(streamed("openai-chat", *TOOL_STREAMS[habit], chunk("tool_calls"))) == [("a", [1]), ("b", [2])]


def test_thinking_is_not_part_of_the_text():
    thought = [{"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}]
    events = [chunk(reasoning_content="Hm."), chunk(content=thought), chunk(content="Yes"), chunk("stop", content=".")]
    parts = [{"text": "Hm.", "thought": True}, {"text": "Yes."}]

    assert streamed("openai-chat", *events).reply.first.text == "Yes."
    assert plain("gemini", {"candidates": [{"content": {"parts": parts}}]}).first.text == "Yes."


def test_azures_filter_chunks_around_the_text_change_nothing():
    before = {"choices": [], "id": "", "model": "", "prompt_filter_results": []}
    after = {"choices": [{"index": 0, "finish_reason": None, "content_filter_results": {}}]}

    reading = streamed("openai-chat", before, chunk(content="Yes."), chunk("stop"), after)

    assert (reading.fault, reading.reply.first.text, reading.reply.first.finish) == (None, "Yes.", "stop")


def test_a_stream_of_two_choices_is_complete_only_when_both_are():
    events = [chunk(content="A"), chunk(index=1, content="B"), chunk("stop")]

    assert streamed("openai-chat", *events).fault
    assert streamed("openai-chat", *events, chunk("stop", index=1)).fault is None


@pytest.mark.parametrize("ending", ["response.completed", "response.done"])
def test_a_responses_stream_whose_last_event_omits_the_output_is_read_from_its_deltas(ending):
    delta = {"type": "response.output_text.delta", "delta": "Yes."}

    reading = streamed("openai-responses", delta, {"type": ending, "response": {"status": "completed", "output": []}})

    assert (reading.fault, reading.reply.first.text) == (None, "Yes.")


def test_vertex_streams_tool_arguments_by_path():
    def part(finish=None, **function_call):
        return {"candidates": [{"content": {"parts": [{"functionCall": function_call}]}, "finishReason": finish}]}

    reading = streamed(
        "gemini",
        part(name="route", willContinue=True),
        part(partialArgs=[{"jsonPath": "$.stops[0].city", "stringValue": "Os", "willContinue": True}]),
        part(partialArgs=[{"jsonPath": "$.stops[0].city", "stringValue": "lo"}]),
        part(partialArgs=[{"jsonPath": "$.stops[1].km", "numberValue": 3}, {"jsonPath": "$.fast", "boolValue": False}]),
        part(),
        part("STOP", name="time", partialArgs=[{"jsonPath": "$['time zone']", "nullValue": None}]),
    )

    route = {"stops": [{"city": "Oslo"}, {"km": 3}], "fast": False}
    assert calls_in(reading) == [("route", route), ("time", {"time zone": None})]


def test_ollamas_generate_route_is_read_like_its_chat():
    lines = b'{"thinking": "Hm.", "response": "Ye", "done": false}\n{"response": "s.", "done": true, "eval_count": 2}\n'

    reading = parse_reply(api_for("POST", "/api/generate"), lines, stream_asked=True)

    assert (reading.fault, reading.reply.first.text, reading.reply.tokens_out) == (None, "Yes.", 2)


def chat_usage(completion):
    counts = {"prompt_tokens": 10, "completion_tokens": completion, "total_tokens": 15}
    return {"choices": [], "usage": counts | {"completion_tokens_details": {"reasoning_tokens": 3}}}


@pytest.mark.parametrize(
    ("api", "document"),
    [
        ("openai-chat", chat_usage(completion=5)),
        ("openai-chat", chat_usage(completion=2)),
        ("anthropic", {"content": [], "usage": {"input_tokens": 1, "cache_read_input_tokens": 9, "output_tokens": 5}}),
        ("gemini", {"usageMetadata": {"promptTokenCount": 10, "candidatesTokenCount": 2, "thoughtsTokenCount": 3}}),
        ("bedrock-converse", {"output": {}, "usage": {"inputTokens": 1, "cacheReadInputTokens": 9, "outputTokens": 5}}),
    ],
)
def test_counts_include_cached_and_reasoning_tokens_whatever_the_providers_habit(api, document):
    reply = plain(api, document)

    assert (reply.tokens_in, reply.tokens_out) == (10, 5)


@pytest.mark.parametrize(
    ("api", "document", "signal"),
    [
        ("openai-chat", {"error": {"code": "content_filter"}}, "content_filter"),
        ("openai-responses", {"output": [{"type": "message", "content": [{"type": "refusal"}]}]}, "provider_refusal"),
        ("anthropic", {"content": [], "stop_reason": "refusal"}, "provider_refusal"),
        ("gemini", {"promptFeedback": {"blockReason": "SAFETY"}}, "content_filter"),
        ("gemini", {"candidates": [{"finishReason": "A_NEW_FILTER"}]}, "content_filter"),
        ("gemini", {"candidates": [{"finishReason": 2}]}, "truncated"),
        ("bedrock-converse", {"stopReason": "guardrail_intervened"}, "content_filter"),
    ],
)
def test_each_way_of_refusing_is_a_signal(api, document, signal):
    assert plain(api, document).first.signal == signal
