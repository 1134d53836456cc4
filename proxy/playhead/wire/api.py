"""What Playhead needs to know about a provider's API. A module per API fills this in.

A *document* is a plain reply's JSON. A stream folds into the document that a plain call would have returned
and unfolds from one, so reading and editing are written once for both.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import ClassVar
from urllib.parse import quote

from playhead.jsonio import Json, Object, as_text, dig, dumps_text, strict_loads
from playhead.wire.framing import Framing, ServerSentEvents
from playhead.wire.model import Finish, Message, NewReply, Reply, Signal, TextRef, Tool
from playhead.wire.requests import RequestReader

_POLICY_ERRORS: dict[str, Signal] = {
    "content_filter": "content_filter",
    "content_policy_violation": "content_filter",
    "image_content_policy_violation": "content_filter",
    "ResponsibleAIPolicyViolation": "content_filter",
    "invalid_prompt": "provider_refusal",
    "bio_policy": "provider_refusal",
    "misalignment_policy_violation": "provider_refusal",
}

# What Google documents as the thought signature of a call that its model did not write.
UNSIGNED_CALL = "skip_thought_signature_validator"


class Progress(Enum):
    OPEN = auto()
    FINISHED = auto()  # complete if the body ends here, though usage or an end marker may follow
    ENDED = auto()  # the API's own end marker


class Api(RequestReader, ABC):
    """A provider's API: how its requests and replies are read and written."""

    name: ClassVar[str]
    # A regular expression for the end of the path.
    route: ClassVar[str]
    # A regular expression for the model's name, in those of its paths that have one.
    model_in_path: ClassVar[str | None] = None
    framing: ClassVar[type[Framing]] = ServerSentEvents
    event_name_field: ClassVar[str | None] = None
    # Its word for each finish that it has, and for a stop that calls tools.
    finishes: ClassVar[dict[Finish, str]]
    tool_finish: ClassVar[str | None] = None
    # The request's field that names the reply to go on from, and the reply's field that such a history gains.
    chain_fields: ClassVar[tuple[str, str] | None] = None
    # Whether thinking is signed together with all the messages before it.
    binds_thinking: ClassVar[bool] = False

    @abstractmethod
    def read(self, document: Object) -> Reply | None:
        """None when the document is not a reply of this API."""

    @abstractmethod
    def progress(self, event: Object) -> Progress: ...

    @abstractmethod
    def pieces(self, event: Object) -> list[TextRef]:
        """The model's text and tool arguments in one event. A reference with no channel is a whole text."""

    @abstractmethod
    def fold(self, events: list[Object]) -> Object: ...

    @abstractmethod
    def unfold(self, document: Object) -> Iterator[Object]: ...

    @abstractmethod
    def new_reply(self, reply: NewReply, original: Object, model: str) -> Object:
        """The reply's document, with the id and usage of the `original` that it replaces, where that has them."""

    @abstractmethod
    def new_request(self, model: str, system: str | None, params: Object) -> tuple[str, Object]:
        """The path and body of a request that has no messages yet."""

    def with_messages(self, body: Object, messages: list[Message]) -> Object:
        """The request with these messages added to its history."""
        field = self.history_fields[0]
        earlier = body.get(field) or []
        if not isinstance(earlier, list):
            earlier = [self.message(Message("user", earlier)) if isinstance(earlier, str) else earlier]
        return body | {field: [*earlier, *map(self.message, messages)]}

    def with_tools(self, body: Object, tools: list[Tool]) -> Object:
        """The request with these tools on offer."""
        return body | {"tools": [{"type": "function", "function": tool.declaration()} for tool in tools]}

    def with_model(self, path: str, body: Object, model: str) -> tuple[str, Object]:
        """The path and body of the same request to another model."""
        if not (self.model_in_path and re.search(self.model_in_path, path)):
            return path, body | {"model": model}
        path = re.sub(self.model_in_path, quote(model.removeprefix("models/"), safe="@"), path)
        return path, (body | {"model": model} if "model" in body else body)

    def message(self, message: Message) -> Object:
        return {"role": message.role, "content": message.text}

    def thinking_fields(self, original: Object) -> Object:
        """The fields without which the model that wrote `original` rejects an assistant's message."""
        return {}

    def add_thinking(self, document: Object, original: Object) -> None:
        """Give a reply of our own the signs of thinking that the model of `original` wants back, but no thoughts."""

    def thinking_signatures(self, block: Object) -> list[TextRef]:
        """The signature in a block of a message's content, if it is thinking that `binds_thinking` applies to."""
        return []

    def reply_blocks(self, document: Object) -> list[Object]:
        """The blocks of a reply that may have `thinking_signatures`."""
        return []

    def stream_framing(self, query: str) -> type[Framing]:
        """The framing in which a client with this query waits for a stream."""
        return self.framing

    def finish_of(self, reply: NewReply) -> str:
        is_calling = reply.calls and reply.finish == "stop"
        return self.tool_finish if is_calling and self.tool_finish else self.finishes[reply.finish]

    def drop_copies(self, document: Object) -> None:
        """Remove what repeats the model's original text, such as token probabilities, after an edit."""

    def auth_headers(self, key: str | None) -> dict[str, str]:
        return {"authorization": f"Bearer {key}"} if key else {}

    def error_in(self, value: Object) -> Json:
        """The error that a document or event carries, if any."""
        return value.get("error")

    def error_body(self, status: int, code: str, message: str) -> Object:
        return any_error_body(status, code, message)

    def error_headers(self, status: int) -> dict[str, str]:
        return {}

    def error_event(self, message: str) -> Object:
        return self.error_body(502, "upstream_error", message)


def any_error_body(status: int, code: str, message: str) -> Object:
    """A shape that every official SDK can show. Gemini's ignores it unless `error` comes first."""
    kind = "invalid_request_error" if status < 500 else "api_error"
    name = "FAILED_PRECONDITION" if status < 500 else "UNAVAILABLE"
    return {
        "error": {"code": status, "type": kind, "status": name, "message": message, "reason": code},
        "type": "error",
    }


def error_message(error: Json) -> str:
    return as_text(error) or as_text(dig(error, "message")) or dumps_text(error)


def policy_signal(error: Json) -> Signal | None:
    """Some providers refuse with an error, as Azure does with a 400."""
    codes = (dig(error, "code"), dig(error, "innererror", "code"))
    if "content filtering policy" in as_text(dig(error, "message")).lower():
        return "content_filter"
    return next((_POLICY_ERRORS[code] for code in map(as_text, codes) if code in _POLICY_ERRORS), None)


def append(holder: Object, key: str, piece: Json) -> None:
    """Add a streamed piece of text to a field."""
    if isinstance(piece, str):
        # Popping drops the dict's reference, which lets CPython extend the string in place.
        text = as_text(holder.pop(key, ""))
        text += piece
        holder[key] = text


def index_of(value: Object, key: str = "index") -> int:
    index = value.get(key)
    return index if isinstance(index, int) else 0


def in_order(items: dict[int, Object]) -> list[Object]:
    return [items[index] for index in sorted(items)]


def word(value: Json) -> str | None:
    return value if isinstance(value, str) else None


def schema_or_none(value: Json) -> Object | None:
    return value if isinstance(value, dict) else None


def forced_tools(tools: Iterable[str] | None, is_forced: bool, names: Json = None) -> list[str]:
    """The tools of which a request makes the model call one: the one or more that it `names`, or else all."""
    if not is_forced:
        return []
    listed = names if isinstance(names, list) else [names]
    return list(filter(None, map(as_text, listed))) or list(tools or ())


def parse_arguments(text: str) -> Json:
    """Streamed tool arguments as the object of a plain reply. Broken ones stay text, for a check to refuse."""
    try:
        return strict_loads(text)
    except ValueError:
        return text
