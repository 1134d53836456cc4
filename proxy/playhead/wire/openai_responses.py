"""OpenAI Responses."""

from collections.abc import Iterator

from playhead.jsonio import Json, Object, as_object, as_objects, as_text, dig, dumps_text, total
from playhead.wire.api import Api, Progress, append, in_order, index_of, schema_or_none, word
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
from playhead.wire.openai_chat import chosen_tools, openai_error_body
from playhead.wire.requests import role_of

# `response.done` is how some compatible vendors spell it.
_END_EVENTS = ("response.completed", "response.incomplete", "response.failed", "response.done")
_PIECE_FIELDS = {"output_text": "text", "function_call_arguments": "arguments", "custom_tool_call_input": "input"}


class OpenAiResponses(Api):
    name = "openai-responses"
    route = r"/responses"
    event_name_field = "type"
    system_fields = ("instructions",)
    history_fields = ("input",)
    chain_fields = ("previous_response_id", "output")
    finishes = {"stop": "completed", "length": "incomplete", "content_filter": "incomplete", "refusal": "completed"}
    protocol_fields = Api.protocol_fields | {
        *("call_id", "conversation", "encrypted_content", "file_id", "previous_response_id", "server_label")
    }

    def read_request(self, path: str, body: Object) -> Prompt:
        text_format = as_object(dig(body, "text", "format"))
        tools = as_objects(body.get("tools"))
        tools += [inner for tool in tools for inner in as_objects(tool.get("tools"))]
        schemas = {as_text(tool.get("name")): schema_or_none(tool.get("parameters")) for tool in tools}
        return Prompt(
            model=word(body.get("model")),
            stream=body.get("stream") is True,
            wants_json=text_format.get("type") in ("json_object", "json_schema"),
            schema=schema_or_none(text_format.get("schema")),
            schema_name=word(text_format.get("name")),
            tools=None if body.get("prompt") else schemas,
            forced_tools=chosen_tools(schemas, body.get("tool_choice")),
        )

    def cited_state(self, path: str, body: Object) -> list[Json]:
        return [body.get("previous_response_id"), body.get("conversation"), dig(body, "conversation", "id")]

    def offered_state(self, path: str, reply: Object) -> list[Json]:
        return [reply.get("id"), *(item.get("id") for item in as_objects(reply.get("output")))]

    def read_message(self, message: Object) -> tuple[str, list[Part]]:
        kind = as_text(message.get("type"))
        call_id = text_refs(message, "call_id")
        if kind in ("function_call", "custom_tool_call"):
            arguments_field = "arguments" if kind == "function_call" else "input"
            return "assistant", [call_part(message, arguments_field, call_id + text_refs(message, "id"))]
        if kind == "reasoning":
            return "assistant", thinking_parts(message, "summary", "content", is_signed=False)
        if is_reference(message):
            return "assistant", [Part("reference", name=as_text(message.get("id")))]
        if "tools" in message:
            return role_of(message), [Part("tools", name=kind)]
        if kind in ("function_call_output", "custom_tool_call_output"):
            return "tool", self.read_result(TextRef(message, "output"), call_id)
        if kind in ("", "message"):
            return super().read_message(message)
        # A built-in tool's call or output. Only its text is known to be content.
        role = "tool" if kind.endswith("_output") else "assistant" if kind.endswith("_call") else "user"
        said = [Part("text", ref) for name in ("arguments", "output") for ref in text_refs(message, name)]
        return role, [Part("other", name=kind, ids=call_id), *said]

    def read(self, document: Object) -> Reply | None:
        if not isinstance(document.get("output"), list):
            return None
        choice = _read_items(as_objects(document["output"]))
        choice.finish = word(document.get("status"))
        choice.signal = choice.signal or _signal(document)
        return Reply(
            choices=[choice],
            model=word(document.get("model")),
            tokens_in=total(dig(document, "usage", "input_tokens")),
            tokens_out=total(dig(document, "usage", "output_tokens")),
            tokens_cached=total(dig(document, "usage", "input_tokens_details", "cached_tokens")),
            is_partial=choice.finish in ("queued", "in_progress"),
        )

    def progress(self, event: Object) -> Progress:
        return Progress.ENDED if event.get("type") in _END_EVENTS else Progress.OPEN

    def pieces(self, event: Object) -> list[TextRef]:
        kind, _, stage = as_text(event.get("type")).removeprefix("response.").partition(".")
        if field := _PIECE_FIELDS.get(kind):
            channel = (index_of(event, "output_index"), index_of(event, "content_index"))
            key, joins = ("delta", channel) if stage == "delta" else (field, None)
            return text_refs(event, key, joins, is_arguments=field == "arguments")
        # The stream says the whole text again as each part, item and response is done.
        items = as_objects([event.get("item"), {"type": "message", "content": [event.get("part")]}])
        return _read_items(items + as_objects(dig(event, "response", "output"))).refs()

    def fold(self, events: list[Object]) -> Object:
        document: Object = {}
        items: dict[int, Object] = {}
        for event in events:
            index = index_of(event, "output_index")
            if isinstance(event.get("response"), dict):
                document = event["response"]
            elif event.get("type") in ("response.output_item.added", "response.output_item.done"):
                items[index] = dict(as_object(event.get("item")))
            elif event.get("type") == "response.output_text.delta":
                item = items.setdefault(index, {"type": "message", "role": "assistant"})
                item["content"] = as_objects(item.get("content")) or [{"type": "output_text", "annotations": []}]
                append(item["content"][-1], "text", event.get("delta"))
        return document | {"output": document.get("output") or in_order(items)}

    def unfold(self, document: Object) -> Iterator[Object]:
        opening: Object = {"response": document | {"status": "in_progress", "output": [], "usage": None}}
        events = [("created", opening), ("in_progress", opening)]
        for index, item in enumerate(as_objects(document.get("output"))):
            events += [(kind, {"output_index": index} | fields) for kind, fields in _unfold_item(item)]
        status = document.get("status")
        events.append((status if status in ("incomplete", "failed") else "completed", {"response": document}))
        for number, (kind, fields) in enumerate(events):
            yield {"type": f"response.{kind}", "sequence_number": number} | fields

    def new_reply(self, reply: NewReply, original: Object, model: str) -> Object:
        part: Object = {"type": "output_text", "text": reply.text, "annotations": []}
        if reply.finish == "refusal":
            part = {"type": "refusal", "refusal": reply.text or "No."}
        message = {"id": f"msg_{reply.unique}", "type": "message", "role": "assistant", "content": [part]}
        calls = [
            {
                "id": f"fc_{call_id}",
                "type": "function_call",
                "call_id": call_id,
                "name": name,
                "arguments": dumps_text(given),
            }
            for call_id, name, given in reply.calls_with_ids("call_")
        ]
        output = [item | {"status": "completed"} for item in [message] * reply.has_text + calls]
        reason = {"length": "max_output_tokens", "content_filter": "content_filter"}.get(reply.finish)
        blank = {"id": f"resp_{reply.unique}", "object": "response", "created_at": 0, "model": model, "usage": None}
        blank |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
        kept = {name: original[name] for name in blank if original.get(name) is not None}
        ending = {"status": self.finish_of(reply), "error": None, "incomplete_details": reason and {"reason": reason}}
        return blank | kept | ending | {"output": output}

    def drop_copies(self, document: Object) -> None:
        document.pop("output_text", None)
        for item in as_objects(document.get("output")):
            for part in as_objects(item.get("content")):
                part.pop("logprobs", None)

    def with_tools(self, body: Object, tools: list[Tool]) -> Object:
        # Unlike Chat Completions, this API would make the schema strict, and so every argument required.
        return body | {"tools": [{"type": "function", **tool.declaration(), "strict": False} for tool in tools]}

    def new_request(self, model: str, system: str | None, params: Object) -> tuple[str, Object]:
        return "/v1/responses", {"model": model, **({"instructions": system} if system else {}), **params}

    def error_in(self, value: Object) -> Json:
        if value.get("type") == "error":
            return value.get("error") or value
        response = as_object(value.get("response")) or value
        return response.get("error") or (response.get("status") == "failed" and "the response failed")

    def error_body(self, status: int, code: str, message: str) -> Object:
        return openai_error_body(status, code, message)

    def error_event(self, message: str) -> Object:
        # The SDKs raise only on the nested `error`; their types describe only the flat fields.
        flat = {"type": "error", "code": "upstream_error", "message": message, "param": None, "sequence_number": 0}
        return flat | super().error_event(message)


def is_reference(item: Object) -> bool:
    """Whether an item of the input only names one that the provider keeps."""
    return item.get("type") == "item_reference" or item.keys() == {"id"}


def _signal(document: Object) -> Signal | None:
    if dig(document, "incomplete_details", "reason") == "content_filter":
        return "content_filter"
    return "truncated" if document.get("status") in ("incomplete", "cancelled") else None


def _read_items(items: list[Object]) -> Choice:
    choice = Choice()
    answered = [item.get("call_id") for item in items if as_text(item.get("type")).endswith("_output")]
    for item in items:
        kind = item.get("type")
        if kind == "function_call":
            choice.calls.append(ToolCall.at(item, "arguments"))
        elif kind == "custom_tool_call":
            choice.calls.append(ToolCall.at(item, "input", free_text=True))
        elif kind == "mcp_approval_request":
            name = f"{as_text(item.get('server_label'))}.{as_text(item.get('name'))}"
            choice.calls.append(ToolCall(name, TextRef(item, "arguments", is_arguments=True), is_built_in=True))
        elif _is_for_app(item) and item["call_id"] not in answered:
            choice.calls.append(_built_in_call(item))
        elif kind not in ("message", "reasoning"):
            choice.has_other_output = True
        for part in as_objects(item.get("content")) if kind == "message" else ():
            if part.get("type") == "refusal":
                choice.signal = "provider_refusal"
            elif part.get("type") == "output_text":
                choice.texts.append(TextRef(part, "text", is_aside=item.get("phase") == "commentary"))
    return choice


def _is_for_app(item: Object) -> bool:
    """Whether an item is a call that waits for the app's result. Told by its shape, as new kinds keep coming."""
    is_hosted = item.get("execution") == "server" or dig(item, "environment", "type") == "container_reference"
    return as_text(item.get("type")).endswith("_call") and bool(item.get("call_id")) and not is_hosted


def _built_in_call(item: Object) -> ToolCall:
    field = next((name for name in ("actions", "action", "operation") if item.get(name)), "arguments")
    arguments = TextRef(item, field, is_arguments=not isinstance(item.get(field), list))
    return ToolCall(item["type"].removesuffix("_call"), arguments, is_built_in=True)


def _unfold_item(item: Object) -> Iterator[tuple[str, Object]]:
    place = {"item_id": item.get("id")}
    if item.get("type") == "message":
        yield "output_item.added", {"item": item | {"status": "in_progress", "content": []}}
        for index, part in enumerate(as_objects(item.get("content"))):
            at = place | {"content_index": index}
            is_text = part.get("type") == "output_text"
            yield "content_part.added", at | {"part": part | {"text": ""} if is_text else part}
            if is_text:
                yield "output_text.delta", at | {"delta": part.get("text"), "logprobs": []}
                yield "output_text.done", at | {"text": part.get("text"), "logprobs": []}
            yield "content_part.done", at | {"part": part}
    elif item.get("type") == "function_call":
        yield "output_item.added", {"item": item | {"status": "in_progress", "arguments": ""}}
        yield "function_call_arguments.delta", place | {"delta": item.get("arguments")}
        yield "function_call_arguments.done", place | {"name": item.get("name"), "arguments": item.get("arguments")}
    else:
        yield "output_item.added", {"item": item}
    yield "output_item.done", {"item": item}
