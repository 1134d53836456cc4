"""Replies in each provider's own words. Written from the protocols, with none of Playhead's code."""

import itertools
import json
import struct
import zlib
from dataclasses import dataclass, field

_serial = itertools.count(1)


@dataclass
class Say:
    """What the model says. `stop` is None, "length", "filter" or "refusal"."""

    text: str = ""
    calls: list = field(default_factory=list)  # (name, arguments as JSON text)
    stop: str | None = None
    tokens_in: int | None = None  # by default, one for every four bytes of the request
    tokens_out: int = 7
    piece: int = 5  # characters in each streamed event

    def pieces(self):
        return [self.text[start : start + self.piece] for start in range(0, len(self.text), self.piece)]

    def finish(self, normal, calling, **others):
        return others[self.stop] if self.stop else calling if self.calls else normal


def sse(event, name=None):
    return f"{f'event: {name}' + chr(10) if name else ''}data: {json.dumps(event, ensure_ascii=False)}\n\n".encode()


def chat(say, model):
    head = {"id": f"chatcmpl-{next(_serial)}", "created": 1_800_000_000, "model": model}
    usage = {"prompt_tokens": say.tokens_in, "completion_tokens": say.tokens_out}
    usage["total_tokens"] = say.tokens_in + say.tokens_out
    calls = [
        {"id": f"call_{next(_serial)}", "type": "function", "function": {"name": name, "arguments": arguments}}
        for name, arguments in say.calls
    ]
    finish = say.finish("stop", "tool_calls", length="length", filter="content_filter", refusal="stop")
    key = "refusal" if say.stop == "refusal" else "content"
    message = {"role": "assistant", "content": None, key: say.text or None} | ({"tool_calls": calls} if calls else {})
    choices = [{"index": 0, "message": message, "finish_reason": finish}]
    deltas = [{"role": "assistant", "content": ""}, *({key: piece} for piece in say.pieces())]
    for index, call in enumerate(calls):
        deltas.append({"tool_calls": [call | {"index": index, "function": call["function"] | {"arguments": ""}}]})
        deltas.append({"tool_calls": [{"index": index, "function": {"arguments": call["function"]["arguments"]}}]})
    chunk = head | {"object": "chat.completion.chunk"}
    events = [chunk | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]} for delta in deltas]
    events.append(chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]})
    events.append(chunk | {"choices": [], "usage": usage})
    return head | {"object": "chat.completion", "choices": choices, "usage": usage}, [
        *map(sse, events),
        b"data: [DONE]\n\n",
    ]


def responses(say, model):
    events, output = [], []
    if say.text or not say.calls:
        kind, key = ("refusal", "refusal") if say.stop == "refusal" else ("output_text", "text")
        part = {"type": kind, key: say.text, "annotations": []}
        item = {"id": f"msg_{next(_serial)}", "type": "message", "role": "assistant", "status": "completed"}
        at = {"item_id": item["id"], "output_index": 0, "content_index": 0}
        output.append(item | {"content": [part]})
        events += [
            ("output_item.added", {"output_index": 0, "item": item | {"content": [], "status": "in_progress"}}),
            ("content_part.added", at | {"part": part | {key: ""}}),
            *((f"{kind}.delta", at | {"delta": piece, "logprobs": []}) for piece in say.pieces()),
            (f"{kind}.done", at | {key: say.text, "logprobs": []}),
            ("content_part.done", at | {"part": part}),
            ("output_item.done", {"output_index": 0, "item": output[0]}),
        ]
    for name, arguments in say.calls:
        item = {"id": f"fc_{next(_serial)}", "type": "function_call", "call_id": f"call_{next(_serial)}", "name": name}
        at = {"item_id": item["id"], "output_index": len(output)}
        output.append(item | {"arguments": arguments})
        events += [
            ("output_item.added", at | {"item": item | {"arguments": ""}}),
            ("function_call_arguments.delta", at | {"delta": arguments}),
            ("function_call_arguments.done", at | {"arguments": arguments, "name": name}),
            ("output_item.done", at | {"item": output[-1]}),
        ]
    reason = {"length": "max_output_tokens", "filter": "content_filter"}.get(say.stop)
    head = {"id": f"resp_{next(_serial)}", "object": "response", "created_at": 1_800_000_000, "model": model}
    document = head | {
        "status": "incomplete" if reason else "completed",
        "incomplete_details": reason and {"reason": reason},
        "error": None,
        "output": output,
        "usage": {"input_tokens": say.tokens_in, "output_tokens": say.tokens_out},
    }
    document["usage"]["total_tokens"] = say.tokens_in + say.tokens_out
    events = [("created", {"response": head | {"status": "in_progress", "output": []}}), *events]
    events.append((document["status"], {"response": document}))
    typed = [{"type": f"response.{kind}", "sequence_number": n} | fields for n, (kind, fields) in enumerate(events)]
    return document, [sse(event, event["type"]) for event in typed]


def anthropic(say, model):
    blocks = [{"type": "text", "text": say.text}] if say.text else []
    streamed = [
        ({"type": "text", "text": ""}, [{"type": "text_delta", "text": piece} for piece in say.pieces()])
    ] * len(blocks)
    for name, arguments in say.calls:
        blocks.append(
            {"type": "tool_use", "id": f"toolu_{next(_serial)}", "name": name, "input": json.loads(arguments)}
        )
        streamed.append((blocks[-1] | {"input": {}}, [{"type": "input_json_delta", "partial_json": arguments}]))
    stop = {"stop_reason": say.finish("end_turn", "tool_use", length="max_tokens", filter="refusal", refusal="refusal")}
    head = {"id": f"msg_{next(_serial)}", "type": "message", "role": "assistant", "model": model, "stop_sequence": None}
    usage = {"input_tokens": say.tokens_in, "output_tokens": say.tokens_out}
    opening = head | {"content": [], "stop_reason": None, "usage": usage | {"output_tokens": 1}}
    events = [{"type": "message_start", "message": opening}]
    for index, (block, deltas) in enumerate(streamed):
        events.append({"type": "content_block_start", "index": index, "content_block": block})
        events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
        events.append({"type": "content_block_stop", "index": index})
    events += [
        {"type": "message_delta", "delta": stop, "usage": {"output_tokens": say.tokens_out}},
        {"type": "message_stop"},
    ]
    return head | stop | {"content": blocks, "usage": usage}, [sse(event, event["type"]) for event in events]


def gemini(say, model):
    calls = [{"functionCall": {"name": name, "args": json.loads(arguments)}} for name, arguments in say.calls]
    finish = say.finish("STOP", "STOP", length="MAX_TOKENS", filter="SAFETY", refusal="SAFETY")
    usage = {"usageMetadata": {"promptTokenCount": say.tokens_in, "candidatesTokenCount": say.tokens_out}}

    def reply(parts, **ending):
        return {"candidates": [{"content": {"role": "model", "parts": parts}, **ending}], "modelVersion": model}

    events = [reply([{"text": piece}]) for piece in say.pieces()]
    events.append(reply(calls or [{"text": ""}], finishReason=finish) | usage)
    return reply([{"text": say.text}] * bool(say.text) + calls, finishReason=finish) | usage, list(map(sse, events))


def interactions(say, model):
    steps = [{"type": "model_output", "content": [{"type": "text", "text": say.text}]}] if say.text else []
    streamed = [({"type": "model_output"}, [{"type": "text", "text": piece} for piece in say.pieces()])] * len(steps)
    for name, arguments in say.calls:
        steps.append(
            {"type": "function_call", "id": f"c{next(_serial)}", "name": name, "arguments": json.loads(arguments)}
        )
        streamed.append((steps[-1] | {"arguments": {}}, [{"type": "arguments_delta", "arguments": arguments}]))
    head = {"id": f"int_{next(_serial)}", "model": model, "object": "interaction"}
    ending = {
        "status": say.finish("completed", "requires_action", length="incomplete"),
        "usage": {"total_input_tokens": say.tokens_in, "total_output_tokens": say.tokens_out},
    }
    events = [{"event_type": "interaction.created", "interaction": head | {"status": "in_progress"}}]
    for index, (step, deltas) in enumerate(streamed):
        events.append({"event_type": "step.start", "index": index, "step": step})
        events += [{"event_type": "step.delta", "index": index, "delta": delta} for delta in deltas]
        events.append({"event_type": "step.stop", "index": index})
    events.append({"event_type": "interaction.completed", "interaction": head | ending})
    return head | ending | {"steps": steps}, [sse(event, event["event_type"]) for event in events]


def ollama(say, model):
    calls = [{"function": {"name": name, "arguments": json.loads(arguments)}} for name, arguments in say.calls]
    ending = {"done": True, "done_reason": say.finish("stop", "stop", length="length")}
    ending |= {"prompt_eval_count": say.tokens_in, "eval_count": say.tokens_out}

    def reply(text, calls=()):
        message = {"role": "assistant", "content": text} | ({"tool_calls": calls} if calls else {})
        return {"model": model, "created_at": "2027-01-15T08:00:00Z", "message": message, "done": False}

    events = [*map(reply, say.pieces()), *[reply("", calls)] * bool(calls), reply("") | ending]
    return reply(say.text, calls) | ending, [json.dumps(event).encode() + b"\n" for event in events]


def bedrock(say, model):
    content = [{"text": say.text}] if say.text else []
    events = [("messageStart", {"role": "assistant"})]
    events += [("contentBlockDelta", {"contentBlockIndex": 0, "delta": {"text": piece}}) for piece in say.pieces()]
    events += [("contentBlockStop", {"contentBlockIndex": 0})] * len(content)
    for name, arguments in say.calls:
        at, use = {"contentBlockIndex": len(content)}, {"toolUseId": f"tooluse_{next(_serial)}", "name": name}
        content.append({"toolUse": use | {"input": json.loads(arguments)}})
        events.append(("contentBlockStart", at | {"start": {"toolUse": use}}))
        events += [("contentBlockDelta", at | {"delta": {"toolUse": {"input": arguments}}}), ("contentBlockStop", at)]
    others = {"length": "max_tokens", "filter": "content_filtered", "refusal": "guardrail_intervened"}
    stop = {"stopReason": say.finish("end_turn", "tool_use", **others)}
    usage = {
        "inputTokens": say.tokens_in,
        "outputTokens": say.tokens_out,
        "totalTokens": say.tokens_in + say.tokens_out,
    }
    metadata = {"usage": usage, "metrics": {"latencyMs": 5}}
    document = {"output": {"message": {"role": "assistant", "content": content}}} | stop | metadata
    return document, [aws_frame(*event) for event in [*events, ("messageStop", stop), ("metadata", metadata)]]


def aws_frame(kind, payload):
    fields = {":event-type": kind, ":content-type": "application/json", ":message-type": "event"}
    headers = b"".join(
        struct.pack(f">B{len(name)}sBH", len(name), name.encode(), 7, len(value)) + value.encode()
        for name, value in fields.items()
    )
    body = json.dumps(payload).encode()
    lengths = struct.pack(">II", len(headers) + len(body) + 16, len(headers))
    frame = lengths + struct.pack(">I", zlib.crc32(lengths)) + headers + body
    return frame + struct.pack(">I", zlib.crc32(frame))


# The end of a path, the dialect spoken there, and its stream's content type.
ROUTES = [
    (("/chat/completions",), chat, "text/event-stream"),
    (("/responses",), responses, "text/event-stream"),
    (("/messages",), anthropic, "text/event-stream"),
    ((":generateContent", ":streamGenerateContent"), gemini, "text/event-stream"),
    (("/interactions",), interactions, "text/event-stream"),
    (("/api/chat",), ollama, "application/x-ndjson"),
    (("/converse", "/converse-stream"), bedrock, "application/vnd.amazon.eventstream"),
]
