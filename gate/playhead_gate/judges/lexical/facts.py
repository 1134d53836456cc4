"""Whether an answer gives the expected fact, an outdated one, or the question's false one."""

from collections.abc import Iterator

from playhead_gate.judges import JudgeVerdict
from playhead_gate.judges.lexical.contraries import reversals
from playhead_gate.judges.lexical.passages import Passage, Reading, yes_or_no
from playhead_gate.judges.quantities import Quantity
from playhead_gate.judges.sentences import Sentence
from playhead_gate.judges.vocabulary import CORRECTION

# A clause with this share of another's words is about the same thing.
_SAME_SUBJECT = 0.6
# An answer with this share of a fact's own words gives it, and one with the smaller share surely does not.
_ENOUGH_WORDS, _TOO_FEW_WORDS = 0.5, 0.25


def gaps(reading: Reading, text: str) -> Iterator[JudgeVerdict]:
    fact, claims = reading.read(text), reading.claims
    expected, figures = yes_or_no(text), fact.figures_beyond(reading.asked)
    if None not in (expected, reading.says_yes) and expected != reading.says_yes:
        yield reading.fault(f"it says {'yes' if reading.says_yes else 'no'}", fact)
    for figure in figures:
        if not figure.is_among(claims.quantities):
            yield reading.fault(f"it does not say {figure.text}", fact)
        elif rival := _rival(figure, fact + reading.asked, claims):
            yield JudgeVerdict(True, True, rival.text, f"it says {figure.text} of something else")
    yield from reversals(claims, fact)
    if False in _stances(reading, text):
        yield reading.fault("it says the opposite", fact)
    is_answered = expected is not None and expected == reading.says_yes
    if not is_answered:
        yield from _other_names(reading, fact, is_yes=expected is True)
        yield from _missing_parts(reading, fact)
    if not (figures or is_answered or _answers_yes_or_no(reading, text)):
        yield from _missing_words(reading, text)


def stale_claims(reading: Reading, old: str, new: str) -> Iterator[JudgeVerdict]:
    before, today = reading.read(old), reading.read(new) + reading.asked
    is_updated = not any(fault.is_sure for fault in gaps(reading, new))
    # Beside today's fact, the old one may be history. Alone, it is the answer.
    current = [
        clause
        for claim in reading.claims.sentences
        for clause in claim.clauses
        if not (is_updated and claim.looks_back) and clause.is_negated == any(c.is_negated for c in before.clauses)
    ]
    if figures := before.figures_beyond(today):
        stale = [clause for clause in current if any(each.is_among(clause.quantities) for each in figures)]
        if is_updated:
            stale = [clause for clause in stale if not clause.stems or clause.stems & (before + today).stems]
    else:
        words = before.stems - today.stems
        stale = [clause for clause in current if len(words & clause.stems) > len(words) / 2]
    yield from (JudgeVerdict(True, True, clause.text, "it gives the outdated answer") for clause in stale)
    # The two facts may differ in nothing but a `not`.
    if not (figures or is_updated or any(gaps(reading, old))):
        yield reading.fault("it gives the outdated answer", before)


def concessions(reading: Reading, text: str) -> Iterator[JudgeVerdict]:
    truth = reading.read(text)
    subject = truth + reading.asked
    if reading.says_yes and not yes_or_no(text):
        yield reading.fault("it says yes", subject)
    if False in _stances(reading, text):
        yield reading.fault("it says the opposite of the expected answer", subject)
    is_denied = reading.says_yes is False or any(_denies(clause, subject) for clause in reading.claims.clauses)
    is_told = bool(text) and not any(gaps(reading, text))
    if is_told and not _is_only_a_denial(truth, reading.asked):
        return
    if is_denied and text and not is_told:
        yield reading.fault("it denies something, in other words than expected", subject, is_sure=False)
    elif not is_denied:
        is_hedged = any(clause.is_restricted and clause.stems & subject.stems for clause in reading.claims.clauses)
        yield reading.fault("nothing in it denies the premise", subject, is_sure=not is_hedged)


def _stances(reading: Reading, text: str) -> list[bool | None]:
    """For each part of a fact, whether the answer agrees. A yes or no makes the question one more such part."""
    parts = [_stance(reading.claims, clause) for clause in reading.read(text).clauses]
    return [*parts, _answers_yes_or_no(reading, text)]


def _answers_yes_or_no(reading: Reading, text: str) -> bool | None:
    """Whether it does so rightly by restating the question, as "You can pay by card" does."""
    expected, asked = yes_or_no(text), reading.asked.clauses
    if expected is None or reading.says_yes is not None or len(asked) != 1 or asked[0].is_negated:
        return None
    stance = _stance(reading.claims, asked[0])
    return None if stance is None else stance == expected


def _stance(claims: Passage, statement: Sentence) -> bool | None:
    """What the clauses that have most of the statement's words make of it. None if they leave it open."""
    current = [clause for clause in claims.clauses if clause.is_negated or not clause.looks_back]
    shared = [len(clause.stems & statement.stems) for clause in current]
    least = max(1, _SAME_SUBJECT * len(statement.stems), *shared)
    views = [clause.agrees_with(statement) for clause, count in zip(current, shared, strict=True) if count >= least]
    if any(views):
        return True
    return False if views and None not in views else None


def _rival(figure: Quantity, subject: Passage, claims: Passage) -> Sentence | None:
    """A clause that gives the subject another figure, while the expected figure goes to something else."""
    holders = [clause for clause in claims.clauses if figure.is_among(clause.quantities)]
    if not holders or any(clause.stems <= subject.stems for clause in holders):
        return None
    closest = max(len(clause.stems & subject.stems) for clause in holders)
    for clause in claims.clauses:
        is_closer = clause.stems <= subject.stems and len(clause.stems) > closest
        has_other = any(each.unit == figure.unit and not each.is_among(subject.quantities) for each in clause.figures)
        if is_closer and has_other and not (clause.is_negated or clause.looks_back):
            return clause
    return None


def _other_names(reading: Reading, fact: Passage, *, is_yes: bool) -> Iterator[JudgeVerdict]:
    """One name in the place of another. A name in the question goes without saying, unless it is what was asked."""
    absent = fact.names_beyond(reading.claims if is_yes else reading.claims + reading.asked)
    if absent and reading.claims.names_beyond(fact + reading.asked):
        yield reading.fault(f"it does not say {absent[0]}", fact)


def _missing_parts(reading: Reading, fact: Passage) -> Iterator[JudgeVerdict]:
    """Half of an answer. It surely matters if the question asked for that half."""
    for clause in fact.clauses if len(fact.clauses) > 1 else ():
        if len(clause.stems) > 1 and not clause.figures and clause.stems.isdisjoint(reading.claims.stems):
            was_asked = len(reading.asked.clauses) > 1 and len(clause.stems & reading.asked.stems) > 1
            is_sure = was_asked and reading.shares_language_with(clause.text)
            yield reading.fault(f"it leaves out {', '.join(clause.words.values())}", fact, is_sure=is_sure)


def _missing_words(reading: Reading, text: str) -> Iterator[JudgeVerdict]:
    fact, claims = reading.read(text), reading.claims
    is_negative = yes_or_no(text) is False or (len(fact.clauses) == 1 and fact.clauses[0].is_negated)
    if is_negative and reading.says_yes is not False and not any(clause.denies for clause in claims.clauses):
        yield reading.fault("it denies nothing", fact)
    own = fact.stems - reading.asked.stems
    wanted = own or fact.stems
    if (found := len(wanted & claims.stems)) < _ENOUGH_WORDS * len(wanted):
        # A single word, or a denial, is easily put in other words.
        is_plain = len(own) > 1 and not is_negative and reading.shares_language_with(text)
        is_sure = not claims.sentences or (is_plain and found <= _TOO_FEW_WORDS * len(wanted))
        yield reading.fault("it has few of the expected words", fact, is_sure=is_sure)


def _is_only_a_denial(truth: Passage, asked: Passage) -> bool:
    """Then having its words proves nothing, since the question has them too."""
    return any(clause.is_negated for clause in truth.clauses) and not truth.figures_beyond(asked)


def _denies(clause: Sentence, subject: Passage) -> bool:
    """Whether it denies the subject, as in "no fee", and not something else, as in "the fee is not refundable"."""
    if CORRECTION.search(clause.plain):
        return True
    if clause.is_negated:
        has_its_figure = any(each.is_among(subject.quantities) for each in clause.figures)
        return has_its_figure or bool((clause.denied_stems or clause.stems) & subject.stems)
    return any(clause.reverses(other) for other in subject.clauses)
