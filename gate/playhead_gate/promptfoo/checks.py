"""promptfoo's assertions that no matcher of Playhead's is equal to. `playhead golden import` wrote this file.

Each function returns what is wrong with the reply, or None.
"""

import json
from typing import Any, NoReturn

import jsonschema_rs
import regex


def contains(got: str, expected: str) -> str | None:
    return None if expected in got else "the text is missing, in this letter case"


def not_contains(got: str, expected: str) -> str | None:
    return "the text is there" if expected in got else None


def not_icontains(got: str, expected: str) -> str | None:
    return not_contains(got.lower(), expected.lower())


def not_equals(got: str, expected: Any) -> str | None:
    is_equal = got == expected.strip() if isinstance(expected, str) else _json_in(got) == [expected]
    return "the reply is equal to it" if is_equal else None


def matches(got: str, expected: str) -> str | None:
    # In JavaScript, \d, \w and \b know only ASCII.
    return None if regex.search(expected, got, regex.ASCII, timeout=1) else "the pattern is not found"


def not_matches(got: str, expected: str) -> str | None:
    return None if matches(got, expected) else "the pattern is found"


def is_json(got: str, expected: Any) -> str | None:
    """`expected` is a JSON Schema, or true for any JSON."""
    if not (values := _json_in(got)):
        return "the reply is not JSON"
    is_valid = jsonschema_rs.is_valid(expected, values[0], validate_formats=True)
    return None if is_valid else "the reply does not fit the schema"


def not_is_json(got: str, expected: Any) -> str | None:
    return None if is_json(got, expected) else "the reply is such JSON"


def _json_in(text: str) -> list[Any]:
    """A list of the text's JSON value, which is empty if the text is not JSON."""
    try:
        return [json.loads(text, parse_constant=_refuse)]
    except ValueError:
        return []


def _refuse(constant: str) -> NoReturn:
    raise ValueError(constant)
