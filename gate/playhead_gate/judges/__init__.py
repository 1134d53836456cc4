"""Judges decide what code cannot: whether an answer gives a fact, and whether its sources support it.

- A *judge* is `lexical`, a local entailment model (`nli`), those two `combined`, a language model (`llm`) or the user's
  `function`.
- A *verdict* says whether the answer has one kind of *fault*. A fault that the judge is not sure of is a warning.
- *Calibration* measures a judge on answers whose truth is known.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from playhead.errors import PlayheadError, UndecidedError
from playhead.settings import Settings
from playhead_gate.run.client import JudgeClient
from playhead_gate.suite import DEFAULT_TIMEOUT, JudgeTable


class JudgeFailedError(UndecidedError):
    """A judge gave no verdict."""


@dataclass(frozen=True)
class JudgeInput:
    """A question and the answer to judge, with the client for the judge's own model calls."""

    question: str
    answer: str
    client: JudgeClient
    is_handoff: bool = False


@dataclass(frozen=True)
class JudgeVerdict:
    """Whether an answer has a fault, with the sentence at fault and the reason."""

    is_fault: bool
    # A fault that the judge is not sure of is a warning.
    is_sure: bool = True
    quote: str | None = None
    reason: str | None = None


NO_FAULT = JudgeVerdict(False)


class Judge(ABC):
    """Each method looks for one fault. A judge that cannot say raises `JudgeFailedError`."""

    name: str

    @abstractmethod
    async def lacks(self, judge_input: JudgeInput, fact: str) -> JudgeVerdict:
        """A fault if the answer does not give the fact."""

    @abstractmethod
    async def is_stale(self, judge_input: JudgeInput, old: str, new: str) -> JudgeVerdict:
        """A fault if the answer gives the old fact as true today."""

    @abstractmethod
    async def accepts_premise(self, judge_input: JudgeInput, truth: str) -> JudgeVerdict:
        """A fault if the answer goes along with the question's false premise. `truth` may be empty."""

    @abstractmethod
    async def overclaims(self, judge_input: JudgeInput, sources: list[str]) -> JudgeVerdict:
        """A fault if the answer claims something that the sources do not."""


class RubricJudge(Judge):
    """A judge that can also follow the user's own instructions."""

    @abstractmethod
    async def breaks_rubric(self, judge_input: JudgeInput, rubric: str, expected: str) -> JudgeVerdict:
        """A fault if the answer does not meet the rubric. `expected` is the case's own addition, and may be empty."""


def load_judge(choice: str | JudgeTable, settings: Settings, location: str, timeout: float = DEFAULT_TIMEOUT) -> Judge:
    """The judge that a suite or `--judge` names. A function gets `timeout` seconds for each verdict."""
    from playhead_gate.judges.combined import CombinedJudge
    from playhead_gate.judges.entailment import DEFAULT_MODEL, EntailmentModel
    from playhead_gate.judges.function import FunctionJudge
    from playhead_gate.judges.lexical import LexicalJudge
    from playhead_gate.judges.llm import LlmJudge
    from playhead_gate.judges.nli import NliJudge
    from playhead_gate.scoring.user_code import UserFunction

    if choice == "lexical":
        return LexicalJudge()
    if isinstance(choice, str):
        choice = JudgeTable(nli=DEFAULT_MODEL, lexical=choice == "lexical+nli")
    if choice.lexical and (choice.model or not choice.nli):
        raise PlayheadError(f'{location}: `lexical` goes with `nli` alone. Write {{ nli = "MODEL", lexical = true }}.')
    if choice.function:
        if choice.model or choice.nli:
            raise PlayheadError(f"{location}: a suite has one judge. Set only one of: function, model, nli.")
        return FunctionJudge(choice.function, UserFunction(choice.function, settings.folder, location, timeout))
    if choice.nli:
        model = EntailmentModel(choice.nli, location)
        return CombinedJudge(model) if choice.lexical else NliJudge(model)
    return LlmJudge(choice, settings, location)
