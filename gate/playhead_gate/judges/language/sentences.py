"""Text as sentences, each with its content words, its quantities and whether it denies something."""

import re
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import snowballstemmer
from text_to_num import alpha2digit

from playhead.words import folded
from playhead_gate.judges.language import vocabulary
from playhead_gate.judges.language.quantities import Quantity, quantities_in
from playhead_gate.judges.language.vocabulary import ENGLISH, FRENCH, Language

_SENTENCE_END = re.compile(r"(?<!\b[ap]\.m\.)(?<!\be\.g\.)(?<!\bi\.e\.)(?<=[.!?])[\"')\]]*\s+|\n\s*(?=[\W\dA-Z])")
_CLAUSE_END = re.compile(
    r"[;:!?]\s|,(?!\d)|[()\u2014]| - | (?=(?:and|et|but|mais|instead of|rather than|au lieu d\w*|et non)\b"
    r"(?! (?:a half|a quarter|demie?|quart)\b))"
)
_LIST_MARK = re.compile(r"(?im)^\s*(?:[-*#>\u2022]+|(?:step |etape |étape )?\d{1,2}[.):])\s+")
_REFERENCE = re.compile(r"(?i)\[\d+\]|\b(?:passages?|sources?|steps?|étapes?) \d(?:(?:,| and| et|, and) \d)*\b")
_ADDRESS = re.compile(
    r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+|\b(?:[a-z\d-]{2,63}\.){1,5}(?:com|org|net|io|fr|eu|example)\b(?:/[\w/-]*\w)?"
)
_CONTRACTIONS = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "n't": " not",
    "'m": " am",
    "'re": " are",
    "'ll": " will",
    "'ve": " have",
    "'d": " would",
    "that's": "that is",
}
_CONTRACTION = re.compile(rf"(?i)(?:{'|'.join(_CONTRACTIONS)})\b")
# Fewer words than this do not show their language.
WORDS_TO_TELL_LANGUAGE = 5
_UNIT_WORDS = frozenset(" ".join(vocabulary.UNITS.values()).split())


@dataclass(frozen=True)
class Sentence:
    """A sentence, or one clause of it. `text` is always the whole sentence, for quoting."""

    text: str
    language: Language
    # What is left of it without greetings and polite phrases.
    substance: str

    @cached_property
    def plain(self) -> str:
        return plain_words(self.substance)

    @cached_property
    def words(self) -> dict[str, str]:
        """Each content word, by its stem."""
        words = alpha2digit(self.plain, self.language.code, 0).split()
        content = (word for word in words if word not in self.language.function_words and not word[0].isdigit())
        content = (word for word in content if word not in _UNIT_WORDS and not vocabulary.NEGATION.fullmatch(word))
        found = {_stem(word, self.language): word for word in content if len(word) > 1}
        return {stem: word for stem, word in found.items() if stem not in _filler(self.language)}

    @property
    def stems(self) -> set[str]:
        return set(self.words)

    @cached_property
    def quantities(self) -> list[Quantity]:
        return quantities_in(_ADDRESS.sub(" ", self.substance), self.language)

    @property
    def figures(self) -> list[Quantity]:
        """The quantities that it asserts."""
        return [quantity for quantity in self.quantities if not quantity.is_casual]

    @cached_property
    def names(self) -> list[str]:
        """Addresses, and words whose capital is not the sentence's or a label's own."""
        capitals = re.findall(r"(?<=[a-zé,] )[A-Z][^\W\d_]{2,}", self.substance)
        return [
            *_ADDRESS.findall(self.substance),
            *(word for word in capitals if _stem(folded(word), self.language) in self.words),
        ]

    @property
    def nouns(self) -> dict[str, str]:
        """The content words that follow an article or a preposition, by their stems. Most of them are nouns."""
        return self.part(" ".join(vocabulary.AFTER_ARTICLE.findall(self.plain))).words

    @cached_property
    def clauses(self) -> list["Sentence"]:
        return [self.part(part) for part in _CLAUSE_END.split(self.substance) if folded(part)]

    @cached_property
    def _negation(self) -> re.Match[str] | None:
        return vocabulary.NEGATION.search(self.plain)

    @property
    def is_restricted(self) -> bool:
        """Whether it has an "only", an "if" or an "until", so that its words may hold or not."""
        has_limit = self._negation is not None and vocabulary.LIMIT.search(self.plain) is not None
        return has_limit or vocabulary.RESTRICTION.search(self.plain) is not None

    @property
    def has_negation(self) -> bool:
        """Whether it has a `not` or a `without`, even one that only sets a limit."""
        is_zero = any(not each.value for each in self.figures)
        return self._negation is not None or is_zero or vocabulary.WITHOUT.search(self.plain) is not None

    @property
    def is_negated(self) -> bool:
        return self._negation is not None and not vocabulary.LIMIT.search(self.plain)

    @property
    def denied_stems(self) -> set[str]:
        """The words after its `not`."""
        after = self.plain[self._negation.end() :] if self._negation else ""
        return self.part(after).stems

    def part(self, words: str) -> "Sentence":
        """Some of its words, to be read on their own."""
        return Sentence(self.text, self.language, words)

    def after(self, quantity: Quantity) -> "Sentence":
        """The words that follow one of its quantities."""
        in_digits = alpha2digit(self.plain, self.language.code, 0)
        return self.part(f" {in_digits} ".partition(f" {folded(quantity.text)} ")[2])

    @property
    def denies(self) -> bool:
        """Whether it negates, restricts, reverses or regrets anything."""
        return bool(self._negation or self.is_restricted or self._opposites or vocabulary.REGRET.search(self.plain))

    def agrees_with(self, other: "Sentence") -> bool | None:
        """Whether it agrees with another clause about the same thing. None if that cannot be told."""
        if self.is_restricted or other.is_restricted:
            return None
        agrees = (self.is_negated == other.is_negated) != self.reverses(other)
        # "The fee is not refundable" does not say that there is no fee.
        is_aside = any(a.denied_stems and a.denied_stems.isdisjoint(b.stems) for a, b in ((self, other), (other, self)))
        return None if is_aside else agrees

    @property
    def waives_cost(self) -> bool:
        return _stem("cout" if self.language is FRENCH else "cost", self.language) in self.words and self.denies

    def reverses(self, other: "Sentence") -> bool:
        """Whether one has the opposite of a word in the other, such as "free" and "costs"."""
        return bool((self._opposites ^ other._opposites) & self.stems & other.stems)

    @cached_property
    def _opposites(self) -> set[str]:
        opposites = _opposites(self.language)
        return {opposites[word] for word in self.plain.split() if word in opposites}

    @property
    def is_about_past(self) -> bool:
        return vocabulary.ABOUT_PAST.search(self.plain) is not None

    @property
    def is_personal(self) -> bool:
        return any(_is_about_self(clause.substance) for clause in self.clauses)


def language_of(text: str) -> Language:
    words = folded(text).split()
    english, french = (sum(word in language.function_words for word in words) for language in (ENGLISH, FRENCH))
    # A terse answer may have no function word at all.
    french += bool(re.search(r"(?i)[àâçèéêô]|\b(?:bonjour|merci|jours?|mois|\w+ez)\b", text)) and not english
    return FRENCH if french > english else ENGLISH


def function_word_share(text: str) -> float:
    """The share of a text's words that are English or French function words."""
    words = folded(text).split()
    return sum(word in ENGLISH.function_words or word in FRENCH.function_words for word in words) / max(1, len(words))


def is_english_or_french(text: str) -> bool:
    """Whether the text shows one of those languages, or is too short to show any."""
    words = [word for word in folded(text).split() if word.isalpha()]
    return len(words) < WORDS_TO_TELL_LANGUAGE or not vocabulary.TELLTALE_WORDS.isdisjoint(words)


@lru_cache(maxsize=512)
def sentences_in(text: str, language: Language | None = None) -> tuple[Sentence, ...]:
    language = language or language_of(text)
    parts = (" ".join(part.split()) for part in _SENTENCE_END.split(_LIST_MARK.sub("\n", text)))
    return tuple(Sentence(part, language, _REFERENCE.sub(" ", part)) for part in parts if folded(part))


def claims_in(answer: str, language: Language | None = None, *, is_handoff: bool = False) -> list[Sentence]:
    """The sentences that assert something. Questions, courtesies and handing over do not."""
    claims = []
    for sentence in sentences_in(answer, language):
        kept = [clause.substance for clause in sentence.clauses if not _is_courtesy(clause, is_handoff)]
        is_whole = len(kept) == len(sentence.clauses)
        claim = sentence if is_whole else sentence.part(", ".join(kept))
        if sentence.text.endswith("?") and not claim.figures:
            claim = sentence.part(", ".join(part for part in kept[:-1] if _is_about_self(part)))
        if claim.plain:
            claims.append(claim)
    return claims


def _is_about_self(text: str) -> bool:
    return vocabulary.PERSONAL.search(plain_words(text)) is not None


def _is_courtesy(clause: Sentence, is_handoff: bool) -> bool:
    """Whether a clause is only polite. One with a figure never is."""
    phrases = [vocabulary.COURTESY, vocabulary.HANDING_OVER]
    if is_handoff and (clause.is_negated or not vocabulary.FOR_THE_COMPANY.match(clause.plain)):
        phrases.append(vocabulary.WHO_ANSWERS)
    return any(phrase.search(clause.plain) for phrase in phrases) and not clause.figures


def plain_words(text: str) -> str:
    """The text folded and without contractions, as the vocabulary's patterns expect it."""
    text = re.sub(r" ?['\u2019] ?", "'", text).replace(" n't", "n't")
    plain = folded(_CONTRACTION.sub(lambda match: _CONTRACTIONS[match[0].lower()], text))
    plain = re.sub(r"\bgrace (?=(?:a|au|aux)\b)|\baujourd hui\b", "", plain)
    plain = re.sub(r"\bweekdays\b", "monday to friday", plain).replace("en semaine", "du lundi au vendredi")
    return re.sub(r"\b(?:feel|you are) free to (?!ask|reach|contact|get|write|reply)", "you can ", plain)


@lru_cache(maxsize=50_000)
def _stem(word: str, language: Language) -> str:
    stem = _bare_stem(word, language)
    return _opposites(language).get(word) or _synonyms(language).get(stem, stem)


def _bare_stem(word: str, language: Language) -> str:
    # Six letters join what the stemmer leaves apart, such as "produce" and "production".
    stem: str = snowballstemmer.stemmer(language.stemmer).stemWord(word)
    return stem[:6]


@cache
def _synonyms(language: Language) -> dict[str, str]:
    groups = [[_bare_stem(word, language) for word in group.split()] for group in language.synonyms.split("|")]
    return {stem: group[0] for group in groups for stem in group}


@cache
def _opposites(language: Language) -> dict[str, str]:
    """Each word, with the stem of the one that it reverses."""
    groups = [group.split() for group in language.opposites.split("|")]
    stems = [_bare_stem(group[0], language) for group in groups]
    return {
        word: _synonyms(language).get(stem, stem)
        for stem, group in zip(stems, groups, strict=True)
        for word in group[1:]
    }


@cache
def _filler(language: Language) -> frozenset[str]:
    return frozenset(_bare_stem(word, language) for word in language.filler.split()) - _synonyms(language).keys()
