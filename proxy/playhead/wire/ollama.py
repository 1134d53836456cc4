"""Ollama's own chat and generate routes."""

import hashlib
from collections.abc import Iterator
from typing import ClassVar

from playhead.jsonio import Json, Object, as_object, as_objects, as_text, dig, dumps, total
from playhead.wire.api import Api, Progress, append, schema_or_none, word
from playhead.wire.framing import JsonLines
from playhead.wire.model import (
    Choice,
    Message,
    NewReply,
    Part,
    Prompt,
    Reply,
    TextRef,
    ToolCall,
    text_refs,
)
from playhead.wire.openai_chat import function_tools, read_chat_message

_COUNTS = ("prompt_eval_count", "eval_count")


class OllamaChat(Api):
    name = "ollama"
    route = r"/api/chat"
    framing = JsonLines
    finishes = {"stop": "stop", "length": "length"}
    protocol_fields = Api.protocol_fields | {"tool_call_id", "tool_name"}
    defaults: ClassVar[Object] = {"stream": True, "tools": []}

    def read_request(self, path: str, body: Object) -> Prompt:
        return Prompt(
            model=word(body.get("model")),
            stream=body.get("stream") is not False,
            wants_json=bool(body.get("format")),
            schema=schema_or_none(body.get("format")),
            tools=function_tools(body),
        )

    def read_message(self, message: Object) -> tuple[str, list[Part]]:
        return read_chat_message(self, message)

    def read(self, document: Object) -> Reply | None:
        if not document.keys() & {"message", "response"} or "done" not in document:
            return None
        choice = _read_output(document)
        choice.finish = word(document.get("done_reason"))
        choice.signal = "truncated" if choice.finish == "length" or not document["done"] else None
        choice.has_other_output = choice.finish in ("load", "unload")
        tokens_in, tokens_out = (total(document.get(name)) for name in _COUNTS)
        return Reply([choice], word(document.get("model")), tokens_in, tokens_out)

    def progress(self, event: Object) -> Progress:
        return Progress.ENDED if event.get("done") is True else Progress.OPEN

    def pieces(self, event: Object) -> list[TextRef]:
        return _read_output(event, channel=0).refs()

    def fold(self, events: list[Object]) -> Object:
        document: Object = {"done": False}
        output: Object = {}
        for event in events:
            document |= event
            piece = as_object(event.get("message")) or event
            for name in ("content", "response", "thinking"):
                append(output, name, piece.get(name))
            if calls := as_objects(piece.get("tool_calls")):
                output["tool_calls"] = output.get("tool_calls", []) + calls
        return document | ({"message": {"role": "assistant"} | output} if "message" in document else output)

    def unfold(self, document: Object) -> Iterator[Object]:
        message = as_object(document.get("message"))
        # Text comes before the calls, in an event of its own, as it does from the model.
        if message.get("content") and message.get("tool_calls"):
            said = {name: value for name, value in message.items() if name != "tool_calls"}
            yield {"model": document.get("model"), "message": said, "done": False}
            document = document | {"message": {"role": "assistant", "content": "", "tool_calls": message["tool_calls"]}}
        yield document

    def new_reply(self, reply: NewReply, original: Object, model: str) -> Object:
        kept = {name: original[name] for name in ("model", "created_at", *_COUNTS) if name in original}
        return {"model": model} | kept | self._output(reply) | {"done": True, "done_reason": self.finish_of(reply)}

    def drop_copies(self, document: Object) -> None:
        document.pop("logprobs", None)

    def new_request(self, model: str, system: str | None, params: Object) -> tuple[str, Object]:
        own = {name: value for name, value in params.items() if name in ("format", "tools", "think", "keep_alive")}
        options = {name: value for name, value in params.items() if name not in own and name != "options"}
        messages = [{"role": "system", "content": system}] if system else []
        body = {
            "model": model,
            "messages": messages,
            "stream": False,
            "options": options | as_object(params.get("options")),
        }
        return "/api/chat", body | own

    def error_body(self, status: int, code: str, message: str) -> Object:
        return {"error": message}

    def _output(self, reply: NewReply) -> Object:
        calls = [{"function": {"name": name, "arguments": arguments}} for name, arguments in reply.calls]
        return {"message": {"role": "assistant", "content": reply.text} | ({"tool_calls": calls} if calls else {})}


class OllamaGenerate(OllamaChat):
    route = r"/api/generate"
    history_fields = ("prompt",)

    def cited_state(self, path: str, body: Object) -> list[Json]:
        """`context` is the earlier conversation as token numbers, which stand for it as an id would."""
        return [hashlib.sha256(dumps(body["context"])).hexdigest()] if body.get("context") else []

    def offered_state(self, path: str, reply: Object) -> list[Json]:
        return self.cited_state(path, reply)

    def with_messages(self, body: Object, messages: list[Message]) -> Object:
        later = [f"{message.role}: {message.text}" for message in messages]
        return body | {"prompt": "\n\n".join([as_text(body.get("prompt")), *later])}

    def _output(self, reply: NewReply) -> Object:
        return {"response": reply.text}


def _read_output(value: Object, channel: int | None = None) -> Choice:
    texts = text_refs(value.get("message"), "content", channel) + text_refs(value, "response", channel)
    calls = as_objects(dig(value, "message", "tool_calls"))
    return Choice(texts, [ToolCall.at(call.get("function"), "arguments") for call in calls])
