"""The things that a suite can test: a registry's prompt, a command, a function, a running app or pasted answers.

A *target* is asked a case within a run, and gives an *output*: its reply, or how it failed.
"""

from abc import ABC, abstractmethod
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Literal

from playhead.pipeline.model_choice import ModelChoice
from playhead.pipeline.runs import Run
from playhead.proxy import Proxy
from playhead_gate.golden.cases import Case


@dataclass(frozen=True, slots=True)
class Output:
    """What a target gave for one case."""

    text: str = ""
    failure: Literal["crashed", "timeout", "unreachable", "not_pasted"] | None = None
    detail: str | None = None


class Target(ABC):
    """Something that answers cases. Several tasks ask it at once, each one case at a time."""

    version: str | None = None
    fingerprint: str | None = None
    model: str | None = None
    # The options that pick this target on the command line.
    flags: tuple[str, ...] = ()
    # What the proxy puts into an app's requests.
    model_choice: ModelChoice | None = None

    def use_model(self, choice: ModelChoice) -> None:
        """Have the app's calls go to another model."""
        self.model_choice = choice
        self.model = str(choice)
        self.flags = ("--model", str(choice))

    @abstractmethod
    async def start(self, proxy: Proxy, stack: AsyncExitStack) -> None:
        """Get ready to be asked. Whatever must be stopped afterwards goes on the stack."""

    @abstractmethod
    async def ask(self, case: Case, run: Run) -> Output: ...

    def run_id(self, task_id: str, trial_number: int) -> str:
        return f"{task_id}.{trial_number}"
