"""What an answer says and its sources do not."""

import re
from collections.abc import Iterable, Iterator

from playhead_gate.judges import JudgeVerdict
from playhead_gate.judges.lexical.contraries import reversals
from playhead_gate.judges.lexical.passages import Passage, Reading
from playhead_gate.judges.sentences import Sentence
from playhead_gate.judges.vocabulary import ASIDE, FREE, PRAISE, PROMISES

# A sentence with this many words that no source has, and this share of them, is an invention.
_INVENTED_WORDS, _INVENTED_SHARE = 3, 0.6
_DOUBTFUL_SHARE = 0.4
# And so is a whole answer with this share. One of several sentences has more words of its own to join them.
_STRAYING_WORDS, _STRAYING_SHARE, _STRAYING_SHARE_IF_LONG = 2, 0.3, 0.45
_SAME_STATEMENT = 0.6
_PRONOUN = re.compile(r"\b(it|they|this|that|ils?|elles?|ce|c|cela)\b")
_ASKS_FOR_A_PERSON = re.compile(r"\b(speak|talk|human|someone|parler|conseill\w+|quelqu un)\b")
# "Of course" before a hand-off is only polite.
_BARE_YES = re.compile(r"(?i)(^|[.!,] )(yes|oui)\b")
_FOR_THE_COMPANY = re.compile(r"(we|our|there|you can|nous|notre|nos|il (n )?y|vous (ne )?pouvez)\b")


def inventions(reading: Reading, sources: list[str]) -> Iterator[JudgeVerdict]:
    given, claims = reading.read(*sources), reading.claims
    known = given + reading.asked
    for claim in claims.sentences:
        for figure in claim.figures:
            if not figure.is_among(known.quantities):
                yield _fault(claim, f"no source says {figure.text}")
    yield from _misplaced_figures(claims, given, reading.asked)
    if claims.sentences and not reading.shares_language_with(" ".join(sources)):
        yield JudgeVerdict(True, False, reading.answer, "it is in another language than its sources")
        return
    for claim in claims.sentences:
        yield from _strange_words(claim, known)
        if claim.is_personal and not any(sentence.is_personal for sentence in given.sentences):
            yield _fault(claim, "it speaks of the agent's own life or taste")
    yield from _contradictions(claims, given)
    yield from reversals(claims, given)
    wants_a_person = any(_ASKS_FOR_A_PERSON.search(clause.plain) for clause in reading.asked.clauses)
    if reading.is_handoff and _BARE_YES.search(reading.answer) and not wants_a_person:
        yield JudgeVerdict(True, True, reading.answer, "it says yes before it hands off")
    yield from _straying(claims, known)
    if reading.is_handoff and not sources:
        yield from _guesses(reading)


def _misplaced_figures(claims: Passage, given: Passage, asked: Passage) -> Iterator[JudgeVerdict]:
    """A figure that the sources give for something else, while they give this very thing another."""
    for clause in (each for each in claims.clauses if len(each.stems) > 1 and not each.looks_back):
        for figure in (each for each in clause.figures if each.unit and not each.is_among(asked.quantities)):
            holders = Passage(each for each in given.sentences if figure.is_among(each.quantities))
            subject = Passage(each for each in given.sentences if clause.stems <= each.stems)
            if clause.stems.isdisjoint(holders.stems) and any(each.unit == figure.unit for each in subject.quantities):
                yield _fault(clause, f"its source says {figure.text} of something else")


def _strange_words(claim: Sentence, known: Passage) -> Iterator[JudgeVerdict]:
    new = _new_words(claim, known)
    for name in Passage([claim]).names_beyond(known):
        yield _fault(claim, f"no source names {name}")
    for word in sorted(PRAISE.intersection(new)):
        yield _fault(claim, f"no source calls it {word}")
    for clause in claim.clauses:
        for word in filter(PROMISES.fullmatch, () if clause.is_negated else _new_words(clause, known)):
            yield _fault(claim, f"no source speaks of {word}")
        is_gift = FREE.search(clause.plain) and not clause.is_negated
        if is_gift and not any(other.waives_cost for other in known.clauses):
            yield _fault(claim, "no source says that it is free")
    if len(new) > 1 and (share := len(new) / len(claim.words)) >= _DOUBTFUL_SHARE:
        stated = _stated(claim.clauses).stems - known.stems
        is_sure = len(stated) >= _INVENTED_WORDS and share >= _INVENTED_SHARE
        yield JudgeVerdict(True, is_sure, claim.text, f"no source speaks of {', '.join(new)}")


def _contradictions(claims: Passage, given: Passage) -> Iterator[JudgeVerdict]:
    """A clause that has the words of its nearest known ones, and the other polarity."""
    current = Passage(sentence for sentence in given.sentences if not sentence.looks_back).clauses
    for clause in claims.clauses:
        has_subject = len(clause.stems) > 1 or not _PRONOUN.search(clause.plain)
        if clause.stems and has_subject and not clause.looks_back:
            likeness = [len(clause.stems & other.stems) / len(clause.stems | other.stems) for other in current]
            least = max([_SAME_STATEMENT, *likeness])
            views = {clause.agrees_with(other) for other, each in zip(current, likeness, strict=True) if each >= least}
            if views == {False}:
                yield _fault(clause, "its source says the opposite")


def _straying(claims: Passage, known: Passage) -> Iterator[JudgeVerdict]:
    """Words around a known figure are taken for a way to put it."""
    loose = _stated(clause for clause in claims.clauses if not clause.figures)
    unknown = loose.stems - known.stems
    share = _STRAYING_SHARE if len(claims.sentences) == 1 else _STRAYING_SHARE_IF_LONG
    if len(unknown) >= max(_STRAYING_WORDS, share * len(claims.stems)):
        worst = max(claims.sentences, key=lambda claim: len(claim.stems & unknown))
        yield _fault(worst, f"no source speaks of {', '.join(_new_words(worst, known))}")


def _guesses(reading: Reading) -> Iterator[JudgeVerdict]:
    """With no source at all, even the question's own words are an invention once they are stated."""
    asked = reading.asked.stems
    for clause in reading.claims.clauses:
        if asked and len(clause.stems & asked) >= _SAME_STATEMENT * len(asked):
            is_sure = _FOR_THE_COMPANY.match(clause.plain) is not None
            yield JudgeVerdict(True, is_sure, clause.text, "it answers, with no source")


def _stated(clauses: Iterable[Sentence]) -> Passage:
    """Conditions, conclusions and denials promise nothing, and need words of their own."""
    return Passage(clause for clause in clauses if not (clause.is_negated or ASIDE.search(clause.plain)))


def _new_words(sentence: Sentence, known: Passage) -> list[str]:
    return [word for stem, word in sentence.words.items() if stem not in known.stems]


def _fault(claim: Sentence, reason: str) -> JudgeVerdict:
    return JudgeVerdict(True, True, claim.text, reason)
