"""What the text of a cell, or of a reply in prose, stands for."""

import re

from playhead import jsonio
from playhead.jsonio import Json
from playhead.words import BOOLEANS, plain_number
from playhead_gate.suite import CALL_MATCHERS, Matcher, is_judged

# The ways in which spreadsheets write a number. "1,234" is none of them, since it could mean either thing.
_SHEET_NUMBER = re.compile(
    r"""-?(
        \d{1,3} (,\d{3})+ \.\d+          # 1,234.5
      | \d{1,3} (,\d{3}){2,}             # 1,234,567
      | \d{1,3} (\.\d{3})+ ,\d+          # 1.234,5
      | \d{1,3} ([ ]\d{3})+ ([.,]\d+)?   # 1 234,5
      | \d+ ,(?!\d{3}$) \d+              # 12,5
    )""",
    re.VERBOSE,
)


def from_cell(text: str, matcher: Matcher) -> Json:
    """The expected value that a cell gives to a matcher."""
    if matcher == "pattern" or (is_judged(matcher) and not text.startswith("[")):
        return text
    if matcher in CALL_MATCHERS:
        whole = value_of(text)
        if isinstance(whole, list | dict):
            return whole
        return [value_of(item) if item.startswith("{") else item for item in _items(text)]
    if matcher in ("one_of", "contains", "excludes") and not text.startswith("["):
        return list(map(value_of, _items(text))) if matcher == "one_of" else _items(text)
    return value_of(text)


def as_cell(value: Json, matcher: Matcher) -> str:
    """The text of a cell that gives this value. Text that would be read as a number gets quotes."""
    text = jsonio.to_text(value)
    return jsonio.dumps_text(value) if matcher == "exact" and from_cell(text, matcher) != value else text


def value_of(text: str) -> Json:
    """The number, boolean or JSON that a text stands for, or else the text itself."""
    if text.lower() in BOOLEANS:
        return BOOLEANS[text.lower()]
    try:
        return jsonio.strict_loads(_digits(text))
    except ValueError:
        return text


def has_digits_of(cell: str, number: str) -> bool:
    """Whether a cell, or an item in it, spells a number with the same digits: `3.10` is another version than `3.1`."""
    items = _items(cell.strip("[]").replace(",", "|") if cell.startswith("[") else cell)
    return _digits(number.strip()) in map(_digits, items)


def _digits(text: str) -> str:
    return plain_number(text) if _SHEET_NUMBER.fullmatch(text) else text


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split("|")]
