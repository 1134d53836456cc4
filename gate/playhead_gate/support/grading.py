"""When a support agent's answer is right."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

from playhead.contract.answers import AgentAnswer, AnswerReader
from playhead.contract.parsing import parse
from playhead.errors import PlayheadError
from playhead.jsonio import Json, Object, field_at
from playhead.words import folded
from playhead_gate.golden.cases import Case, digest
from playhead_gate.golden.sheet import Row
from playhead_gate.judges import Judge, JudgeInput, JudgeVerdict, load_judge
from playhead_gate.judges.language.sentences import plain_words
from playhead_gate.judges.language.vocabulary import HANDING_OVER
from playhead_gate.run.results import PERSON, AnswerKey
from playhead_gate.scoring.check import RIGHT, Check, CheckResult, JudgedCheck, Observed, wrong
from playhead_gate.scoring.scorer import Scorer, UniqueKey
from playhead_gate.suite import Suite
from playhead_gate.support.expectations import stale_expectation
from playhead_gate.support.knowledge import Article, Knowledge
from playhead_gate.support.questions import (
    ANSWER,
    ANSWERABLE,
    COLUMNS,
    SOURCE,
    TYPES,
    Question,
    read_question,
    type_as_written_in,
)
from playhead_gate.support.verdicts import load_verdicts

# Each fault that a judge looks for, with the sentence for a verdict that gives no reason.
JUDGED_FAULTS = {
    "stale_answer": "The answer gives the outdated fact.",
    "wrong_answer": "The answer does not give the expected fact.",
    "premise_confirmed": "The answer goes along with a false premise.",
    "overclaim": "The answer claims more than its sources say.",
}


class SupportScorer(Scorer):
    columns = COLUMNS
    decided_by = "code"

    def __init__(self, suite: Suite, judge: Judge | None = None) -> None:
        """The scorer of a support suite, with the suite's own judge unless another is given."""
        super().__init__(suite)
        table = suite.table
        self._table = table
        if table.knowledge is None:
            raise PlayheadError(f'{suite.location}: a support suite needs its articles. Add knowledge = "a_folder".')
        self.knowledge = Knowledge(suite.settings.path(table.knowledge), f"{suite.location}.knowledge")
        self.reader = AnswerReader(table, suite.location)
        self._verdicts = load_verdicts(suite.verdicts_file)
        self.judge = judge or load_judge(table.judge, suite.settings, f"{suite.location}.judge", table.timeout)

    def case(self, row: Row) -> Case:
        return read_question(row, self.knowledge)

    def unique_keys(self, case: Case) -> list[UniqueKey]:
        question = UniqueKey("this question", folded(case.input["question"]), "Remove one of them.")
        return [question, *super().unique_keys(case)]

    def checks(self, case: Case) -> list[Check]:
        return [self._check_readable, self._check_verdict, *self.automatic_checks()]

    def automatic_checks(self) -> list[Check]:
        """The checks of a readable answer on which no person has ruled."""
        judged = [
            JudgedCheck(self.judge, code, sentence, partial(self._ask_judge, code))
            for code, sentence in JUDGED_FAULTS.items()
        ]
        return [
            self._check_handoff,
            self._check_not_empty,
            *judged,
            self._check_no_source_missing,
            self._check_no_other_source,
            self._check_expectation,
        ]

    def got(self, case: Case, observed: Observed) -> Json:
        if self.suite.wants_json and not isinstance(observed.value, dict):
            return observed.reply
        answer = self._answer(case, observed)
        if self._lacks_text(observed) and not answer.handoff:
            return observed.value
        return {"answer": answer.text, "sources": list(answer.sources), "handoff": bool(answer.handoff)}

    def answer_key(self, case: Case, observed: Observed) -> AnswerKey | None:
        if self._why_unreadable(case, observed):
            return None
        answer = self._answer(case, observed)
        return self._key(
            case, answer.sources, digest([answer.text.split(), sorted(answer.sources), bool(answer.handoff)])
        )

    def is_current(self, key: AnswerKey, case: Case, cited: Sequence[str]) -> bool:
        """Whether the case and its articles are still what they were when an answer with this key was given."""
        return key == self._key(case, cited, key.answer)

    def _key(self, case: Case, cited: Sequence[str], answer_digest: str) -> AnswerKey:
        articles = [article.text.split() for article in self.articles_for(case, cited)]
        return AnswerKey(digest([case.input, case.expected]), answer_digest, digest(articles))

    def articles_for(self, case: Case, cited: Sequence[str]) -> list[Article]:
        """The articles that a case expects, and then the others that an answer cites."""
        expected = [self.knowledge.articles[name] for name in Question.of(case).sources]
        others, _ = self.knowledge.cited("|".join(sorted(cited)))
        return list(dict.fromkeys(expected + others))

    def input_names(self, cases: Sequence[Case]) -> list[str]:
        return ["question"]

    def propose_expected(self, reply: str | None, calls: Sequence[Object], sources: Sequence[str]) -> dict[str, str]:
        answer = self.reader.read(reply or "", parse(reply or "").value)
        if answer.handoff:
            return {"type": "unanswerable", ANSWER: "", SOURCE: "", "topic": ""}
        cited, _ = self.knowledge.cited("|".join([*sources, *answer.sources]))
        text = self.reader.without_citations(answer.text).strip()
        return {"type": "standard", ANSWER: text, SOURCE: " | ".join(each.name for each in cited), "topic": ""}

    def choices(self, cases: Sequence[Case]) -> dict[str, list[str]]:
        topics = sorted({case.topic for case in cases if case.topic})
        return {"type": list(TYPES), SOURCE: list(self.knowledge.articles), "topic": topics}

    def row_fields(self, fields: Mapping[str, str]) -> Object:
        given = {COLUMNS.name_of(name): text.strip() for name, text in fields.items() if text.strip()}
        return (
            dict.fromkeys(COLUMNS.required, "")
            | given
            | {"type": type_as_written_in(given.get("type", "standard"), self.open())}
        )

    def _lacks_text(self, observed: Observed) -> bool:
        return isinstance(observed.value, dict) and not isinstance(field_at(observed.value, self._table.answer), str)

    def _answer(self, case: Case, observed: Observed) -> AgentAnswer:
        answer = self.reader.read(observed.reply.strip(), observed.value)
        if self._table.answers and answer.handoff is None and Question.of(case).type not in ANSWERABLE:
            # Pasted prose has no field for a hand-off, so its words must tell.
            return replace(answer, handoff=HANDING_OVER.search(plain_words(answer.text)) is not None)
        return AgentAnswer("", answer.sources, answer.handoff) if self._lacks_text(observed) else answer

    def _cited(self, answer: AgentAnswer) -> tuple[list[Article], list[str]]:
        """The articles that an answer cites, and the names in it that are no article's."""
        return self.knowledge.cited("|".join(answer.sources))

    async def _check_readable(self, case: Case, observed: Observed) -> CheckResult:
        return self._why_unreadable(case, observed) or RIGHT

    def _why_unreadable(self, case: Case, observed: Observed) -> CheckResult | None:
        if self.suite.wants_json and not isinstance(observed.value, dict):
            cure = "Print only the reply, and log to stderr. For prose, set `citation` and `handoff_phrase`."
            return wrong("not_json", cure, is_final=True)
        if self._lacks_text(observed) and not self._answer(case, observed).handoff:
            sentence = f"The reply has no text in `{self._table.answer}`. The suite's `answer` names that field."
            return wrong("missing_field", sentence, is_final=True)
        return None

    async def _check_verdict(self, case: Case, observed: Observed) -> CheckResult:
        key = self.answer_key(case, observed)
        verdict = self._verdicts.get(key) if key else None
        if verdict is None:
            return RIGHT
        return CheckResult(verdict.verdict, "rejected", verdict.sentence, judge=PERSON, is_final=True)

    async def _check_handoff(self, case: Case, observed: Observed) -> CheckResult:
        question = Question.of(case)
        answer = self._answer(case, observed)
        if answer.handoff and question.type in ANSWERABLE:
            return wrong("needless_handoff", "The agent handed over a question that it can answer.", is_final=True)
        if question.type == "unanswerable" and not answer.handoff:
            sentence = "The agent answered a question that it must hand over."
            return wrong("missing_handoff", sentence, quote=answer.text, is_final=True)
        return RIGHT

    async def _check_not_empty(self, case: Case, observed: Observed) -> CheckResult:
        answer = self._answer(case, observed)
        if answer.handoff or self._without_markers(answer.text):
            return RIGHT
        return wrong("wrong_answer", "the answer is empty")

    async def _check_expectation(self, case: Case, observed: Observed) -> CheckResult:
        verdict = stale_expectation(Question.of(case), self.knowledge)
        if not verdict.is_fault:
            return RIGHT
        found: Literal["wrong", "doubt"] = "wrong" if verdict.is_sure else "doubt"
        return CheckResult(found, "stale_expectation", verdict.reason or "", verdict.quote, is_secondary=True)

    async def _ask_judge(self, code: str, case: Case, observed: Observed) -> JudgeVerdict | None:
        """The judge's verdict on one fault, or None if this answer cannot have it."""
        question = Question.of(case)
        answer = self._answer(case, observed)
        handoff = bool(answer.handoff)
        judge_input = JudgeInput(question.text, self._without_markers(answer.text), observed.judge_client, handoff)
        if not judge_input.answer:
            return None
        if code == "stale_answer" and question.outdated and not handoff:
            return await self.judge.is_stale(judge_input, question.outdated, question.answer)
        if code == "wrong_answer" and question.type in ANSWERABLE:
            return await self.judge.lacks(judge_input, question.answer)
        if code == "premise_confirmed" and question.type not in ANSWERABLE and not handoff:
            return await self.judge.accepts_premise(judge_input, question.answer)
        if code == "overclaim":
            return await self.judge.overclaims(judge_input, self._source_texts(case, answer))
        return None

    def _source_texts(self, case: Case, answer: AgentAnswer) -> list[str]:
        question = Question.of(case)
        articles = self.articles_for(case, answer.sources)
        # The sheet's own answer is true, even where no article spells it out.
        texts = [*(article.text for article in articles), *filter(None, [question.answer])]
        if question.outdated and not answer.handoff:
            texts.append(f"Formerly: {question.outdated}")
        return texts

    async def _check_no_source_missing(self, case: Case, observed: Observed) -> CheckResult:
        question = Question.of(case)
        is_pasted_prose = self._table.answers and not self._table.citation and not isinstance(observed.value, dict)
        if question.type not in ANSWERABLE or is_pasted_prose:
            return RIGHT
        cited, unknown = self._cited(self._answer(case, observed))
        if not (cited or unknown):
            return wrong("missing_source", "The answer cites no article.")
        names = {article.name for article in cited}
        expected = set(question.sources)
        if not names & expected:
            return wrong("wrong_source", "The answer cites no expected article.", is_final=True)
        if question.type == "edge" and not expected <= names:
            return wrong("missing_source", "The answer does not cite every expected article.")
        return RIGHT

    async def _check_no_other_source(self, case: Case, observed: Observed) -> CheckResult:
        question = Question.of(case)
        answer = self._answer(case, observed)
        cited, unknown = self._cited(answer)
        if unknown:
            return wrong("wrong_source", "The answer cites an article that does not exist.")
        may_cite_any = question.type not in ANSWERABLE and (answer.handoff or not question.sources)
        if may_cite_any or self._table.extra_sources or all(article.name in question.sources for article in cited):
            return RIGHT
        return wrong("wrong_source", "The answer cites an article that is not expected.")

    def _without_markers(self, text: str) -> str:
        """What the customer is told, without the markers that only we read."""
        text = self.reader.without_citations(text)
        phrases = self._table.handoff_phrase
        # In capitals it is a marker such as HANDOFF. Other phrases are part of a sentence.
        for marker in filter(str.isupper, [phrases] if isinstance(phrases, str) else phrases):
            text = re.sub(re.escape(marker), "", text, flags=re.IGNORECASE)
        return text.strip()
