"""The judge that needs no model. It compares numbers, names, negation and content words.

Words can be paraphrased and numbers cannot, so one unknown number is a fault where one unknown word is not.
Each check yields the faults that it sees, and the first sure one is the verdict.
"""

from collections.abc import Iterable

from playhead_gate.judges import NO_FAULT, Judge, JudgeInput, JudgeVerdict
from playhead_gate.judges.lexical import facts, overclaims
from playhead_gate.judges.lexical.parsed import ParsedInput


class LexicalJudge(Judge):
    name = "lexical"

    async def lacks(self, judge_input: JudgeInput, fact: str) -> JudgeVerdict:
        return _first_sure(facts.fact_faults(ParsedInput(judge_input), fact))

    async def is_stale(self, judge_input: JudgeInput, old: str, new: str) -> JudgeVerdict:
        return _first_sure(facts.stale_faults(ParsedInput(judge_input), old, new))

    async def accepts_premise(self, judge_input: JudgeInput, truth: str) -> JudgeVerdict:
        return _first_sure(facts.premise_faults(ParsedInput(judge_input), truth))

    async def overclaims(self, judge_input: JudgeInput, sources: list[str]) -> JudgeVerdict:
        return _first_sure(overclaims.overclaim_faults(ParsedInput(judge_input), sources))


def _first_sure(faults: Iterable[JudgeVerdict]) -> JudgeVerdict:
    return max(faults, key=lambda fault: fault.is_sure, default=NO_FAULT)
