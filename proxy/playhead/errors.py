"""The errors that Playhead shows to people. Each message names the place and the cure."""

import difflib
from collections.abc import Iterable


class PlayheadError(Exception):
    """Bad usage, settings or input."""

    exit_code = 2


class UndecidedError(PlayheadError):
    """Something could not be checked, so it cannot be called a pass or a failure."""

    exit_code = 3


class CassetteMissError(UndecidedError):
    """A cassette did not hold a request that was made of it."""


class RequestError(PlayheadError):
    """A request that Playhead answers itself, in the provider's error shape."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.code = code


class MissError(RequestError):
    """A request that its cassette does not hold. `differences` says how it differs from the nearest take."""

    def __init__(self, message: str, differences: tuple[str, ...], in_full: str | None = None) -> None:
        super().__init__(400, "cassette_miss", message)
        self.differences = differences
        # The message names the first few differences. This one, for the log, has them all.
        self.in_full = in_full


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or lists them all."""
    choices = sorted(known)
    if nearest := difflib.get_close_matches(word, choices, n=1):
        return f"Did you mean `{nearest[0]}`?"
    return f"Use one of: {', '.join(choices)}." if choices else "None is defined."
