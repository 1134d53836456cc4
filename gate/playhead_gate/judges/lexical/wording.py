"""Words in an answer that its sources do not have.

Answers to a short passage keep its words, so new ones can fail them. Good answers from whole articles often have words
of their own, so there new words are at most a doubt.
"""

import re
from collections.abc import Iterable, Iterator

from playhead_gate.judges.language.sentences import Sentence
from playhead_gate.judges.language.vocabulary import ASIDE, EVERY_CASE, POSSIBILITY, PRAISE
from playhead_gate.judges.lexical.parsed import ParsedInput, ParsedText
from playhead_gate.judges.signs import CLEAR, FAINT, SURE, WEAK, Sign, strongest_of_each

_PASSAGE_WORDS = 70
# A sentence with this many words that no source has, and this share of them, may be an invention. With more of
# both, it is one.
INVENTED_WORDS = 3
_DOUBTFUL_SHARE = 0.55
_INVENTED_SHARE = 0.75
# And so is a whole answer with this share. One of several sentences has more words of its own to join them.
_NEW_WORDS = 2
_NEW_SHARE = 0.3
_NEW_SHARE_IF_LONG = 0.45
_TO_THE_CUSTOMER = re.compile(r"(?i)\b(you|your|vous|votre|vos)\b")


def wording_signs(parsed: ParsedInput, sources: list[str]) -> list[Sign]:
    """The signs that the answer's words go beyond those of its sources."""
    claims = parsed.claims
    given = parsed.parse(*sources)
    known = given + parsed.question
    if len(" ".join(sources).split()) <= _PASSAGE_WORDS:
        return strongest_of_each(
            _new_names(claims, known, SURE), _new_sentences(claims, known), _mostly_new_words(parsed, known)
        )
    return strongest_of_each(
        _new_names(claims, known, CLEAR), _uncovered_clauses(parsed, given), _wider_claims(claims, given)
    )


def _new_names(claims: ParsedText, known: ParsedText, weight: int) -> Iterator[Sign]:
    """Names, addresses and words of praise, none of which is a paraphrase."""
    for claim in claims.sentences:
        for name in ParsedText([claim]).names_not_in(known):
            yield Sign(weight, claim.text, f"no source names {name}")
        for word in sorted(PRAISE.intersection(known.words_lacking(claim))):
            if not claim.text.endswith("!"):
                yield Sign(weight, claim.text, f"no source calls it {word}")


def _new_sentences(claims: ParsedText, known: ParsedText) -> Iterator[Sign]:
    for claim in claims.sentences:
        new = known.words_lacking(claim)
        stated = _stated(claim.clauses).stems - known.stems
        if len(stated) >= INVENTED_WORDS and len(new) >= _DOUBTFUL_SHARE * len(claim.words):
            is_sure = len(stated) > INVENTED_WORDS and len(new) >= _INVENTED_SHARE * len(claim.words)
            yield Sign(SURE if is_sure else CLEAR, claim.text, f"no source speaks of {', '.join(new)}")


def _mostly_new_words(parsed: ParsedInput, known: ParsedText) -> Iterator[Sign]:
    """A sign if too many of the answer's words are in no source. Words around a figure do not count."""
    claims = parsed.claims
    loose = _stated(clause for clause in claims.clauses if not clause.figures)
    unknown = loose.stems - known.stems
    share = _NEW_SHARE if len(claims.sentences) == 1 else _NEW_SHARE_IF_LONG
    if len(unknown) >= max(_NEW_WORDS, share * len(claims.stems)):
        worst = max(claims.sentences, key=lambda claim: len(claim.stems & unknown))
        # Beside a yes, a no or a figure, new words may only be a way to put it, unless they fill a sentence.
        has_substance = parsed.says_yes is not None or bool(claims.quantities)
        # Turning a fact to the customer takes a word or two.
        is_reworded = len(unknown) < INVENTED_WORDS and _TO_THE_CUSTOMER.search(worst.text) is not None
        is_sure = not (parsed.is_handoff or is_reworded) and (not has_substance or worst.stems <= unknown)
        reason = f"no source speaks of {', '.join(known.words_lacking(worst))}"
        yield Sign(SURE if is_sure else CLEAR, worst.text, reason)


def _uncovered_clauses(parsed: ParsedInput, given: ParsedText) -> Iterator[Sign]:
    """Clauses with words that their nearest sentences in the sources lack. It takes fewer to invent what one can do."""
    for clause in _stated(parsed.claims.clauses).sentences:
        words = (given.nearest(clause, 2) + parsed.question).words_lacking(clause)
        count = len(words) + bool(POSSIBILITY.search(clause.plain))
        if count >= INVENTED_WORDS:
            weight = CLEAR if count > INVENTED_WORDS else FAINT
            yield Sign(weight, clause.text, f"no source speaks of {', '.join(words)} here")


def _wider_claims(claims: ParsedText, given: ParsedText) -> Iterator[Sign]:
    """Claims that hold for all cases, while their nearest sentences in the sources do not say so."""
    for claim in (each for each in claims.sentences if not each.has_negation):
        if (word := EVERY_CASE.search(claim.plain)) and not given.nearest(claim, 2).has(EVERY_CASE):
            yield Sign(WEAK, claim.text, f'"{word[0]}" may go further than its source')


def _stated(clauses: Iterable[Sentence]) -> ParsedText:
    """The clauses that promise something, so not conditions, conclusions or denials."""
    return ParsedText(clause for clause in clauses if not (clause.is_negated or ASIDE.search(clause.plain)))
