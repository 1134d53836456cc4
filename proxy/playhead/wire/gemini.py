"""Gemini generateContent, on Google's own API and on Vertex."""

from collections.abc import Iterator
from urllib.parse import quote

from playhead.jsonio import Json, Object, as_object, as_objects, as_text, dig, total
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
from playhead.wire.framing import Framing, JsonArray
from playhead.wire.gemini_arguments import add_partial_arguments
from playhead.wire.gemini_schema import camel_keys, to_json_schema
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
from playhead.wire.requests import role_of

_SIGNALS: dict[str, Signal | None] = {
    "STOP": None,
    "CONTINUATION": None,
    "FINISH_REASON_UNSPECIFIED": None,
    "MALFORMED_FUNCTION_CALL": "tool_arguments",
    "UNEXPECTED_TOOL_CALL": "unknown_tool",
    **dict.fromkeys(
        ["MAX_TOKENS", "TOO_MANY_TOOL_CALLS", "MALFORMED_RESPONSE", "MISSING_THOUGHT_SIGNATURE"], "truncated"
    ),
    **dict.fromkeys(["OTHER", "IMAGE_OTHER", "NO_IMAGE"], "provider_refusal"),
}
# Google's gRPC-style clients ask for enums as numbers. Vertex and the Gemini API agree only on these.
_NUMBERED_FINISHES = ("FINISH_REASON_UNSPECIFIED", "STOP", "MAX_TOKENS", "SAFETY", "RECITATION", "OTHER")


class Gemini(Api):
    name = "gemini"
    route = r":(?:generateContent|streamGenerateContent)"
    model_in_path = r"[^/]+(?=:|%3[Aa])"
    # Google's JSON takes each name in either spelling.
    system_fields = ("systemInstruction", "system_instruction")
    tool_fields = ("tools", "toolConfig")
    history_fields = ("contents",)
    finishes = {"stop": "STOP", "length": "MAX_TOKENS", "content_filter": "SAFETY", "refusal": "OTHER"}
    protocol_fields = Api.protocol_fields | {"cachedContent", "cached_content", "thoughtSignature", "thought_signature"}

    def read_request(self, path: str, body: Object) -> Prompt:
        body = camel_keys(body)
        config = camel_keys(body.get("generationConfig"))
        text_format = camel_keys(dig(config, "responseFormat", "text"))
        schema = schema_or_none(config.get("responseJsonSchema") or text_format.get("schema"))
        if schema is None and isinstance(config.get("responseSchema"), dict):
            schema = to_json_schema(config["responseSchema"])
        mime_type = as_text(config.get("responseMimeType") or text_format.get("mimeType")).lower()
        tools = _tools(body)
        calling = camel_keys(camel_keys(body.get("toolConfig")).get("functionCallingConfig"))
        # Google's older client sends an enum's number.
        is_forced = calling.get("mode") in ("ANY", "any", 2)
        return Prompt(
            model=path.rpartition("/")[2].rpartition(":")[0] or None,
            stream=path.endswith(":streamGenerateContent"),
            wants_json="json" in mime_type,
            schema=schema if "json" in mime_type else None,
            tools=tools,
            forced_tools=forced_tools(tools, is_forced, calling.get("allowedFunctionNames")),
        )

    def cited_state(self, path: str, body: Object) -> list[Json]:
        return [as_text(camel_keys(body).get("cachedContent")).rpartition("/")[2]]

    def read_message(self, message: Object) -> tuple[str, list[Part]]:
        return "assistant" if message.get("role") == "model" else role_of(message), self.read_block(message)

    def read_block(self, block: Object) -> list[Part]:
        if "parts" in block:
            return self.read_content(TextRef(block, "parts"))
        if call := as_object(block.get("functionCall") or block.get("function_call")):
            return [call_part(call, "args", text_refs(call, "id"))]
        if result := as_object(block.get("functionResponse") or block.get("function_response")):
            return [Part("result", TextRef(result, "response"), as_text(result.get("name")), text_refs(result, "id"))]
        return thinking_parts(block, "text") if block.get("thought") is True else super().read_block(block)

    def stream_framing(self, query: str) -> type[Framing]:
        return self.framing if "alt=sse" in query.split("&") else JsonArray

    def read(self, document: Object) -> Reply | None:
        if not document.keys() & {"candidates", "promptFeedback", "usageMetadata"}:
            return None
        choices = [_read_candidate(candidate) for candidate in as_objects(document.get("candidates"))]
        if dig(document, "promptFeedback", "blockReason"):
            choices = [Choice(signal="content_filter")]
        usage = as_object(document.get("usageMetadata"))
        answer, thoughts = usage.get("candidatesTokenCount"), usage.get("thoughtsTokenCount")
        return Reply(
            choices=choices,
            model=word(document.get("modelVersion")),
            tokens_in=total(usage.get("promptTokenCount")),
            tokens_out=total(thoughts) if answer is None else total(answer, thoughts),
            tokens_cached=total(usage.get("cachedContentTokenCount")),
            is_partial=any(choice.finish == "CONTINUATION" for choice in choices),
        )

    def progress(self, event: Object) -> Progress:
        finished = any(candidate.get("finishReason") for candidate in as_objects(event.get("candidates")))
        return Progress.FINISHED if finished or dig(event, "promptFeedback", "blockReason") else Progress.OPEN

    def pieces(self, event: Object) -> list[TextRef]:
        refs = []
        for candidate in as_objects(event.get("candidates")):
            choice = _read_candidate(candidate)
            for ref in choice.texts:
                ref.channel = index_of(candidate)
            refs += choice.refs()
        return refs

    def fold(self, events: list[Object]) -> Object:
        document: Object = {}
        candidates: dict[int, Object] = {}
        for event in events:
            usage = as_object(document.get("usageMetadata")) | as_object(event.get("usageMetadata"))
            document |= event | ({"usageMetadata": usage} if usage else {})
            for piece in as_objects(event.get("candidates")):
                candidate = candidates.setdefault(index_of(piece), {"content": {"role": "model", "parts": []}})
                candidate.update((name, value) for name, value in piece.items() if name != "content")
                for part in as_objects(dig(piece, "content", "parts")):
                    _add_part(candidate["content"]["parts"], part)
        return document | {"candidates": in_order(candidates)}

    def unfold(self, document: Object) -> Iterator[Object]:
        candidates = as_objects(document.get("candidates"))
        parts = as_objects(dig(candidates, 0, "content", "parts"))
        first_call = next((index for index, part in enumerate(parts) if "functionCall" in part), 0)
        # Text comes before the calls, in an event of its own, as it does from the model.
        if first_call and len(candidates) == 1:
            yield {"candidates": [{"content": {"role": "model", "parts": parts[:first_call]}}]}
            rest = candidates[0] | {"content": {"role": "model", "parts": parts[first_call:]}}
            document = document | {"candidates": [rest]}
        yield document

    def new_reply(self, reply: NewReply, original: Object, model: str) -> Object:
        calls = [{"functionCall": {"name": name, "args": arguments}} for name, arguments in reply.calls]
        content = {"role": "model", "parts": [{"text": reply.text}, *calls] if reply.has_text else calls}
        count = len(as_objects(original.get("candidates"))) or 1
        finish = self.finish_of(reply)
        candidates = [{"content": content, "finishReason": finish, "index": index} for index in range(count)]
        kept = {name: original[name] for name in ("usageMetadata", "modelVersion", "responseId") if name in original}
        return {"candidates": candidates, "modelVersion": model} | kept

    def add_thinking(self, document: Object, original: Object) -> None:
        for part in (part for candidate in document["candidates"] for part in candidate["content"]["parts"]):
            if "functionCall" in part:
                part["thoughtSignature"] = UNSIGNED_CALL

    def drop_copies(self, document: Object) -> None:
        for candidate in as_objects(document.get("candidates")):
            candidate.pop("logprobsResult", None)
            as_object(candidate.get("groundingMetadata")).pop("groundingSupports", None)

    def with_tools(self, body: Object, tools: list[Tool]) -> Object:
        declarations = [tool.declaration("parametersJsonSchema") for tool in tools]
        return body | {"tools": [{"functionDeclarations": declarations}]}

    def new_request(self, model: str, system: str | None, params: Object) -> tuple[str, Object]:
        body: Object = {"systemInstruction": {"parts": [{"text": system}]}} if system else {}
        for name, value in params.items():
            if name in ("generationConfig", "tools", "toolConfig", "safetySettings", "cachedContent"):
                body[name] = as_object(value) | as_object(body[name]) if name in body else value
            else:
                body["generationConfig"] = as_object(body.get("generationConfig")) | {name: value}
        return f"/v1beta/models/{quote(model.removeprefix('models/'), safe='')}:generateContent", body

    def message(self, message: Message) -> Object:
        return {"role": "model" if message.role == "assistant" else "user", "parts": [{"text": message.text}]}

    def auth_headers(self, key: str | None) -> dict[str, str]:
        return {"x-goog-api-key": key} if key else {}


def _tools(body: Object) -> dict[str, Object | None] | None:
    groups = [camel_keys(tool) for tool in as_objects(body.get("tools"))]
    if body.get("cachedContent") or any("computerUse" in group for group in groups):
        return None
    tools = {}
    for declaration in (camel_keys(item) for group in groups for item in as_objects(group.get("functionDeclarations"))):
        dialect = declaration.get("parameters")
        schema = to_json_schema(dialect) if isinstance(dialect, dict) else declaration.get("parametersJsonSchema")
        tools[as_text(declaration.get("name"))] = schema_or_none(schema)
    return tools


def _read_candidate(candidate: Object) -> Choice:
    finish = candidate.get("finishReason")
    if isinstance(finish, int):
        finish = _NUMBERED_FINISHES[finish] if 0 <= finish < len(_NUMBERED_FINISHES) else str(finish)
    # Google keeps adding finish reasons, and nearly every one has been a new filter.
    choice = Choice(finish=word(finish), signal=_SIGNALS.get(as_text(finish) or "STOP", "content_filter"))
    for part in as_objects(dig(candidate, "content", "parts")):
        if isinstance(part.get("text"), str):
            choice.texts += [] if part.get("thought") else [TextRef(part, "text")]
        elif dig(part, "functionCall", "name"):
            choice.calls.append(ToolCall.at(part["functionCall"], "args"))
        elif part.keys() & {"inlineData", "fileData", "executableCode"}:
            choice.has_other_output = True
    return choice


def _add_part(parts: list[Object], part: Object) -> None:
    last = parts[-1] if parts else {}
    # A signature belongs to its own part, so signed parts are never joined.
    if "text" in part and part.keys() <= {"text", "thought"} and part.keys() == last.keys():
        append(last, "text", part["text"])
    elif "functionCall" in part and not dig(part, "functionCall", "name") and dig(last, "functionCall", "name"):
        add_partial_arguments(last["functionCall"], dig(part, "functionCall", "partialArgs"))
    elif dig(part, "functionCall", "willContinue") or dig(part, "functionCall", "partialArgs"):
        call = {name: value for name, value in part["functionCall"].items() if name in ("id", "name", "args")}
        add_partial_arguments(call, part["functionCall"].get("partialArgs"))
        parts.append(part | {"functionCall": call})
    else:
        parts.append(dict(part))
