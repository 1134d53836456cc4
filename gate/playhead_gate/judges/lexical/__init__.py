"""The judge that needs no model. It compares numbers, names, negation and content words.

Words can be paraphrased and numbers cannot. So it is sure of a wrong figure, and of a plain yes for a no, and it doubts
whatever else its sources do not clearly cover. Each check yields the faults that it sees. The verdict is the first sure
one, or else the first doubt.
"""

from collections.abc import Iterable

from playhead_gate.judges import NO_FAULT, Judge, JudgeInput, JudgeVerdict
from playhead_gate.judges.lexical import facts, figures, overclaims
from playhead_gate.judges.lexical.parsed import ParsedInput

_UNKNOWN_LANGUAGE = JudgeVerdict(True, False, None, "this judge reads only English and French")


class LexicalJudge(Judge):
    name = "lexical"

    async def lacks(self, judge_input: JudgeInput, fact: str) -> JudgeVerdict:
        parsed = ParsedInput(judge_input)
        return _verdict(parsed, figures.missing_figures(parsed, fact), facts.fact_faults(parsed, fact))

    async def is_stale(self, judge_input: JudgeInput, old: str, new: str) -> JudgeVerdict:
        parsed = ParsedInput(judge_input)
        return _verdict(parsed, (), facts.stale_faults(parsed, old, new))

    async def accepts_premise(self, judge_input: JudgeInput, truth: str) -> JudgeVerdict:
        parsed = ParsedInput(judge_input)
        return _verdict(parsed, (), facts.premise_faults(parsed, truth))

    async def overclaims(self, judge_input: JudgeInput, sources: list[str]) -> JudgeVerdict:
        parsed = ParsedInput(judge_input)
        return _verdict(
            parsed, figures.unsourced_figures(parsed, sources), overclaims.overclaim_faults(parsed, sources)
        )


def _verdict(parsed: ParsedInput, of_figures: Iterable[JudgeVerdict], of_words: Iterable[JudgeVerdict]) -> JudgeVerdict:
    return _first_sure([*of_figures, *([_UNKNOWN_LANGUAGE] if parsed.is_in_unknown_language else of_words)])


def _first_sure(faults: Iterable[JudgeVerdict]) -> JudgeVerdict:
    return max(faults, key=lambda fault: fault.is_sure, default=NO_FAULT)
