"""Remembering a search's last few results. A text is searched several times on its way to a take or a report."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import TypeVar

Result = TypeVar("Result")

_LONGEST_TEXT = 4096
_MOST_TEXTS = 128


def remembering(search: Callable[..., Result]) -> Callable[..., Result]:
    """The search, whose first argument is the text. Nobody may change its results."""
    remembered = lru_cache(maxsize=_MOST_TEXTS)(search)

    def search_once(text: str, *more: Hashable) -> Result:
        return remembered(text, *more) if len(text) <= _LONGEST_TEXT else search(text, *more)

    return search_once
