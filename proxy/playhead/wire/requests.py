"""Reading a request's messages into parts, and telling its content from its protocol.

*Content* is what a person, a tool or a model wrote. The rest is *protocol*, which a provider must get as it was sent.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

from playhead.jsonio import Json, Object, as_text
from playhead.wire.model import Part, Prompt, TextRef

_ROLES = ("system", "developer", "assistant", "tool")
_KEYWORD = re.compile(r"[a-z_]*|[A-Z_]*")
_BASE64 = re.compile(r"(?:data:[\w/.+;=-]{1,100},)?[A-Za-z0-9+/=_-]{200,}+")
_URL_FIELD = re.compile(r"(?:.*_)?ur[il]|.*Ur[il]")


class RequestReader:
    """What most APIs' requests have in common. A provider's module overrides what differs."""

    system_fields: ClassVar[tuple[str, ...]] = ("system",)
    tool_fields: ClassVar[tuple[str, ...]] = ("tools",)
    # The first is where new messages go.
    history_fields: ClassVar[tuple[str, ...]] = ("messages",)
    # Fields that some clients spell out and others leave off.
    defaults: ClassVar[Object] = {"stream": False, "tools": []}
    # Fields that do not change the reply. Gateways pass one vendor's on to another, so all APIs share the list.
    bookkeeping_fields: ClassVar[frozenset[str]] = frozenset(
        {"keep_alive", "labels", "metadata", "requestMetadata", "safety_identifier", "service_tier", "user"}
        | {"prompt_cache_key", "prompt_cache_options", "prompt_cache_retention"}
    )
    # Fields whose text is an id, a name or a token, unless they lie inside a tool's arguments or result.
    protocol_fields: ClassVar[frozenset[str]] = frozenset(
        {"id", "model", "name", "role", "signature", "type", "required", "pattern", "$ref"}
    )

    def read_request(self, path: str, body: Object) -> Prompt:
        """What the request asks for. `body` holds every field but the history."""
        return Prompt(as_text(body.get("model")) or None, stream=body.get("stream") is True)

    def cited_state(self, path: str, body: Object) -> list[Json]:
        """Where a request may give the id of a conversation that the provider keeps."""
        return []

    def offered_state(self, path: str, reply: Object) -> list[Json]:
        """Where a reply may give ids that a later request can cite."""
        return []

    def read_message(self, message: Object) -> tuple[str, list[Part]]:
        """The role and the parts of one item of the history."""
        return role_of(message), self.read_content(TextRef(message, "content"))

    def read_block(self, block: Object) -> list[Part]:
        """The parts of one block of a message's content."""
        if isinstance(block.get("text"), str):
            return [Part("text", TextRef(block, "text"))]
        return [Part("media", name=as_text(block.get("type")) or next(iter(block), ""))]

    def read_content(self, content: TextRef) -> list[Part]:
        """The parts of a text, a block, or a list of either."""
        value = content.value
        if isinstance(value, list):
            return [part for index in range(len(value)) for part in self.read_content(TextRef(value, index))]
        if isinstance(value, dict):
            return self.read_block(value)
        return [Part("text", content)] if isinstance(value, str) else []

    def read_result(self, output: TextRef, ids: list[TextRef], tool: str = "") -> list[Part]:
        """The parts of a tool's result, which is a text, a list of blocks, or an object of the tool's own."""
        if not isinstance(output.value, list):
            return [Part("result", output, tool, ids)]
        inner = [replace(part, kind="result") if part.kind == "text" else part for part in self.read_content(output)]
        return [Part("result", None, tool, ids), *inner]

    def content_in(self, root: TextRef, parts: list[Part]) -> Iterator[Part]:
        """Every piece of content under `root`, in an order that does not depend on the order of its fields.

        Text that lies outside the parts is content too, unless it looks like protocol, since APIs keep growing.
        """
        known = {(id(part.ref.holder), part.ref.key): part for part in parts if part.ref}

        def walk(ref: TextRef, field: str) -> Iterator[Part]:
            value = ref.value
            if part := known.get((id(ref.holder), ref.key)):
                yield part
            elif isinstance(value, dict):
                for name in sorted(value):
                    yield from walk(TextRef(value, name), name)
            elif isinstance(value, list):
                for index in range(len(value)):
                    yield from walk(TextRef(value, index), field)
            elif isinstance(value, str) and not (field in self.protocol_fields or is_keyword(value)):
                yield Part("media" if _URL_FIELD.fullmatch(field) else "other", ref)

        return walk(root, str(root.key))


def is_keyword(text: str) -> bool:
    """Whether a text in an unknown field is for a program: a word such as `auto` or `max_tokens`, or base64."""
    return bool(_KEYWORD.fullmatch(text) or _BASE64.fullmatch(text))


def role_of(message: Json) -> str:
    role = as_text(message.get("role"))
    return role if role in _ROLES else "user"
