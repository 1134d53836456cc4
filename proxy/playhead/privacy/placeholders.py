"""Placeholders such as `<EMAIL_1>`: how values are numbered, and how they are put back."""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterable
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from playhead import jsonio

PLACEHOLDER = re.compile(r"<[A-Z][A-Z0-9_]*_[0-9]+(?::[0-9a-f]+)?>")


class Entry(NamedTuple):
    value: str
    kind: str
    placeholder: str


class Placeholders:
    """The placeholders of one exchange. Each kind is numbered by first appearance, passing over those `reserved`.

    It goes on from the entries `inherited` from earlier calls. Its own `entries` are its whole state and only grow,
    so what a turn once added to them can be remembered and added again.
    """

    def __init__(self, reserved: Iterable[str] = (), inherited: tuple[Entry, ...] = ()) -> None:
        self.inherited = inherited
        self.entries: list[Entry] = []
        self.reserved = frozenset(reserved)
        self._by_value: dict[str, str] = {}
        self._by_placeholder: dict[str, str] = {}
        self._counts: Counter[str] = Counter()

    def __bool__(self) -> bool:
        return bool(self.entries or self.inherited)

    @property
    def all_entries(self) -> tuple[Entry, ...]:
        return (*self.inherited, *self.entries)

    def start(self, kinds: Collection[str]) -> Hashable:
        """Equal for new numberings that give values of these kinds the same placeholders."""
        is_of_kind = map(kinds.__contains__, map(kind_of, self.reserved))
        return self.inherited, frozenset(compress(self.reserved, is_of_kind))

    def known(self, value: str) -> str | None:
        """The value's placeholder, if it has one."""
        self._index_new_entries()
        return self._by_value.get(value)

    def for_value(self, value: str, kind: str, hint: str = "") -> str:
        """The value's placeholder, which is the kind's next if the value is new."""
        if known := self.known(value):
            return known
        number = self._counts[kind] + 1
        ending = f":{hint}>" if hint else ">"
        while (
            placeholder := f"<{kind.upper()}_{number}{ending}"
        ) in self.reserved or placeholder in self._by_placeholder:
            number += 1
        self.entries.append(Entry(value, kind, placeholder))
        return placeholder

    def restore(self, text: str, *, inside_json: bool = False) -> str:
        """The text with the values back in place, escaped if the text is JSON."""

        def original(match: re.Match[str]) -> str:
            self._index_new_entries()
            value = self._by_placeholder.get(match[0], match[0])
            return jsonio.dumps_text(value)[1:-1] if inside_json else value

        return PLACEHOLDER.sub(original, text)

    def swapped_in(self, value: jsonio.Json) -> jsonio.Json:
        """JSON whose values were restored, with their placeholders again."""
        longest_first = sorted(self.all_entries, key=lambda entry: -len(entry.value))

        def swap(text: str) -> str:
            for entry in longest_first:
                text = text.replace(entry.value, entry.placeholder)
            return text

        return jsonio.map_texts(value, swap) if self else value

    def ends_unfinished(self, text: str) -> bool:
        """Whether the text ends in what may still become a placeholder."""
        _, bracket, tail = text.rpartition("<")
        if not bracket or ">" in tail:
            return False
        return any(entry.placeholder.startswith(bracket + tail) for entry in self.all_entries)

    def _index_new_entries(self) -> None:
        if len(self._by_placeholder) < len(self.inherited) + len(self.entries):
            values, kinds, placeholders = zip(*self.all_entries[len(self._by_placeholder) :], strict=True)
            self._by_value.update(zip(values, placeholders, strict=True))
            self._by_placeholder.update(zip(placeholders, values, strict=True))
            self._counts.update(kinds)


def placeholders_in(text: str) -> list[str]:
    return PLACEHOLDER.findall(text)


@lru_cache(maxsize=2**14)
def kind_of(placeholder: str) -> str:
    return placeholder[1:].rpartition("_")[0].lower()
