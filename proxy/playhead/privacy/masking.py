"""Swapping personal data for placeholders, in text and in JSON."""

import re
from collections.abc import Callable, Collection, Hashable, Iterator

from playhead import jsonio
from playhead.jsonio import Json
from playhead.privacy.personal import Finder, PersonalSpan, merged
from playhead.privacy.placeholders import Placeholders, kind_of, placeholders_in

# Makes a text safe to show.
Hide = Callable[[str], str]

_WORD = re.compile(r"[^\W_]+")
_BASE64 = re.compile(r"(?:data:[\w/.+;=-]{1,100},)?[A-Za-z0-9+/=_-]{200,}+")
# A field's name is usually a keyword of the tool's, but a table can be keyed by address.
_FIELD_KEYWORD = re.compile(r"[A-Za-z_-]*")


class Mask:
    """Masks texts under one numbering. `kinds` of None is every kind.

    A placeholder that `source` already holds is never given out. Masks that share `placeholders` share a numbering.
    """

    def __init__(
        self,
        finder: Finder,
        kinds: Collection[str] | None = None,
        source: str = "",
        placeholders: Placeholders | None = None,
    ) -> None:
        self._finder = finder
        self._kinds = finder.kinds if kinds is None else frozenset(kinds)
        self.placeholders = Placeholders(placeholders_in(source)) if placeholders is None else placeholders
        # For each value's first word: how far into the value it lies, the value's length, and its kind.
        self._openings: dict[str, set[tuple[int, int, str]]] = {}
        self._entries_opened = 0

    @property
    def settings(self) -> Hashable:
        """Equal for new masks that give the same results."""
        reserved = frozenset(each for each in self.placeholders.reserved if kind_of(each) in self._kinds)
        return self._finder, self._kinds, reserved

    def text(self, text: str) -> str:
        if "\\" in text and text.lstrip()[:1] in ("{", "["):
            return self._json_text(text)
        return self._plain_text(text)

    def value(self, value: Json) -> Json:
        """A masked copy of any JSON. The order of its fields does not affect the numbering."""
        if isinstance(value, str):
            return value if _BASE64.fullmatch(value) else self.text(value)
        if isinstance(value, list):
            return [self.value(item) for item in value]
        if not isinstance(value, dict):
            return value
        masked = {name: self.value(value[name]) for name in sorted(value)}
        return {name if _FIELD_KEYWORD.fullmatch(name) else self._plain_text(name): masked[name] for name in value}

    def restore(self, text: str) -> str:
        return self.placeholders.restore(text)

    def _json_text(self, text: str) -> str:
        """Tool arguments are JSON in a string, where an escape such as `\\n` can touch or hide a finding."""
        try:
            value = jsonio.loads(jsonio.encode(text))
        except ValueError:
            return self._plain_text(text)
        masked = self.value(value)
        return self._plain_text(text if masked == value else jsonio.dumps_text(masked))

    def _plain_text(self, text: str) -> str:
        found = self._finder.find(text, self._kinds)
        for start, end, kind in found:
            self.placeholders.for_value(text[start:end], kind)
        pieces = []
        position = 0
        for start, end, kind in merged([*found, *self._repeats(text)]):
            pieces += [text[position:start], self.placeholders.for_value(text[start:end], kind)]
            position = end
        return "".join([*pieces, text[position:]])

    def _repeats(self, text: str) -> Iterator[PersonalSpan]:
        """Values that were known by their context, such as `call me on`, and come back without it."""
        self._open_new_entries()
        if not self._openings:
            return
        for word in _WORD.finditer(text):
            for offset, length, kind in self._openings.get(word[0], ()):
                start = word.start() - offset
                end = start + length
                if self.placeholders.known(text[start:end]) and not text[end : end + 1].isalnum():
                    yield PersonalSpan(start, end, kind)

    def _open_new_entries(self) -> None:
        entries = self.placeholders.entries
        # An address needs no context to be found.
        for value, kind, _ in [entry for entry in entries[self._entries_opened :] if entry.kind != "email"]:
            if word := _WORD.search(value):
                self._openings.setdefault(word[0], set()).add((word.start(), len(value), kind))
        self._entries_opened = len(entries)
