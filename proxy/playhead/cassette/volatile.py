"""Values that differ from run to run, and so may differ between a request and the take that answers it."""

import re
from collections.abc import Callable, Iterable, Sequence

from playhead.errors import PlayheadError
from playhead.patterns import Pattern
from playhead.privacy.placeholders import PLACEHOLDER, kind_of

Span = tuple[int, int]

# A value may follow `\n` in JSON that lies inside a text.
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))"
_DAY = r"\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])"
_CLOCK = r"(?:[01]\d|2[0-3]):[0-5]\d(?::[0-6]\d(?:[.,]\d{1,9})?)?"
_WEEKDAY = r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? )?"
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:tember)?|Oct(?:ober)?"
    r"|Nov(?:ember)?|Dec(?:ember)?)"
)
_WRITTEN_DAY = rf"{_WEEKDAY}(?:{_MONTH} \d\d?(?:st|nd|rd|th)?,?|\d\d? {_MONTH}) \d{{4}}"
_NAME = r"[\w.+-]*\w"
KINDS = {
    "uuid": rf"{_START}(?:[0-9a-fA-F]{{8}}(?:-[0-9a-fA-F]{{4}}){{3}}-[0-9a-fA-F]{{12}}"
    r"|[0-9a-f]{12}[147][0-9a-f]{3}[89ab][0-9a-f]{15})(?![A-Za-z0-9])",
    "timestamp": rf"{_START}(?:(?:{_DAY}[T ]|{_WRITTEN_DAY},? ){_CLOCK}(?:Z|[+-]\d\d:?\d\d)?"
    r"|(?<![.])(?:1[6-9]|20)\d{8}(?:\d{3}|\.\d{1,9})?)(?![A-Za-z0-9])",
    "date": rf"{_START}(?:{_DAY}|{_WRITTEN_DAY}|\d\d?/\d\d?/\d{{4}})(?!\d)",
    # The part that a tool made up, and not the names of the files in it.
    "temp_path": rf"(?:(?:/private)?/var/folders/\w+/[\w+-]+/T|(?:/private|/var)?/tmp|/home/runner/work/_temp)/"
    rf"(?:pytest-of-{_NAME}/pytest-\d+(?:/popen-gw\d+)?(?:/{_NAME})?|{_NAME})",
    "port": r"(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]):\d{2,5}(?!\d)",
}


class Volatile:
    """Finds the values that `[match] volatile` names. A placeholder always counts, as its number or hint may vary."""

    def __init__(self, sources: Iterable[str], location: str) -> None:
        self.sources = tuple(sources)
        self._searches = [(source, _search_for(source, f"{location}.volatile")) for source in self.sources]

    def may_be_in(self, data: bytes) -> bool:
        return bool(self._searches) or b"<" in data

    def template(self, text: str, values: list[str]) -> str:
        """The text with each value's kind in its place. The values are added to `values`, in order."""
        found = [(*match.span(), kind_of(match[0])) for match in PLACEHOLDER.finditer(text)]
        found += [(*span, kind) for kind, search in self._searches for span in search(text)]
        pieces = []
        position = 0
        for start, end, kind in sorted(found, key=lambda each: (each[0], -each[1])):
            if start >= position:
                pieces += [text[position:start], f"\0{kind}\0"]
                values.append(text[start:end])
                position = end
        return "".join([*pieces, text[position:]])


def repeats_of(values: Sequence[str]) -> list[int]:
    """Each value's number by first appearance. Two requests match only if theirs are the same."""
    numbers: dict[str, int] = {}
    return [numbers.setdefault(value, len(numbers)) for value in values]


def substitution(changes: dict[str, str]) -> Callable[[str], str]:
    """A function that puts each new value wherever its old one stands by itself."""
    olds = "|".join(map(re.escape, sorted(changes, key=len, reverse=True)))
    pattern = re.compile(rf"(?:{_START}|(?=\W))(?:{olds})(?:(?<=\W)|(?![A-Za-z0-9])|(?=T\d\d:))")
    return lambda text: pattern.sub(lambda match: changes[match[0]], text)


def _search_for(source: str, location: str) -> Callable[[str], list[Span]]:
    if source in KINDS:
        kind = re.compile(KINDS[source])
        return lambda text: [match.span() for match in kind.finditer(text)]
    if re.fullmatch(r"[a-z_ -]+", source, re.IGNORECASE):
        raise PlayheadError(f"{location}: `{source}` is not a kind. Use a pattern, or one of: {', '.join(KINDS)}.")
    pattern = Pattern(source, location)
    if any(map(pattern.matches_nothing_in, ("", "a 1"))):
        raise PlayheadError(f"{location}: `{source}` matches the empty string. Write `+` in place of `*` or `?`.")
    return pattern.spans
