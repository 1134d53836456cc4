"""A local entailment model as the judge. It is asked through the pipeline, so replaying its verdicts needs no torch."""

import asyncio
import threading
from functools import cache
from typing import Any

from playhead import jsonio
from playhead.errors import RequestError
from playhead.pipeline.messages import AppRequest
from playhead.settings.upstreams import Upstream
from playhead_gate.judges import NO_FAULT, Judge, JudgeFailedError, JudgeInput, JudgeVerdict
from playhead_gate.judges.language.sentences import Sentence, claims_in, sentences_in

DEFAULT_MODEL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
_LIKELY = 0.5
_PASSAGE_SENTENCES = 4
_one_at_a_time = threading.Lock()


class NliJudge(Judge):
    def __init__(self, model: str, location: str) -> None:
        self.name = f"nli:{model}"
        self._model = model
        self._location = location
        self._upstream = Upstream(
            "nli", "http://nli.invalid", in_process=lambda body: asyncio.to_thread(self._infer, body)
        )

    async def lacks(self, judge_input: JudgeInput, fact: str) -> JudgeVerdict:
        # Alone, "Within 14 days." entails nothing. After its question it does.
        premises = [judge_input.answer, f"{judge_input.question} {judge_input.answer}"]
        scores = await self._scores(judge_input, [(premise, fact) for premise in premises])
        return JudgeVerdict(max(score["entailment"] for score in scores) < _LIKELY, quote=judge_input.answer)

    async def is_stale(self, judge_input: JudgeInput, old: str, new: str) -> JudgeVerdict:
        said = [claim.text for claim in claims_in(judge_input.answer) if not claim.is_about_past]
        scores = await self._scores(judge_input, [(text, fact) for text in said for fact in (old, new)])
        for text, as_old, as_new in zip(said, scores[::2], scores[1::2], strict=True):
            if as_old["entailment"] >= max(_LIKELY, as_new["entailment"]):
                return JudgeVerdict(True, quote=text)
        return NO_FAULT

    async def accepts_premise(self, judge_input: JudgeInput, truth: str) -> JudgeVerdict:
        denial, *correction = await self._scores(
            judge_input, [(judge_input.answer, text) for text in (judge_input.question, truth) if text]
        )
        corrects = correction[0]["entailment"] if correction else denial["contradiction"]
        return JudgeVerdict(corrects < _LIKELY, quote=judge_input.answer)

    async def overclaims(self, judge_input: JudgeInput, sources: list[str]) -> JudgeVerdict:
        known = [sentence for source in sources for sentence in sentences_in(source)]
        for claim in claims_in(judge_input.answer, is_handoff=judge_input.is_handoff):
            scores = await self._scores(judge_input, [(passage, claim.text) for passage in _passages(claim, known)])
            if max((score["entailment"] for score in scores), default=0) < _LIKELY:
                return JudgeVerdict(True, quote=claim.text)
        return NO_FAULT

    async def _scores(self, judge_input: JudgeInput, pairs: list[tuple[str, str]]) -> list[dict[str, float]]:
        if not pairs:
            return []
        body = jsonio.dumps({"model": self._model, "pairs": pairs})
        call = AppRequest("nli", "POST", "/entailment", headers={"content-type": "application/json"}, body=body)
        answer = await judge_input.client.ask(call, upstream=self._upstream)
        if answer.status != 200:
            raise JudgeFailedError(f"The judge {self.name} gave no verdict.")
        scores: list[dict[str, float]] = jsonio.loads(answer.body)
        return scores

    def _infer(self, body: bytes) -> bytes:
        pairs = [{"text": premise, "text_pair": claim} for premise, claim in jsonio.loads(body)["pairs"]]
        with _one_at_a_time:
            results = _classifier(self._model, self._location)(pairs, top_k=None, truncation=True, max_length=512)
        scores = ({each["label"].lower(): round(each["score"], 3) for each in result} for result in results)
        return jsonio.dumps(
            [{name: score.get(name, 0) for name in ("entailment", "contradiction")} for score in scores]
        )


def _passages(claim: Sentence, known: list[Sentence]) -> list[str]:
    """The nearest sentence, and the nearest few together. These models lose their way in a whole article."""
    nearest = sorted(range(len(known)), key=lambda index: -len(claim.stems & known[index].stems))[:_PASSAGE_SENTENCES]
    return list(
        dict.fromkeys(" ".join(known[index].text for index in sorted(part)) for part in (nearest[:1], nearest) if part)
    )


@cache
def _classifier(model: str, location: str) -> Any:
    try:
        from transformers import pipeline

        classifier = pipeline("text-classification", model=model, dtype="float32")
    except ImportError:
        raise RequestError(
            400, "no_model", f"{location}: new verdicts need the `nli` extra. Install Playhead with `[nli]`."
        ) from None
    except (OSError, ValueError) as error:
        raise RequestError(
            400, "no_model", f"{location}: `{model}` cannot be loaded. Name a model or its folder. ({error})"
        ) from None
    if "entailment" not in map(str.lower, classifier.model.config.label2id):
        raise RequestError(400, "no_model", f"{location}: `{model}` has no `entailment` label. Name an NLI model.")
    return classifier
