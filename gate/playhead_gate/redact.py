"""Keeping secrets and personal data out of reports and baselines."""

import os
import re

from playhead import jsonio
from playhead.audit.redact import Redactor
from playhead.jsonio import Json
from playhead.privacy.masking import Hide
from playhead.privacy.placeholders import placeholders_in
from playhead.privacy.scrubbing import Scrubber
from playhead_gate.baseline import BaselineCase
from playhead_gate.golden.cases import Case, digest

_LONGEST_IN_REPORT = 5000
_LONGEST_IN_BASELINE = 2000
# Where a baseline's answer may have been cut: the first release kept less.
_BASELINE_CUTS = (200, _LONGEST_IN_BASELINE)
CUT_MARK = "..."
# The end of a text that may be the first half of an address or a number, which masking would not know for one.
_LAST_VALUE = re.compile(r"(?:[+(]*\b[A-Z]*\d[A-Z\d ().+-]*)?[\w@.+-]*$", re.ASCII)
_SECRET_ENDINGS = ("_KEY", "_TOKEN", "_SECRET", "_PASSWORD")


def environment_scrubber() -> Scrubber:
    """A scrubber that knows the keys in the environment, which a crashing app may print."""
    return Scrubber(value for name, value in os.environ.items() if name.upper().endswith(_SECRET_ENDINGS))


class CaseRedactor:
    """Redacts one case's values under one numbering, which begins with the case's input and expectation."""

    def __init__(self, case: Case, scrubber: Scrubber, hide: Hide) -> None:
        self._scrubber = scrubber
        self._hide = hide
        # A field's name may be all that shows its value to be a secret.
        scrubber.value([case.input, case.expected])
        self.input = self.redact(case.display_input)
        self.expected = self.redact(case.expected)

    @property
    def numbering(self) -> str:
        """A digest that is equal wherever the same input and expectation were given the same placeholders."""
        return digest([self.input, self.expected])

    def redact(self, value: Json) -> Json:
        return jsonio.map_texts(self._scrubber.value(value), lambda text: _cut(self._hide(text), _LONGEST_IN_REPORT))

    def for_baseline(self, got: Json) -> tuple[Json, str | None]:
        """An answer as a baseline keeps it, and its `numbering` if it holds a placeholder."""
        kept = jsonio.map_texts(self._scrubber.value(got), lambda text: _cut(self._hide(text), _LONGEST_IN_BASELINE))
        return kept, self.numbering if _placeholders(kept) else None

    def from_baseline(self, got: Json) -> Json:
        """A baseline's answer as a report may show it. It may have been saved under settings that masked less."""

        def hide(text: str) -> str:
            if len(text) - len(CUT_MARK) in _BASELINE_CUTS and text.endswith(CUT_MARK):
                return _LAST_VALUE.sub("", self._hide(text.removesuffix(CUT_MARK))) + CUT_MARK
            return self._hide(text)

        return jsonio.map_texts(self._scrubber.value(got), hide)


class ReportRedactor:
    """Redacts cases' values as the log does, and the environment's keys too."""

    def __init__(self, redactor: Redactor) -> None:
        self._redactor = redactor
        self._scrubber = redactor.scrubber()
        self._scrubber.learn_keys(environment_scrubber().secrets)

    def for_case(self, case: Case, got: Json, before: BaselineCase | None = None) -> CaseRedactor:
        """The redactor of a case that is shown with this answer, and beside the baseline's if `before` is given.

        A baseline does not keep the values behind its placeholders. One that is known to stand for a value of the
        case's input or expectation is shared. Any other is given to no value of today's.
        """
        taken = _placeholders([case.display_input, case.expected, got])
        alone = self._passing_over(taken, case)
        if before is None or not (saved := _placeholders(before.got)):
            return alone
        if (before.input, before.expected, before.numbering) == (
            digest(case.input),
            digest(case.expected),
            alone.numbering,
        ):
            saved -= _placeholders([alone.input, alone.expected])
        return self._passing_over(taken | saved, case)

    def _passing_over(self, placeholders: set[str], case: Case) -> CaseRedactor:
        mask = self._redactor.hider(" ".join(placeholders))
        return CaseRedactor(case, self._scrubber, mask)


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[:longest] + CUT_MARK


def _placeholders(value: Json) -> set[str]:
    return set(placeholders_in(jsonio.dumps_text(value)))
