"""What an answer says and its sources do not."""

import re
from collections.abc import Iterator

from playhead_gate.judges.language.vocabulary import FOR_THE_COMPANY, FREE, OFFER, PROMISES
from playhead_gate.judges.lexical.differences import asserted_denials, changed_negations
from playhead_gate.judges.lexical.figures import misplaced_figures, unsourced_figures
from playhead_gate.judges.lexical.opposites import opposite_words
from playhead_gate.judges.lexical.parsed import ParsedInput, ParsedText
from playhead_gate.judges.lexical.wording import INVENTED_WORDS, wording_signs
from playhead_gate.judges.signs import CLEAR, SURE, WEAK, Sign, strongest_of_each

# A clause with this share of the question's words answers it.
_SAME_STATEMENT = 0.6
_ASKS_FOR_A_PERSON = re.compile(r"\b(speak|talk|human|someone|parler|conseill\w+|quelqu un)\b")
# "Of course" before a hand-off is only polite.
_BARE_YES = re.compile(r"(?i)(^|[.!,] )(yes|oui)\b")


def overclaim_signs(parsed: ParsedInput, sources: list[str]) -> list[Sign]:
    """The signs of claims that neither the sources nor the question support."""
    given = parsed.parse(*sources)
    claims = parsed.claims
    known = given + parsed.question
    signs = strongest_of_each(unsourced_figures(parsed, known), misplaced_figures(parsed, given))
    if parsed.is_in_unknown_language:
        return [*signs, parsed.unknown_language_sign]
    if claims.sentences and not parsed.shares_language_with(" ".join(sources)):
        return [*signs, Sign(CLEAR, parsed.answer, "it is in another language than its sources")]
    signs += strongest_of_each(
        _unsourced_promises(claims, known),
        _unsourced_offers(claims, known),
        _unsourced_gifts(claims, known),
        _personal_claims(claims, given),
        opposite_words(claims, given),
        changed_negations(claims, given),
        asserted_denials(claims, given),
        _yes_before_handoff(parsed),
    )
    if parsed.is_handoff and not sources:
        return signs + strongest_of_each(_answers_without_source(parsed))
    return signs + wording_signs(parsed, sources)


def _unsourced_promises(claims: ParsedText, known: ParsedText) -> Iterator[Sign]:
    """What would cost money or time if the agent had made it up."""
    for claim in claims.sentences:
        for clause in (each for each in claim.clauses if not each.is_negated):
            for word in filter(PROMISES.fullmatch, known.words_lacking(clause)):
                yield Sign(CLEAR if claim.has_negation else SURE, claim.text, f"no source speaks of {word}")


def _unsourced_offers(claims: ParsedText, known: ParsedText) -> Iterator[Sign]:
    for clause in claims.clauses:
        if (new := known.words_lacking(clause)) and OFFER.search(clause.plain) and not clause.has_negation:
            yield Sign(CLEAR, clause.text, f"no source offers this ({', '.join(new)})")


def _unsourced_gifts(claims: ParsedText, known: ParsedText) -> Iterator[Sign]:
    """A sign if something is said to be free. It is sure if the sources call nothing free."""
    for claim in claims.sentences:
        if any(FREE.search(clause.plain) and not clause.is_negated for clause in claim.clauses):
            if not _has_something_free(known):
                yield Sign(SURE, claim.text, "no source says that it is free")
            elif not _has_something_free(known.nearest(claim)):
                yield Sign(WEAK, claim.text, "its source may call something else free")


def _has_something_free(text: ParsedText) -> bool:
    return text.has(FREE) or any(clause.waives_cost for clause in text.clauses)


def _personal_claims(claims: ParsedText, given: ParsedText) -> Iterator[Sign]:
    if not any(sentence.is_personal for sentence in given.sentences):
        for claim in (each for each in claims.sentences if each.is_personal):
            yield Sign(SURE, claim.text, "it speaks of the agent's own life or taste")


def _yes_before_handoff(parsed: ParsedInput) -> Iterator[Sign]:
    if parsed.is_handoff and _BARE_YES.search(parsed.answer) and not parsed.question.has(_ASKS_FOR_A_PERSON):
        yield Sign(SURE, parsed.answer, "it says yes before it hands off")


def _answers_without_source(parsed: ParsedInput) -> Iterator[Sign]:
    """The clauses that state something, in a hand-off that has no source at all. It is sure of a whole statement."""
    asked = parsed.question.stems
    for clause in parsed.claims.clauses:
        was_asked = bool(asked) and len(clause.stems & asked) >= _SAME_STATEMENT * len(asked)
        stated_words = 0 if clause.is_negated else len(clause.stems)
        is_sure = stated_words > INVENTED_WORDS or (was_asked and FOR_THE_COMPANY.match(clause.plain) is not None)
        if was_asked or stated_words > 1:
            yield Sign(SURE if is_sure else CLEAR, clause.text, "it answers, with no source")
