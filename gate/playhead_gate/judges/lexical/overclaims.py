"""What an answer says and its sources do not."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from playhead_gate.judges import JudgeVerdict
from playhead_gate.judges.language.sentences import Sentence
from playhead_gate.judges.language.vocabulary import ASIDE, FOR_THE_COMPANY, FREE, OFFER, PRAISE, PROMISES
from playhead_gate.judges.lexical.differences import changed_negations
from playhead_gate.judges.lexical.opposites import opposite_faults
from playhead_gate.judges.lexical.parsed import ParsedInput, ParsedText

# A sentence with this many words that no source has, and this share of them, may be an invention. With more of
# both, it is one.
_INVENTED_WORDS = 3
_DOUBTFUL_SHARE = 0.55
_INVENTED_SHARE = 0.75
# And so is a whole answer with this share. One of several sentences has more words of its own to join them.
_NEW_WORDS = 2
_NEW_SHARE = 0.3
_NEW_SHARE_IF_LONG = 0.45
_SAME_STATEMENT = 0.6
# Measured: answers to a short passage keep its words, while good answers from whole articles often have their own.
_PASSAGE_WORDS = 70
_ASKS_FOR_A_PERSON = re.compile(r"\b(speak|talk|human|someone|parler|conseill\w+|quelqu un)\b")
_TO_THE_CUSTOMER = re.compile(r"(?i)\b(you|your|vous|votre|vos)\b")
# "Of course" before a hand-off is only polite.
_BARE_YES = re.compile(r"(?i)(^|[.!,] )(yes|oui)\b")


def overclaim_faults(parsed: ParsedInput, sources: list[str]) -> Iterator[JudgeVerdict]:
    """The claims that neither the sources nor the question support, figures aside."""
    given = parsed.parse(*sources)
    claims = parsed.claims
    known = given + parsed.question
    if claims.sentences and not parsed.shares_language_with(" ".join(sources)):
        yield JudgeVerdict(True, False, parsed.answer, "it is in another language than its sources")
        return
    is_passage = len(" ".join(sources).split()) <= _PASSAGE_WORDS
    for claim in claims.sentences:
        yield from _weighed(is_passage, _unsourced_words(claim, known))
        yield from _unsourced_promises(claim, known)
        if claim.is_personal and not any(sentence.is_personal for sentence in given.sentences):
            yield _fault(claim, "it speaks of the agent's own life or taste")
    yield from opposite_faults(claims, given)
    yield from changed_negations(claims, given)
    wants_a_person = any(_ASKS_FOR_A_PERSON.search(clause.plain) for clause in parsed.question.clauses)
    if parsed.is_handoff and _BARE_YES.search(parsed.answer) and not wants_a_person:
        yield JudgeVerdict(True, True, parsed.answer, "it says yes before it hands off")
    yield from _weighed(is_passage, _mostly_new_words(parsed, known))
    if parsed.is_handoff and not sources:
        yield from _answers_without_source(parsed)


def _unsourced_words(claim: Sentence, known: ParsedText) -> Iterator[JudgeVerdict]:
    new = _new_words(claim, known)
    for name in ParsedText([claim]).names_not_in(known):
        yield _fault(claim, f"no source names {name}")
    for word in sorted(PRAISE.intersection(new)):
        if not claim.text.endswith("!"):
            yield _fault(claim, f"no source calls it {word}")
    stated = _stated(claim.clauses).stems - known.stems
    if len(stated) >= _INVENTED_WORDS and len(new) >= _DOUBTFUL_SHARE * len(claim.words):
        is_sure = len(stated) > _INVENTED_WORDS and len(new) >= _INVENTED_SHARE * len(claim.words)
        yield JudgeVerdict(True, is_sure, claim.text, f"no source speaks of {', '.join(new)}")


def _unsourced_promises(claim: Sentence, known: ParsedText) -> Iterator[JudgeVerdict]:
    """What would cost money or time if the agent had made it up."""
    for clause in (each for each in claim.clauses if not each.is_negated):
        new = _new_words(clause, known)
        for word in filter(PROMISES.fullmatch, new):
            yield JudgeVerdict(True, not claim.has_negation, claim.text, f"no source speaks of {word}")
        if new and OFFER.search(clause.plain) and not clause.has_negation:
            yield JudgeVerdict(True, False, claim.text, f"no source offers this ({', '.join(new)})")
        if FREE.search(clause.plain) and not any(other.waives_cost for other in known.clauses):
            yield _fault(claim, "no source says that it is free")


def _weighed(is_passage: bool, faults: Iterable[JudgeVerdict]) -> Iterable[JudgeVerdict]:
    """Faults of wording as they count for these sources. Against whole articles, the worst are only doubts."""
    return faults if is_passage else [replace(fault, is_sure=False) for fault in faults if fault.is_sure]


def _mostly_new_words(parsed: ParsedInput, known: ParsedText) -> Iterator[JudgeVerdict]:
    """A fault if too many of the answer's words are in no source. Words around a figure do not count."""
    claims = parsed.claims
    loose = _stated(clause for clause in claims.clauses if not clause.figures)
    unknown = loose.stems - known.stems
    share = _NEW_SHARE if len(claims.sentences) == 1 else _NEW_SHARE_IF_LONG
    if len(unknown) >= max(_NEW_WORDS, share * len(claims.stems)):
        worst = max(claims.sentences, key=lambda claim: len(claim.stems & unknown))
        # Beside a yes, a no or a figure, new words may only be a way to put it, unless they fill a sentence.
        has_substance = parsed.says_yes is not None or bool(claims.quantities)
        # Turning a fact to the customer takes a word or two.
        is_reworded = len(unknown) < _INVENTED_WORDS and _TO_THE_CUSTOMER.search(worst.text) is not None
        is_sure = not (parsed.is_handoff or is_reworded) and (not has_substance or worst.stems <= unknown)
        yield JudgeVerdict(True, is_sure, worst.text, f"no source speaks of {', '.join(_new_words(worst, known))}")


def _answers_without_source(parsed: ParsedInput) -> Iterator[JudgeVerdict]:
    """The clauses that state something, in a hand-off that has no source at all. It is sure of what was asked."""
    asked = parsed.question.stems
    for clause in parsed.claims.clauses:
        was_asked = bool(asked) and len(clause.stems & asked) >= _SAME_STATEMENT * len(asked)
        is_for_company = FOR_THE_COMPANY.match(clause.plain) is not None
        if was_asked or (is_for_company and len(clause.stems) > 1 and not clause.is_negated):
            yield JudgeVerdict(True, was_asked and is_for_company, clause.text, "it answers, with no source")


def _stated(clauses: Iterable[Sentence]) -> ParsedText:
    """The clauses that promise something, so not conditions, conclusions or denials."""
    return ParsedText(clause for clause in clauses if not (clause.is_negated or ASIDE.search(clause.plain)))


def _new_words(sentence: Sentence, known: ParsedText) -> list[str]:
    return [word for stem, word in sentence.words.items() if stem not in known.stems]


def _fault(claim: Sentence, reason: str) -> JudgeVerdict:
    return JudgeVerdict(True, True, claim.text, reason)
