"""A local entailment model. It is asked through the pipeline, so replaying its scores needs no torch."""

import asyncio
import threading
from functools import cache
from typing import Any

from playhead import jsonio
from playhead.errors import RequestError
from playhead.pipeline.messages import AppRequest
from playhead.settings.upstreams import Upstream
from playhead_gate.judges import JudgeFailedError, JudgeInput
from playhead_gate.run.client import JudgeClient

DEFAULT_MODEL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
_one_at_a_time = threading.Lock()


class EntailmentModel:
    """Says how likely it is that one text, the premise, entails or contradicts another."""

    def __init__(self, model: str, location: str) -> None:
        self.name = f"nli:{model}"
        self._model = model
        self._location = location
        self._upstream = Upstream(
            "nli", "http://nli.invalid", in_process=lambda body: asyncio.to_thread(self._infer, body)
        )

    async def scores(self, client: JudgeClient, pairs: list[tuple[str, str]]) -> list[dict[str, float]]:
        """The `entailment` and the `contradiction`, from 0 to 1, of each premise and the text beside it."""
        if not pairs:
            return []
        body = jsonio.dumps({"model": self._model, "pairs": pairs})
        call = AppRequest("nli", "POST", "/entailment", headers={"content-type": "application/json"}, body=body)
        answer = await client.ask(call, upstream=self._upstream)
        if answer.status != 200:
            raise JudgeFailedError(f"The judge {self.name} gave no verdict.")
        scores: list[dict[str, float]] = jsonio.loads(answer.body)
        return scores

    async def fact_scores(self, judge_input: JudgeInput, fact: str) -> list[dict[str, float]]:
        """The scores of the fact against the answer alone, and against the question with its answer."""
        # Alone, "Within 14 days." entails nothing. After its question it does.
        premises = [judge_input.answer, f"{judge_input.question} {judge_input.answer}"]
        return await self.scores(judge_input.client, [(premise, fact) for premise in premises])

    def _infer(self, body: bytes) -> bytes:
        pairs = [{"text": premise, "text_pair": claim} for premise, claim in jsonio.loads(body)["pairs"]]
        with _one_at_a_time:
            results = _classifier(self._model, self._location)(pairs, top_k=None, truncation=True, max_length=512)
        scores = ({each["label"].lower(): round(each["score"], 3) for each in result} for result in results)
        return jsonio.dumps(
            [{name: score.get(name, 0) for name in ("entailment", "contradiction")} for score in scores]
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
