"""Judges decide what code cannot: whether an answer gives a fact, and whether its sources bear it out."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from playhead.errors import UndecidedError
from playhead.settings import Settings
from playhead_gate.run.client import JudgeClient
from playhead_gate.suite import JudgeTable


class JudgeFailedError(UndecidedError):
    pass


@dataclass(frozen=True)
class JudgeInput:
    question: str
    answer: str
    client: JudgeClient
    is_handoff: bool = False


@dataclass(frozen=True)
class JudgeVerdict:
    is_fault: bool
    # A fault that the judge is not sure of is a warning.
    is_sure: bool = True
    quote: str | None = None
    reason: str | None = None


FINE = JudgeVerdict(False)


class Judge(ABC):
    """Each method looks for one fault. A judge that cannot say raises `JudgeFailedError`."""

    name: str

    @abstractmethod
    async def lacks(self, judge_input: JudgeInput, fact: str) -> JudgeVerdict: ...

    @abstractmethod
    async def is_stale(self, judge_input: JudgeInput, old: str, new: str) -> JudgeVerdict: ...

    @abstractmethod
    async def accepts_premise(self, judge_input: JudgeInput, truth: str) -> JudgeVerdict:
        """`truth` may be empty."""

    @abstractmethod
    async def overclaims(self, judge_input: JudgeInput, sources: list[str]) -> JudgeVerdict: ...


def load_judge(choice: str | JudgeTable, settings: Settings, location: str) -> Judge:
    from playhead_gate.judges.lexical import LexicalJudge
    from playhead_gate.judges.llm import LlmJudge
    from playhead_gate.judges.nli import DEFAULT_MODEL, NliJudge

    if isinstance(choice, str):
        return NliJudge(DEFAULT_MODEL, location) if choice == "nli" else LexicalJudge()
    return NliJudge(choice.nli, location) if choice.nli else LlmJudge(choice, settings, location)
