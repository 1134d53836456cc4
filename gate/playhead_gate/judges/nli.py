"""A local entailment model alone as the judge."""

from playhead_gate.judges import NO_FAULT, Judge, JudgeInput, JudgeVerdict
from playhead_gate.judges.entailment import EntailmentModel
from playhead_gate.judges.language.sentences import Sentence, claims_in, sentences_in

_LIKELY = 0.5
_PASSAGE_SENTENCES = 4


class NliJudge(Judge):
    def __init__(self, model: EntailmentModel) -> None:
        self.name = model.name
        self._model = model

    async def lacks(self, judge_input: JudgeInput, fact: str) -> JudgeVerdict:
        scores = await self._model.fact_scores(judge_input, fact)
        return JudgeVerdict(max(score["entailment"] for score in scores) < _LIKELY, quote=judge_input.answer)

    async def is_stale(self, judge_input: JudgeInput, old: str, new: str) -> JudgeVerdict:
        said = [claim.text for claim in claims_in(judge_input.answer) if not claim.is_about_past]
        scores = await self._model.scores(judge_input.client, [(text, fact) for text in said for fact in (old, new)])
        for text, as_old, as_new in zip(said, scores[::2], scores[1::2], strict=True):
            if as_old["entailment"] >= max(_LIKELY, as_new["entailment"]):
                return JudgeVerdict(True, quote=text)
        return NO_FAULT

    async def accepts_premise(self, judge_input: JudgeInput, truth: str) -> JudgeVerdict:
        denial, *correction = await self._model.scores(
            judge_input.client, [(judge_input.answer, text) for text in (judge_input.question, truth) if text]
        )
        corrects = correction[0]["entailment"] if correction else denial["contradiction"]
        return JudgeVerdict(corrects < _LIKELY, quote=judge_input.answer)

    async def overclaims(self, judge_input: JudgeInput, sources: list[str]) -> JudgeVerdict:
        known = [sentence for source in sources for sentence in sentences_in(source)]
        for claim in claims_in(judge_input.answer, is_handoff=judge_input.is_handoff):
            scores = await self._model.scores(
                judge_input.client, [(passage, claim.text) for passage in _passages(claim, known)]
            )
            if max((score["entailment"] for score in scores), default=0) < _LIKELY:
                return JudgeVerdict(True, quote=claim.text)
        return NO_FAULT


def _passages(claim: Sentence, known: list[Sentence]) -> list[str]:
    """The nearest sentence, and the nearest few together. These models lose their way in a whole article."""
    nearest = sorted(range(len(known)), key=lambda index: -len(claim.stems & known[index].stems))[:_PASSAGE_SENTENCES]
    return list(
        dict.fromkeys(" ".join(known[index].text for index in sorted(part)) for part in (nearest[:1], nearest) if part)
    )
