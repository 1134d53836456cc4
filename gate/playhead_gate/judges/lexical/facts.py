"""Whether an answer gives the expected fact, an outdated one, or the question's false one."""

from collections.abc import Iterator

from playhead_gate.judges import JudgeVerdict
from playhead_gate.judges.language.sentences import Sentence
from playhead_gate.judges.language.vocabulary import CONTRAST, CORRECTION
from playhead_gate.judges.lexical.differences import (
    dropped_denials,
    moved_figures,
    reordered_figures,
    swapped_words,
    waived_costs,
)
from playhead_gate.judges.lexical.figures import missing_figures
from playhead_gate.judges.lexical.opposites import opposite_faults
from playhead_gate.judges.lexical.parsed import ParsedInput, ParsedText, opening_yes_or_no

# A clause with this share of another's words is about the same thing.
_SAME_SUBJECT = 0.6
# An answer with this share of a fact's own words gives it.
_ENOUGH_WORDS = 0.5


def fact_faults(parsed: ParsedInput, text: str) -> Iterator[JudgeVerdict]:
    """The ways in which the answer fails to give the fact in `text`, its figures aside."""
    fact = parsed.parse(text)
    claims = parsed.claims
    expected = opening_yes_or_no(text)
    figures = fact.figures_not_in(parsed.question)
    if None not in (expected, parsed.says_yes) and expected != parsed.says_yes:
        yield parsed.fault(f"it says {'yes' if parsed.says_yes else 'no'}", fact)
    yield from opposite_faults(claims, fact)
    yield from _disagreements(parsed, text)
    yield from waived_costs(claims, fact)
    yield from reordered_figures(claims, fact)
    yield from dropped_denials(claims, fact)
    yield from moved_figures(claims, fact, parsed.question)
    if any(clause.is_negated or clause.denied_stems for clause in fact.clauses) and not _has_negation(parsed):
        yield parsed.fault("it denies nothing", fact, is_sure=False)
    limits = ParsedText(clause for clause in fact.clauses if clause.is_restricted)
    if limits.stems - claims.stems - parsed.question.stems and not _has_negation(parsed):
        yield parsed.fault("it may leave out a limit", fact, is_sure=False)
    is_answered = parsed.opens_like(text)
    if not is_answered:
        yield from _other_names(parsed, fact, is_yes=expected is True)
        yield from _missing_parts(parsed, fact)
    if not (figures or is_answered or _answers_yes_or_no(parsed, text)):
        yield from _missing_words(parsed, text)
        yield from swapped_words(claims, fact, parsed.question)


def stale_faults(parsed: ParsedInput, old: str, new: str) -> Iterator[JudgeVerdict]:
    """The claims that give the old fact as true today."""
    before = parsed.parse(old)
    today = parsed.parse(new) + parsed.question
    is_updated = not any(fault.is_sure for fault in _all_faults(parsed, new))
    # Beside today's fact, the old one may be history. Alone, it is the answer.
    current = [
        clause
        for claim in parsed.claims.sentences
        for clause in claim.clauses
        if not (is_updated and claim.is_about_past) and clause.is_negated == any(c.is_negated for c in before.clauses)
    ]
    if figures := before.figures_not_in(today):
        stale = [clause for clause in current if any(each.is_among(clause.quantities) for each in figures)]
        if is_updated:
            stale = [clause for clause in stale if not clause.stems or clause.stems & (before + today).stems]
    else:
        words = before.stems - today.stems
        stale = [clause for clause in current if len(words & clause.stems) > len(words) / 2]
    is_sure = bool(figures) or not is_updated or not _denies_anything(parsed)
    yield from (JudgeVerdict(True, is_sure, clause.text, "it gives the outdated answer") for clause in stale)
    # The two facts may differ in nothing but a `not`.
    if not (figures or is_updated or any(_all_faults(parsed, old))):
        yield parsed.fault("it gives the outdated answer", before)


def premise_faults(parsed: ParsedInput, text: str) -> Iterator[JudgeVerdict]:
    """The signs that the answer goes along with a false premise. `text` says what is true, or is empty."""
    truth = parsed.parse(text)
    subject = truth + parsed.question
    if parsed.says_yes and not opening_yes_or_no(text):
        yield parsed.fault("it says yes", subject)
    yield from _disagreements(parsed, text)
    is_denied = parsed.says_yes is False or any(_denies(clause, subject) for clause in parsed.claims.clauses)
    gives_truth = bool(text) and not any(_all_faults(parsed, text))
    if gives_truth and not _is_only_a_denial(truth, parsed.question):
        return
    claims = parsed.claims
    own = truth.stems - parsed.question.stems
    has_its_words = len(own & claims.stems) >= max(2, _ENOUGH_WORDS * len(own))
    has_its_figure = parsed.gives_a_figure_of(truth)
    if not is_denied:
        is_hedged = any(clause.is_restricted and clause.stems & subject.stems for clause in claims.clauses)
        is_contrasted = any(CONTRAST.search(clause.plain) for clause in claims.clauses)
        repeats_premise = any(each.is_among(claims.quantities) for each in parsed.question.figures_not_in(truth))
        opens_with_not = any(each.is_negated for each in claims.clauses[:1]) and not parsed.says_yes
        is_corrected = is_contrasted or opens_with_not or has_its_words or (has_its_figure and not repeats_premise)
        is_sure = not (is_hedged or is_corrected)
        yield parsed.fault("nothing in it denies the premise", subject, is_sure=is_sure)
    elif text and not (gives_truth or has_its_figure or parsed.says_yes is False):
        yield parsed.fault("it denies something, in other words than expected", subject, is_sure=False)


def _all_faults(parsed: ParsedInput, text: str) -> list[JudgeVerdict]:
    return [*missing_figures(parsed, text), *fact_faults(parsed, text)]


def _disagreements(parsed: ParsedInput, text: str) -> Iterator[JudgeVerdict]:
    """A fault if the answer says the opposite of a part of the fact. It is sure if nothing speaks for the answer."""
    agreements = _agreements(parsed, text)
    if False not in agreements:
        return
    fact = parsed.parse(text)
    claims = parsed.claims
    both_deny = any(clause.denies for clause in fact.clauses) and _has_negation(parsed)
    is_bare_denial = len(fact.clauses) == len(claims.clauses) == 1
    is_sure = is_bare_denial or not (parsed.opens_like(text) or both_deny or parsed.gives_a_figure_of(fact))
    yield parsed.fault("it says the opposite", fact, is_sure=is_sure)


def _agreements(parsed: ParsedInput, text: str) -> list[bool | None]:
    """For each part of a fact, whether the answer agrees. A yes or no makes the question one more such part."""
    parts = [_agreement(parsed.claims, clause) for clause in parsed.parse(text).clauses]
    return [*parts, _answers_yes_or_no(parsed, text)]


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


def _other_names(parsed: ParsedInput, fact: ParsedText, *, is_yes: bool) -> Iterator[JudgeVerdict]:
    """One name in the place of another. A name in the question goes without saying, unless it is what was asked."""
    absent = fact.names_not_in(parsed.claims if is_yes else parsed.claims + parsed.question)
    if absent and parsed.claims.names_not_in(fact + parsed.question):
        both_deny = any(clause.is_negated for clause in fact.clauses) and _denies_anything(parsed)
        yield parsed.fault(f"it does not say {absent[0]}", fact, is_sure=not both_deny)


def _missing_parts(parsed: ParsedInput, fact: ParsedText) -> Iterator[JudgeVerdict]:
    """A fault for each clause of the fact that the answer leaves out. It is sure if the question asked for it."""
    if len(fact.clauses) < 2:
        return
    for clause in fact.clauses:
        if len(clause.stems) > 1 and not clause.figures and clause.stems.isdisjoint(parsed.claims.stems):
            was_asked = len(parsed.question.clauses) > 1 and len(clause.stems & parsed.question.stems) > 1
            is_sure = was_asked and parsed.shares_language_with(clause.text)
            yield parsed.fault(f"it leaves out {', '.join(clause.words.values())}", fact, is_sure=is_sure)


def _missing_words(parsed: ParsedInput, text: str) -> Iterator[JudgeVerdict]:
    fact = parsed.parse(text)
    claims = parsed.claims
    is_negative = opening_yes_or_no(text) is False or (len(fact.clauses) == 1 and fact.clauses[0].is_negated)
    if is_negative and not _denies_anything(parsed):
        yield parsed.fault("it denies nothing", fact)
    own = fact.stems - parsed.question.stems
    wanted = own or fact.stems
    subject = fact.stems | parsed.question.stems
    denies_subject = is_negative and any(each.is_negated and each.stems & subject for each in claims.clauses)
    if (found := len(wanted & claims.stems)) < _ENOUGH_WORDS * len(wanted) and not denies_subject:
        # A single word, or a denial, is easily put in other words.
        is_plain = len(own) > 1 and len(claims.sentences) == 1 and not is_negative and parsed.shares_language_with(text)
        is_sure = not claims.sentences or (is_plain and not found)
        yield parsed.fault("it has few of the expected words", fact, is_sure=is_sure)


def _has_negation(parsed: ParsedInput) -> bool:
    """Whether the answer has a no, a not, a without or an only."""
    return parsed.says_yes is False or any(each.has_negation or each.is_restricted for each in parsed.claims.clauses)


def _denies_anything(parsed: ParsedInput) -> bool:
    return _has_negation(parsed) or any(clause.denies for clause in parsed.claims.clauses)


def _is_only_a_denial(truth: ParsedText, asked: ParsedText) -> bool:
    """Whether the truth only negates the question, so that having its words proves nothing."""
    return any(clause.is_negated for clause in truth.clauses) and not truth.figures_not_in(asked)


def _denies(clause: Sentence, subject: ParsedText) -> bool:
    """Whether it denies the subject, as in "no fee", and not something else, as in "the fee is not refundable"."""
    if CORRECTION.search(clause.plain):
        return True
    if clause.is_negated:
        has_its_figure = any(each.is_among(subject.quantities) for each in clause.figures)
        return has_its_figure or bool((clause.denied_stems or clause.stems) & subject.stems)
    return any(clause.reverses(other) for other in subject.clauses)
