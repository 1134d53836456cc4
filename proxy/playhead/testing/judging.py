"""What a judge or a scorer of the user's own is given, and may return."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class JudgeRequest:
    """One thing that a judge is asked about an answer. Fields that the `check` does not use are empty."""

    check: Literal["fact", "outdated", "premise", "sources", "rubric"]
    question: str
    answer: str
    expected: str = ""
    outdated: str = ""
    sources: tuple[str, ...] = ()
    rubric: str = ""


@dataclass(frozen=True)
class Doubt:
    """The verdict of a judge or a scorer that is not sure."""

    reason: str
