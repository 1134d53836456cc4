"""Finding personal data in text. A cheap scan picks candidates; maintained libraries confirm them."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple, get_args

from playhead.errors import PlayheadError, suggest
from playhead.patterns import Pattern
from playhead.privacy import names, numbers, phones
from playhead.settings.tables import PersonalKind, PrivacyTable

# A letter or digit, but none of the scripts that run on into an address without a space.
_LETTER = r"[^\W_\u0e00-\u0eff\u2e80-\ud7ff]"
_MAILBOX_BACKWARDS = re.compile(rf"(?:{_LETTER}|[_.%+'-]){{0,63}}(?:{_LETTER}|_)")
_DOMAIN = re.compile(
    rf"(?:@|%40)(?:(?:{_LETTER}|-){{1,63}}+\.){{1,8}}(?!(?:png|jpe?g|gif|svg|webp)\b)(?:(?!\d){_LETTER}){{2,24}}"
    rf"(?!{_LETTER})"
)
# In JSON or a string literal, the letter of `\n` would join the word after it.
_ESCAPE = re.compile(r"\\[nrt]")


class Finding(NamedTuple):
    start: int
    end: int
    kind: str


class Finder:
    """Finds every kind of personal data that the settings know."""

    def __init__(self, table: PrivacyTable, location: str = "privacy") -> None:
        self._regions = tuple(region.upper() for region in table.phone_regions)
        self._searches: list[tuple[str, names.Search]] = [("email", _emails)]
        self._patterns: list[tuple[str, names.Search]] = []
        for kind, source in table.patterns.items():
            if not re.fullmatch(r"[a-z][a-z0-9_]{0,30}", kind):
                raise PlayheadError(f"{location}.patterns: `{kind}` cannot name a kind. Use a-z, 0-9 and `_`.")
            self._patterns.append((kind, Pattern(source, f"{location}.patterns.{kind}").spans))
        if listed := [name.strip() for name in table.names if name.strip()]:
            self._searches.append(("name", names.from_list(listed)))
        if table.names_model:
            self._searches.append(("name", names.from_model(table.names_model, f"{location}.names_model")))
        self.kinds = frozenset({*get_args(PersonalKind), *table.patterns})
        self._check(table, location)

    def may_be_in(self, text: str) -> bool:
        """False for most text, which then needs no search at all."""
        has_own_kinds = len(self._searches) > 1 or bool(self._patterns)
        return has_own_kinds or "@" in text or "%40" in text or numbers.may_be_in(text)

    def find(self, text: str, kinds: Collection[str] | None = None) -> list[Finding]:
        """Findings of these kinds, or of all, in order."""
        if not self.may_be_in(text):
            return []
        spaced = _ESCAPE.sub("  ", text)
        searches = [(kind, search, spaced) for kind, search in self._searches]
        # A user's pattern may itself be about backslashes.
        searches += [(kind, search, each) for kind, search in self._patterns for each in {text, spaced}]
        found = [
            Finding(*span, kind)
            for kind, search, searched in searches
            if kinds is None or kind in kinds
            for span in search(searched)
        ]
        found += [Finding(*each) for each in numbers.find(spaced, self._regions) if kinds is None or each[2] in kinds]
        return merged(found)

    def _check(self, table: PrivacyTable, location: str) -> None:
        for kind in table.mask:
            if kind not in self.kinds:
                raise PlayheadError(f"{location}.mask: unknown kind `{kind}`. {suggest(kind, self.kinds)}")
        if "name" in table.mask and not any(kind == "name" for kind, _ in self._searches + self._patterns):
            raise PlayheadError(f"{location}.mask: nothing finds names. Set `names`, `names_file` or `names_model`.")
        # The default regions need no check, which spares most starts the import of phonenumbers.
        for region in sorted(set(self._regions) - set(PrivacyTable().phone_regions)):
            if phones.plan_of(region) is None:
                cure = "Use two-letter ISO codes, such as `GB` or `DE`."
                raise PlayheadError(f"{location}.phone_regions: `{region}` is not a country. {cure}")


def merged(findings: Iterable[Finding]) -> list[Finding]:
    """Findings in order. Two that overlap become one, of the kind that starts first or else is longer."""
    kept: list[Finding] = []
    for finding in sorted(findings, key=lambda finding: (finding.start, -finding.end)):
        if not kept or finding.start >= kept[-1].end:
            kept.append(finding)
        elif finding.end > kept[-1].end:
            kept[-1] = kept[-1]._replace(end=finding.end)
    return kept


def _emails(text: str) -> Iterator[tuple[int, int]]:
    for domain in _DOMAIN.finditer(text) if "@" in text or "%40" in text else ():
        mailbox = _MAILBOX_BACKWARDS.match(text[max(0, domain.start() - 64) : domain.start()][::-1])
        if mailbox and mailbox[0][::-1] != "git":
            yield domain.start() - mailbox.end(), domain.end()
