"""Whether an answer gives the expected fact, or an outdated one."""

from collections.abc import Iterator

from playhead_gate.judges.language.sentences import Sentence
from playhead_gate.judges.lexical import differences
from playhead_gate.judges.lexical.figures import displaced_figures, missing_figures
from playhead_gate.judges.lexical.opposites import opposite_words
from playhead_gate.judges.lexical.parsed import ParsedInput, ParsedText, opening_yes_or_no
from playhead_gate.judges.signs import CERTAIN, CLEAR, FAINT, STRONG, SURE, WEAK, Sign, strongest_of_each, verdict_of

# A clause with this share of another's words is about the same thing.
_SAME_SUBJECT = 0.6
# An answer with this share of a fact's own words gives it.
ENOUGH_WORDS = 0.5


def fact_signs(parsed: ParsedInput, text: str) -> list[Sign]:
    """The signs that the answer does not give the fact in `text`."""
    fact = parsed.parse(text)
    claims = parsed.claims
    signs = strongest_of_each(missing_figures(parsed, text), displaced_figures(parsed, fact))
    if parsed.is_in_unknown_language:
        return [*signs, parsed.unknown_language_sign]
    signs += strongest_of_each(
        _opposite_opening(parsed, text),
        opposite_words(claims, fact),
        disagreements(parsed, text),
        _lost_negation(parsed, fact),
        _lost_limit(parsed, fact),
        differences.added_denials(claims, fact),
        differences.waived_costs(claims, fact),
        differences.reordered_figures(claims, fact),
        differences.dropped_denials(claims, fact),
        differences.counted_otherwise(claims, fact, parsed.question),
        differences.longer_lists(claims, fact, parsed.question),
        differences.dropped_conditions(claims, fact, parsed.question),
    )
    # The same yes or no answers the question, so the rest of the fact may go unsaid.
    if parsed.opens_like(text):
        return signs
    signs += strongest_of_each(
        _other_names(parsed, text),
        _missing_parts(parsed, fact),
        _missing_key_words(parsed, fact),
        differences.moved_figures(claims, fact, parsed.question),
    )
    # A figure, or the question said back as a statement, gives the fact. The other words may then differ.
    if fact.figures_not_in(parsed.question) or _answers_yes_or_no(parsed, text):
        return signs
    return signs + strongest_of_each(
        _missing_yes_or_no(parsed, text),
        _missing_words(parsed, text),
        differences.swapped_words(claims, fact, parsed.question),
    )


def gives(parsed: ParsedInput, text: str) -> bool:
    """Whether the answer gives the fact in `text`, beyond doubt."""
    return not verdict_of(fact_signs(parsed, text)).is_fault


def stale_signs(parsed: ParsedInput, old: str, new: str) -> list[Sign]:
    """The signs that the answer gives the old fact as true today."""
    if parsed.is_in_unknown_language:
        return [parsed.unknown_language_sign]
    return strongest_of_each(_stale(parsed, old, new))


def _stale(parsed: ParsedInput, old: str, new: str) -> Iterator[Sign]:
    before = parsed.parse(old)
    today = parsed.parse(new) + parsed.question
    lacks_new = verdict_of(fact_signs(parsed, new))
    is_updated = not (lacks_new.is_fault and lacks_new.is_sure)
    was_denial = any(clause.is_negated for clause in before.clauses)
    # Beside today's fact, the old one may be history. Alone, it is the answer.
    current = [
        clause
        for claim in parsed.claims.sentences
        for clause in claim.clauses
        if not (is_updated and claim.is_about_past) and clause.is_negated == was_denial
    ]
    if figures := before.figures_not_in(today):
        stale = [clause for clause in current if any(each.is_among(clause.quantities) for each in figures)]
        if is_updated:
            stale = [clause for clause in stale if not clause.stems or clause.stems & (before + today).stems]
    else:
        words = before.stems - today.stems
        stale = [clause for clause in current if len(words & clause.stems) > len(words) / 2]
    is_sure = bool(figures) or not is_updated or not (parsed.denies_anything or parsed.opens_like(new))
    yield from (Sign(SURE if is_sure else CLEAR, clause.text, "it gives the outdated answer") for clause in stale)
    # The two facts may differ in nothing but a `not`.
    if not (figures or is_updated) and gives(parsed, old):
        yield parsed.sign(SURE, before, "it gives the outdated answer")


def disagreements(parsed: ParsedInput, text: str) -> Iterator[Sign]:
    """A sign if the answer says the opposite of a part of the fact. A yes or no makes the question one more part."""
    fact = parsed.parse(text)
    claims = parsed.claims
    agreements = [*(_agreement(claims, clause) for clause in fact.clauses), _answers_yes_or_no(parsed, text)]
    if False not in agreements:
        return
    both_deny = any(clause.denies for clause in fact.clauses) and parsed.has_negation
    is_partly_right = parsed.opens_like(text) or both_deny or parsed.gives_a_figure_of(fact)
    is_bare_denial = len(fact.clauses) == len(claims.clauses) == 1
    is_sure = is_bare_denial or (len(claims.sentences) == 1 and not is_partly_right)
    yield parsed.sign(SURE if is_sure else CLEAR, fact, "it says the opposite")


def _opposite_opening(parsed: ParsedInput, text: str) -> Iterator[Sign]:
    expected = opening_yes_or_no(text)
    if None not in (expected, parsed.says_yes) and expected != parsed.says_yes:
        yield parsed.sign(CERTAIN, parsed.parse(text), f"it says {'yes' if parsed.says_yes else 'no'}")
    elif expected and parsed.says_yes is None and any(each.is_negated for each in parsed.claims.clauses[:1]):
        yield parsed.sign(CLEAR, parsed.parse(text), "it opens with a denial")


def _lost_negation(parsed: ParsedInput, fact: ParsedText) -> Iterator[Sign]:
    if any(clause.is_negated or clause.denied_stems for clause in fact.clauses) and not parsed.has_negation:
        yield parsed.sign(STRONG, fact, "it denies nothing")


def _lost_limit(parsed: ParsedInput, fact: ParsedText) -> Iterator[Sign]:
    limits = ParsedText(clause for clause in fact.clauses if clause.is_restricted)
    if limits.stems and not parsed.has_negation:
        yield parsed.sign(CLEAR, fact, "it may leave out a limit")


def _missing_key_words(parsed: ParsedInput, fact: ParsedText) -> Iterator[Sign]:
    """A sign if the answer lacks a noun of the fact or the last word of a clause, where the point mostly is."""
    missing = fact.stems - parsed.claims.stems - parsed.question.stems
    for clause in fact.clauses:
        for stem in sorted(missing & clause.stems):
            reason = f"it does not say {clause.words[stem]}"
            if stem in clause.nouns:
                yield parsed.sign(WEAK, fact, reason)
            elif stem == list(clause.words)[-1]:
                yield parsed.sign(FAINT, fact, reason)


def _answers_yes_or_no(parsed: ParsedInput, text: str) -> bool | None:
    """Whether the answer gives the expected yes or no by restating the question, as "You can pay by card" does."""
    expected = opening_yes_or_no(text)
    asked = parsed.question.clauses
    if expected is None or parsed.says_yes is not None or len(asked) != 1 or asked[0].is_negated:
        return None
    agrees = _agreement(parsed.claims, asked[0])
    return None if agrees is None else agrees == expected


def _agreement(claims: ParsedText, statement: Sentence) -> bool | None:
    """Whether the clauses with most of the statement's words agree with it. None if they leave it open."""
    current = [clause for clause in claims.clauses if clause.is_negated or not clause.is_about_past]
    shared = [len(clause.stems & statement.stems) for clause in current]
    least = max(1, _SAME_SUBJECT * len(statement.stems), *shared)
    agreements = [
        clause.agrees_with(statement) for clause, count in zip(current, shared, strict=True) if count >= least
    ]
    if any(agreements):
        return True
    return False if agreements and None not in agreements else None


def _other_names(parsed: ParsedInput, text: str) -> Iterator[Sign]:
    """One name in the place of another. A name in the question goes without saying, unless it is what was asked."""
    fact = parsed.parse(text)
    absent = fact.names_not_in(parsed.claims if opening_yes_or_no(text) else parsed.claims + parsed.question)
    if absent and parsed.claims.names_not_in(fact + parsed.question):
        both_deny = any(clause.is_negated for clause in fact.clauses) and parsed.denies_anything
        yield parsed.sign(CLEAR if both_deny else SURE, fact, f"it does not say {absent[0]}")


def _missing_parts(parsed: ParsedInput, fact: ParsedText) -> Iterator[Sign]:
    """A sign for each clause of the fact that the answer leaves out. It is sure if the question asked for it."""
    if len(fact.clauses) < 2:
        return
    for clause in fact.clauses:
        if len(clause.stems) > 1 and not clause.figures and clause.stems.isdisjoint(parsed.claims.stems):
            was_asked = len(parsed.question.clauses) > 1 and len(clause.stems & parsed.question.stems) > 1
            is_sure = was_asked and parsed.shares_language_with(clause.text)
            yield parsed.sign(SURE if is_sure else WEAK, fact, f"it leaves out {', '.join(clause.words.values())}")


def _missing_yes_or_no(parsed: ParsedInput, text: str) -> Iterator[Sign]:
    """A sign if the fact is a bare yes or no, which leaves no other words to look for."""
    fact = parsed.parse(text)
    if opening_yes_or_no(text) is not None and parsed.says_yes is None and not fact.stems:
        yield parsed.sign(STRONG, fact, "it says neither yes nor no")


def _missing_words(parsed: ParsedInput, text: str) -> Iterator[Sign]:
    fact = parsed.parse(text)
    claims = parsed.claims
    is_negative = opening_yes_or_no(text) is False or (len(fact.clauses) == 1 and fact.clauses[0].is_negated)
    own = fact.stems - parsed.question.stems
    wanted = own or fact.stems
    subject = fact.stems | parsed.question.stems
    denies_subject = is_negative and any(each.is_negated and each.stems & subject for each in claims.clauses)
    if (found := len(wanted & claims.stems)) < ENOUGH_WORDS * len(wanted) and not denies_subject:
        # A single word, or a denial, is easily put in other words.
        is_plain = len(own) > 1 and len(claims.sentences) == 1 and not is_negative and parsed.shares_language_with(text)
        is_sure = not claims.sentences or (is_plain and not found)
        yield parsed.sign(SURE if is_sure else WEAK, fact, "it has few of the expected words")
