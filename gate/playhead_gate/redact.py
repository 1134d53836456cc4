"""Keeping secrets and personal data out of reports and baselines."""

import os
from collections.abc import Callable

from playhead.audit.redact import Redactor
from playhead.jsonio import Json
from playhead.privacy.secrets import Scrubber

_SECRET_ENDINGS = ("_KEY", "_TOKEN", "_SECRET", "_PASSWORD")


def environment_scrubber() -> Scrubber:
    """A scrubber that knows the keys in the environment, which a crashing app may print."""
    return Scrubber(value for name, value in os.environ.items() if name.upper().endswith(_SECRET_ENDINGS))


class ReportRedactor:
    """Redacts a case's values as the log does, and the environment's keys too."""

    def __init__(self, redactor: Redactor) -> None:
        self._redactor = redactor
        self._scrubber = environment_scrubber()

    def for_case(self, longest: int = 5000) -> Callable[[Json], Json]:
        """A function that redacts one case. A value keeps its placeholder, so expected and got can be compared."""
        mask = self._redactor.hider()

        def redact(value: Json) -> Json:
            if isinstance(value, dict):
                return {redact(name): redact(item) for name, item in value.items()}
            if isinstance(value, list):
                return list(map(redact, value))
            if not isinstance(value, str):
                return value
            text = mask(self._scrubber.text(value))
            return text if len(text) <= longest else f"{text[:longest]}..."

        return redact
