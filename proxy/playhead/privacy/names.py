"""People's names, from the user's list or from a local model."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from playhead.errors import PlayheadError
from playhead.words import without_accents

Search = Callable[[str], Iterable[tuple[int, int]]]

# Chinese and Japanese put no space between words, so each of their characters is one.
_WORD = re.compile(r"[\u3040-\u9fff]|(?:[^\W_\u3040-\u9fff]|[\u0300-\u036f])+")
# The models read 512 tokens at a time, and a token is never shorter than a character.
# A window ends with a sentence or a line where it can, so that it cuts no name in two.
_WINDOW = re.compile(r"\S.{0,498}(?:\Z|\n|(?<=[.!?])(?=\s))|\S.{0,498}(?!\S)|\S{1,500}", re.DOTALL)


def from_list(names: list[str]) -> Search:
    """Whole words in any letter case, with or without accents. The cost does not grow with the list."""
    known = {tuple(map(_folded, _WORD.findall(name))) for name in names} - {()}
    first_words = {name[0] for name in known}
    longest = max(map(len, known), default=0)

    def search(text: str) -> Iterator[tuple[int, int]]:
        matches = list(_WORD.finditer(text))
        words = [_folded(match[0]) for match in matches]
        for start, word in enumerate(words):
            for end in range(start + 1, min(start + longest, len(words)) + 1) if word in first_words else ():
                if tuple(words[start:end]) in known:
                    yield matches[start].start(), matches[end - 1].end()

    return search


def _folded(word: str) -> str:
    return without_accents(word.casefold())


def from_model(model: str, place: str) -> Search:
    try:
        from transformers import pipeline
    except ImportError:
        raise PlayheadError(f"{place}: this needs the `names` extra. Install Playhead with `[names]`.") from None
    try:
        recognise = pipeline("token-classification", model=model, aggregation_strategy="first")
    except (OSError, ValueError) as error:
        raise PlayheadError(f"{place}: `{model}` cannot be loaded. Name a model or its folder. ({error})") from None

    # A conversation is sent again with every turn, and the model is slow.
    @lru_cache(maxsize=4096)
    def people_in(window: str) -> list[tuple[int, int]]:
        entities = recognise(window.encode(errors="replace").decode())
        return [(each["start"], each["end"]) for each in entities if each["entity_group"] in ("PER", "PERSON")]

    def search(text: str) -> Iterator[tuple[int, int]]:
        for window in _WINDOW.finditer(text):
            yield from ((window.start() + start, window.start() + end) for start, end in people_in(window[0]))

    return search
