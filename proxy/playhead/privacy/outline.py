"""A text reduced to a form in which it is quick to rule a kind out. Most text holds no personal data.

`re` races to a pattern's first literal, and crawls when the pattern starts with a class or ignores letter case. So
each kind has hints: loose patterns that start with a literal. A text that holds the kind has one of them in its
outline.
"""

import re

from playhead.words import without_accents

Hints = tuple[re.Pattern[bytes], ...]


def _outlined(character: str) -> int:
    if character.isdecimal():
        return ord("0")
    plain = without_accents(character).lower()
    return ord(plain) if len(plain) == 1 and plain.isascii() and not plain.isdigit() else ord("?")


_TABLE = bytes(_outlined(chr(code)) for code in range(256))


def outline_of(text: str) -> bytes:
    """One byte for each character: `0` for a digit, a letter in lower case with no accent, and `?` beyond Latin-1."""
    return text.encode("latin-1", "replace").translate(_TABLE)


def hints(*patterns: str) -> Hints:
    return tuple(re.compile(pattern.encode()) for pattern in patterns)


def has_hint(outline: bytes, among: Hints) -> bool:
    for hint in among:  # noqa: SIM110 - a generator would cost as much as the searches of a short text
        if hint.search(outline):
            return True
    return False
