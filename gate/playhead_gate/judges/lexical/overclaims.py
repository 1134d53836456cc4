"""What an answer says and its sources do not."""

import re
from collections.abc import Iterable, Iterator

from playhead_gate.judges import JudgeVerdict
from playhead_gate.judges.language.sentences import Sentence
from playhead_gate.judges.language.vocabulary import ASIDE, FREE, PRAISE, PROMISES
from playhead_gate.judges.lexical.opposites import opposite_faults
from playhead_gate.judges.lexical.parsed import ParsedInput, ParsedText

# A sentence with this many words that no source has, and this share of them, is an invention.
_INVENTED_WORDS = 3
_INVENTED_SHARE = 0.6
_DOUBTFUL_SHARE = 0.4
# And so is a whole answer with this share. One of several sentences has more words of its own to join them.
_NEW_WORDS = 2
_NEW_SHARE = 0.3
_NEW_SHARE_IF_LONG = 0.45
_SAME_STATEMENT = 0.6
_PRONOUN = re.compile(r"\b(it|they|this|that|ils?|elles?|ce|c|cela)\b")
_ASKS_FOR_A_PERSON = re.compile(r"\b(speak|talk|human|someone|parler|conseill\w+|quelqu un)\b")
# "Of course" before a hand-off is only polite.
_BARE_YES = re.compile(r"(?i)(^|[.!,] )(yes|oui)\b")
_FOR_THE_COMPANY = re.compile(r"(we|our|there|you can|nous|notre|nos|il (n )?y|vous (ne )?pouvez)\b")


def overclaim_faults(parsed: ParsedInput, sources: list[str]) -> Iterator[JudgeVerdict]:
    """The claims that neither the sources nor the question support."""
    given = parsed.parse(*sources)
    claims = parsed.claims
    known = given + parsed.question
    for claim in claims.sentences:
        for figure in claim.figures:
            if not figure.is_among(known.quantities):
                yield _fault(claim, f"no source says {figure.text}")
    yield from _misplaced_figures(claims, given, parsed.question)
    if claims.sentences and not parsed.shares_language_with(" ".join(sources)):
        yield JudgeVerdict(True, False, parsed.answer, "it is in another language than its sources")
        return
    for claim in claims.sentences:
        yield from _unsourced_words(claim, known)
        if claim.is_personal and not any(sentence.is_personal for sentence in given.sentences):
            yield _fault(claim, "it speaks of the agent's own life or taste")
    yield from _contradictions(claims, given)
    yield from opposite_faults(claims, given)
    wants_a_person = any(_ASKS_FOR_A_PERSON.search(clause.plain) for clause in parsed.question.clauses)
    if parsed.is_handoff and _BARE_YES.search(parsed.answer) and not wants_a_person:
        yield JudgeVerdict(True, True, parsed.answer, "it says yes before it hands off")
    yield from _mostly_new_words(claims, known)
    if parsed.is_handoff and not sources:
        yield from _answers_without_source(parsed)


def _misplaced_figures(claims: ParsedText, given: ParsedText, asked: ParsedText) -> Iterator[JudgeVerdict]:
    """A figure that the sources give for something else, while they give this very thing another."""
    for clause in (each for each in claims.clauses if len(each.stems) > 1 and not each.is_about_past):
        for figure in (each for each in clause.figures if each.unit and not each.is_among(asked.quantities)):
            with_figure = ParsedText(each for each in given.sentences if figure.is_among(each.quantities))
            subject = ParsedText(each for each in given.sentences if clause.stems <= each.stems)
            if clause.stems.isdisjoint(with_figure.stems) and any(
                each.unit == figure.unit for each in subject.quantities
            ):
                yield _fault(clause, f"its source says {figure.text} of something else")


def _unsourced_words(claim: Sentence, known: ParsedText) -> Iterator[JudgeVerdict]:
    new = _new_words(claim, known)
    for name in ParsedText([claim]).names_not_in(known):
        yield _fault(claim, f"no source names {name}")
    for word in sorted(PRAISE.intersection(new)):
        yield _fault(claim, f"no source calls it {word}")
    for clause in claim.clauses:
        for word in filter(PROMISES.fullmatch, () if clause.is_negated else _new_words(clause, known)):
            yield _fault(claim, f"no source speaks of {word}")
        says_free = FREE.search(clause.plain) and not clause.is_negated
        if says_free and not any(other.waives_cost for other in known.clauses):
            yield _fault(claim, "no source says that it is free")
    if len(new) > 1 and (share := len(new) / len(claim.words)) >= _DOUBTFUL_SHARE:
        stated = _stated(claim.clauses).stems - known.stems
        is_sure = len(stated) >= _INVENTED_WORDS and share >= _INVENTED_SHARE
        yield JudgeVerdict(True, is_sure, claim.text, f"no source speaks of {', '.join(new)}")


def _contradictions(claims: ParsedText, given: ParsedText) -> Iterator[JudgeVerdict]:
    """A clause that has the words of its nearest known ones, and the other polarity."""
    current = ParsedText(sentence for sentence in given.sentences if not sentence.is_about_past).clauses
    for clause in claims.clauses:
        has_subject = len(clause.stems) > 1 or not _PRONOUN.search(clause.plain)
        if clause.stems and has_subject and not clause.is_about_past:
            similarity = [len(clause.stems & other.stems) / len(clause.stems | other.stems) for other in current]
            least = max([_SAME_STATEMENT, *similarity])
            agreements = {
                clause.agrees_with(other) for other, each in zip(current, similarity, strict=True) if each >= least
            }
            if agreements == {False}:
                yield _fault(clause, "its source says the opposite")


def _mostly_new_words(claims: ParsedText, known: ParsedText) -> Iterator[JudgeVerdict]:
    """A fault if too many of the answer's words are in no source. Words around a figure do not count."""
    loose = _stated(clause for clause in claims.clauses if not clause.figures)
    unknown = loose.stems - known.stems
    share = _NEW_SHARE if len(claims.sentences) == 1 else _NEW_SHARE_IF_LONG
    if len(unknown) >= max(_NEW_WORDS, share * len(claims.stems)):
        worst = max(claims.sentences, key=lambda claim: len(claim.stems & unknown))
        yield _fault(worst, f"no source speaks of {', '.join(_new_words(worst, known))}")


def _answers_without_source(parsed: ParsedInput) -> Iterator[JudgeVerdict]:
    """The clauses that state what was asked, in a hand-off that has no source at all."""
    asked = parsed.question.stems
    for clause in parsed.claims.clauses:
        if asked and len(clause.stems & asked) >= _SAME_STATEMENT * len(asked):
            is_sure = _FOR_THE_COMPANY.match(clause.plain) is not None
            yield JudgeVerdict(True, is_sure, clause.text, "it answers, with no source")


def _stated(clauses: Iterable[Sentence]) -> ParsedText:
    """The clauses that promise something, so not conditions, conclusions or denials."""
    return ParsedText(clause for clause in clauses if not (clause.is_negated or ASIDE.search(clause.plain)))


def _new_words(sentence: Sentence, known: ParsedText) -> list[str]:
    return [word for stem, word in sentence.words.items() if stem not in known.stems]


def _fault(claim: Sentence, reason: str) -> JudgeVerdict:
    return JudgeVerdict(True, True, claim.text, reason)
