"""Claims that stay close to a known statement and differ from it in a small thing, which may be all that matters."""

import re
from collections.abc import Iterator
from itertools import pairwise

from playhead_gate.judges.language.quantities import Quantity
from playhead_gate.judges.language.sentences import Sentence
from playhead_gate.judges.language.vocabulary import EVERY_CASE
from playhead_gate.judges.lexical.parsed import ParsedText
from playhead_gate.judges.signs import CLEAR, FAINT, STRONG, SURE, WEAK, Sign

# A clause with this share of its words in a statement is a rewording of it.
_CLOSE = 0.6
# How a figure is counted. The group has the words that say so.
_PER_WHAT = re.compile(r"\b(?:per|par|each|chaque) (?=(\w+))")
_FROM_WHEN = re.compile(r"\b(?:after|from|days of|apres|des|suivant|(?:compter|partir) d\w) (?=(.*))")
_WHICH_DAYS = re.compile(r"\b(business|working|calendar|ouvr\w+|calendaires?)\b")
_LIST_LINK = re.compile(r"(\w+) (?:and|or|et|ou|ainsi que|de meme que) (?=((?:\w+ ?){1,4}))")


def swapped_words(claims: ParsedText, fact: ParsedText, asked: ParsedText) -> Iterator[Sign]:
    """A sign if a clause is the fact but for one word: "a gift card" for "the original card"."""
    for statement in fact.clauses:
        missing = statement.stems - claims.stems - asked.stems
        if len(missing) != 1:
            continue
        for clause in claims.clauses:
            extra = clause.stems - fact.stems - asked.stems
            has_the_rest = len(statement.stems - clause.stems) == 1 and len(statement.stems) > 1
            if len(extra) == 1 and has_the_rest:
                reason = f"it has {clause.words[min(extra)]} in place of {statement.words[min(missing)]}"
                yield Sign(CLEAR, clause.text, reason)


def moved_figures(claims: ParsedText, fact: ParsedText, asked: ParsedText) -> Iterator[Sign]:
    """A sign if the answer has the fact's figure, and says it of something else: "7 days after the order"."""
    for statement in fact.clauses:
        for figure in ParsedText([statement]).figures_not_in(asked):
            expected = _stems_after(figure, statement)
            with_figure = [clause for clause in claims.clauses if figure.is_among(clause.quantities)]
            said = [_stems_after(figure, clause) for clause in with_figure]
            is_about_other = all(stems and statement.stems.isdisjoint(stems) for stems in said)
            # The very next word often says what is counted: "per serving", "consecutive hours".
            is_counted_otherwise = expected and expected[0] not in claims.stems | asked.stems and all(said)
            if expected and said and (is_about_other or is_counted_otherwise):
                yield Sign(FAINT, with_figure[0].text, f"it may say {figure.text} of something else")


def counted_otherwise(claims: ParsedText, fact: ParsedText, asked: ParsedText) -> Iterator[Sign]:
    """A sign if the fact's figure is counted in another way: "per ticket" for "per booking", or for a flat fee."""
    for figure in fact.figures_not_in(asked):
        for clause in (each for each in claims.clauses if figure.is_among(each.quantities)):
            reason = f"it may count {figure.text} in another way"
            for counting in (_PER_WHAT, _FROM_WHEN, _WHICH_DAYS):
                expected = _counted_by(counting, figure, fact)
                said = _counted_by(counting, figure, claims)
                if expected and said and expected.isdisjoint(said):
                    yield Sign(STRONG, clause.text, reason)
                elif counting is _PER_WHAT and not expected and said - fact.stems - asked.stems:
                    yield Sign(WEAK, clause.text, reason)


def longer_lists(claims: ParsedText, fact: ParsedText, asked: ParsedText) -> Iterator[Sign]:
    """A sign if the answer adds to what the fact names: "by phone or email" for "by phone"."""
    for claim in (each for each in claims.sentences if not each.has_negation):
        for link in _LIST_LINK.finditer(claim.plain):
            added = claim.part(link[2]).words
            first = next(iter(added), None)
            if first and first not in fact.stems | asked.stems and claim.part(link[1]).stems & fact.stems:
                yield Sign(CLEAR, claim.text, f"it adds {added[first]} to what is expected")


def dropped_conditions(claims: ParsedText, fact: ParsedText, asked: ParsedText) -> Iterator[Sign]:
    """A sign if the answer holds for all cases, and lacks a word of the fact, which may be its condition."""
    if fact.stems - claims.stems - asked.stems and not fact.has(EVERY_CASE):
        for claim in claims.nearest(fact).sentences:
            if (word := EVERY_CASE.search(claim.plain)) and not claim.has_negation:
                yield Sign(STRONG, claim.text, f'"{word[0]}" may go further than what is expected')


def reordered_figures(claims: ParsedText, fact: ParsedText) -> Iterator[Sign]:
    """A sign if two of the fact's figures come in the other order, since they may have changed places."""
    said = [(figure, sentence) for sentence in claims.sentences for figure in sentence.figures]
    for first, second in pairwise(figure for sentence in fact.sentences for figure in sentence.figures):
        found = [(figure, sentence) for figure, sentence in said if figure in (first, second)]
        is_pair = first.unit and first.unit == second.unit and first != second
        # A total may come before its parts or after them.
        others = [each.value for each in claims.quantities if each not in (first, second)]
        smaller, larger = sorted((first.value, second.value))
        has_total = any(larger in (smaller + other, smaller * other) for other in others)
        if is_pair and not has_total and [figure for figure, _ in found[:2]] == [second, first]:
            yield Sign(STRONG, found[0][1].text, f"{first.text} and {second.text} may have changed places")


def dropped_denials(claims: ParsedText, fact: ParsedText) -> Iterator[Sign]:
    """A sign if the answer speaks of what the fact denies, and never with a negation."""
    for statement in (each for each in fact.clauses if each.is_negated and each.denied_stems):
        about = [clause for clause in claims.clauses if statement.denied_stems <= clause.stems]
        if about and not any(clause.has_negation or clause.is_restricted for clause in about):
            yield Sign(STRONG, about[0].text, "it may assert what the expected answer denies")


def added_denials(claims: ParsedText, fact: ParsedText) -> Iterator[Sign]:
    """A sign if the fact denies nothing, and the answer denies one of its words."""
    if not any(clause.denies or clause.has_negation for clause in fact.clauses):
        for clause in (each for each in claims.clauses if each.is_negated):
            if len(clause.denied_stems & fact.stems) >= max(1, _CLOSE * len(clause.denied_stems)):
                yield Sign(WEAK, clause.text, "it may deny what the expected answer asserts")


def changed_negations(claims: ParsedText, given: ParsedText) -> Iterator[Sign]:
    """A sign for each clause that denies what its nearest statements assert, or the reverse.

    A good answer often denies in words of its own, so the sign is sure only if the words are nearly the same.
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
                yield Sign(SURE if is_sure else WEAK, clause.text, "its source says the opposite")


def asserted_denials(claims: ParsedText, given: ParsedText) -> Iterator[Sign]:
    """A sign if the answer speaks, with no denial, of something that the sources name only to deny it."""
    asserted = ParsedText(clause for clause in given.clauses if not clause.has_negation).stems
    for claim in (each for each in claims.sentences if not each.denies):
        denied = ParsedText(clause for clause in given.nearest(claim, 3).clauses if clause.is_negated).stems - asserted
        for stem in sorted(claim.stems & denied):
            yield Sign(CLEAR, claim.text, f"its source speaks of {claim.words[stem]} only to deny it")


def waived_costs(claims: ParsedText, fact: ParsedText) -> Iterator[Sign]:
    """A sign if the fact is a price, and the answer also says that something is free."""
    has_price = any(each.is_money for each in fact.quantities)
    if has_price and not any(clause.waives_cost for clause in fact.clauses):
        for clause in (each for each in claims.clauses if each.waives_cost):
            yield Sign(WEAK, clause.text, "it says that something is free")


def _nearest(clause: Sentence, statements: list[Sentence]) -> list[Sentence]:
    """The statements with most of the clause's words, if that is enough of them."""
    shared = [len(clause.stems & other.stems) for other in statements]
    least = max(2, _CLOSE * len(clause.stems), *shared)
    return [other for other, count in zip(statements, shared, strict=True) if count >= least]


def _is_opposite(clause: Sentence, other: Sentence) -> bool:
    return (clause.has_negation != other.has_negation) != clause.reverses(other)


def _counted_by(counting: re.Pattern[str], figure: Quantity, text: ParsedText) -> set[str]:
    """The first words of each such phrase in the clauses that have the figure."""
    clauses = [clause for clause in text.clauses if figure.is_among(clause.quantities)]
    phrases = [clause.part(phrase) for clause in clauses for phrase in counting.findall(clause.plain)]
    # A unit has no stem, so its first letters stand for one.
    return {stem for phrase in phrases for stem in list(phrase.words)[:2] or [phrase.plain[:3]]}


def _stems_after(figure: Quantity, clause: Sentence) -> list[str]:
    """The content words that follow a figure in a clause."""
    own = next(each for each in clause.quantities if figure.is_among([each]))
    return list(clause.after(own).words)
