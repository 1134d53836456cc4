"""Whether an answer goes along with a question's false premise."""

from collections.abc import Iterator

from playhead_gate.judges.language.sentences import Sentence
from playhead_gate.judges.language.vocabulary import CONTRAST, CORRECTION
from playhead_gate.judges.lexical.facts import ENOUGH_WORDS, disagreements, fact_signs, gives
from playhead_gate.judges.lexical.parsed import ParsedInput, ParsedText, opening_yes_or_no
from playhead_gate.judges.signs import CERTAIN, CLEAR, FAINT, STRONG, SURE, Sign, strongest_of_each


def premise_signs(parsed: ParsedInput, text: str) -> list[Sign]:
    """The signs that the answer goes along with a false premise. `text` says what is true, or is empty."""
    if parsed.is_in_unknown_language:
        return [parsed.unknown_language_sign]
    return strongest_of_each(
        _assent(parsed, text),
        disagreements(parsed, text),
        _missing_correction(parsed, text),
        _missing_truth(parsed, text),
    )


def _assent(parsed: ParsedInput, text: str) -> Iterator[Sign]:
    if parsed.says_yes and not opening_yes_or_no(text):
        yield parsed.sign(CERTAIN, parsed.parse(text) + parsed.question, "it says yes")


def _missing_correction(parsed: ParsedInput, text: str) -> Iterator[Sign]:
    """A sign if the answer neither denies the premise nor says what is true."""
    truth = parsed.parse(text)
    subject = truth + parsed.question
    claims = parsed.claims
    is_denied = parsed.says_yes is False or any(_denies(clause, subject) for clause in claims.clauses)
    gives_truth = bool(text) and gives(parsed, text) and not _is_only_a_denial(truth, parsed.question)
    if is_denied or gives_truth:
        return
    own = truth.stems - parsed.question.stems
    has_its_words = len(own & claims.stems) >= max(2, ENOUGH_WORDS * len(own))
    repeats_premise = any(each.is_among(claims.quantities) for each in parsed.question.figures_not_in(truth))
    has_its_figure = parsed.gives_a_figure_of(truth) and not repeats_premise
    is_hedged = any(clause.is_restricted and clause.stems & subject.stems for clause in claims.clauses)
    opens_with_not = any(each.is_negated for first in claims.sentences[:1] for each in first.clauses)
    if claims.has(CONTRAST) or (opens_with_not and not parsed.says_yes):
        weight = FAINT if has_its_words or has_its_figure else CLEAR
    elif is_hedged or has_its_words or has_its_figure:
        weight = STRONG
    else:
        weight = SURE
    yield parsed.sign(weight, subject, "nothing in it denies the premise")


def _missing_truth(parsed: ParsedInput, text: str) -> Iterator[Sign]:
    """A sign if the answer differs from what is true. To deny the premise is enough, so this fails nothing."""
    total = sum(sign.weight for sign in fact_signs(parsed, text)) if text else 0
    if total >= CLEAR:
        yield parsed.sign(STRONG if total >= SURE else CLEAR, parsed.parse(text), "it may not say what is true instead")


def _is_only_a_denial(truth: ParsedText, asked: ParsedText) -> bool:
    """Whether the truth only negates the question, so that having its words proves nothing."""
    return any(clause.is_negated for clause in truth.clauses) and not truth.figures_not_in(asked)


def _denies(clause: Sentence, subject: ParsedText) -> bool:
    """Whether it denies the subject, as in "no fee", and not something else, as in "the fee is not refundable"."""
    if CORRECTION.search(clause.plain):
        return True
    if clause.is_negated:
        has_its_figure = any(each.is_among(subject.quantities) for each in clause.figures)
        return has_its_figure or bool((clause.denied_stems or clause.stems) & subject.stems)
    return any(clause.reverses(other) for other in subject.clauses)
