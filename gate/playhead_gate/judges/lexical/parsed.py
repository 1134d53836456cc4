"""A judge's input as sentences, clauses and stems."""

from collections.abc import Iterable
from functools import cached_property

from playhead.words import folded
from playhead_gate.judges import JudgeInput, JudgeVerdict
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

    def opens_like(self, text: str) -> bool:
        """Whether the answer and the text both open with a yes, or both with a no."""
        return self.says_yes is not None and self.says_yes == opening_yes_or_no(text)

    def gives_a_figure_of(self, fact: ParsedText) -> bool:
        """Whether the answer has one of the fact's figures that the question does not already give."""
        return any(each.is_among(self.claims.quantities) for each in fact.figures_not_in(self.question))

    def is_worked_out(self, figure: Quantity, known: ParsedText) -> bool:
        """Whether the answer may have reached a figure by arithmetic, from the question's figures or its own."""
        sourced = [each for each in self.claims.quantities if each.is_among(known.quantities)]
        mentioned = [*self.question.quantities, *sourced]
        return figure.follows_from(mentioned, []) or figure.follows_from(self.question.quantities, known.quantities)

    def parse(self, *texts: str) -> ParsedText:
        language = self._language(" ".join(texts))
        return ParsedText(sentence for text in texts for sentence in sentences_in(text, language))

    def shares_language_with(self, text: str) -> bool:
        shortest = min(len(self.answer.split()), len(text.split()))
        return shortest < WORDS_TO_TELL_LANGUAGE or language_of(self.answer) is language_of(text)

    def fault(self, reason: str, about: ParsedText, *, is_sure: bool = True) -> JudgeVerdict:
        """A fault that quotes the claim nearest to `about`."""
        nearest = max(self.claims.sentences, key=lambda claim: len(claim.stems & about.stems), default=None)
        return JudgeVerdict(True, is_sure, nearest.text if nearest else self.answer, reason)

    def _language(self, text: str) -> Language:
        is_long_enough = len(text.split()) >= WORDS_TO_TELL_LANGUAGE
        return language_of(text if is_long_enough else f"{self._question_text} {self.answer}")


def opening_yes_or_no(text: str) -> bool | None:
    """The bare yes or no that opens an answer, after any greeting."""
    openings = (clause.plain for sentence in sentences_in(text)[:3] for clause in sentence.clauses[:2])
    return next((bool(YES.fullmatch(each)) for each in openings if YES.fullmatch(each) or NO.fullmatch(each)), None)
