"""What every provider's requests and replies have in common."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from playhead import jsonio
from playhead.jsonio import Json, Object

# How the provider itself says that a reply is no good. These are also refusal reasons.
Signal = Literal["truncated", "provider_refusal", "content_filter", "schema", "tool_arguments", "unknown_tool"]


# Why a reply that Playhead writes has stopped.
Finish = Literal["stop", "length", "content_filter", "refusal"]


class NewCall(NamedTuple):
    name: str
    arguments: Object


class NewReply(NamedTuple):
    """A reply that Playhead writes itself: a stub or a fallback. `unique` goes into its ids."""

    unique: str
    text: str
    calls: Sequence[NewCall] = ()
    finish: Finish = "stop"

    @property
    def has_text(self) -> bool:
        return bool(self.text) or not self.calls

    def calls_with_ids(self, prefix: str) -> list[tuple[str, str, Object]]:
        """Each call's id, name and arguments."""
        return [(f"{prefix}{self.unique}{number}", *call) for number, call in enumerate(self.calls)]


class Message(NamedTuple):
    """What one speaker said, as readable text."""

    role: str
    text: str


class Tool(NamedTuple):
    """A function that a request offers to the model. `parameters` is a JSON Schema."""

    name: str
    description: str
    parameters: Object

    def declaration(self, schema_field: str = "parameters") -> Object:
        described = {"description": self.description} if self.description else {}
        return {"name": self.name, **described, schema_field: self.parameters}


@dataclass(slots=True)
class Prompt:
    """What a request asks of the model."""

    model: str | None
    stream: bool = False
    wants_json: bool = False
    schema: Object | None = None
    schema_name: str | None = None
    # Each tool's argument schema. None when the provider holds definitions that the request does not show.
    tools: dict[str, Object | None] | None = None
    # The tools of which the model must call one. Empty when it may answer in words.
    forced_tools: list[str] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)
    # The ids under which the provider keeps the earlier part of the conversation.
    state_ids: list[str] = field(default_factory=list)

    @property
    def system(self) -> str:
        return "\n".join(message.text for message in self.messages if message.role in ("system", "developer"))


@dataclass(slots=True)
class TextRef:
    """A place in a document or event that holds content. Writing to it edits the document."""

    holder: Json
    key: str | int
    # In a stream, the pieces of one channel join into one text.
    channel: object = None
    is_arguments: bool = False
    # Commentary that the provider sets apart from the answer.
    is_aside: bool = False

    @property
    def value(self) -> Json:
        return self.holder.get(self.key) if isinstance(self.holder, dict) else self.holder[self.key]

    @value.setter
    def value(self, value: Json) -> None:
        self.holder[self.key] = value

    @property
    def text(self) -> str:
        value = self.value
        return value if isinstance(value, str) else "" if value is None else jsonio.dumps_text(value)

    @text.setter
    def text(self, text: str) -> None:
        holds_text = isinstance(self.value, str) or not (self.is_arguments or isinstance(self.value, list))
        self.value = text if holds_text else jsonio.loads(jsonio.encode(text or "{}"))


def text_refs(holder: Json, key: str, channel: object = None, *, is_arguments: bool = False) -> list[TextRef]:
    """A reference to the field, if it holds a string."""
    return [TextRef(holder, key, channel, is_arguments)] if isinstance(jsonio.dig(holder, key), str) else []


@dataclass(slots=True)
class Part:
    """A piece of a request's turn. Its content is a text, or any JSON in a call's arguments or a result."""

    kind: Literal["text", "call", "result", "media", "thinking", "tools", "reference", "other"]
    ref: TextRef | None = None
    # The tool that is called, the kind of media, or the id of what a reference refers to.
    name: str = ""
    # A call's ids, or those of the call that a result answers.
    ids: list[TextRef] = field(default_factory=list)
    # Thinking that the provider verifies when it comes back.
    is_signed: bool = False

    @property
    def text(self) -> str:
        """The part as the log shows it."""
        content = self.ref.text if self.ref else ""
        if self.kind == "call":
            return call_text(self.name, content)
        if self.kind in ("text", "result"):
            return content
        return f"[{self.name}]" if self.name else ""


def call_text(name: str, arguments: str) -> str:
    """A tool call as the log shows it."""
    return f"[calls {name} {arguments}]"


def call_part(call: Json, arguments_field: str, ids: list[TextRef]) -> Part:
    """The part for a call that has its `name` beside its arguments."""
    call = jsonio.as_object(call)
    return Part("call", TextRef(call, arguments_field), jsonio.as_text(call.get("name")), ids)


def thinking_parts(holder: Object, *fields: str, is_signed: bool = True) -> list[Part]:
    return [Part("thinking", TextRef(holder, name), is_signed=is_signed) for name in fields if name in holder]


@dataclass(slots=True)
class ToolCall:
    """A call in a reply."""

    name: str
    arguments: TextRef
    # The provider defines the tool, so the request has no definition under this name.
    is_built_in: bool = False

    @classmethod
    def at(cls, holder: Json, key: str, *, free_text: bool = False) -> "ToolCall":
        holder = jsonio.as_object(holder)
        return cls(jsonio.as_text(holder.get("name")), TextRef(holder, key, is_arguments=not free_text))


@dataclass(slots=True)
class Choice:
    """One of a reply's answers. There are several only when the request asks for them."""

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
    """What the model answered, and what that cost."""

    choices: list[Choice]
    model: str | None = None
    tokens_in: int | None = None
    tokens_out: int | None = None
    tokens_cached: int | None = None
    tokens_written: int | None = None
    # A background job or a paused turn: the rest comes in answer to later requests.
    is_partial: bool = False

    @property
    def first(self) -> Choice:
        return self.choices[0] if self.choices else Choice()
