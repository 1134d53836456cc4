"""When a support agent's answer is right."""

import re
from collections.abc import Awaitable, Callable, Mapping, Sequence

from playhead.contract.answers import AgentAnswer, AnswerReader
from playhead.contract.parsing import parse
from playhead.errors import PlayheadError
from playhead.jsonio import Object, field_at
from playhead.words import folded
from playhead_gate.golden.cases import Case
from playhead_gate.golden.sheet import Row
from playhead_gate.judges import JudgeInput, JudgeVerdict, load_judge
from playhead_gate.run.client import JudgeClient
from playhead_gate.run.results import Trial
from playhead_gate.scoring.scorer import Scorer
from playhead_gate.suite import Suite
from playhead_gate.support.knowledge import Article, Knowledge
from playhead_gate.support.questions import (
    ANSWER,
    ANSWERABLE,
    COLUMNS,
    SOURCE,
    Question,
    read_question,
    type_as_written_in,
)


class SupportScorer(Scorer):
    columns = COLUMNS

    def __init__(self, suite: Suite) -> None:
        super().__init__(suite)
        table = suite.table
        self._table = table
        if table.knowledge is None:
            raise PlayheadError(f'{suite.location}: a support suite needs its articles. Add knowledge = "a_folder".')
        self.knowledge = Knowledge(suite.settings.path(table.knowledge), f"{suite.location}.knowledge")
        self.reader = AnswerReader(table, suite.location)
        self._judge = load_judge(table.judge, suite.settings, f"{suite.location}.judge")

    def case(self, row: Row) -> Case:
        return read_question(row, self.knowledge)

    def cases(self, rows: Sequence[Row]) -> list[Case]:
        asked: dict[str, Row] = {}
        for row in rows:
            earlier = asked.setdefault(folded(self.case(row).input["question"]), row)
            if earlier is not row:
                raise PlayheadError(f"{row.location}: this question is also at {earlier.location}. Remove one of them.")
        return super().cases(rows)

    async def compare(self, case: Case, reply: str, trial: Trial, judge_client: JudgeClient) -> None:
        value = parse(reply).value
        answer = self.reader.read(reply.strip(), value)
        trial.got = {"answer": answer.text, "sources": list(answer.sources), "handoff": bool(answer.handoff)}
        trial.decided_by = "code"
        trial.is_json = isinstance(value, dict) if self.suite.wants_json else None
        if trial.is_json is False:
            trial.why = ["not_json"]
            trial.got = reply
            trial.detail = "Print only the reply, and log to stderr. For prose, set `citation` and `handoff_phrase`."
        elif isinstance(value, dict) and not isinstance(field_at(value, self._table.answer), str):
            if answer.handoff:
                await self._grade(Question.of(case), AgentAnswer("", answer.sources, True), trial, judge_client)
            else:
                trial.why = ["missing_field"]
                trial.got = value
                trial.detail = (
                    f"The reply has no text in `{self._table.answer}`. The suite's `answer` names that field."
                )
        else:
            await self._grade(Question.of(case), answer, trial, judge_client)

    def propose_case(self, question: str, reply: str | None, sources: Sequence[str]) -> dict[str, str]:
        answer = self.reader.read(reply or "", parse(reply or "").value)
        cited, _ = self.knowledge.cited("|".join([*sources, *answer.sources]))
        if reply is None or answer.handoff:
            return {"question": question, "type": "unanswerable", ANSWER: "", SOURCE: "", "topic": ""}
        text = self.reader.without_citations(answer.text).strip()
        names = " | ".join(article.name for article in cited)
        return {"question": question, "type": "standard", ANSWER: text, SOURCE: names, "topic": ""}

    def row_fields(self, fields: Mapping[str, str]) -> Object:
        given = {COLUMNS.name_of(name): text.strip() for name, text in fields.items() if text.strip()}
        return (
            dict.fromkeys(COLUMNS.required, "")
            | given
            | {"type": type_as_written_in(given.get("type", "standard"), self.open().rows)}
        )

    async def _grade(self, question: Question, answer: AgentAnswer, trial: Trial, judge_client: JudgeClient) -> None:
        if answer.handoff and question.type in ANSWERABLE:
            trial.why = ["needless_handoff"]
            return
        if question.type == "unanswerable" and not answer.handoff:
            trial.why = ["missing_handoff"]
            trial.quote = answer.text
            return
        cited, unknown = self.knowledge.cited("|".join(answer.sources))
        articles = list(dict.fromkeys([*(self.knowledge.articles[name] for name in question.sources), *cited]))
        judge_input = JudgeInput(question.text, self._without_markers(answer.text), judge_client, bool(answer.handoff))
        trial.decided_by = self._judge.name
        for code, verdict in await self._verdicts(question, judge_input, articles):
            if verdict.is_fault and verdict.is_sure:
                trial.why = [code]
                trial.quote = verdict.quote
                trial.detail = verdict.reason
            elif verdict.is_fault:
                trial.warnings.append(f'perhaps {code}, {verdict.reason}: "{verdict.quote}"')
        source_faults = self._source_faults(question, cited, unknown, bool(answer.handoff))
        trial.decided_by = "code" if (source_faults and not trial.why) or not judge_input.answer else self._judge.name
        trial.why += source_faults

    async def _verdicts(
        self, question: Question, judge_input: JudgeInput, articles: list[Article]
    ) -> list[tuple[str, JudgeVerdict]]:
        """The judge's verdicts by code, up to the first sure fault. A wrong answer needs no second, paid reason."""
        judge = self._judge
        handoff = judge_input.is_handoff
        # The sheet's own answer is true, even where no article spells it out.
        sources = [*(article.text for article in articles), *filter(None, [question.answer])]
        if not judge_input.answer:
            return [] if handoff else [("wrong_answer", JudgeVerdict(True, reason="the answer is empty"))]
        checks: list[tuple[str, Callable[[], Awaitable[JudgeVerdict]]]] = []
        if question.outdated and not handoff:
            checks.append(("stale_answer", lambda: judge.is_stale(judge_input, question.outdated, question.answer)))
            sources.append(f"Formerly: {question.outdated}")
        if question.type in ANSWERABLE:
            checks.append(("wrong_answer", lambda: judge.lacks(judge_input, question.answer)))
        elif not handoff:
            checks.append(("premise_confirmed", lambda: judge.accepts_premise(judge_input, question.answer)))
        checks.append(("overclaim", lambda: judge.overclaims(judge_input, sources)))
        verdicts = []
        for code, check in checks:
            verdict = await check()
            verdicts.append((code, verdict))
            if verdict.is_fault and verdict.is_sure:
                break
        return verdicts

    def _source_faults(self, question: Question, cited: list[Article], unknown: list[str], handoff: bool) -> list[str]:
        names = {article.name for article in cited}
        expected = set(question.sources)
        # An article that does not exist is never a harmless extra.
        has_others = bool(unknown) or (bool(names - expected) and not self._table.extra_sources)
        if question.type not in ANSWERABLE:
            return ["wrong_source"] if unknown or (has_others and expected and not handoff) else []
        if not names & expected:
            return ["wrong_source" if names or unknown else "missing_source"]
        is_short = question.type == "edge" and not expected <= names
        return [code for code, applies in (("missing_source", is_short), ("wrong_source", has_others)) if applies]

    def _without_markers(self, text: str) -> str:
        """What the customer is told, without the markers that only we read."""
        text = self.reader.without_citations(text)
        phrases = self._table.handoff_phrase
        # In capitals it is a marker such as HANDOFF. Other phrases are part of a sentence.
        for marker in filter(str.isupper, [phrases] if isinstance(phrases, str) else phrases):
            text = re.sub(re.escape(marker), "", text, flags=re.IGNORECASE)
        return text.strip()
