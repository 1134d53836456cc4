"""Whether an answer gives the expected fact, an outdated one, or the question's false one."""

from collections.abc import Iterator

from playhead_gate.judges import JudgeVerdict
from playhead_gate.judges.language.quantities import Quantity
from playhead_gate.judges.language.sentences import Sentence
from playhead_gate.judges.language.vocabulary import CORRECTION
from playhead_gate.judges.lexical.opposites import opposite_faults
from playhead_gate.judges.lexical.parsed import ParsedInput, ParsedText, opening_yes_or_no

# A clause with this share of another's words is about the same thing.
_SAME_SUBJECT = 0.6
# An answer with this share of a fact's own words gives it, and one with the smaller share surely does not.
_ENOUGH_WORDS = 0.5
_TOO_FEW_WORDS = 0.25


def fact_faults(parsed: ParsedInput, text: str) -> Iterator[JudgeVerdict]:
    """The ways in which the answer fails to give the fact in `text`."""
    fact = parsed.parse(text)
    claims = parsed.claims
    expected = opening_yes_or_no(text)
    figures = fact.figures_not_in(parsed.question)
    if None not in (expected, parsed.says_yes) and expected != parsed.says_yes:
        yield parsed.fault(f"it says {'yes' if parsed.says_yes else 'no'}", fact)
    for figure in figures:
        if not figure.is_among(claims.quantities):
            yield parsed.fault(f"it does not say {figure.text}", fact)
        elif other := _clause_with_other_figure(figure, fact + parsed.question, claims):
            yield JudgeVerdict(True, True, other.text, f"it says {figure.text} of something else")
    yield from opposite_faults(claims, fact)
    if False in _agreements(parsed, text):
        yield parsed.fault("it says the opposite", fact)
    is_answered = expected is not None and expected == parsed.says_yes
    if not is_answered:
        yield from _other_names(parsed, fact, is_yes=expected is True)
        yield from _missing_parts(parsed, fact)
    if not (figures or is_answered or _answers_yes_or_no(parsed, text)):
        yield from _missing_words(parsed, text)


def stale_faults(parsed: ParsedInput, old: str, new: str) -> Iterator[JudgeVerdict]:
    """The claims that give the old fact as true today."""
    before = parsed.parse(old)
    today = parsed.parse(new) + parsed.question
    is_updated = not any(fault.is_sure for fault in fact_faults(parsed, new))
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
    yield from (JudgeVerdict(True, True, clause.text, "it gives the outdated answer") for clause in stale)
    # The two facts may differ in nothing but a `not`.
    if not (figures or is_updated or any(fact_faults(parsed, old))):
        yield parsed.fault("it gives the outdated answer", before)


def premise_faults(parsed: ParsedInput, text: str) -> Iterator[JudgeVerdict]:
    """The signs that the answer goes along with a false premise. `text` says what is true, or is empty."""
    truth = parsed.parse(text)
    subject = truth + parsed.question
    if parsed.says_yes and not opening_yes_or_no(text):
        yield parsed.fault("it says yes", subject)
    if False in _agreements(parsed, text):
        yield parsed.fault("it says the opposite of the expected answer", subject)
    is_denied = parsed.says_yes is False or any(_denies(clause, subject) for clause in parsed.claims.clauses)
    gives_truth = bool(text) and not any(fact_faults(parsed, text))
    if gives_truth and not _is_only_a_denial(truth, parsed.question):
        return
    if is_denied and text and not gives_truth:
        yield parsed.fault("it denies something, in other words than expected", subject, is_sure=False)
    elif not is_denied:
        is_hedged = any(clause.is_restricted and clause.stems & subject.stems for clause in parsed.claims.clauses)
        yield parsed.fault("nothing in it denies the premise", subject, is_sure=not is_hedged)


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


def _clause_with_other_figure(figure: Quantity, subject: ParsedText, claims: ParsedText) -> Sentence | None:
    """A clause that gives the subject another figure, while the expected figure goes to something else."""
    with_figure = [clause for clause in claims.clauses if figure.is_among(clause.quantities)]
    if not with_figure or any(clause.stems <= subject.stems for clause in with_figure):
        return None
    closest = max(len(clause.stems & subject.stems) for clause in with_figure)
    for clause in claims.clauses:
        is_closer = clause.stems <= subject.stems and len(clause.stems) > closest
        has_other = any(each.unit == figure.unit and not each.is_among(subject.quantities) for each in clause.figures)
        if is_closer and has_other and not (clause.is_negated or clause.is_about_past):
            return clause
    return None


def _other_names(parsed: ParsedInput, fact: ParsedText, *, is_yes: bool) -> Iterator[JudgeVerdict]:
    """One name in the place of another. A name in the question goes without saying, unless it is what was asked."""
    absent = fact.names_not_in(parsed.claims if is_yes else parsed.claims + parsed.question)
    if absent and parsed.claims.names_not_in(fact + parsed.question):
        yield parsed.fault(f"it does not say {absent[0]}", fact)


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
    if is_negative and parsed.says_yes is not False and not any(clause.denies for clause in claims.clauses):
        yield parsed.fault("it denies nothing", fact)
    own = fact.stems - parsed.question.stems
    wanted = own or fact.stems
    if (found := len(wanted & claims.stems)) < _ENOUGH_WORDS * len(wanted):
        # A single word, or a denial, is easily put in other words.
        is_plain = len(own) > 1 and not is_negative and parsed.shares_language_with(text)
        is_sure = not claims.sentences or (is_plain and found <= _TOO_FEW_WORDS * len(wanted))
        yield parsed.fault("it has few of the expected words", fact, is_sure=is_sure)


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
