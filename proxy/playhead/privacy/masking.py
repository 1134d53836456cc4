"""Swapping personal data for placeholders, in text and in JSON."""

import re
from collections.abc import Callable, Collection, Hashable, Iterator

from playhead import jsonio
from playhead.errors import RequestError
from playhead.jsonio import Json
from playhead.privacy.personal import Finder, PersonalSpan, merged
from playhead.privacy.placeholders import Placeholders, placeholders_in

# Makes a text safe to show.
Hide = Callable[[str], str]

_WORD = re.compile(r"[^\W_]+")
_BASE64 = re.compile(r"(?:data:[\w/.+;=-]{1,100},)?[A-Za-z0-9+/=_-]{200,}+")
# A field's name is usually a keyword of the tool's, but a table can be keyed by address.
_FIELD_KEYWORD = re.compile(r"[A-Za-z_-]*")
_KEYWORD_START = re.compile(r'(?<!\\)"[A-Za-z_-]*$')
_KEYWORD_END = re.compile(r'[A-Za-z_-]*"\s*:')
_STRING_OR_NUMBER = re.compile(r'"(?>[^"\\]++|\\.)*+"|(?P<masked>[\w.+-]*+<[^\s,\]}]*+)')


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
        self.kinds = finder.kinds if kinds is None else frozenset(kinds)
        self.placeholders = Placeholders(placeholders_in(source)) if placeholders is None else placeholders
        # For each value's first word: how far into the value it lies, the value's length, and its kind.
        self._openings: dict[str, set[tuple[int, int, str]]] = {}
        self._entries_opened = 0

    @property
    def settings(self) -> Hashable:
        """Equal for new masks that give the same results."""
        return self._finder, self.kinds, self.placeholders.start(self.kinds)

    def text(self, text: str, field: str = "") -> str:
        """The masked text. The name of the JSON field that holds it may tell what it is."""
        return self._json_text(text) if jsonio.looks_like_json(text) else self._plain_text(text, field)

    def value(self, value: Json) -> Json:
        """A masked copy of any JSON. The order of its fields does not affect the numbering."""
        if isinstance(value, str):
            return self._texts_masked(value)
        text = jsonio.dumps_text(value)
        masked = self._json_text(text, by_value=True)
        try:
            return value if masked == text else jsonio.loads(jsonio.encode(masked))
        except ValueError:
            message = "A pattern in [privacy] matches JSON's own punctuation. Make it match only the value."
            raise RequestError(400, "cannot_mask", message) from None

    def may_change(self, text: str) -> bool:
        """False for JSON in which `value` would find nothing."""
        return bool(self._finder.find(text, self.kinds) or any(self._repeats(text)) or "\\u" in text)

    def restore(self, text: str) -> str:
        return self.placeholders.restore(text)

    def _json_text(self, text: str, *, by_value: bool = False) -> str:
        """JSON that is still JSON once it is masked."""
        try:
            value = jsonio.loads(jsonio.encode(text))
        except ValueError:
            return self._plain_text(text)
        # An escape such as `\n` can touch or hide a value.
        if (by_value or "\\" in text) and (masked := self._texts_masked(value)) != value:
            text = jsonio.dumps_text(masked)
        # Only the text as a whole shows a number, and a value beside the name of its field.
        masked_text = self._plain_text(text, is_json=True)
        return text if masked_text == text else _STRING_OR_NUMBER.sub(_quoted, masked_text)

    def _texts_masked(self, value: Json, field: str = "") -> Json:
        if isinstance(value, str):
            return value if _BASE64.fullmatch(value) else self.text(value, field)
        if isinstance(value, list):
            return [self._texts_masked(item, field) for item in value]
        if not isinstance(value, dict):
            return value
        masked = {name: self._texts_masked(value[name], name) for name in sorted(value)}
        return {name if _FIELD_KEYWORD.fullmatch(name) else self._plain_text(name): masked[name] for name in value}

    def _plain_text(self, text: str, field: str = "", *, is_json: bool = False) -> str:
        def is_value(start: int, end: int) -> bool:
            """In JSON, a field's keyword is none, and nothing reaches out of its own string or number."""
            return not is_json or _lies_in_one_value(text, start, end)

        found = [each for each in self._finder.find(text, self.kinds, field) if is_value(each.start, each.end)]
        if not (found or self.placeholders):
            return text
        for start, end, kind in found:
            self.placeholders.for_value(text[start:end], kind)
        repeats = [each for each in self._repeats(text) if is_value(each.start, each.end)]
        pieces = []
        position = 0
        for start, end, kind in merged([*found, *repeats]):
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
        entries = self.placeholders.all_entries
        # An address needs no context to be found.
        for value, kind, _ in [entry for entry in entries[self._entries_opened :] if entry.kind != "email"]:
            # A security code is too short to be known again.
            if not (value.isdigit() and len(value) < 5) and (word := _WORD.search(value)):
                self._openings.setdefault(word[0], set()).add((word.start(), len(value), kind))
        self._entries_opened = len(entries)


def _lies_in_one_value(json_text: str, start: int, end: int) -> bool:
    found = json_text[start:end]
    is_keyword = _KEYWORD_START.search(json_text, max(0, end - 100), end) and _KEYWORD_END.match(json_text, end)
    cuts_an_escape = "\\" in (json_text[start - 1], found[-1]) and json_text[start - 2 : start] != "\\\\"
    return not (is_keyword or cuts_an_escape or re.search(r'(?<!\\)"|^[\d.\s-]*,[\d.,\s-]*$', found))


def _quoted(match: re.Match[str]) -> str:
    return f'"{match[0]}"' if match["masked"] else match[0]
