"""A run's answers as a reviewer reads them: by row, beside what was expected, with today's verdicts applied."""

from dataclasses import dataclass, replace

from playhead import jsonio
from playhead_gate.reports.summary import CaseSummary
from playhead_gate.run.results import NEEDS_REVIEW, PERSON
from playhead_gate.suite import Suite
from playhead_gate.support.grading import JUDGED_FAULTS, SupportScorer
from playhead_gate.support.knowledge import Article
from playhead_gate.support.questions import Question
from playhead_gate.support.result_cells import Outcome, outcome_of
from playhead_gate.support.verdicts import Verdict, load_verdicts

_FAULTS = JUDGED_FAULTS | {
    "stale_expectation": "The expected answer is no longer in its article.",
    "crashed": "The agent crashed.",
    "timeout": "The agent took too long.",
    "flaky": "The agent was right only some of the time.",
    "miss": "No reply is recorded for this question, and the run could not ask the model.",
    "not_sent": "The model was not asked. The run may have used up its calls.",
}


@dataclass(frozen=True)
class Answer:
    """One row of the sheet, and what the run made of it."""

    row: int
    question: Question
    # None for a row that was added or edited since the run, or whose articles were.
    result: CaseSummary | None
    articles: list[Article]
    verdict: Verdict | None = None

    @property
    def outcome(self) -> Outcome:
        return outcome_of(self.result)[0] if self.result else "not checked"

    @property
    def text(self) -> str | None:
        """What the agent said, if the log kept it."""
        got = self.result and self.result.got
        return jsonio.to_text(jsonio.as_object(got).get("answer", got)) if got else None

    @property
    def reasons(self) -> list[str]:
        """Why it is not simply right, in sentences."""
        result = self.result
        if result is None:
            return ["This row or its article has changed since the run. Run the suite again."]
        if self.verdict:
            return [self.verdict.sentence]
        sentences = [_FAULTS[code] for code in result.why if code in _FAULTS]
        if result.detail and not (result.doubts and result.why == [NEEDS_REVIEW]):
            sentences += result.detail.splitlines()[-3:]
        for doubt in result.doubts:
            fault = _FAULTS.get(doubt.code, "The answer is wrong.")
            sentences.append(f"Perhaps {fault[0].lower()}{fault[1:-1]}" + (f": {doubt.reason}" if doubt.reason else ""))
        return list(dict.fromkeys(map(_as_sentence, filter(None, sentences))))


def answers_of(suite: Suite, results: list[CaseSummary]) -> list[Answer]:
    """An entry for each row of the sheet as it is now."""
    scorer = SupportScorer(suite)
    verdicts = load_verdicts(suite.verdicts_file)
    by_case = {(result.id, result.fingerprint): result for result in results}
    answers = []
    for case in scorer.cases(scorer.open().rows):
        result = by_case.get((case.id, case.fingerprint))
        key = result and result.answer_key
        cited = list(map(str, jsonio.dig(result.got, "sources") or [])) if result and key else []
        if result and key and result.got and not scorer.is_current(key, case, cited):
            result = None
        verdict = verdicts.get(key) if result and key else None
        if result and verdict:
            result = _ruled(result, verdict)
        answers.append(Answer(case.row.number, Question.of(case), result, scorer.articles_for(case, cited), verdict))
    return answers


def _ruled(result: CaseSummary, verdict: Verdict) -> CaseSummary:
    is_right = verdict.verdict == "right"
    why = [] if is_right else ["rejected"]
    return replace(result, passed=is_right, why=why, undecided=False, warnings=[], doubts=[], decided_by=PERSON)


def _as_sentence(text: str) -> str:
    return text[0].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")
