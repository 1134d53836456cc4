"""The judge that needs no model. It compares numbers, names, negation and content words.

Words can be paraphrased and numbers cannot. So a wrong figure, or a plain yes for a no, is a certain sign, while
other words than the sources' are a weak one.
"""

from playhead_gate.judges import Judge, JudgeInput, JudgeVerdict
from playhead_gate.judges.lexical.facts import fact_signs, stale_signs
from playhead_gate.judges.lexical.overclaims import overclaim_signs
from playhead_gate.judges.lexical.parsed import ParsedInput
from playhead_gate.judges.lexical.premises import premise_signs
from playhead_gate.judges.signs import verdict_of


class LexicalJudge(Judge):
    name = "lexical"

    async def lacks(self, judge_input: JudgeInput, fact: str) -> JudgeVerdict:
        return verdict_of(fact_signs(ParsedInput(judge_input), fact))

    async def is_stale(self, judge_input: JudgeInput, old: str, new: str) -> JudgeVerdict:
        return verdict_of(stale_signs(ParsedInput(judge_input), old, new))

    async def accepts_premise(self, judge_input: JudgeInput, truth: str) -> JudgeVerdict:
        return verdict_of(premise_signs(ParsedInput(judge_input), truth))

    async def overclaims(self, judge_input: JudgeInput, sources: list[str]) -> JudgeVerdict:
        return verdict_of(overclaim_signs(ParsedInput(judge_input), sources))
