"""Users' regular expressions, run under a time limit so that none can hang the proxy."""

from collections.abc import Callable
from typing import TypeVar

from playhead.errors import PlayheadError, RequestError

Result = TypeVar("Result")


class Pattern:
    """A user's regular expression. `location` says where it is written, for error messages."""

    def __init__(self, source: str, location: str) -> None:
        import regex

        self._location = location
        try:
            self._compiled = regex.compile(source)
        except regex.error as error:
            raise PlayheadError(f"{location}: `{source}` is not a regular expression ({error}). Correct it.") from None

    def is_in(self, text: str) -> bool:
        return self._with_time_limit(text, lambda limit: self._compiled.search(text, timeout=limit)) is not None

    def matches_all_of(self, text: str) -> bool:
        return self._with_time_limit(text, lambda limit: self._compiled.fullmatch(text, timeout=limit)) is not None

    def matches_nothing_in(self, text: str) -> bool:
        """Whether it finds an empty match somewhere in the text."""
        return any(not match[0] for match in self._compiled.finditer(text))

    def replace(self, text: str, replacement: str) -> str:
        return self._with_time_limit(text, lambda limit: self._compiled.sub(replacement, text, timeout=limit))

    def spans(self, text: str, group: int = 0) -> list[tuple[int, int]]:
        """Where each match lies, or its numbered group when the pattern has one."""
        group = min(group, self._compiled.groups)
        found = self._with_time_limit(text, lambda limit: list(self._compiled.finditer(text, timeout=limit)))
        return [match.span(group) for match in found if match.group(group)]

    def _with_time_limit(self, text: str, search: Callable[[float], Result]) -> Result:
        try:
            return search(0.25 + len(text) / 5e6)
        except TimeoutError:
            message = f"{self._location}: the pattern takes too long on this text. Remove its nested repetition."
            raise RequestError(400, "slow_pattern", message) from None
