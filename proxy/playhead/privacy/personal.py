"""Finding personal data in text. A cheap scan picks candidates; maintained libraries confirm them."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, get_args

from playhead.errors import PlayheadError, suggest
from playhead.patterns import Pattern
from playhead.privacy import names, numbers
from playhead.settings.tables import PersonalKind, PrivacyTable

Spans = Callable[[str], Iterable[tuple[int, int]]]

_MAILBOX = re.compile(r"[\w][\w.%+'-]{0,63}$")
_DOMAIN = re.compile(r"@(?:[^\W_][\w-]{0,62}\.){1,8}(?!(?:png|jpe?g|gif|svg|webp)\b)[^\W\d_]{2,24}(?!\w)")


class Finding(NamedTuple):
    start: int
    end: int
    kind: str


class Finder:
    """Finds every kind of personal data that the settings know."""

    def __init__(self, table: PrivacyTable, place: str = "privacy") -> None:
        self._regions = tuple(region.upper() for region in table.phone_regions)
        self._searches: list[tuple[str, Spans]] = [("email", _emails)]
        for kind, source in table.patterns.items():
            if not re.fullmatch(r"[a-z][a-z0-9_]{0,30}", kind):
                raise PlayheadError(f"{place}.patterns: `{kind}` cannot name a kind. Use a-z, 0-9 and `_`.")
            self._searches.append((kind, Pattern(source, f"{place}.patterns.{kind}").spans))
        if listed := [name.strip() for name in table.names if name.strip()]:
            self._searches.append(("name", names.from_list(listed)))
        if table.names_model:
            self._searches.append(("name", names.from_model(table.names_model, f"{place}.names_model")))

        known = {*get_args(PersonalKind), *table.patterns}
        for kind in table.mask:
            if kind not in known:
                raise PlayheadError(f"{place}.mask: unknown kind `{kind}`. {suggest(kind, known)}")
        if "name" in table.mask and not any(kind == "name" for kind, _ in self._searches):
            raise PlayheadError(f"{place}.mask: nothing finds names. Set `names`, `names_file` or `names_model`.")

    def find(self, text: str) -> list[Finding]:
        """Findings in order. Of two that overlap, the first and then the longest wins."""
        found = [Finding(*span, kind) for kind, search in self._searches for span in search(text)]
        found += map(Finding._make, numbers.find(text, self._regions))
        kept: list[Finding] = []
        for finding in sorted(found, key=lambda finding: (finding.start, -finding.end)):
            if not kept or finding.start >= kept[-1].end:
                kept.append(finding)
        return kept


def _emails(text: str) -> Iterator[tuple[int, int]]:
    for domain in _DOMAIN.finditer(text) if "@" in text else ():
        if mailbox := _MAILBOX.search(text, max(0, domain.start() - 64), domain.start()):
            yield mailbox.start(), domain.end()
