"""The things that a suite can test: a registry's prompt, a command, a function or a running app."""

from abc import ABC, abstractmethod
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Literal

from playhead.pipeline.pipeline import Pipeline
from playhead.pipeline.runs import Run
from playhead_gate.golden.cases import Case


@dataclass(frozen=True, slots=True)
class Output:
    text: str = ""
    failure: Literal["crashed", "timeout", "unreachable"] | None = None
    detail: str | None = None


class Target(ABC):
    """Cases are asked on several *lanes* at once. A lane asks one at a time."""

    version: str | None = None
    fingerprint: str | None = None
    model: str | None = None
    # The options that pick this target on the command line.
    flags: tuple[str, ...] = ()

    @abstractmethod
    async def start(self, pipeline: Pipeline, stack: AsyncExitStack) -> None:
        """Whatever must be stopped afterwards goes on the stack."""

    @abstractmethod
    async def ask(self, case: Case, run: Run) -> Output: ...

    def run_id(self, lane: str, asking: int) -> str:
        return f"{lane}.{asking}"
