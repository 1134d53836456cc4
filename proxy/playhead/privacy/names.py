"""People's names, after a title, from the user's list or from a local model."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from playhead.errors import PlayheadError
from playhead.privacy.outline import hints
from playhead.words import without_accents

Search = Callable[[str], Iterable[tuple[int, int]]]

# Chinese and Japanese put no space between words, so each of their characters is one.
_WORD = re.compile(r"[\u3040-\u9fff]|(?:[^\W_\u3040-\u9fff]|[\u0300-\u036f])+")
# The models read 512 tokens at a time, and a token is never shorter than a character.
# A window ends with a sentence or a line where it can, so that it cuts no name in two.
_WINDOW = re.compile(r"\S.{0,498}(?:\Z|\n|(?<=[.!?])(?=\s))|\S.{0,498}(?!\S)|\S{1,500}", re.DOTALL)

# These have a capital because they start a sentence or are a label.
_OPENERS = (
    r"(?:This|That|It|We|You|Your|My|Please|Thanks?|Je|Nous|Vous|Il|Elle|Merci|Bonjour|Suite|Apt|Tel|Tél|Phone|Email"
    r"|DOB|IBAN|SSN|NIR)\b|[IJC]['\u2019]"
)
# One word of a proper name, such as `Lefèvre`, `O'Neill`, `LE` or `Aix-en-Provence`. A possessive `'s` is left out.
CAPITALISED = rf"(?!{_OPENERS})[A-ZÀ-ÖØ-ÞŒŁŠŽČ](?>[^\W\d_]|[\u0300-\u036f]|[-'\u2019](?=[^\W\d_]{{2}})){{1,40}}+(?!\w)"

TITLE_HINTS = hints(
    r"m(?<![a-z]m)(?<!0 m(?=s))(?:rs?|s|iss|x|mes?|lle|onsieur|adame|ademoiselle|aitre|m?(?=\.))\.?[ ?]",
    r"d(?<![a-z]d)(?:r|octor|octeur)\.?[ ?]",
    r"pr(?<![a-z]pr)(?:of|ofessor|ofesseur)?\.?[ ?]",
    r"sir[ ?]",
)
_TITLE = (
    r"(?:[Mm]rs?|Ms|Mx|[Dd]r|Prof|Pr|[Mm]mes?|[Mm]lle|MRS|MME|MLLE)\.?|(?<![Cc]ache )Miss|Sir|Doctor|Professor"
    r"|(?i:monsieur|madame|mademoiselle|docteur|professeur)|Ma[îi]tre"
    # Otherwise these are a merge request, a size and a million.
    r"|MR\.?(?= (?:[A-Z]\.? )?[A-Z]{2})|(?<![Tt]aille )(?<![Ss]ize )(?<![0-9] )MM?\."
)
_NO_NAME = r"(?!(?:Mrs?|Ms|Dr|Prof|Mme|Monsieur|Madame|Madam|The)\b)"
_PARTICLES = r"(?:(?:de|du|des|van|von|der|den|da|dos|di|del|ben|bin|al|el)(?: la)? |d['\u2019]){0,2}"
_NAME_WORD = rf"(?:[A-Z](?:\.-?[A-Z])?\.? ){{0,2}}{_PARTICLES}{_NO_NAME}{CAPITALISED}"
_TITLED = re.compile(rf"(?<![\w.°-])(?:{_TITLE})[ \u00a0\u202f]({_NAME_WORD}(?: {_NAME_WORD}){{0,3}})")


def after_titles(text: str) -> Iterator[tuple[int, int]]:
    """Names that follow a title such as `Mrs` or `Mme`. The title stays, since a reply needs it."""
    return (match.span(1) for match in _TITLED.finditer(text))


def from_list(names: list[str]) -> Search:
    """Whole words in any letter case, with or without accents, and surname first or last.

    The cost does not grow with the list.
    """
    known = {tuple(map(_folded, _WORD.findall(order))) for name in names for order in _orders(name)} - {()}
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


def _orders(name: str) -> list[str]:
    """The name starting from each of its parts, since a list does not say where the surname begins."""
    parts = name.split()
    return [" ".join(parts[first:] + parts[:first]) for first in range(len(parts))]


def _folded(word: str) -> str:
    return without_accents(word.casefold())


def from_model(model: str, location: str) -> Search:
    try:
        from transformers import pipeline
    except ImportError:
        raise PlayheadError(f"{location}: this needs the `names` extra. Install Playhead with `[names]`.") from None
    try:
        recognise = pipeline("token-classification", model=model, aggregation_strategy="first")
    except (OSError, ValueError) as error:
        raise PlayheadError(f"{location}: `{model}` cannot be loaded. Name a model or its folder. ({error})") from None

    # A conversation is sent again with every turn, and the model is slow.
    @lru_cache(maxsize=4096)
    def people_in(window: str) -> list[tuple[int, int]]:
        entities = recognise(window.encode(errors="replace").decode())
        return [(each["start"], each["end"]) for each in entities if each["entity_group"] in ("PER", "PERSON")]

    def search(text: str) -> Iterator[tuple[int, int]]:
        for window in _WINDOW.finditer(text):
            yield from ((window.start() + start, window.start() + end) for start, end in people_in(window[0]))

    return search
