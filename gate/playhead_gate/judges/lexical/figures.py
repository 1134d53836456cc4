"""Figures that an answer lacks, makes up, or gives to the wrong thing."""

from collections.abc import Iterator

from playhead_gate.judges import JudgeVerdict
from playhead_gate.judges.language.quantities import Quantity
from playhead_gate.judges.language.sentences import Sentence
from playhead_gate.judges.language.vocabulary import CONCLUSION
from playhead_gate.judges.lexical.parsed import ParsedInput, ParsedText


def missing_figures(parsed: ParsedInput, text: str) -> Iterator[JudgeVerdict]:
    """The figures of the fact in `text` that the answer does not give.

    The fault is sure if another figure stands in its place, or if nothing else answers the question.
    """
    fact = parsed.parse(text)
    claims = parsed.claims
    subject = fact + parsed.question
    wanted = fact.figures_not_in(parsed.question)
    missing = [figure for figure in wanted if not figure.is_among(claims.quantities)]
    others = [each for each in claims.figures_not_in(subject) if not parsed.is_worked_out(each, subject)]
    # An answer to "my order is for 900 euros" need not name the limit that this is over.
    needs_figure = not (parsed.opens_like(text) or parsed.question.quantities or parsed.is_in_unknown_language)
    for figure in wanted:
        if figure in missing:
            is_replaced = any(figure.is_of_same_kind(other) for other in others)
            has_its_number = any(each.is_casual and each.value == figure.value for each in claims.quantities)
            is_sure = (is_replaced or (needs_figure and missing == wanted)) and not has_its_number
            yield parsed.fault(f"it does not say {figure.text}", fact, is_sure=is_sure)
        elif other := _clause_with_other_figure(figure, subject, claims):
            yield JudgeVerdict(True, figure.unit is not None, other.text, f"it says {figure.text} of something else")


def unsourced_figures(parsed: ParsedInput, sources: list[str]) -> Iterator[JudgeVerdict]:
    """The answer's figures that no source has, or has for something else."""
    given = parsed.parse(*sources)
    known = given + parsed.question
    for claim in parsed.claims.sentences:
        for figure in claim.figures:
            if figure.value and not figure.is_among(known.quantities) and not parsed.is_worked_out(figure, known):
                is_sure = not (_is_inferred_date(claim, known) or _is_multiple(figure, claim, known))
                yield JudgeVerdict(True, is_sure, claim.text, f"no source says {figure.text}")
    yield from _misplaced_figures(parsed.claims, given, parsed.question)


def _is_inferred_date(claim: Sentence, known: ParsedText) -> bool:
    """Whether it has a date where the sources have none, as "1 January" for "each year"."""
    has_date = [any(each.unit == "month of the year" for each in text.quantities) for text in (claim, known)]
    return has_date == [True, False]


def _is_multiple(figure: Quantity, claim: Sentence, known: ParsedText) -> bool:
    """Whether a conclusion gives a few times a known figure, as "so 216 euros a year"."""
    prices = [each for each in known.quantities if each.unit == figure.unit and each.value]
    is_multiple = any(figure.value / each.value in range(2, 13) for each in prices)
    return is_multiple and CONCLUSION.search(claim.plain) is not None


def _clause_with_other_figure(figure: Quantity, subject: ParsedText, claims: ParsedText) -> Sentence | None:
    """A clause that gives the subject another figure, while the expected figure goes to something else."""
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


def _misplaced_figures(claims: ParsedText, given: ParsedText, asked: ParsedText) -> Iterator[JudgeVerdict]:
    """A figure that the sources give for something else, while they give this very thing another."""
    for clause in (each for each in claims.clauses if len(each.stems) > 1 and not each.is_about_past):
        for figure in (each for each in clause.figures if each.unit and not each.is_among(asked.quantities)):
            with_figure = ParsedText(each for each in given.sentences if figure.is_among(each.quantities))
            subject = ParsedText(each for each in given.sentences if clause.stems <= each.stems)
            has_another = any(each.unit == figure.unit for each in subject.quantities)
            if with_figure.sentences and clause.stems.isdisjoint(with_figure.stems) and has_another:
                is_sure = not CONCLUSION.search(clause.plain)
                yield JudgeVerdict(True, is_sure, clause.text, f"its source says {figure.text} of something else")
