"""One agent's conversation, as a request in each API."""

import json
from dataclasses import dataclass, field


@dataclass
class Step:
    """The model calls tools, each gives its result, and the user speaks again."""

    # Each call's id, its tool's name, its arguments and its result.
    calls: list
    user: str = "Go on."


@dataclass
class Talk:
    system: str = "Be brief."
    user: str = "Hi"
    steps: list = field(default_factory=list)
    tool_description: str = "Looks it up."

    def request(self, api, stream=False):
        """The path, with its upstream, and the body."""
        return BUILDERS[api](self, stream)


def _text(value):
    return value if isinstance(value, str) else json.dumps(value)


def _object(value):
    return value if isinstance(value, dict) else {"output": value}


def _tool(talk, schema_field="parameters"):
    schema = {"type": "object", "properties": {"max": {"type": "string"}}}
    return {"name": "mark_as_read", "description": talk.tool_description, schema_field: schema}


def _chat_messages(talk, arguments_as):
    messages = [{"role": "system", "content": talk.system}, {"role": "user", "content": talk.user}]
    for step in talk.steps:
        calls = [
            {"id": id_, "type": "function", "function": {"name": name, "arguments": arguments_as(arguments)}}
            for id_, name, arguments, _ in step.calls
        ]
        messages.append({"role": "assistant", "tool_calls": calls})
        messages += [{"role": "tool", "tool_call_id": id_, "content": _text(result)} for id_, *_, result in step.calls]
        messages.append({"role": "user", "content": step.user})
    return {"model": "m", "messages": messages, "tools": [{"type": "function", "function": _tool(talk)}]}


def chat(talk, stream):
    return "/openai/v1/chat/completions", _chat_messages(talk, json.dumps) | {"max_tokens": 9, "stream": stream}


def ollama(talk, stream):
    return "/ollama/api/chat", _chat_messages(talk, dict) | {"stream": stream}


def responses(talk, stream):
    items = [{"role": "user", "content": [{"type": "input_text", "text": talk.user}]}]
    for step in talk.steps:
        items += [
            {"type": "function_call", "call_id": id_, "name": name, "arguments": json.dumps(arguments)}
            for id_, name, arguments, _ in step.calls
        ]
        items += [{"type": "function_call_output", "call_id": id_, "output": _text(out)} for id_, *_, out in step.calls]
        items.append({"role": "user", "content": step.user})
    body = {"model": "m", "instructions": talk.system, "input": items, "stream": stream}
    return "/openai/v1/responses", body | {"tools": [{"type": "function"} | _tool(talk)]}


def anthropic(talk, stream):
    messages = [{"role": "user", "content": talk.user}]
    for step in talk.steps:
        calls = [{"type": "tool_use", "id": id_, "name": name, "input": given} for id_, name, given, _ in step.calls]
        results = [{"type": "tool_result", "tool_use_id": id_, "content": _text(out)} for id_, *_, out in step.calls]
        messages.append({"role": "assistant", "content": calls})
        messages.append({"role": "user", "content": [*results, {"type": "text", "text": step.user}]})
    body = {"model": "m", "max_tokens": 9, "messages": messages, "system": talk.system, "stream": stream}
    return "/anthropic/v1/messages", body | {"tools": [_tool(talk, "input_schema")]}


def gemini(talk, stream):
    contents = [{"role": "user", "parts": [{"text": talk.user}]}]
    for step in talk.steps:
        calls = [{"functionCall": {"id": id_, "name": name, "args": given}} for id_, name, given, _ in step.calls]
        results = [
            {"functionResponse": {"id": id_, "name": name, "response": _object(result)}}
            for id_, name, _, result in step.calls
        ]
        contents += [{"role": "model", "parts": calls}, {"role": "user", "parts": [*results, {"text": step.user}]}]
    body = {"contents": contents, "systemInstruction": {"parts": [{"text": talk.system}]}}
    action = "streamGenerateContent?alt=sse" if stream else "generateContent"
    return f"/gemini/v1beta/models/m:{action}", body | {"tools": [{"functionDeclarations": [_tool(talk)]}]}


def interactions(talk, stream):
    steps = [{"type": "user_input", "content": [{"type": "text", "text": talk.user}]}]
    for step in talk.steps:
        steps += [
            {"type": "function_call", "id": id_, "name": name, "arguments": given} for id_, name, given, _ in step.calls
        ]
        steps += [{"type": "function_result", "call_id": id_, "result": _text(out)} for id_, *_, out in step.calls]
        steps.append({"type": "user_input", "content": [{"type": "text", "text": step.user}]})
    body = {"model": "m", "system_instruction": talk.system, "input": steps, "stream": stream}
    return "/gemini/v1beta/interactions", body | {"tools": [{"type": "function"} | _tool(talk)]}


def bedrock(talk, stream):
    messages = [{"role": "user", "content": [{"text": talk.user}]}]
    for step in talk.steps:
        calls = [{"toolUse": {"toolUseId": id_, "name": name, "input": given}} for id_, name, given, _ in step.calls]
        results = [
            {"toolResult": {"toolUseId": id_, "content": [{"text": out} if isinstance(out, str) else {"json": out}]}}
            for id_, *_, out in step.calls
        ]
        messages.append({"role": "assistant", "content": calls})
        messages.append({"role": "user", "content": [*results, {"text": step.user}]})
    body = {
        "messages": messages,
        "system": [{"text": talk.system}],
        "toolConfig": {"tools": [{"toolSpec": _tool(talk)}]},
    }
    return f"/bedrock/model/m/converse{'-stream' if stream else ''}", body


BUILDERS = {each.__name__: each for each in (chat, responses, anthropic, gemini, interactions, ollama, bedrock)}
