"""People's names, from the user's list or from a local model."""

import re
from collections.abc import Callable, Iterator

from playhead.errors import PlayheadError

Search = Callable[[str], Iterator[tuple[int, int]]]

_WORD = re.compile(r"\w+")
# The models read 512 tokens at a time, and a token is never shorter than a character.
_WINDOW = re.compile(r"\S.{0,498}(?!\S)|\S{1,500}", re.DOTALL)


def from_list(names: list[str]) -> Search:
    """Whole words in any letter case. The cost does not grow with the list."""
    known = {tuple(_WORD.findall(name.casefold())) for name in names} - {()}
    first_words = {name[0] for name in known}
    longest = max(map(len, known), default=0)

    def search(text: str) -> Iterator[tuple[int, int]]:
        matches = list(_WORD.finditer(text))
        words = [match[0].casefold() for match in matches]
        for start, word in enumerate(words):
            for end in range(start + 1, min(start + longest, len(words)) + 1) if word in first_words else ():
                if tuple(words[start:end]) in known:
                    yield matches[start].start(), matches[end - 1].end()

    return search


def from_model(model: str, place: str) -> Search:
    try:
        from transformers import pipeline
    except ImportError:
        raise PlayheadError(f"{place}: this needs the `names` extra. Install Playhead with `[names]`.") from None
    try:
        recognise = pipeline("token-classification", model=model, aggregation_strategy="first")
    except (OSError, ValueError) as error:
        raise PlayheadError(f"{place}: `{model}` cannot be loaded. Name a model or its folder. ({error})") from None

    def search(text: str) -> Iterator[tuple[int, int]]:
        for window in _WINDOW.finditer(text):
            for entity in recognise(window[0].encode(errors="replace").decode()):
                if entity["entity_group"] in ("PER", "PERSON"):
                    yield window.start() + entity["start"], window.start() + entity["end"]

    return search
