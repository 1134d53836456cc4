"""The lexical judge with a second opinion from an entailment model.

They err in different places: the rules are exact on figures and know few paraphrases, and the model is the reverse. So
the model's score is one more sign, which speaks for the answer or against it.
"""

import math
import re

from playhead_gate.judges import JudgeInput, JudgeVerdict
from playhead_gate.judges.entailment import EntailmentModel
from playhead_gate.judges.language.sentences import Sentence
from playhead_gate.judges.lexical import LexicalJudge
from playhead_gate.judges.lexical.facts import fact_signs
from playhead_gate.judges.lexical.overclaims import overclaim_signs
from playhead_gate.judges.lexical.parsed import ParsedInput, ParsedText
from playhead_gate.judges.lexical.premises import premise_signs
from playhead_gate.judges.signs import STRONG, WEAK, Sign, strongest_of_each, verdict_of

# The model's scores have three decimals, so none is surer than this.
_SUREST = 0.999
_OPENING_YES_OR_NO = re.compile(r"(?i)^(?:yes|no|oui|non)\s*[,.:;!-]\s*(?=\S)")


class CombinedJudge(LexicalJudge):
    """A judge that asks the model about facts, premises and sources. The rules alone find an outdated answer."""

    def __init__(self, model: EntailmentModel) -> None:
        self.name = f"lexical+{model.name}"
        self._model = model

    async def lacks(self, judge_input: JudgeInput, fact: str) -> JudgeVerdict:
        parsed = ParsedInput(judge_input)
        return verdict_of(fact_signs(parsed, fact) + await self._model_on_fact(judge_input, parsed, fact))

    async def accepts_premise(self, judge_input: JudgeInput, truth: str) -> JudgeVerdict:
        parsed = ParsedInput(judge_input)
        return verdict_of(premise_signs(parsed, truth) + await self._model_on_fact(judge_input, parsed, truth))

    async def overclaims(self, judge_input: JudgeInput, sources: list[str]) -> JudgeVerdict:
        parsed = ParsedInput(judge_input)
        return verdict_of(overclaim_signs(parsed, sources) + await self._model_on_claims(judge_input, parsed, sources))

    async def _model_on_fact(self, judge_input: JudgeInput, parsed: ParsedInput, fact: str) -> list[Sign]:
        """The model's sign on whether the fact follows from the answer."""
        if not fact or parsed.is_in_unknown_language:
            return []
        scores = await self._model.fact_scores(judge_input, _as_statement(fact))
        return [parsed.sign(_weight(scores), parsed.parse(fact), "the expected answer may not follow from it")]

    async def _model_on_claims(self, judge_input: JudgeInput, parsed: ParsedInput, sources: list[str]) -> list[Sign]:
        """The model's sign on the claim that follows least from the sources."""
        if not sources or parsed.is_in_unknown_language:
            return []
        given = parsed.parse(*sources)
        claims = [claim for claim in parsed.claims.sentences if claim.stems or claim.figures]
        # These models lose their way in a whole article, so each claim gets a short passage and a longer one.
        pairs = [
            (premise, claim.substance)
            for claim in claims
            for premise in (_passage(given, claim, 2), f"{judge_input.question} {_passage(given, claim, 4)}")
        ]
        scores = await self._model.scores(judge_input.client, pairs)
        return strongest_of_each(
            Sign(_weight([short, longer]), claim.text, "it may not follow from its sources")
            for claim, short, longer in zip(claims, scores[::2], scores[1::2], strict=True)
        )


def _weight(scores: list[dict[str, float]]) -> int:
    """The weight of the best entailment, by its log odds.

    It is at most `STRONG` against an answer, but only `WEAK` in its favour, so the model cannot cancel a strong sign.
    The model tends to overlook a changed figure, a lost "not", or "per ticket" for "per order".
    """
    best = max(score["entailment"] for score in scores)
    likelihood = min(max(best, 1 - _SUREST), _SUREST)
    weight = round(-STRONG * _log_odds(likelihood) / _log_odds(_SUREST))
    return max(weight, -WEAK)


def _log_odds(likelihood: float) -> float:
    return math.log(likelihood / (1 - likelihood))


def _as_statement(fact: str) -> str:
    """The fact without its opening yes or no, which the model would read as part of what it states."""
    rest = _OPENING_YES_OR_NO.sub("", fact)
    return rest[:1].upper() + rest[1:]


def _passage(given: ParsedText, claim: Sentence, length: int) -> str:
    """The sentences of the sources that are nearest to the claim, in their own order."""
    nearest = given.nearest(claim, length).sentences
    return " ".join(sentence.text for sentence in given.sentences if sentence in nearest)
