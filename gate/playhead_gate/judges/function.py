"""A Python function of the user's own as the judge."""

from playhead.testing.judging import Doubt, JudgeRequest
from playhead_gate.judges import NO_FAULT, JudgeFailedError, JudgeInput, JudgeVerdict, RubricJudge
from playhead_gate.scoring.user_code import UserCodeError, UserFunction


class FunctionJudge(RubricJudge):
    def __init__(self, name: str, function: UserFunction) -> None:
        self.name = name
        self._function = function

    async def lacks(self, judge_input: JudgeInput, fact: str) -> JudgeVerdict:
        return await self._ask(JudgeRequest("fact", judge_input.question, judge_input.answer, fact))

    async def is_stale(self, judge_input: JudgeInput, old: str, new: str) -> JudgeVerdict:
        return await self._ask(JudgeRequest("outdated", judge_input.question, judge_input.answer, new, old))

    async def accepts_premise(self, judge_input: JudgeInput, truth: str) -> JudgeVerdict:
        return await self._ask(JudgeRequest("premise", judge_input.question, judge_input.answer, truth))

    async def overclaims(self, judge_input: JudgeInput, sources: list[str]) -> JudgeVerdict:
        request = JudgeRequest("sources", judge_input.question, judge_input.answer, sources=tuple(sources))
        return await self._ask(request)

    async def breaks_rubric(self, judge_input: JudgeInput, rubric: str, expected: str) -> JudgeVerdict:
        request = JudgeRequest("rubric", judge_input.question, judge_input.answer, expected, rubric=rubric)
        return await self._ask(request)

    async def _ask(self, request: JudgeRequest) -> JudgeVerdict:
        try:
            fault = await self._function(request)
        except UserCodeError as error:
            raise JudgeFailedError(f"The judge {error}") from None
        if isinstance(fault, Doubt):
            return JudgeVerdict(True, is_sure=False, reason=fault.reason)
        return NO_FAULT if fault is None else JudgeVerdict(True, reason=fault)
