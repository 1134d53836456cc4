"""What every provider's requests and replies have in common."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from playhead import jsonio
from playhead.jsonio import Json, Object

# How the provider itself says that a reply is no good. These are also refusal reasons.
Signal = Literal["truncated", "provider_refusal", "content_filter", "schema", "tool_arguments", "unknown_tool"]


class Message(NamedTuple):
    role: str
    text: str


@dataclass(slots=True)
class Prompt:
    model: str | None
    turns: list[Message]
    stream: bool = False
    wants_json: bool = False
    schema: Object | None = None
    schema_name: str | None = None
    # Each tool's argument schema. None when the provider holds definitions that the request does not show.
    tools: dict[str, Object | None] | None = None

    @property
    def system(self) -> str:
        return "\n".join(turn.text for turn in self.turns if turn.role in ("system", "developer"))


@dataclass(slots=True)
class TextRef:
    """A place in a document or event that holds the model's output. Writing to it edits the document."""

    holder: Object
    key: str
    # In a stream, the pieces of one channel join into one text.
    channel: object = None
    is_arguments: bool = False
    # Commentary that the provider sets apart from the answer.
    is_aside: bool = False

    @property
    def text(self) -> str:
        value = self.holder.get(self.key)
        return value if isinstance(value, str) else "" if value is None else jsonio.dumps_text(value)

    @text.setter
    def text(self, text: str) -> None:
        holds_text = isinstance(self.holder.get(self.key), str) or not self.is_arguments
        self.holder[self.key] = text if holds_text else jsonio.loads(jsonio.encode(text or "{}"))


def text_refs(holder: Json, key: str, channel: object = None, *, is_arguments: bool = False) -> list[TextRef]:
    """The spot, if it holds a string."""
    return [TextRef(holder, key, channel, is_arguments)] if isinstance(jsonio.dig(holder, key), str) else []


@dataclass(slots=True)
class ToolCall:
    name: str
    arguments: TextRef

    @classmethod
    def at(cls, holder: Json, key: str, *, free_text: bool = False) -> "ToolCall":
        holder = jsonio.as_object(holder)
        return cls(jsonio.as_text(holder.get("name")), TextRef(holder, key, is_arguments=not free_text))


@dataclass(slots=True)
class Choice:
    texts: list[TextRef] = field(default_factory=list)
    calls: list[ToolCall] = field(default_factory=list)
    finish: str | None = None
    signal: Signal | None = None
    # An image, audio or a hosted tool's action: output that is neither text nor a call.
    has_other_output: bool = False

    @property
    def text(self) -> str:
        return "".join(ref.text for ref in self.texts)

    @property
    def answer(self) -> str:
        return "".join(ref.text for ref in self.texts if not ref.is_aside)

    def replace_text(self, text: str) -> None:
        target = next((ref for ref in self.texts if not ref.is_aside), None)
        for ref in self.texts:
            ref.text = text if ref is target else ""

    def refs(self) -> list[TextRef]:
        return [*self.texts, *(call.arguments for call in self.calls)]


@dataclass(slots=True)
class Reply:
    choices: list[Choice]
    model: str | None = None
    tokens_in: int | None = None
    tokens_out: int | None = None
    tokens_cached: int | None = None
    # A background job or a paused turn: the rest comes in answer to later requests.
    is_partial: bool = False

    @property
    def first(self) -> Choice:
        return self.choices[0] if self.choices else Choice()


def content_text(content: Json) -> str:
    """A message's content as readable text, in any provider's spelling. Other parts are shown by their kind."""
    if isinstance(content, list):
        return "\n".join(filter(None, map(content_text, content)))
    if not isinstance(content, dict):
        return jsonio.as_text(content)
    kind = jsonio.as_text(content.get("type")) or next(iter(content), "")
    if content.get("thought") is True or "thinking" in kind or kind.startswith(("reasoning", "thought")):
        return ""
    if isinstance(content.get("text"), str):
        return str(content["text"])
    inner = next((content[name] for name in _WRAPPERS if isinstance(content.get(name), dict)), content)
    for name in ("arguments", "args", "input"):
        if name in inner and "name" in inner:
            return f"[calls {inner['name']} {TextRef(inner, name).text}]"
    for name in ("content", "parts", "output", "result"):
        if isinstance(inner.get(name), str | list):
            return content_text(inner[name])
    data = next((name for name in ("response", "result", "json") if name in inner), None)
    return TextRef(inner, data).text if data else f"[{kind}]" if kind else ""


_WRAPPERS = (
    "function",
    "functionCall",
    "function_call",
    "functionResponse",
    "function_response",
    "toolUse",
    "toolResult",
)


def turns_of(system: Json, messages: Json) -> list[Message]:
    """The conversation, from a system prompt and either a bare input or a list of messages."""
    turns = [Message("system", text)] if (text := content_text(system)) else []
    for message in messages if isinstance(messages, list) else [messages]:
        if text := content_text([_content_of(message), jsonio.dig(message, "tool_calls")]):
            turns.append(Message(_role_of(jsonio.as_object(message)), text))
    return turns


def _content_of(message: Json) -> Json:
    is_plain_message = isinstance(message, dict) and "role" in message
    return message.get("content", message.get("parts")) if is_plain_message else message


def _role_of(message: Object) -> str:
    role = jsonio.as_text(message.get("role") or message.get("type"))
    if role in ("model", "model_output") or role.endswith("_call"):
        return "assistant"
    if role.endswith(("_output", "_result")):
        return "tool"
    return role if role in ("system", "developer", "assistant", "tool") else "user"
