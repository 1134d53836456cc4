"""Anthropic Messages, also as Vertex serves it."""

from collections.abc import Iterator

from playhead.jsonio import Json, Object, as_object, as_objects, as_text, dig, total
from playhead.wire.api import (
    Api,
    Progress,
    append,
    forced_tools,
    in_order,
    index_of,
    parse_arguments,
    schema_or_none,
    word,
)
from playhead.wire.model import (
    Choice,
    NewReply,
    Part,
    Prompt,
    Reply,
    Signal,
    TextRef,
    Tool,
    ToolCall,
    call_part,
    text_refs,
    thinking_parts,
)

_SIGNALS: dict[str, Signal] = {
    "max_tokens": "truncated",
    "model_context_window_exceeded": "truncated",
    "server_timeout": "truncated",
    "refusal": "provider_refusal",
    "schema_enforcement_failed": "schema",
}
_ERROR_TYPES = {401: "authentication_error", 403: "permission_error", 413: "request_too_large", 429: "rate_limit_error"}


class Anthropic(Api):
    name = "anthropic"
    # OpenAI's threads have a `/messages` too, which holds no model text.
    route = r"^(?!.*/threads/).*/messages|/publishers/anthropic/models/(?!count-tokens)[^/]+:(?:r|streamR)awPredict"
    model_in_path = r"(?<=/publishers/anthropic/models/)[^/]+(?=:|%3[Aa])"
    event_name_field = "type"
    finishes = {"stop": "end_turn", "length": "max_tokens", "content_filter": "refusal", "refusal": "refusal"}
    tool_finish = "tool_use"
    binds_thinking = True
    protocol_fields = Api.protocol_fields | {"tool_use_id", "file_id", "encrypted_content", "encrypted_index"}

    def read_request(self, path: str, body: Object) -> Prompt:
        schema = schema_or_none(dig(body, "output_config", "format", "schema") or dig(body, "output_format", "schema"))
        tools = {
            as_text(tool.get("name")): schema_or_none(tool.get("input_schema"))
            for tool in as_objects(body.get("tools"))
        }
        choice = as_object(body.get("tool_choice"))
        return Prompt(
            model=word(body.get("model")) or path.partition("/models/")[2].partition(":")[0] or None,
            stream=body.get("stream") is True,
            wants_json=schema is not None,
            schema=schema,
            tools=None if "" in tools or body.get("thread") else tools,
            forced_tools=forced_tools(tools, choice.get("type") in ("any", "tool"), choice.get("name")),
        )

    def cited_state(self, path: str, body: Object) -> list[Json]:
        return [dig(body, "thread", "previous_message_id"), body.get("container"), dig(body, "container", "id")]

    def offered_state(self, path: str, reply: Object) -> list[Json]:
        return [reply.get("id"), dig(reply, "container", "id")]

    def read_block(self, block: Object) -> list[Part]:
        kind = as_text(block.get("type"))
        if kind.endswith("tool_use"):
            # The provider makes the ids of the tools that it runs itself, so they never vary.
            return [call_part(block, "input", text_refs(block, "id") if kind == "tool_use" else [])]
        if kind in ("tool_result", "mcp_tool_result"):
            return self.read_result(TextRef(block, "content"), text_refs(block, "tool_use_id"))
        if kind in ("thinking", "redacted_thinking"):
            return thinking_parts(block, "thinking", "data")
        if kind == "search_result":
            return self.read_content(TextRef(block, "content"))
        return super().read_block(block)

    def read(self, document: Object) -> Reply | None:
        if not isinstance(document.get("content"), list):
            return None
        blocks, usage = as_objects(document["content"]), as_object(document.get("usage"))
        finish = word(document.get("stop_reason"))
        choice = Choice(
            texts=[TextRef(block, "text") for block in blocks if block.get("type") == "text"],
            calls=[ToolCall.at(block, "input") for block in blocks if block.get("type") == "tool_use"],
            finish=finish,
            signal=_SIGNALS.get(finish or ""),
        )
        # The counts on top leave out some of the steps that are billed, such as a compaction.
        steps = as_objects(usage.get("iterations")) or [usage]

        def count(name: str) -> int | None:
            counts = [step[name] for step in steps if step.get(name) is not None]
            return total(*counts) if counts else None

        cached = count("cache_read_input_tokens")
        written = count("cache_creation_input_tokens")
        return Reply(
            choices=[choice],
            model=word(document.get("model")),
            tokens_in=total(count("input_tokens"), cached, written),
            tokens_out=count("output_tokens"),
            tokens_cached=cached,
            tokens_written=written,
            is_partial=finish in ("pause_turn", "compaction"),
        )

    def progress(self, event: Object) -> Progress:
        return Progress.ENDED if event.get("type") == "message_stop" else Progress.OPEN

    def pieces(self, event: Object) -> list[TextRef]:
        delta, index = event.get("delta") or event.get("content_block"), index_of(event)
        return text_refs(delta, "text", index) + text_refs(delta, "partial_json", index, is_arguments=True)

    def fold(self, events: list[Object]) -> Object:
        message: Object = {}
        blocks: dict[int, Object] = {}
        for event in events:
            kind, delta = event.get("type"), as_object(event.get("delta"))
            if kind == "message_start":
                message = dict(as_object(event.get("message")))
                blocks = dict(enumerate(as_objects(message.get("content"))))
            elif kind == "content_block_start":
                blocks[index_of(event)] = dict(as_object(event.get("content_block")))
            elif kind == "content_block_delta":
                block = blocks.setdefault(index_of(event), {"type": "text"})
                for name in ("text", "thinking", "signature", "partial_json", "content"):
                    append(block, name, delta.get(name))
                if "citation" in delta:
                    block["citations"] = [*as_objects(block.get("citations")), delta["citation"]]
            elif kind == "message_delta":
                counts = {name: count for name, count in as_object(event.get("usage")).items() if count is not None}
                message |= delta | {"usage": as_object(message.get("usage")) | counts}
        for block in blocks.values():
            if arguments := as_text(block.pop("partial_json", "")):
                block["input"] = parse_arguments(arguments)
        return message | {"content": in_order(blocks)}

    def unfold(self, document: Object) -> Iterator[Object]:
        usage = {"input_tokens": 0, "output_tokens": 0} | as_object(document.get("usage"))
        yield {"type": "message_start", "message": document | {"content": [], "stop_reason": None, "usage": usage}}
        for index, block in enumerate(as_objects(document.get("content"))):
            start, deltas = _split_block(block)
            yield {"type": "content_block_start", "index": index, "content_block": start}
            yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
            yield {"type": "content_block_stop", "index": index}
        stop = {name: document.get(name) for name in ("stop_reason", "stop_sequence")}
        yield {"type": "message_delta", "delta": stop, "usage": usage}
        yield {"type": "message_stop"}

    def new_reply(self, reply: NewReply, original: Object, model: str) -> Object:
        calls = [
            {"type": "tool_use", "id": call_id, "name": name, "input": arguments}
            for call_id, name, arguments in reply.calls_with_ids("toolu_")
        ]
        return {
            "id": original.get("id") or f"msg_{reply.unique}",
            "type": "message",
            "role": "assistant",
            "model": original.get("model") or model,
            "content": [{"type": "text", "text": reply.text}, *calls] if reply.has_text else calls,
            "stop_reason": self.finish_of(reply),
            "stop_sequence": None,
            "usage": {"input_tokens": 0, "output_tokens": 0} | as_object(original.get("usage")),
        }

    def thinking_signatures(self, block: Object) -> list[TextRef]:
        return text_refs(block, "data" if block.get("type") == "redacted_thinking" else "signature")

    def reply_blocks(self, document: Object) -> list[Object]:
        return as_objects(document.get("content"))

    def drop_copies(self, document: Object) -> None:
        # The API rejects an empty text block when the app sends the turn back.
        blocks = as_objects(document.get("content"))
        document["content"] = [block for block in blocks if block.get("type") != "text" or block.get("text")]

    def with_tools(self, body: Object, tools: list[Tool]) -> Object:
        return body | {"tools": [tool.declaration("input_schema") for tool in tools]}

    def new_request(self, model: str, system: str | None, params: Object) -> tuple[str, Object]:
        return "/v1/messages", {"model": model, "max_tokens": 1024, **({"system": system} if system else {}), **params}

    def auth_headers(self, key: str | None) -> dict[str, str]:
        return {"anthropic-version": "2023-06-01"} | ({"x-api-key": key} if key else {})

    def error_body(self, status: int, code: str, message: str) -> Object:
        kind = _ERROR_TYPES.get(status, "invalid_request_error" if status < 500 else "api_error")
        return {"type": "error", "error": {"type": kind, "message": message}}


def _split_block(block: Object) -> tuple[Object, list[Object]]:
    """A block as a stream opens it, and the deltas that fill it."""
    if block.get("type") == "text":
        citations = [
            {"type": "citations_delta", "citation": citation} for citation in as_objects(block.get("citations"))
        ]
        return {"type": "text", "text": ""}, [*citations, {"type": "text_delta", "text": block.get("text")}]
    if block.get("type") == "thinking":
        deltas = [{"type": f"{name}_delta", name: block.get(name, "")} for name in ("thinking", "signature")]
        return block | {"thinking": "", "signature": ""}, deltas
    if "input" in block:
        return block | {"input": {}}, [{"type": "input_json_delta", "partial_json": TextRef(block, "input").text}]
    return block, []
