"""Statements that share all their words but one, and so mean the opposite: "over $50" and "under $50"."""

import re
from collections.abc import Iterator

from playhead_gate.judges.language.sentences import Sentence
from playhead_gate.judges.lexical.parsed import ParsedText
from playhead_gate.judges.signs import STRONG, SURE, Sign

# A bound counts only before a number: "under Settings" is none.
_NUMBER = r"(?= (?:eur |usd )?\d)"
_PAIRS = [
    (re.compile(rf"\b(?:{one})\b"), re.compile(rf"\b(?:{other})\b"))
    for one, other in (
        (
            rf"(?:over|above|more than|at least|minimum of|plus de|au moins|au dela de|superieure?s? a){_NUMBER}",
            rf"(?:under|below|less than|fewer than|at most|up to|maximum of|moins de|au plus|inferieure?s? a){_NUMBER}",
        ),
        (rf"(?:before|avant(?: le)?){_NUMBER}", rf"(?:after|apres(?: le)?){_NUMBER}"),
        ("(?:days?|weeks?) (?:later|after)|lendemain|plus tard", "(?:days?|weeks?) (?:earlier|before)|veille|plus tot"),
        ("optional|facultati(?:f|ve)s?", "mandatory|required|compulsory|obligatoires?"),
        ("(?:is|are) open|ouverte?s?", "(?:is|are) closed|fermee?s?"),
        ("enabled|turned on|activee?s?", "disabled|turned off|desactivee?s?"),
        ("public|publique", "private|privee?s?"),
        ("automatic(?:ally)?|automatique(?:ment)?", "manual(?:ly)?|manuel(?:le(?:ment)?)?"),
        ("temporar(?:y|ily)|temporaire(?:ment)?", "permanent(?:ly)?|definiti(?:f|ve(?:ment)?)"),
    )
]


def opposite_words(claims: ParsedText, known: ParsedText) -> Iterator[Sign]:
    """A clause that takes one side, where all the known clauses on its subject that take a side take the other."""
    for clause in claims.clauses:
        for ours, theirs in (sides for pair in _PAIRS for sides in (pair, pair[::-1])):
            if (word := ours.search(clause.plain)) and not (theirs.search(clause.plain) or clause.is_negated):
                alike = [other.plain for other in known.clauses if _same_subject(clause, other, word[0])]
                if any(map(theirs.search, alike)) and not any(map(ours.search, alike)):
                    weight = SURE if len(claims.sentences) == 1 else STRONG
                    yield Sign(weight, clause.text, f'"{word[0]}" is the opposite of what holds')


def _same_subject(clause: Sentence, other: Sentence, word: str) -> bool:
    """Whether `other` has all the clause's words and figures. "Under $50 costs $5" agrees with "free over $50"."""
    own = clause.stems - clause.part(word).stems
    has_same_figures = all(each.is_among(other.quantities) for each in clause.figures)
    is_reversed_twice = other.is_negated or clause.reverses(other)
    return bool(own) and own <= other.stems and has_same_figures and not is_reversed_twice
