"""OpenAI Chat Completions, also spoken by Azure and most other vendors."""

from collections.abc import Iterator

from playhead.jsonio import Json, Object, as_object, as_objects, as_text, dig, dumps_text, total
from playhead.wire.api import (
    UNSIGNED_CALL,
    Api,
    Progress,
    append,
    forced_tools,
    in_order,
    index_of,
    schema_or_none,
    word,
)
from playhead.wire.framing import DONE
from playhead.wire.model import (
    Choice,
    NewReply,
    Part,
    Prompt,
    Reply,
    Signal,
    TextRef,
    ToolCall,
    call_part,
    text_refs,
    thinking_parts,
)
from playhead.wire.requests import RequestReader, role_of

_SIGNALS: dict[str, Signal] = {
    "length": "truncated",
    "model_length": "truncated",
    "max_tokens": "truncated",
    "insufficient_system_resource": "truncated",
    "content_filter": "content_filter",
    "sensitive": "content_filter",
    "refusal": "provider_refusal",
}
_SAID_ONCE = ("role", "id", "type", "name", "channel")
# Set in a folded document whose usage came on an ordinary chunk. Its reader may not expect one without choices.
_INLINE_USAGE = "(inline usage)"


class OpenAiChat(Api):
    name = "openai-chat"
    route = r"/chat/completions"
    model_in_path = r"(?<=/deployments/)[^/]+"
    finishes = {"stop": "stop", "length": "length", "content_filter": "content_filter", "refusal": "stop"}
    tool_finish = "tool_calls"
    protocol_fields = Api.protocol_fields | {"tool_call_id", "file_id", "thought_signature"}

    def read_request(self, path: str, body: Object) -> Prompt:
        named_schema = as_object(dig(body, "response_format", "json_schema"))
        tools = function_tools(body)
        return Prompt(
            model=word(body.get("model")) or path.partition("/deployments/")[2].partition("/")[0] or None,
            stream=body.get("stream") is True,
            wants_json=dig(body, "response_format", "type") in ("json_object", "json_schema"),
            schema=schema_or_none(named_schema.get("schema")),
            schema_name=word(named_schema.get("name")),
            tools=tools,
            forced_tools=chosen_tools(tools, body.get("tool_choice")),
        )

    def read_message(self, message: Object) -> tuple[str, list[Part]]:
        return read_chat_message(self, message)

    def read_block(self, block: Object) -> list[Part]:
        return _thinking(block) or super().read_block(block)

    def read(self, document: Object) -> Reply | None:
        if not isinstance(document.get("choices"), list):
            return None
        usage = as_object(document.get("usage") or dig(document, "x_groq", "usage"))
        return Reply(
            choices=[_read_choice(choice) for choice in as_objects(document["choices"])],
            model=word(document.get("model")),
            tokens_in=total(usage.get("prompt_tokens")),
            tokens_out=_tokens_out(usage),
            tokens_cached=total(dig(usage, "prompt_tokens_details", "cached_tokens")),
            tokens_written=total(dig(usage, "prompt_tokens_details", "cache_write_tokens")),
        )

    def progress(self, event: Object) -> Progress:
        if event is DONE:
            return Progress.ENDED
        finished = any(choice.get("finish_reason") for choice in as_objects(event.get("choices")))
        return Progress.FINISHED if finished else Progress.OPEN

    def pieces(self, event: Object) -> list[TextRef]:
        refs = []
        for choice in as_objects(event.get("choices")):
            delta, index = as_object(choice.get("delta")), index_of(choice)
            refs += _texts(delta, index)
            refs += text_refs(delta.get("function_call"), "arguments", (index, 0), is_arguments=True)
            for call in as_objects(delta.get("tool_calls")):
                refs += text_refs(call.get("function"), "arguments", (index, index_of(call)), is_arguments=True)
                refs += text_refs(call.get("custom"), "input", (index, index_of(call)))
        return refs

    def fold(self, events: list[Object]) -> Object:
        document: Object = {}
        choices: dict[int, Object] = {}
        for event in events:
            document.update((name, value) for name, value in event.items() if value)
            for piece in as_objects(event.get("choices")):
                index = index_of(piece)
                choice = choices.setdefault(index, {"index": index, "message": {}, "finish_reason": None})
                _merge(choice["message"], as_object(piece.get("delta")))
                choice["finish_reason"] = piece.get("finish_reason") or choice["finish_reason"]
                if piece.get("usage"):
                    document["usage"] = piece["usage"]
        if document.get("usage") and all(event.get("choices") for event in events if event.get("usage")):
            document[_INLINE_USAGE] = True
        return document | {"object": "chat.completion", "choices": in_order(choices)}

    def unfold(self, document: Object) -> Iterator[Object]:
        chunk = {name: value for name, value in document.items() if name not in ("usage", _INLINE_USAGE)}
        usage = {"usage": document["usage"]} if document.get("usage") else {}
        chunk["object"] = "chat.completion.chunk"
        last_chunk = chunk | usage if _INLINE_USAGE in document else chunk
        for choice in as_objects(document.get("choices")):
            delta = {"role": "assistant"} | as_object(choice.get("message"))
            calls = [call | {"index": index} for index, call in enumerate(as_objects(delta.pop("tool_calls", None)))]
            finish = choice.get("finish_reason") or "stop"
            for each in (delta, {"tool_calls": calls}) if calls else (delta,):
                yield chunk | {"choices": [{"index": index_of(choice), "delta": each, "finish_reason": None}]}
            yield last_chunk | {"choices": [{"index": index_of(choice), "delta": {}, "finish_reason": finish}]}
        if usage and _INLINE_USAGE not in document:
            yield chunk | {"choices": []} | usage
        yield DONE

    def new_reply(self, reply: NewReply, original: Object, model: str) -> Object:
        message: Object = {"role": "assistant", "content": reply.text if reply.has_text else None}
        if reply.finish == "refusal":
            message |= {"content": None, "refusal": reply.text or "No."}
        if reply.calls:
            message["tool_calls"] = [
                {"id": call_id, "type": "function", "function": {"name": name, "arguments": dumps_text(arguments)}}
                for call_id, name, arguments in reply.calls_with_ids("call_")
            ]
        count = len(as_objects(original.get("choices"))) or 1
        finish = self.finish_of(reply)
        choices = [{"index": index, "message": message, "finish_reason": finish} for index in range(count)]
        blank = {"id": f"chatcmpl-{reply.unique}", "object": "chat.completion", "created": 0, "model": model}
        kept = {
            name: original[name] for name in ("id", "created", "model", "usage", _INLINE_USAGE) if original.get(name)
        }
        return blank | {"choices": choices} | kept

    def thinking_fields(self, original: Object) -> Object:
        # DeepSeek and Kimi want the field on each turn once there are tools, and some models reject an empty one.
        return {"reasoning_content": " "} if dig(original, "choices", 0, "message", "reasoning_content") else {}

    def add_thinking(self, document: Object, original: Object) -> None:
        said = as_object(dig(original, "choices", 0, "message"))
        is_google = any(dig(part, "extra_content", "google") for part in [said, *as_objects(said.get("tool_calls"))])
        for choice in document["choices"]:
            choice["message"] |= self.thinking_fields(original)
            for call in as_objects(choice["message"].get("tool_calls")) if is_google else ():
                call["extra_content"] = {"google": {"thought_signature": UNSIGNED_CALL}}

    def drop_copies(self, document: Object) -> None:
        for choice in as_objects(document.get("choices")):
            for copy in ("logprobs", "text", "token_ids"):
                choice.pop(copy, None)

    def new_request(self, model: str, system: str | None, params: Object) -> tuple[str, Object]:
        messages = [{"role": "system", "content": system}] if system else []
        return "/v1/chat/completions", {"model": model, "messages": messages, **params}

    def error_in(self, value: Object) -> Json:
        failed = dig(value, "choices", 0, "finish_reason") == "error"
        return value.get("error") or (failed and (dig(value, "choices", 0, "error") or "the model failed"))

    def error_body(self, status: int, code: str, message: str) -> Object:
        return openai_error_body(status, code, message)


def read_chat_message(reader: RequestReader, message: Object) -> tuple[str, list[Part]]:
    content = TextRef(message, "content")
    if message.get("role") in ("tool", "function"):
        return "tool", reader.read_result(
            content, text_refs(message, "tool_call_id"), as_text(message.get("tool_name"))
        )
    parts = reader.read_content(content)
    for call in as_objects(message.get("tool_calls")):
        ids = text_refs(call, "id") + text_refs(call, "call_id")
        if call.get("custom"):
            parts.append(call_part(call["custom"], "input", ids))
        else:
            parts.append(call_part(call.get("function"), "arguments", ids))
    if message.get("function_call"):
        parts.append(call_part(message["function_call"], "arguments", []))
    parts += thinking_parts(message, "reasoning_content", "reasoning", "thinking", is_signed=False)
    # Gateways hand back another provider's signed thinking in these.
    for block in as_objects(message.get("thinking_blocks")) + as_objects(message.get("reasoning_details")):
        parts += _thinking(block)
    return role_of(message), parts


def _thinking(block: Object) -> list[Part]:
    if block.get("signature") or block.get("type") in ("redacted_thinking", "reasoning.encrypted"):
        return thinking_parts(block, "thinking", "text", "data")
    return thinking_parts(block, "thinking", is_signed=False)


def openai_error_body(status: int, code: str, message: str) -> Object:
    kind = "invalid_request_error" if status < 500 else "server_error"
    return {"error": {"message": message, "type": kind, "param": None, "code": code}}


def function_tools(body: Object) -> dict[str, Object | None]:
    wrapped = [tool.get("function") or tool.get("custom") for tool in as_objects(body.get("tools"))]
    tools = as_objects(wrapped) + as_objects(body.get("functions"))
    return {as_text(tool.get("name")): schema_or_none(tool.get("parameters")) for tool in tools}


def chosen_tools(tools: dict[str, Object | None], choice: Json) -> list[str]:
    """The tools of which a `tool_choice` of Chat or Responses makes the model call one. Mistral's word is `any`."""
    allowed = as_object(dig(choice, "allowed_tools") or choice)
    entries = as_objects(allowed.get("tools")) or [allowed]
    names = [dig(entry, "function", "name") or entry.get("name") for entry in entries]
    is_forced = choice in ("required", "any") or allowed.get("mode") == "required" or allowed.get("type") == "function"
    return forced_tools(tools, is_forced, names)


def _tokens_out(usage: Object) -> int | None:
    """Some vendors count reasoning apart from the completion, which shows in their total."""
    prompt, completion = total(usage.get("prompt_tokens")), total(usage.get("completion_tokens"))
    reasoning = total(dig(usage, "completion_tokens_details", "reasoning_tokens"))
    if prompt and completion is not None and reasoning and prompt + completion + reasoning == usage.get("total_tokens"):
        return completion + reasoning
    return completion


def _texts(message: Object, channel: int | None = None) -> list[TextRef]:
    parts = [part for part in as_objects(message.get("content")) if part.get("type") == "text"]
    return text_refs(message, "content", channel) + [s for part in parts for s in text_refs(part, "text", channel)]


def _read_choice(choice: Object) -> Choice:
    message = as_object(choice.get("message"))
    calls = [
        ToolCall.at(call["custom"], "input", free_text=True)
        if call.get("custom")
        else ToolCall.at(call.get("function"), "arguments")
        for call in as_objects(message.get("tool_calls"))
    ]
    if dig(message, "function_call", "name"):
        calls.append(ToolCall.at(message["function_call"], "arguments"))
    finish = word(choice.get("finish_reason"))
    signal = "provider_refusal" if message.get("refusal") else _SIGNALS.get(finish or "")
    return Choice(_texts(message), calls, finish, signal, bool(message.get("audio") or message.get("images")))


def _merge(whole: Object, delta: Object) -> None:
    for name, piece in delta.items():
        if name == "tool_calls":
            for call in as_objects(piece):
                _merge(_call_for(whole, call), call)
        elif name == "content" and (isinstance(piece, list) or isinstance(whole.get(name), list)):
            whole[name] = _as_parts(whole.get(name)) + _as_parts(piece)
        elif isinstance(piece, str) and not (name in _SAID_ONCE and whole.get(name) in (piece, None)):
            append(whole, name, piece)
        elif isinstance(piece, dict):
            whole[name] = as_object(whole.get(name))
            _merge(whole[name], piece)
        elif isinstance(piece, list) and isinstance(whole.get(name), list):
            whole[name] += piece
        elif piece is not None:
            whole[name] = list(piece) if isinstance(piece, list) else piece


def _call_for(message: Object, piece: Object) -> Object:
    """Pieces join by index. Some vendors omit it, or give every call the same one, and then a name opens a call."""
    calls: list[Object] = message.setdefault("tool_calls", [])
    call = next((call for call in reversed(calls) if piece.get("index") in (None, call.get("index"))), None)
    if call is not None:
        has_other_id = piece.get("id") and call.get("id") and piece["id"] != call["id"]
        if not (dig(piece, "function", "name") and (has_other_id or piece.get("index") is None)):
            return call
    calls.append({})
    return calls[-1]


def _as_parts(content: Json) -> list[Object]:
    return [{"type": "text", "text": content}] if content and isinstance(content, str) else as_objects(content)
