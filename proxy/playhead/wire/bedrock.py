"""Amazon Bedrock Converse."""

from collections.abc import Iterator
from urllib.parse import quote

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
from playhead.wire.framing import AwsEventStream
from playhead.wire.model import (
    Choice,
    Message,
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
    "malformed_model_output": "truncated",
    "guardrail_intervened": "content_filter",
    "content_filtered": "content_filter",
    "refusal": "provider_refusal",
    "malformed_tool_use": "tool_arguments",
}
_INDEX = "contentBlockIndex"


class BedrockConverse(Api):
    name = "bedrock-converse"
    route = r"/model/.+/converse(?:-stream)?"
    model_in_path = r"(?<=/model/).+(?=/converse)"
    framing = AwsEventStream
    tool_fields = ("tools", "toolConfig")
    finishes = {"stop": "end_turn", "length": "max_tokens", "content_filter": "content_filtered", "refusal": "refusal"}
    tool_finish = "tool_use"
    binds_thinking = True
    protocol_fields = Api.protocol_fields | {"toolUseId", "guardrailIdentifier"}

    def read_request(self, path: str, body: Object) -> Prompt:
        model = path.partition("/model/")[2].rpartition("/")[0]
        named_schema = as_object(dig(body, "outputConfig", "textFormat", "structure", "jsonSchema"))
        schema = schema_or_none(parse_arguments(TextRef(named_schema, "schema").text))
        specs = as_objects([tool.get("toolSpec") for tool in as_objects(dig(body, "toolConfig", "tools"))])
        tools = {as_text(spec.get("name")): schema_or_none(dig(spec, "inputSchema", "json")) for spec in specs}
        defined_elsewhere = ":prompt/" in model or dig(body, "additionalModelRequestFields", "tools")
        choice = as_object(dig(body, "toolConfig", "toolChoice"))
        return Prompt(
            model=model,
            stream=path.endswith("-stream"),
            wants_json=schema is not None,
            schema=schema,
            schema_name=word(named_schema.get("name")),
            tools=None if defined_elsewhere else tools,
            forced_tools=forced_tools(tools, "any" in choice or "tool" in choice, dig(choice, "tool", "name")),
        )

    def read_block(self, block: Object) -> list[Part]:
        if call := as_object(block.get("toolUse")):
            return [call_part(call, "input", text_refs(call, "toolUseId"))]
        if result := as_object(block.get("toolResult")):
            return self.read_result(TextRef(result, "content"), text_refs(result, "toolUseId"))
        if "json" in block:
            return [Part("result", TextRef(block, "json"))]
        return thinking_parts(block, "reasoningContent") or super().read_block(block)

    def read(self, document: Object) -> Reply | None:
        if not document.keys() & {"output", "stopReason"}:
            return None
        finish, usage = word(document.get("stopReason")), as_object(document.get("usage"))
        choice = Choice(finish=finish, signal=_SIGNALS.get(finish or ""))
        for block in as_objects(dig(document, "output", "message", "content")):
            choice.texts += text_refs(block, "text")
            for cited in as_objects(dig(block, "citationsContent", "content")):
                choice.texts += text_refs(cited, "text")
            if "toolUse" in block and dig(block, "toolUse", "type") != "server_tool_use":
                choice.calls.append(ToolCall.at(block["toolUse"], "input"))
        cached, written = usage.get("cacheReadInputTokens"), usage.get("cacheWriteInputTokens")
        return Reply(
            [choice],
            None,
            total(usage.get("inputTokens"), cached, written),
            total(usage.get("outputTokens")),
            total(cached),
            total(written),
        )

    def progress(self, event: Object) -> Progress:
        return Progress.FINISHED if "messageStop" in event else Progress.OPEN

    def pieces(self, event: Object) -> list[TextRef]:
        piece = as_object(event.get("contentBlockDelta"))
        delta, index = piece.get("delta"), index_of(piece, _INDEX)
        return text_refs(delta, "text", index) + text_refs(dig(delta, "toolUse"), "input", index, is_arguments=True)

    def fold(self, events: list[Object]) -> Object:
        document: Object = {}
        blocks: dict[int, Object] = {}
        for event in events:
            document |= as_object(event.get("messageStop")) | as_object(event.get("metadata"))
            if start := as_object(event.get("contentBlockStart")):
                blocks[index_of(start, _INDEX)] = {
                    name: dict(as_object(inner)) for name, inner in as_object(start.get("start")).items()
                }
            if piece := as_object(event.get("contentBlockDelta")):
                _add_delta(blocks.setdefault(index_of(piece, _INDEX), {}), as_object(piece.get("delta")))
        for block in blocks.values():
            if isinstance(block.get("toolUse"), dict):
                block["toolUse"]["input"] = parse_arguments(as_text(block["toolUse"].get("input")) or "{}")
        document.pop("p", None)  # padding
        return document | {"output": {"message": {"role": "assistant", "content": in_order(blocks)}}}

    def unfold(self, document: Object) -> Iterator[Object]:
        yield {"messageStart": {"role": "assistant"}}
        for index, block in enumerate(as_objects(dig(document, "output", "message", "content"))):
            start, deltas = _split_block(block)
            if start:
                yield {"contentBlockStart": {_INDEX: index, "start": start}}
            yield from ({"contentBlockDelta": {_INDEX: index, "delta": delta}} for delta in deltas)
            yield {"contentBlockStop": {_INDEX: index}}
        yield {"messageStop": {"stopReason": document.get("stopReason")}}
        yield {"metadata": {name: document[name] for name in ("usage", "metrics") if name in document}}

    def new_reply(self, reply: NewReply, original: Object, model: str) -> Object:
        calls = [
            {"toolUse": {"toolUseId": call_id, "name": name, "input": arguments}}
            for call_id, name, arguments in reply.calls_with_ids("tooluse_")
        ]
        content = [{"text": reply.text}, *calls] if reply.has_text else calls
        return {
            "output": {"message": {"role": "assistant", "content": content}},
            "stopReason": self.finish_of(reply),
            "usage": original.get("usage") or {"inputTokens": 0, "outputTokens": 0, "totalTokens": 0},
            "metrics": original.get("metrics") or {"latencyMs": 0},
        }

    def with_tools(self, body: Object, tools: list[Tool]) -> Object:
        specs = [tool.declaration("inputSchema") | {"inputSchema": {"json": tool.parameters}} for tool in tools]
        offered = {"tools": [{"toolSpec": spec} for spec in specs]}
        return body | {"toolConfig": as_object(body.get("toolConfig")) | offered}

    def thinking_signatures(self, block: Object) -> list[TextRef]:
        return text_refs(dig(block, "reasoningContent", "reasoningText"), "signature")

    def reply_blocks(self, document: Object) -> list[Object]:
        return as_objects(dig(document, "output", "message", "content"))

    def new_request(self, model: str, system: str | None, params: Object) -> tuple[str, Object]:
        inference = {
            name: params[name] for name in ("temperature", "topP", "maxTokens", "stopSequences") if name in params
        }
        body = {name: value for name, value in params.items() if name not in inference}
        body |= {"inferenceConfig": inference} if inference else {}
        return f"/model/{quote(model, safe='')}/converse", body | ({"system": [{"text": system}]} if system else {})

    def message(self, message: Message) -> Object:
        return {"role": message.role, "content": [{"text": message.text}]}

    def error_in(self, value: Object) -> Json:
        return next((detail or kind for kind, detail in value.items() if kind.endswith(("Exception", "Error"))), None)

    def error_body(self, status: int, code: str, message: str) -> Object:
        return {"message": message}

    def error_headers(self, status: int) -> dict[str, str]:
        return {"x-amzn-errortype": "ValidationException" if status < 500 else "ServiceUnavailableException"}

    def error_event(self, message: str) -> Object:
        return {"modelStreamErrorException": {"message": message}}


def _add_delta(block: Object, delta: Object) -> None:
    append(block, "text", delta.get("text"))
    if "toolUse" in delta:
        append(_inner(block, "toolUse"), "input", dig(delta, "toolUse", "input"))
    if "toolResult" in delta:
        result = _inner(block, "toolResult")
        result["content"] = as_objects(result.get("content")) + as_objects(delta["toolResult"])
    for name, piece in as_object(delta.get("reasoningContent")).items():
        reasoning = _inner(block, "reasoningContent")
        append(reasoning if name == "redactedContent" else _inner(reasoning, "reasoningText"), name, piece)


def _inner(holder: Object, key: str) -> Object:
    inner = holder[key] = as_object(holder.get(key))
    return inner


def _split_block(block: Object) -> tuple[Object | None, list[Object]]:
    if call := as_object(block.get("toolUse")):
        start = {name: value for name, value in call.items() if name != "input"}
        return {"toolUse": start}, [{"toolUse": {"input": TextRef(call, "input").text}}]
    if result := as_object(block.get("toolResult")):
        start = {name: value for name, value in result.items() if name != "content"}
        return {"toolResult": start}, [{"toolResult": result.get("content", [])}]
    if reasoning := as_object(block.get("reasoningContent")):
        fields = as_object(reasoning.get("reasoningText")) or reasoning
        return None, [{"reasoningContent": {name: piece}} for name, piece in fields.items()]
    return None, [{"text": block.get("text", "")}]
