"""Whether a sheet's expected answers still agree with their articles."""

from playhead_gate.judges import NO_FAULT, JudgeVerdict
from playhead_gate.judges.language.quantities import Quantity
from playhead_gate.judges.language.sentences import Sentence, sentences_in
from playhead_gate.judges.lexical.parsed import ParsedText
from playhead_gate.support.knowledge import Knowledge
from playhead_gate.support.questions import Question

# A sentence with this share of a fact's words is about the same thing.
_SAME_SUBJECT = 0.75


def stale_expectation(question: Question, knowledge: Knowledge) -> JudgeVerdict:
    """A fault if the expected answer has a figure that its articles lack.

    The figure may have been worked out from theirs, so the fault is sure only if they say the same with another one.
    If that is the outdated one, the sheet is ahead of its article, which is a doubt too.
    """
    articles = ParsedText(each for name in question.sources for each in sentences_in(knowledge.articles[name].text))
    asked = ParsedText(sentences_in(question.text))
    fact = ParsedText(sentences_in(question.answer))
    in_sheet = fact + ParsedText(sentences_in(question.outdated))
    known = (articles + asked).quantities
    parts = [each for each in fact.quantities if each.is_among(known)]
    stated = [clause for clause in fact.clauses if not (clause.is_negated or clause.is_about_past)]
    for clause in stated if articles.sentences else ():
        for figure in clause.figures:
            if figure.is_among(known) or figure.follows_from([*asked.quantities, *parts], known):
                continue
            reason = f"the sheet expects {figure.text}, which {' and '.join(question.sources)} does not say"
            other = _with_other_figure(articles, clause, figure, in_sheet)
            is_sure = other is not None and not asked.figures_not_in(articles)
            return JudgeVerdict(True, is_sure, other.text if other else None, reason)
    return NO_FAULT


def _with_other_figure(articles: ParsedText, clause: Sentence, figure: Quantity, sheet: ParsedText) -> Sentence | None:
    """A sentence of the articles on the clause's subject, with a figure in the same unit that the sheet lacks."""
    for sentence in articles.sentences:
        is_same = len(clause.stems & sentence.stems) >= max(1, _SAME_SUBJECT * len(clause.stems))
        if is_same and any(each.unit == figure.unit for each in ParsedText([sentence]).figures_not_in(sheet)):
            return sentence
    return None
