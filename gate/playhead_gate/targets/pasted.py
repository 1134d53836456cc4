"""Answers that someone pasted into the sheet, from an agent that Playhead cannot ask."""

from contextlib import AsyncExitStack

from playhead.errors import PlayheadError, suggest
from playhead.pipeline.model_choice import ModelChoice
from playhead.pipeline.runs import Run
from playhead.proxy import Proxy
from playhead.words import folded
from playhead_gate.golden.cases import Case
from playhead_gate.golden.sheet import cell_text
from playhead_gate.suite import Suite
from playhead_gate.support.questions import COLUMNS
from playhead_gate.targets import Output, Target


class PastedTarget(Target):
    def __init__(self, suite: Suite, cases: list[Case]) -> None:
        self._location = f"{suite.location}.answers"
        wanted = suite.table.answers or ""
        if (taken := COLUMNS.name_of(wanted)) in COLUMNS.spellings:
            cure = 'Give the pasted answers another heading, such as "agent\'s answer".'
            raise PlayheadError(f"{self._location}: `{wanted}` stands for the column `{taken}`. {cure}")
        others = {folded(name): name for case in cases for name in case.row.fields if name not in COLUMNS.spellings}
        if folded(wanted) not in others:
            cure = suggest(wanted, others.values()) if others else "Add it, and paste the answers there."
            raise PlayheadError(f"{self._location}: {suite.golden_file} has no column `{wanted}`. {cure}")
        self._column = others[folded(wanted)]

    def use_model(self, choice: ModelChoice) -> None:
        raise PlayheadError(f"{self._location}: pasted answers cannot be asked of {choice}. Leave --model out.")

    async def start(self, proxy: Proxy, stack: AsyncExitStack) -> None:
        """There is nothing to start."""

    async def ask(self, case: Case, run: Run) -> Output:
        if answer := cell_text(case.row.fields.get(self._column)).strip():
            return Output(answer)
        return Output(failure="not_pasted", detail=f"{case.location}: `{self._column}` is empty. Paste the answer.")
