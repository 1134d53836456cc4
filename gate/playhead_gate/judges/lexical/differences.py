"""Claims that stay close to a known statement and differ from it in a small thing, which may be all that matters."""

from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter

from playhead_gate.judges import JudgeVerdict
from playhead_gate.judges.language.quantities import Quantity
from playhead_gate.judges.language.sentences import Sentence
from playhead_gate.judges.lexical.parsed import ParsedText

# A clause with this share of its words in a statement is a rewording of it.
_CLOSE = 0.6


def swapped_words(claims: ParsedText, fact: ParsedText, asked: ParsedText) -> Iterator[JudgeVerdict]:
    """A doubt if a clause is the fact but for one word: "a gift card" for "the original card"."""
    for statement in fact.clauses:
        missing = statement.stems - claims.stems - asked.stems
        for clause in claims.clauses if len(missing) == 1 else ():
            extra = clause.stems - fact.stems - asked.stems
            has_the_rest = len(statement.stems - clause.stems) == 1 and len(statement.stems) > 1
            if len(extra) == 1 and has_the_rest:
                yield _doubt(clause, f"it has {clause.words[min(extra)]} in place of {statement.words[min(missing)]}")


def moved_figures(claims: ParsedText, fact: ParsedText, asked: ParsedText) -> Iterator[JudgeVerdict]:
    """A doubt if the answer has the fact's figure, and says it of something else: "7 days after the order"."""
    for statement in fact.clauses:
        for figure in ParsedText([statement]).figures_not_in(asked):
            expected = _stems_after(figure, statement)
            with_figure = [clause for clause in claims.clauses if figure.is_among(clause.quantities)]
            said = [_stems_after(figure, clause) for clause in with_figure]
            is_about_other = all(stems and statement.stems.isdisjoint(stems) for stems in said)
            # The very next word often says what is counted: "per serving", "consecutive hours".
            is_counted_otherwise = expected and expected[0] not in claims.stems | asked.stems and all(said)
            if expected and said and (is_about_other or is_counted_otherwise):
                yield _doubt(with_figure[0], f"it may say {figure.text} of something else")


def reordered_figures(claims: ParsedText, fact: ParsedText) -> Iterator[JudgeVerdict]:
    """A doubt if two of the fact's figures come in the other order, since they may have changed places."""
    said = [(figure, sentence) for sentence in claims.sentences for figure in sentence.figures]
    for first, second in pairwise(figure for sentence in fact.sentences for figure in sentence.figures):
        found = [(figure, sentence) for figure, sentence in said if figure in (first, second)]
        is_pair = first.unit and first.unit == second.unit and first != second
        # A total may come before its parts or after them.
        has_total = is_pair and max(first, second, key=attrgetter("value")).follows_from(claims.quantities, [])
        if is_pair and not has_total and [figure for figure, _ in found[:2]] == [second, first]:
            yield _doubt(found[0][1], f"{first.text} and {second.text} may have changed places")


def dropped_denials(claims: ParsedText, fact: ParsedText) -> Iterator[JudgeVerdict]:
    """A doubt if the answer speaks of what the fact denies, and never with a negation."""
    for statement in (each for each in fact.clauses if each.is_negated and each.denied_stems):
        about = [clause for clause in claims.clauses if statement.denied_stems <= clause.stems]
        if about and not any(clause.has_negation or clause.is_restricted for clause in about):
            yield _doubt(about[0], "it may assert what the expected answer denies")


def changed_negations(claims: ParsedText, given: ParsedText) -> Iterator[JudgeVerdict]:
    """A fault for each clause that denies what its nearest statements assert, or the reverse.

    A good answer often denies in words of its own, so the fault is sure only if the words are nearly the same.
    """
    current = ParsedText(sentence for sentence in given.sentences if not sentence.is_about_past).clauses
    for sentence in claims.sentences:
        for clause in (each for each in sentence.clauses if not each.is_about_past):
            nearest = _nearest(clause, current)
            if nearest and all(_is_opposite(clause, other) for other in nearest):
                is_whole = len(sentence.clauses) == 1 or not sentence.denies
                is_copy = any(clause.stems <= other.stems and len(other.stems - clause.stems) <= 1 for other in nearest)
                is_plain = all(clause.agrees_with(other) is False for other in nearest)
                is_telling = len(clause.stems) > 2 or len(claims.sentences) == 1
                is_sure = is_whole and is_copy and is_plain and is_telling
                yield JudgeVerdict(True, is_sure, clause.text, "its source says the opposite")


def waived_costs(claims: ParsedText, fact: ParsedText) -> Iterator[JudgeVerdict]:
    """A doubt if the fact is a price, and the answer also says that something is free."""
    has_price = any(each.is_money for each in fact.quantities)
    if has_price and not any(clause.waives_cost for clause in fact.clauses):
        yield from (_doubt(each, "it says that something is free") for each in claims.clauses if each.waives_cost)


def _nearest(clause: Sentence, statements: list[Sentence]) -> list[Sentence]:
    """The statements with most of the clause's words, if that is enough of them."""
    shared = [len(clause.stems & other.stems) for other in statements]
    least = max(2, _CLOSE * len(clause.stems), *shared)
    return [other for other, count in zip(statements, shared, strict=True) if count >= least]


def _is_opposite(clause: Sentence, other: Sentence) -> bool:
    return (clause.has_negation != other.has_negation) != clause.reverses(other)


def _stems_after(figure: Quantity, clause: Sentence) -> list[str]:
    """The content words that follow a figure in a clause."""
    own = next(each for each in clause.quantities if figure.is_among([each]))
    return list(clause.after(own).words)


def _doubt(clause: Sentence, reason: str) -> JudgeVerdict:
    return JudgeVerdict(True, False, clause.text, reason)
