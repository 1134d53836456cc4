"""The ways of writing one secret: escaped for JSON, at any depth, or for a URL.

Every spelling gets the same placeholder. In a reply a note follows it, as in `<SECRET_1:8c><url>`, so that a replay
writes today's value the same way.
"""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import quote, unquote, unquote_plus

from playhead import jsonio
from playhead.privacy.placeholders import PLACEHOLDER, Placeholders
from playhead.privacy.secrets import without_scheme

_ESCAPES: dict[str, Callable[[str], str]] = {
    "json": lambda text: json.dumps(text, ensure_ascii=False)[1:-1],
    "ascii": lambda text: json.dumps(text)[1:-1],
    "slashes": lambda text: text.replace("/", r"\/"),
    "url": lambda text: quote(jsonio.encode(text), safe=""),
    "decoded": unquote_plus,
}
_JSON_DEPTH = 3
_ESCAPE_NAME = "|".join(_ESCAPES)
_NOTED_PLACEHOLDER = re.compile(rf"({PLACEHOLDER.pattern})(?:<((?:{_ESCAPE_NAME})(?:,(?:{_ESCAPE_NAME}))*)>)?")


def spellings_of(secret: str) -> dict[str, tuple[str, ...]]:
    """Each way of writing the secret, with the escapes that lead to it."""
    spellings: dict[str, tuple[str, ...]] = {secret: ()}
    if re.fullmatch(r"[\w-]*", secret, re.ASCII):
        return spellings
    for name, escape in _ESCAPES.items():
        spellings.setdefault(escape(secret), (name,))
    for _ in range(_JSON_DEPTH):
        for spelling, escapes in list(spellings.items()):
            for name in ("json", "ascii"):
                spellings.setdefault(_ESCAPES[name](spelling), (*escapes, name))
    return spellings


def secret_in(written: str) -> str:
    """The secret without its escapes, and without a scheme such as `Bearer`."""
    written = without_scheme(written)
    if "\\" not in written and "%" not in written:
        return written
    readings = [written]
    with suppress(ValueError):
        for _ in range(_JSON_DEPTH):
            readings.append(json.loads(f'"{readings[-1]}"'))
    readings.append(unquote(readings[-1]))
    return next(reading for reading in reversed(readings) if written in spellings_of(reading))


def spelt_like(written: str, secret: str, placeholder: str) -> str:
    """The secret's placeholder, with the scheme and the note from which `restored` gives `written` again."""
    spelling = without_scheme(written)
    escapes = spellings_of(secret).get(spelling)
    note = f"<{','.join(escapes)}>" if escapes else ""
    return written.removesuffix(spelling) + placeholder + note


def restored(text: str, secrets: Placeholders, *, inside_json: bool) -> str:
    """The text with its secrets back in place, each spelt as its note says."""

    def original(match: re.Match[str]) -> str:
        placeholder, note = match.groups()
        if not note:
            return secrets.restore(placeholder, inside_json=inside_json)
        value = secrets.restore(placeholder)
        if value == placeholder:
            return match[0]
        for name in note.split(","):
            value = _ESCAPES[name](value)
        return value

    return _NOTED_PLACEHOLDER.sub(original, text)
