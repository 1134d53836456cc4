"""Whether a reply's field is what a case expects."""

import re
from fractions import Fraction
from functools import lru_cache

from playhead import jsonio
from playhead.contract.shape import json_type
from playhead.errors import PlayheadError
from playhead.jsonio import Json
from playhead.patterns import Pattern
from playhead.words import composed
from playhead_gate.suite import Matcher, MatcherTable

# A number is found only whole: 7 is in "7.00", but not in "27", "0.7" or "7,000".
_NUMBER_STARTS = r"(?<!\d)(?<!\d[.,])"
_NUMBER_ENDS = r"(?=(?:[.,]00?)?(?![.,]?\d))"


def check_expectation(matcher: Matcher, expected: Json, location: str) -> None:
    """Refuse an expectation that its matcher cannot use, or that anything would meet."""
    if isinstance(matcher, MatcherTable) and matcher.margin is not None and _number(expected) is None:
        raise PlayheadError(f"{location}: a margin needs a number. Correct the value.")
    if matcher == "one_of" and not (isinstance(expected, list) and expected):
        raise PlayheadError(f"{location}: `one_of` needs a list of values. Correct the value.")
    is_blank = expected in (None, []) or not all(str(part).strip() for part in as_list(expected))
    if matcher in ("contains", "excludes", "means") and is_blank:
        raise PlayheadError(f"{location}: every reply contains nothing. Give some text, or a list of texts.")
    if matcher in ("calls", "calls_in_order", "never_calls") and expected == []:
        cure = "Name a tool, or list the field in `optional`. For no call at all, use `calls_exactly`."
        raise PlayheadError(f"{location}: any calls would meet an empty list. {cure}")
    if matcher == "pattern":
        if not isinstance(expected, str):
            raise PlayheadError(f"{location}: `pattern` needs a regular expression. Correct the value.")
        pattern = Pattern(expected, location)
        if pattern.is_in("") and pattern.is_in("\0"):
            raise PlayheadError(
                f"{location}: `{expected}` is found in any text. Correct it, or anchor it with ^ and $."
            )


def matches(matcher: Matcher, expected: Json, got: Json) -> bool:
    if isinstance(matcher, MatcherTable):
        number = _number(got)
        wanted = _number(expected)
        return number is not None and wanted is not None and abs(number - wanted) <= Fraction(str(matcher.margin))
    if matcher == "one_of":
        return any(_equal(option, got) for option in expected)
    if matcher == "contains":
        return all(_contains(got, wanted) for wanted in as_list(expected))
    if matcher == "excludes":
        texts = [jsonio.to_text(item) for item in as_list(got)]
        return not any(_contains(text, unwanted) for text in texts for unwanted in as_list(expected))
    if matcher == "pattern":
        return isinstance(got, str) and _pattern(expected).is_in(got)
    return _equal(expected, got)


def is_subset(expected: Json, got: Json) -> bool:
    """Whether two values are equal as JSON, but for keys that only `got` has, at any depth."""
    if isinstance(expected, dict) and isinstance(got, dict):
        return all(name in got and is_subset(value, got[name]) for name, value in expected.items())
    if isinstance(expected, list) and isinstance(got, list):
        return len(expected) == len(got) and all(map(is_subset, expected, got))
    return _equal(expected, got)


def as_list(value: Json) -> list[Json]:
    return value if isinstance(value, list) else [value]


def _equal(expected: Json, got: Json) -> bool:
    """Whether two values are equal as JSON: 1 is 1.0, but neither `true` nor "1"."""
    if json_type(expected) is not json_type(got):
        return False
    if isinstance(expected, dict):
        return expected.keys() == got.keys() and all(_equal(value, got[name]) for name, value in expected.items())
    if isinstance(expected, list):
        return len(expected) == len(got) and all(map(_equal, expected, got))
    return composed(expected) == composed(got) if isinstance(expected, str) else bool(expected == got)


def _contains(got: Json, wanted: Json) -> bool:
    if isinstance(got, list):
        return any(_equal(wanted, item) for item in got)
    text = composed(str(wanted)).casefold()
    before = _NUMBER_STARTS if text[0].isdecimal() else ""
    after = _NUMBER_ENDS if text[-1].isdecimal() else ""
    return isinstance(got, str) and re.search(before + re.escape(text) + after, composed(got).casefold()) is not None


def _number(value: Json) -> Fraction | None:
    """The number as it was written, so that exactly on a margin passes."""
    try:
        return Fraction(str(value)) if json_type(value) is float else None
    except ValueError:
        return None


@lru_cache(maxsize=1024)
def _pattern(source: str) -> Pattern:
    return Pattern(source, "an expected pattern")
