"""Gemini Interactions."""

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
from playhead.wire.framing import DONE
from playhead.wire.model import (
    Choice,
    Message,
    NewReply,
    Part,
    Prompt,
    Reply,
    TextRef,
    Tool,
    ToolCall,
    call_part,
    text_refs,
    thinking_parts,
)
from playhead.wire.requests import role_of

_CONTENT_KINDS = ("text", "image", "audio", "video", "document")


class GeminiInteractions(Api):
    name = "gemini-interactions"
    route = r"/interactions"
    event_name_field = "event_type"
    system_fields = ("system_instruction",)
    history_fields = ("input",)
    chain_fields = ("previous_interaction_id", "steps")
    finishes = {"stop": "completed", "length": "incomplete"}
    tool_finish = "requires_action"
    protocol_fields = Api.protocol_fields | {"agent", "call_id", "previous_interaction_id"}

    def read_request(self, path: str, body: Object) -> Prompt:
        formats = as_objects(body.get("response_format")) or [as_object(body.get("response_format"))]
        text_format = next((entry for entry in formats if entry.get("type") == "text"), {})
        schema = schema_or_none(text_format.get("schema"))
        tools = as_objects(body.get("tools"))
        defined_elsewhere = body.get("agent") or any(tool.get("type") == "computer_use" for tool in tools)
        schemas = {as_text(tool.get("name")): schema_or_none(tool.get("parameters")) for tool in tools}
        choice = dig(body, "generation_config", "tool_choice")
        allowed = as_object(dig(choice, "allowed_tools"))
        return Prompt(
            model=word(body.get("model") or body.get("agent")),
            stream=body.get("stream") is True,
            wants_json=schema is not None or text_format.get("mime_type") == "application/json",
            schema=schema,
            tools=None if defined_elsewhere else schemas,
            forced_tools=forced_tools(schemas, "any" in (choice, allowed.get("mode")), allowed.get("tools")),
        )

    def cited_state(self, path: str, body: Object) -> list[Json]:
        return [body.get("previous_interaction_id")]

    def offered_state(self, path: str, reply: Object) -> list[Json]:
        return [reply.get("id")]

    def read_message(self, message: Object) -> tuple[str, list[Part]]:
        kind = as_text(message.get("type"))
        by_model = message.get("role") == "model" or kind == "model_output" or kind.endswith("_call")
        return "assistant" if by_model else role_of(message), self.read_block(message)

    def read_block(self, block: Object) -> list[Part]:
        kind = block.get("type")
        if kind == "function_call":
            return [call_part(block, "arguments", text_refs(block, "id") + text_refs(block, "call_id"))]
        if kind == "function_result":
            return self.read_result(TextRef(block, "result"), text_refs(block, "call_id"))
        if kind == "thought":
            return thinking_parts(block, "summary")
        return self.read_content(TextRef(block, "content")) if "content" in block else super().read_block(block)

    def read(self, document: Object) -> Reply | None:
        status = word(document.get("status"))
        if status is None and "steps" not in document:
            return None
        choice = _read_steps(as_objects(document.get("steps")))
        choice.finish = status
        choice.signal = "truncated" if status in ("incomplete", "budget_exceeded", "cancelled") else None
        usage = as_object(document.get("usage"))
        return Reply(
            choices=[choice],
            model=word(document.get("model")),
            tokens_in=total(usage.get("total_input_tokens")),
            tokens_out=total(usage.get("total_output_tokens"), usage.get("total_thought_tokens")),
            tokens_cached=total(usage.get("total_cached_tokens")),
            is_partial=status in ("queued", "in_progress", "requires_continuation"),
        )

    def progress(self, event: Object) -> Progress:
        return Progress.ENDED if event.get("event_type") == "interaction.completed" else Progress.OPEN

    def pieces(self, event: Object) -> list[TextRef]:
        delta, index = as_object(event.get("delta")), index_of(event)
        refs = text_refs(delta, "text", index) + text_refs(delta, "arguments", index, is_arguments=True)
        opening = _read_steps(as_objects([event.get("step")]))
        for ref in opening.texts:
            ref.channel = index
        return refs + opening.refs() + _read_steps(as_objects(dig(event, "interaction", "steps"))).refs()

    def fold(self, events: list[Object]) -> Object:
        document: Object = {}
        steps: dict[int, Object] = {}
        for event in events:
            document |= as_object(event.get("interaction"))
            if event.get("event_type") == "step.start":
                steps[index_of(event)] = dict(as_object(event.get("step")))
            elif event.get("event_type") == "step.delta":
                _add_delta(steps.setdefault(index_of(event), {"type": "model_output"}), as_object(event.get("delta")))
        for step in steps.values():
            if arguments := as_text(step.pop("arguments_delta", "")):
                step["arguments"] = parse_arguments(arguments)
        return document | {"steps": in_order(steps) or document.get("steps") or []}

    def unfold(self, document: Object) -> Iterator[Object]:
        summary = {name: value for name, value in document.items() if name != "steps"}
        yield {"event_type": "interaction.created", "interaction": summary | {"status": "in_progress"}}
        for index, step in enumerate(as_objects(document.get("steps"))):
            start, deltas = step, []
            if step.get("type") == "model_output":
                start, deltas = {"type": "model_output"}, as_objects(step.get("content"))
            elif step.get("type") == "function_call":
                start = step | {"arguments": {}}
                deltas = [{"type": "arguments_delta", "arguments": TextRef(step, "arguments").text}]
            yield {"event_type": "step.start", "index": index, "step": start}
            yield from ({"event_type": "step.delta", "index": index, "delta": delta} for delta in deltas)
            yield {"event_type": "step.stop", "index": index}
        yield {"event_type": "interaction.completed", "interaction": summary}
        yield DONE

    def new_reply(self, reply: NewReply, original: Object, model: str) -> Object:
        kept = {name: original[name] for name in ("id", "model", "created", "updated", "usage") if name in original}
        steps = [self.message(Message("assistant", reply.text))] if reply.has_text else []
        steps += [
            {"type": "function_call", "id": call_id, "name": name, "arguments": arguments}
            for call_id, name, arguments in reply.calls_with_ids("call_")
        ]
        return {"id": reply.unique, "model": model} | kept | {"status": self.finish_of(reply), "steps": steps}

    def drop_copies(self, document: Object) -> None:
        document.pop("output_text", None)

    def with_tools(self, body: Object, tools: list[Tool]) -> Object:
        return body | {"tools": [{"type": "function", **tool.declaration()} for tool in tools]}

    def new_request(self, model: str, system: str | None, params: Object) -> tuple[str, Object]:
        return "/v1beta/interactions", {"model": model, **({"system_instruction": system} if system else {}), **params}

    def with_messages(self, body: Object, messages: list[Message]) -> Object:
        # The input may be bare content, which cannot share a list with steps.
        content = as_objects(body.get("input")) or as_objects([body.get("input")])
        if content and content[0].get("type") in _CONTENT_KINDS:
            body = body | {"input": [{"type": "user_input", "content": content}]}
        return super().with_messages(body, messages)

    def message(self, message: Message) -> Object:
        kind = "model_output" if message.role == "assistant" else "user_input"
        return {"type": kind, "content": [{"type": "text", "text": message.text}]}

    def auth_headers(self, key: str | None) -> dict[str, str]:
        return {"x-goog-api-key": key} if key else {}

    def error_in(self, value: Object) -> Json:
        interaction = as_object(value.get("interaction")) or value
        failed = interaction.get("status") == "failed"
        return value.get("error") or (failed and (dig(interaction, "errors", 0) or "the interaction failed"))

    def error_body(self, status: int, code: str, message: str) -> Object:
        return {"error": {"code": code, "message": message}}

    def error_event(self, message: str) -> Object:
        return {"event_type": "error"} | super().error_event(message)


def _read_steps(steps: list[Object]) -> Choice:
    choice = Choice()
    for step in steps:
        if step.get("type") == "function_call":
            choice.calls.append(ToolCall.at(step, "arguments"))
        for part in as_objects(step.get("content")) if step.get("type") == "model_output" else ():
            if part.get("type") == "text":
                choice.texts.append(TextRef(part, "text"))
            else:
                choice.has_other_output = True
    return choice


def _add_delta(step: Object, delta: Object) -> None:
    kind = delta.get("type")
    if kind in _CONTENT_KINDS:
        content = step["content"] = as_objects(step.get("content"))
        if kind == "text" and content and content[-1].get("type") == "text":
            append(content[-1], "text", delta.get("text"))
        else:
            content.append(dict(delta))
    elif kind == "arguments_delta":
        append(step, "arguments_delta", delta.get("arguments"))
    elif kind == "thought_summary":
        step["summary"] = [*as_objects(step.get("summary")), delta.get("content")]
    else:
        step.update((name, value) for name, value in delta.items() if name != "type")
