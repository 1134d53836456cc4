"""The judge that needs no model. It compares numbers, names, negation and content words.

Words can be paraphrased and numbers cannot, so one strange number is a fault where one strange word is not.
Each check yields the faults that it sees, and the first sure one is the verdict.
"""

from collections.abc import Iterable

from playhead_gate.judges import FINE, Judge, JudgeInput, JudgeVerdict
from playhead_gate.judges.lexical import facts, overclaims
from playhead_gate.judges.lexical.passages import Reading


class LexicalJudge(Judge):
    name = "lexical"

    async def lacks(self, hearing: JudgeInput, fact: str) -> JudgeVerdict:
        return _worst(facts.gaps(Reading(hearing), fact))

    async def is_stale(self, hearing: JudgeInput, old: str, new: str) -> JudgeVerdict:
        return _worst(facts.stale_claims(Reading(hearing), old, new))

    async def accepts_premise(self, hearing: JudgeInput, truth: str) -> JudgeVerdict:
        return _worst(facts.concessions(Reading(hearing), truth))

    async def overclaims(self, hearing: JudgeInput, sources: list[str]) -> JudgeVerdict:
        return _worst(overclaims.inventions(Reading(hearing), sources))


def _worst(faults: Iterable[JudgeVerdict]) -> JudgeVerdict:
    return max(faults, key=lambda fault: fault.is_sure, default=FINE)
