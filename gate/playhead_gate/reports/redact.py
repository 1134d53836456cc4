"""Keeping secrets and personal data out of reports and baselines."""

import os
from collections.abc import Callable

from playhead.audit.redact import Redactor
from playhead.jsonio import Json
from playhead.privacy.secrets import Scrubber

_SECRET_ENDINGS = ("_KEY", "_TOKEN", "_SECRET", "_PASSWORD")


def environment_scrubber() -> Scrubber:
    """Knows the keys in the environment, which a crashing app may print."""
    return Scrubber(value for name, value in os.environ.items() if name.upper().endswith(_SECRET_ENDINGS))


class Hider:
    def __init__(self, policy: Redactor) -> None:
        self._policy = policy
        self._scrubber = environment_scrubber()

    def for_case(self, longest: int = 5000) -> Callable[[Json], Json]:
        """Within one case a value always gets the same placeholder, so expected and got can still be compared."""
        mask = self._policy.hider()

        def hide(value: Json) -> Json:
            if isinstance(value, dict):
                return {hide(name): hide(item) for name, item in value.items()}
            if isinstance(value, list):
                return list(map(hide, value))
            if not isinstance(value, str):
                return value
            text = mask(self._scrubber.text(value))
            return text if len(text) <= longest else f"{text[:longest]}..."

        return hide
