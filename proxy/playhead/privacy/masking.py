"""Swapping personal data for placeholders such as `<EMAIL_1>`, and back."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property

from playhead import jsonio
from playhead.jsonio import Json
from playhead.privacy.personal import Finder, Finding, merged

_PLACEHOLDER = re.compile(r"<[A-Z][A-Z0-9_]*_[0-9]+>")
# Instructions come first, so that a growing conversation never renumbers what was already sent.
_FIRST_FIELDS = ("system", "instructions", "systemInstruction", "system_instruction", "tools", "toolConfig")
# The provider must get these back as it wrote them. A tool's argument may share the name, but is no such token.
_TOKEN_FIELDS = {"signature", "thoughtSignature", "thought_signature", "encrypted_content", "model"}
_TOKEN_FIELDS |= {"id", "call_id", "tool_call_id", "tool_use_id", "toolUseId", "previous_response_id"}
_TOKEN = re.compile(r"(?=[^A-Za-z]*+[A-Za-z])[\w+/=.:-]++")
_WORD = re.compile(r"[^\W_]+")
_ENCODED = re.compile(r"(?:data:[\w/.+;=-]{1,100},)?[A-Za-z0-9+/=_-]{200,}+")


class Mask:
    """The placeholders of one exchange, numbered by first appearance.

    `kinds` of None is every kind. A placeholder that `source` already holds is never given out.
    """

    def __init__(self, finder: Finder, kinds: Collection[str] | None = None, source: str = "") -> None:
        self._finder = finder
        self._kinds = kinds
        self._source = source
        self._counts: dict[str, int] = {}
        self._placeholders: dict[str, str] = {}
        self._values: dict[str, str] = {}
        # For each value's first word: how far into the value it lies, the value's length, and its kind.
        self._openings: dict[str, set[tuple[int, int, str]]] = {}

    def __bool__(self) -> bool:
        return bool(self._values)

    @cached_property
    def _taken(self) -> set[str]:
        return set(_PLACEHOLDER.findall(self._source))

    def text(self, text: str) -> str:
        if "\\" in text and text.lstrip()[:1] in ("{", "["):
            return self._json_text(text)
        return self._plain_text(text)

    def document(self, value: Json) -> Json:
        """A masked copy of a JSON value. The order of its keys does not affect the numbering."""
        if isinstance(value, str):
            return value if _ENCODED.fullmatch(value) else self.text(value)
        if isinstance(value, list):
            return [self.document(item) for item in value]
        if not isinstance(value, dict) or _is_signed_thinking(value):
            return value
        masked = dict(value)
        for name in sorted(value, key=lambda name: (name not in _FIRST_FIELDS, name)):
            if not (name in _TOKEN_FIELDS and _TOKEN.fullmatch(jsonio.as_text(value[name]))):
                masked[name] = self.document(value[name])
        return {self._plain_text(name) if len(name) > 5 else name: item for name, item in masked.items()}

    def restore(self, text: str, *, inside_json: bool = False) -> str:
        def original(match: re.Match[str]) -> str:
            value = self._values.get(match[0], match[0])
            return jsonio.dumps_text(value)[1:-1] if inside_json else value

        return _PLACEHOLDER.sub(original, text)

    def ends_unfinished(self, text: str) -> bool:
        """Whether the text ends in what may still become a placeholder."""
        _, bracket, tail = text.rpartition("<")
        return bool(bracket) and ">" not in tail and any(known.startswith(bracket + tail) for known in self._values)

    def _json_text(self, text: str) -> str:
        """Tool arguments are JSON in a string, where an escape such as `\\n` can touch or hide a finding."""
        try:
            value = jsonio.loads(jsonio.encode(text))
        except ValueError:
            return self._plain_text(text)
        masked = self.document(value)
        return self._plain_text(text if masked == value else jsonio.dumps_text(masked))

    def _plain_text(self, text: str) -> str:
        found = self._finder.find(text, self._kinds)
        if not found and not self._openings:
            return text
        for start, end, kind in found:
            self._placeholder(text[start:end], kind)
        pieces, position = [], 0
        for start, end, kind in merged([*found, *self._repeats(text)]):
            pieces += [text[position:start], self._placeholder(text[start:end], kind)]
            position = end
        return "".join([*pieces, text[position:]])

    def _repeats(self, text: str) -> Iterator[Finding]:
        """A value that was known by its context, such as `call me on`, comes back in later turns without it."""
        for word in _WORD.finditer(text) if self._openings else ():
            for offset, length, kind in self._openings.get(word[0], ()):
                start, end = word.start() - offset, word.start() - offset + length
                if text[start:end] in self._placeholders and not text[end : end + 1].isalnum():
                    yield Finding(start, end, kind)

    def _placeholder(self, value: str, kind: str) -> str:
        while value not in self._placeholders:
            self._counts[kind] = self._counts.get(kind, 0) + 1
            placeholder = f"<{kind.upper()}_{self._counts[kind]}>"
            if placeholder not in self._taken:
                self._placeholders[value] = placeholder
                self._values[placeholder] = value
                if kind != "email" and (word := _WORD.search(value)):
                    self._openings.setdefault(word[0], set()).add((word.start(), len(value), kind))
        return self._placeholders[value]


def _is_signed_thinking(block: jsonio.Object) -> bool:
    """The provider verifies these when they come back, and they hold only what it was sent."""
    signed = "signature" in block and (
        block.get("type") in ("thinking", "thought") or block.keys() == {"text", "signature"}
    )
    return signed or block.get("type") == "redacted_thinking" or block.get("thought") is True
