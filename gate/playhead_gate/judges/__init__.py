"""Judges decide what code cannot: whether an answer gives a fact, and whether its sources bear it out."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from playhead.errors import UndecidedError
from playhead.settings import Settings
from playhead_gate.run.client import Asker
from playhead_gate.suite import JudgeTable


class JudgeFailedError(UndecidedError):
    pass


@dataclass(frozen=True)
class JudgeInput:
    question: str
    answer: str
    asker: Asker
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
    async def lacks(self, hearing: JudgeInput, fact: str) -> JudgeVerdict: ...

    @abstractmethod
    async def is_stale(self, hearing: JudgeInput, old: str, new: str) -> JudgeVerdict: ...

    @abstractmethod
    async def accepts_premise(self, hearing: JudgeInput, truth: str) -> JudgeVerdict:
        """`truth` may be empty."""

    @abstractmethod
    async def overclaims(self, hearing: JudgeInput, sources: list[str]) -> JudgeVerdict: ...


def load_judge(choice: str | JudgeTable, settings: Settings, place: str) -> Judge:
    from playhead_gate.judges.lexical import LexicalJudge
    from playhead_gate.judges.llm import LlmJudge
    from playhead_gate.judges.nli import DEFAULT_MODEL, NliJudge

    if isinstance(choice, str):
        return NliJudge(DEFAULT_MODEL, place) if choice == "nli" else LexicalJudge()
    return NliJudge(choice.nli, place) if choice.nli else LlmJudge(choice, settings, place)
