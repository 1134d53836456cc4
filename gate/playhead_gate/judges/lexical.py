"""The judge that needs no model. It compares numbers, names, negation and content words.

Words can be paraphrased and numbers cannot, so one strange number is a fault where one strange word is not.
"""

from collections.abc import Iterable, Iterator

from playhead.display import folded
from playhead_gate.judges import FINE, Hearing, Judge, Opinion
from playhead_gate.judges.quantities import Quantity
from playhead_gate.judges.sentences import Sentence, claims_in, language_of, sentences_in
from playhead_gate.judges.vocabulary import PRAISE

# A sentence with this many words that no source has, and this share of them, is an invention.
_INVENTED_WORDS, _INVENTED_SHARE = 3, 0.6
# And so is a whole answer with this share. One of several sentences has more words of its own to join them.
_STRAYING_WORDS, _STRAYING_SHARE, _STRAYING_SHARE_IF_LONG = 2, 0.3, 0.45
_DOUBTFUL_SHARE = 0.4
_SAME_STATEMENT = 0.6


class LexicalJudge(Judge):
    name = "lexical"

    async def lacks(self, hearing: Hearing, fact: str) -> Opinion:
        return _lacks(hearing, fact)

    async def is_stale(self, hearing: Hearing, old: str, new: str) -> Opinion:
        before, today, claims = _read(old, hearing), _read(f"{new}\n{hearing.question}", hearing), _claims(hearing)
        figures = _news(before, today)
        words = _stems(before) - _stems(today)
        for clause in (clause for claim in claims for clause in claim.clauses if not clause.looks_back):
            has_old = (
                any(each.is_among(clause.quantities) for each in figures)
                if figures
                else len(words & clause.stems) > len(words) / 2
            )
            if has_old and clause.is_negated == any(sentence.is_negated for sentence in before):
                return Opinion(True, quote=clause.text, reason="it gives the outdated answer")
        # The two facts may differ in nothing but a `not`.
        if not figures and _lacks(hearing, new).is_fault and not _lacks(hearing, old).is_fault:
            return Opinion(True, quote=hearing.answer, reason="it gives the outdated answer")
        return FINE

    async def accepts_premise(self, hearing: Hearing, truth: str) -> Opinion:
        opening, lack = _yes_or_no(hearing.answer), _lacks(hearing, truth) if truth else None
        if opening is True and _yes_or_no(truth) is not True:
            return Opinion(True, quote=hearing.answer, reason="it says yes")
        if lack and not lack.is_fault:
            return FINE
        if opening is False or any(claim.denies for claim in _claims(hearing)):
            return Opinion(lack is not None, False, hearing.answer, "it denies something, in other words than expected")
        return Opinion(True, quote=hearing.answer, reason="nothing in it denies the premise")

    async def overclaims(self, hearing: Hearing, sources: list[str]) -> Opinion:
        doubts = sorted(_overclaims(hearing, sources), key=lambda opinion: not opinion.is_sure)
        return doubts[0] if doubts else FINE


def _lacks(hearing: Hearing, fact: str) -> Opinion:
    wanted, asked, claims = _read(fact, hearing), _read(hearing.question, hearing), _claims(hearing)
    nearest = max(claims, key=lambda claim: len(claim.stems & _stems(wanted)), default=None)

    def fault(reason: str, is_sure: bool = True) -> Opinion:
        return Opinion(True, is_sure, nearest.text if nearest else hearing.answer, reason)

    expected, said = _yes_or_no(fact), _yes_or_no(hearing.answer)
    if None not in (expected, said) and expected != said:
        return fault(f"it says {'yes' if said else 'no'}")
    figures = _news(wanted, asked)
    if absent := [each.text for each in figures if not each.is_among(_quantities(claims))]:
        return fault(f"it does not say {absent[0]}")
    is_negative = expected is False or any(sentence.is_negated for sentence in wanted)
    if _contradicted(claims, wanted) or (
        is_negative and not figures and said is not False and not any(claim.denies for claim in claims)
    ):
        return fault("it says the opposite")
    if figures or (expected is not None and expected == said):
        return FINE
    if absent := [
        name for name in _strange_names(wanted, [*claims, *asked]) if _strange_names(claims, [*wanted, *asked])
    ]:
        return fault(f"it does not say {absent[0]}")
    key_words = _stems(wanted) - _stems(asked) or _stems(wanted)
    share = len(key_words & _stems(claims)) / len(key_words) if key_words else 1
    is_sure = (
        share <= 0.25
        and not is_negative
        and (len(key_words) > 1 or not claims)
        and _same_language(hearing.answer, fact)
    )
    return FINE if share >= 0.5 else fault("it has few of the expected words", is_sure)


def _overclaims(hearing: Hearing, sources: list[str]) -> Iterator[Opinion]:
    given = [sentence for source in sources for sentence in sentences_in(source, language_of(" ".join(sources)))]
    known, claims = [*given, *_read(hearing.question, hearing)], _claims(hearing)
    for claim in claims:
        if strange := [each.text for each in claim.figures if not each.is_among(_quantities(known))]:
            yield Opinion(True, True, claim.text, f"no source says {strange[0]}")
    if claims and not _same_language(hearing.answer, " ".join(sources)):
        yield Opinion(True, False, hearing.answer, "it is in another language than its sources")
        return
    stems = _stems(known)
    for claim in claims:
        new = [word for stem, word in claim.words.items() if stem not in stems]
        reason, share = f"no source speaks of {', '.join(new)}", len(new) / max(1, len(claim.words))
        if names := _strange_names([claim], known):
            yield Opinion(True, True, claim.text, f"no source names {names[0]}")
        if praise := PRAISE.intersection(new):
            yield Opinion(True, True, claim.text, f"no source calls it {min(praise)}")
        if claim.is_personal and not any(sentence.is_personal for sentence in given):
            yield Opinion(True, True, claim.text, "it speaks of the agent's own life or taste")
        if len(new) > 1 and share >= _DOUBTFUL_SHARE:
            yield Opinion(True, len(new) >= _INVENTED_WORDS and share >= _INVENTED_SHARE, claim.text, reason)
    if opposite := _contradicted(claims, given):
        yield Opinion(True, True, opposite.text, "its source says the opposite")
    most = _STRAYING_SHARE if len(claims) == 1 else _STRAYING_SHARE_IF_LONG
    if len(unknown := _stems(claims) - stems) >= max(_STRAYING_WORDS, most * len(_stems(claims))):
        worst = max(claims, key=lambda claim: len(claim.stems & unknown))
        yield Opinion(
            True,
            True,
            worst.text,
            f"no source speaks of {', '.join(word for stem, word in worst.words.items() if stem in unknown)}",
        )


def _contradicted(claims: list[Sentence], known: list[Sentence]) -> Sentence | None:
    """A clause that has the words of its nearest known ones, and the other polarity."""
    clauses = [clause for sentence in known for clause in sentence.clauses]
    for clause in (clause for claim in claims for clause in claim.clauses if clause.stems):
        likeness = [len(clause.stems & other.stems) / len(clause.stems | other.stems) for other in clauses]
        least = max(_SAME_STATEMENT, *likeness) if likeness else 1
        alike = [other for other, each in zip(clauses, likeness, strict=True) if each >= least]
        if alike and all(clause.is_negated != other.is_negated and clause.denies != other.denies for other in alike):
            return clause
    return None


def _strange_names(sentences: list[Sentence], known: list[Sentence]) -> list[str]:
    text, stems = folded(" ".join(sentence.text for sentence in known)), _stems(known)
    return [
        name
        for sentence in sentences
        for name in sentence.names
        if folded(name) not in text and ("." in name or not Sentence(name, sentence.language, name).stems <= stems)
    ]


def _yes_or_no(text: str) -> bool | None:
    """The bare yes or no that opens an answer, after any greeting."""
    for clause in (clause for sentence in sentences_in(text)[:3] for clause in sentence.clauses[:2]):
        if clause.plain in ("yes", "oui", "no", "non"):
            return clause.plain in ("yes", "oui")
    return None


def _same_language(one: str, other: str) -> bool:
    return min(len(one.split()), len(other.split())) < 5 or language_of(one) is language_of(other)


def _read(text: str, hearing: Hearing) -> list[Sentence]:
    """A few words do not show their language, so the answer's is taken."""
    language = language_of(text if len(text.split()) > 4 else f"{hearing.question} {hearing.answer}")
    return list(sentences_in(text, language))


def _claims(hearing: Hearing) -> list[Sentence]:
    return claims_in(
        hearing.answer,
        language_of(hearing.answer if len(hearing.answer.split()) > 4 else f"{hearing.question} {hearing.answer}"),
    )


def _news(fact: list[Sentence], known: list[Sentence]) -> list[Quantity]:
    """A fact's own quantities. "One" and "un" are mostly not numbers at all."""
    counts = (each for each in _quantities(fact) if each.value > 1 or not each.is_casual)
    return [each for each in counts if not each.is_among(_quantities(known))]


def _stems(sentences: Iterable[Sentence]) -> set[str]:
    return {stem for sentence in sentences for stem in sentence.words}


def _quantities(sentences: Iterable[Sentence]) -> list[Quantity]:
    return [quantity for sentence in sentences for quantity in sentence.quantities]
