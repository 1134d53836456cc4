"""A judge's input as sentences, clauses and stems."""

import re
from collections.abc import Iterable
from functools import cached_property

from playhead.words import folded
from playhead_gate.judges import JudgeInput
from playhead_gate.judges.language.quantities import Quantity
from playhead_gate.judges.language.sentences import (
    WORDS_TO_TELL_LANGUAGE,
    Sentence,
    claims_in,
    function_word_share,
    is_english_or_french,
    language_of,
    sentences_in,
)
from playhead_gate.judges.language.vocabulary import ASSENT, NO, YES, Language
from playhead_gate.judges.signs import CLEAR, Sign

_FEW_FUNCTION_WORDS = 0.25


class ParsedText:
    """Several sentences taken together: a question, a fact, an answer or its sources."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self.sentences = list(sentences)
        self.clauses = [clause for sentence in self.sentences for clause in sentence.clauses]
        self.stems = {stem for sentence in self.sentences for stem in sentence.words}

    def __add__(self, other: "ParsedText") -> "ParsedText":
        return ParsedText([*self.sentences, *other.sentences])

    @cached_property
    def quantities(self) -> list[Quantity]:
        return [quantity for sentence in self.sentences for quantity in sentence.quantities]

    def figures_not_in(self, known: "ParsedText") -> list[Quantity]:
        """Its quantities that `known` lacks. "One" and "un" are left out, as they are mostly not numbers."""
        counts = (each for each in self.quantities if each.value > 1 or not each.is_casual)
        return [each for each in counts if not each.is_among(known.quantities)]

    def names_not_in(self, known: "ParsedText") -> list[str]:
        names = ((name, sentence.language) for sentence in self.sentences for name in sentence.names)
        return [name for name, language in names if not known._has_name(name, language)]

    def words_lacking(self, sentence: Sentence) -> list[str]:
        """The content words of `sentence` that this text does not have."""
        return [word for stem, word in sentence.words.items() if stem not in self.stems]

    def nearest(self, other: "ParsedText | Sentence", count: int = 1) -> "ParsedText":
        """Its sentences that share the most words and figures with `other`."""

        def shared(sentence: Sentence) -> int:
            figures = [each for each in other.quantities if each.is_among(sentence.quantities)]
            return len(sentence.stems & other.stems) + len(figures)

        return ParsedText(sorted(self.sentences, key=shared, reverse=True)[:count])

    def has(self, pattern: re.Pattern[str]) -> bool:
        return any(pattern.search(sentence.plain) for sentence in self.sentences)

    def _has_name(self, name: str, language: Language) -> bool:
        is_address = "." in name
        return folded(name) in self._folded or (not is_address and Sentence(name, language, name).stems <= self.stems)

    @cached_property
    def _folded(self) -> str:
        return folded(" ".join(sentence.text for sentence in self.sentences))


class ParsedInput:
    """A question, and the claims of the answer to it."""

    def __init__(self, judge_input: JudgeInput) -> None:
        self._question_text = judge_input.question
        self.answer = judge_input.answer
        self.is_handoff = judge_input.is_handoff
        self.question = self.parse(judge_input.question)
        self.claims = ParsedText(claims_in(self.answer, self._language(self.answer), is_handoff=self.is_handoff))

    @cached_property
    def says_yes(self) -> bool | None:
        """Whether the answer opens with a yes or a no. "Of course" is a yes only when it is the whole answer."""
        is_assent = not self.claims.sentences and ASSENT.search(folded(self.answer))
        return True if is_assent else opening_yes_or_no(self.answer)

    @cached_property
    def is_in_unknown_language(self) -> bool:
        """Whether words tell nothing here. A terse answer shows no language, but has the question's words."""
        if not is_english_or_french(f"{self._question_text} {self.answer}"):
            return True
        is_strange = not is_english_or_french(self.answer) and function_word_share(self.answer) < _FEW_FUNCTION_WORDS
        return is_strange and 2 * len(self.claims.stems & self.question.stems) < len(self.claims.stems)

    @property
    def unknown_language_sign(self) -> Sign:
        """The sign that stands for all the rules on words, where they tell nothing."""
        return Sign(CLEAR, self.answer, "this judge reads only English and French")

    @cached_property
    def has_negation(self) -> bool:
        """Whether the answer has a no, a not, a without or an only."""
        return self.says_yes is False or any(each.has_negation or each.is_restricted for each in self.claims.clauses)

    @cached_property
    def denies_anything(self) -> bool:
        return self.has_negation or any(clause.denies for clause in self.claims.clauses)

    def opens_like(self, text: str) -> bool:
        """Whether the answer and the text both open with a yes, or both with a no."""
        return self.says_yes is not None and self.says_yes == opening_yes_or_no(text)

    def gives_a_figure_of(self, fact: ParsedText) -> bool:
        """Whether the answer has one of the fact's figures that the question does not already give."""
        return any(each.is_among(self.claims.quantities) for each in fact.figures_not_in(self.question))

    def worked_out(self, known: ParsedText) -> list[Quantity]:
        """The answer's figures that arithmetic gives, step by step, from the question's figures and its own."""
        asked = self.question.quantities
        sourced = [each for each in self.claims.quantities if each.is_among(known.quantities)]
        left = [each for each in self.claims.quantities if each not in sourced]
        found: list[Quantity] = []

        def follows(figure: Quantity) -> bool:
            from_own = figure.follows_from(asked + sourced + found, [])
            return from_own or figure.follows_from(asked + found, known.quantities)

        while step := [each for each in left if each not in found and follows(each)]:
            found += step
        return found

    def parse(self, *texts: str) -> ParsedText:
        language = self._language(" ".join(texts))
        return ParsedText(sentence for text in texts for sentence in sentences_in(text, language))

    def shares_language_with(self, text: str) -> bool:
        shortest = min(len(self.answer.split()), len(text.split()))
        return shortest < WORDS_TO_TELL_LANGUAGE or language_of(self.answer) is language_of(text)

    def sign(self, weight: int, about: ParsedText, reason: str) -> Sign:
        """A sign that quotes the claim nearest to `about`."""
        nearest = self.claims.nearest(about).sentences
        return Sign(weight, nearest[0].text if nearest else self.answer, reason)

    def _language(self, text: str) -> Language:
        is_long_enough = len(text.split()) >= WORDS_TO_TELL_LANGUAGE
        return language_of(text if is_long_enough else f"{self._question_text} {self.answer}")


def opening_yes_or_no(text: str) -> bool | None:
    """The bare yes or no that opens an answer, after any greeting."""
    openings = (clause.plain for sentence in sentences_in(text)[:3] for clause in sentence.clauses[:2])
    return next((bool(YES.fullmatch(each)) for each in openings if YES.fullmatch(each) or NO.fullmatch(each)), None)
