"""Finding personal data in text. Each kind has a quick hint, and is searched for only in a text that has the hint."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple, get_args

from playhead.errors import PlayheadError, suggest
from playhead.patterns import Pattern
from playhead.privacy import addresses, emails, labelled, names, numbers, phones
from playhead.privacy.outline import Hints, has_hint, hints, outline_of
from playhead.privacy.recent import remembering
from playhead.settings.tables import PersonalKind, PrivacyTable

# In JSON or a string literal, the letter of `\n` would join the word after it.
_ESCAPED_LINE_BREAK = re.compile(r"\\[nr]")
_ANY_TEXT = hints("")


class PersonalSpan(NamedTuple):
    """Where a personal value lies in a text, and its kind."""

    start: int
    end: int
    kind: str


class _KindSearch(NamedTuple):
    kind: str
    hints: Hints
    search: names.Search


_BUILT_IN = (
    _KindSearch("email", emails.HINTS, emails.find),
    _KindSearch("name", names.TITLE_HINTS, names.after_titles),
    _KindSearch("address", addresses.HINTS, addresses.find),
    _KindSearch("birth_date", labelled.BIRTH_DATE_HINTS, labelled.birth_dates),
    _KindSearch("card", labelled.SECURITY_CODE_HINTS, labelled.security_codes),
)


class Finder:
    """Finds every kind of personal data that the settings know."""

    def __init__(self, table: PrivacyTable, location: str = "privacy") -> None:
        self._regions = tuple(region.upper() for region in table.phone_regions)
        self._searches = list(_BUILT_IN)
        self._patterns: dict[str, Pattern] = {}
        for kind, source in table.patterns.items():
            if not re.fullmatch(r"[a-z][a-z0-9_]{0,30}", kind):
                raise PlayheadError(f"{location}.patterns: `{kind}` cannot name a kind. Use a-z, 0-9 and `_`.")
            self._patterns[kind] = Pattern(source, f"{location}.patterns.{kind}")
        if listed := [name.strip() for name in table.names if name.strip()]:
            self._searches.append(_KindSearch("name", _ANY_TEXT, names.from_list(listed)))
        if table.names_model:
            from_model = names.from_model(table.names_model, f"{location}.names_model")
            self._searches.append(_KindSearch("name", _ANY_TEXT, from_model))
        self._hints = (*numbers.HINTS, *(hint for search in self._searches for hint in search.hints))
        self.kinds = frozenset({*get_args(PersonalKind), *table.patterns})
        self._search = remembering(self._find)
        self._check(table, location)

    def may_be_in(self, text: str) -> bool:
        """False for most text, which then needs no search at all."""
        return bool(self._patterns) or has_hint(outline_of(_unescaped(text)), self._hints)

    def find(self, text: str, kinds: Collection[str] | None = None, field: str = "") -> list[PersonalSpan]:
        """The personal values of these kinds, or of all, in order.

        If the text is the value of a JSON field, `field` is that field's name, which counts as its label.
        """
        return list(self._search(text, self.kinds if kinds is None else frozenset(kinds), field))

    def _find(self, text: str, wanted: frozenset[str], field: str) -> list[PersonalSpan]:
        unescaped = _unescaped(text)
        found = self._in_field(field, unescaped, wanted) if field else self._in_text(unescaped, wanted)
        for kind, pattern in self._patterns.items():
            if kind in wanted:
                # A user's pattern may itself be about backslashes.
                found += [PersonalSpan(*span, kind) for each in {text, unescaped} for span in pattern.spans(each)]
        return merged(found)

    def _in_text(self, text: str, kinds: Collection[str]) -> list[PersonalSpan]:
        outline = outline_of(text)
        found = []
        for kind, its_hints, search in self._searches:
            if kind in kinds and has_hint(outline, its_hints):
                found += [PersonalSpan(*span, kind) for span in search(text)]
        if has_hint(outline, numbers.HINTS):
            found += [PersonalSpan(*each) for each in numbers.find(text, self._regions) if each[2] in kinds]
        return found

    def _in_field(self, field: str, text: str, kinds: Collection[str]) -> list[PersonalSpan]:
        label = f'"{field}": "'
        offset = len(label)
        found = self._in_text(f'{label}{text}"', kinds)
        return [PersonalSpan(start - offset, end - offset, kind) for start, end, kind in found if start >= offset]

    def _check(self, table: PrivacyTable, location: str) -> None:
        for kind in table.mask:
            if kind not in self.kinds:
                raise PlayheadError(f"{location}.mask: unknown kind `{kind}`. {suggest(kind, self.kinds)}")
        # The default regions need no check, which spares most starts the import of phonenumbers.
        for region in sorted(set(self._regions) - set(PrivacyTable().phone_regions)):
            if phones.plan_of(region) is None:
                cure = "Use two-letter ISO codes, such as `GB` or `DE`."
                raise PlayheadError(f"{location}.phone_regions: `{region}` is not a country. {cure}")


def merged(spans: Iterable[PersonalSpan]) -> list[PersonalSpan]:
    """The spans in order. Two that overlap become one, of the kind that starts first or else is longer."""
    kept: list[PersonalSpan] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if not kept or span.start >= kept[-1].end:
            kept.append(span)
        elif span.end > kept[-1].end:
            kept[-1] = kept[-1]._replace(end=span.end)
    return kept


def _unescaped(text: str) -> str:
    """The text with real white space for each escape of one, at the same length."""
    if "\\" not in text:
        return text
    return _ESCAPED_LINE_BREAK.sub(" \n", text).replace("\\t", "  ")
