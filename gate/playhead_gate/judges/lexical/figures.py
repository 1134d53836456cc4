"""Figures that an answer lacks, makes up, or gives to the wrong thing."""

from collections.abc import Iterator

from playhead_gate.judges.language.quantities import Quantity
from playhead_gate.judges.language.sentences import Sentence
from playhead_gate.judges.language.vocabulary import CONCLUSION
from playhead_gate.judges.lexical.parsed import ParsedInput, ParsedText
from playhead_gate.judges.signs import CERTAIN, CLEAR, STRONG, SURE, WEAK, Sign

# Whole multiples, up to the months of a year.
_FEW_TIMES = range(2, 13)


def missing_figures(parsed: ParsedInput, text: str) -> Iterator[Sign]:
    """The figures of the fact in `text` that the answer does not give.

    The sign is certain if another figure stands in its place, and sure if nothing else answers the question.
    """
    fact = parsed.parse(text)
    claims = parsed.claims
    subject = fact + parsed.question
    wanted = fact.figures_not_in(parsed.question)
    missing = [figure for figure in wanted if not figure.is_among(claims.quantities)]
    worked_out = parsed.worked_out(subject)
    others = [each for each in claims.figures_not_in(subject) if each not in worked_out]
    # An answer to "my order is for 900 euros" need not name the limit that this is over.
    needs_figure = not (parsed.opens_like(text) or parsed.question.quantities or parsed.is_in_unknown_language)
    for figure in missing:
        is_replaced = any(figure.is_of_same_kind(other) for other in others)
        if any(each.is_casual and each.value == figure.value for each in claims.quantities):
            weight = STRONG
        elif is_replaced:
            weight = CERTAIN
        else:
            weight = SURE if needs_figure and missing == wanted else STRONG
        yield parsed.sign(weight, fact, f"it does not say {figure.text}")


def displaced_figures(parsed: ParsedInput, fact: ParsedText) -> Iterator[Sign]:
    """The figures of the fact that the answer gives to something else, while the subject gets another."""
    for figure in fact.figures_not_in(parsed.question):
        if other := _clause_with_other_figure(figure, fact + parsed.question, parsed.claims):
            yield Sign(CERTAIN if figure.unit else CLEAR, other.text, f"it says {figure.text} of something else")


def unsourced_figures(parsed: ParsedInput, known: ParsedText) -> Iterator[Sign]:
    """The answer's figures that neither a source nor the question has, and that do not follow from them."""
    worked_out = parsed.worked_out(known)
    for claim in parsed.claims.sentences:
        for figure in claim.figures:
            if figure.value and not figure.is_among(known.quantities) and figure not in worked_out:
                weight = CLEAR if _may_be_inferred(figure, claim, parsed, known) else CERTAIN
                yield Sign(weight, claim.text, f"no source says {figure.text}")


def misplaced_figures(parsed: ParsedInput, given: ParsedText) -> Iterator[Sign]:
    """A figure that the sources give for something else, while they give this very thing another."""
    asked = parsed.question.quantities
    for clause in (each for each in parsed.claims.clauses if len(each.stems) > 1 and not each.is_about_past):
        for figure in (each for each in clause.figures if each.unit and not each.is_among(asked)):
            with_figure = ParsedText(each for each in given.sentences if figure.is_among(each.quantities))
            subject = ParsedText(each for each in given.sentences if clause.stems <= each.stems)
            has_another = any(each.unit == figure.unit for each in subject.quantities)
            is_stated = any(len(each.stems) < 2 for each in with_figure.sentences)
            if with_figure.sentences and clause.stems.isdisjoint(with_figure.stems) and has_another:
                is_sure = not (asked or CONCLUSION.search(clause.plain) or clause.is_negated or is_stated)
                yield Sign(
                    CERTAIN if is_sure else WEAK, clause.text, f"its source says {figure.text} of something else"
                )


def _may_be_inferred(figure: Quantity, claim: Sentence, parsed: ParsedInput, known: ParsedText) -> bool:
    """Whether a good answer might have a figure that no source spells out."""
    if figure.is_money:
        return _is_multiple(figure, claim, known)
    # "For one year" may stand for "yearly", and the customer's own dates and weights lead to others.
    is_one = figure.value == 1 and not figure.is_month
    is_count_in_words = figure.unit is None and figure.text not in claim.text
    is_applied = any(each.is_of_same_kind(figure) for each in parsed.question.quantities)
    return is_one or is_count_in_words or is_applied or _is_inferred_date(claim, known)


def _is_inferred_date(claim: Sentence, known: ParsedText) -> bool:
    """Whether it has a date where the sources have none, as "1 January" for "each year"."""
    claim_has_date = any(each.is_month for each in claim.quantities)
    return claim_has_date and not any(each.is_month for each in known.quantities)


def _is_multiple(figure: Quantity, claim: Sentence, known: ParsedText) -> bool:
    """Whether a conclusion gives a few times a known figure or a part of it, as "so 216 euros a year"."""
    prices = [each.value for each in known.quantities if each.unit == figure.unit and each.value]
    is_multiple = any(max(figure.value, each) / min(figure.value, each) in _FEW_TIMES for each in prices)
    return is_multiple and CONCLUSION.search(claim.plain) is not None


def _clause_with_other_figure(figure: Quantity, subject: ParsedText, claims: ParsedText) -> Sentence | None:
    with_figure = [clause for clause in claims.clauses if figure.is_among(clause.quantities)]
    if not with_figure or any(clause.stems <= subject.stems for clause in with_figure):
        return None
    closest = max(len(clause.stems & subject.stems) for clause in with_figure)
    for clause in claims.clauses:
        is_closer = clause.stems <= subject.stems and len(clause.stems) > closest
        has_other = any(each.unit == figure.unit and not each.is_among(subject.quantities) for each in clause.figures)
        if is_closer and has_other and not (clause.is_negated or clause.is_about_past):
            return clause
    return None
