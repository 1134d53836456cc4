"""Whether a sheet's expected answers still agree with their articles."""

from playhead_gate.judges import NO_FAULT, JudgeVerdict
from playhead_gate.judges.language.sentences import sentences_in
from playhead_gate.judges.lexical.parsed import ParsedText
from playhead_gate.support.knowledge import Knowledge
from playhead_gate.support.questions import Question

# A sentence with this share of a fact's words is about the same thing.
_SAME_SUBJECT = 0.75


def stale_expectation(question: Question, knowledge: Knowledge) -> JudgeVerdict:
    """A fault if the expected answer has a figure that its articles lack.

    The figure may have been worked out from theirs, so the fault is sure only if they say the same with another one.
    """
    articles = ParsedText(each for name in question.sources for each in sentences_in(knowledge.articles[name].text))
    asked = ParsedText(sentences_in(f"{question.text}\n{question.outdated}"))
    fact = ParsedText(sentences_in(question.answer))
    known = (articles + asked).quantities
    parts = [each for each in fact.quantities if each.is_among(known)]
    for clause in fact.clauses if articles.sentences else ():
        for figure in clause.figures:
            is_worked_out = figure.follows_from([*asked.quantities, *parts], known)
            if figure.is_among(known) or is_worked_out or clause.is_negated or clause.is_about_past:
                continue
            reason = f"the sheet expects {figure.text}, which {' and '.join(question.sources)} does not say"
            for sentence in articles.sentences:
                is_same = len(clause.stems & sentence.stems) >= max(1, _SAME_SUBJECT * len(clause.stems))
                has_other = any(each.unit == figure.unit for each in ParsedText([sentence]).figures_not_in(fact))
                if is_same and has_other and not ParsedText(sentences_in(question.text)).figures_not_in(articles):
                    return JudgeVerdict(True, True, sentence.text, reason)
            return JudgeVerdict(True, False, None, reason)
    return NO_FAULT
