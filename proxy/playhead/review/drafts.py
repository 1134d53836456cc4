"""A draft, as the pipeline hands it to the log, and a reviewer's decision on it."""

from dataclasses import dataclass
from typing import Literal

DraftKind = Literal["shadow", "refused"]
Action = Literal["send", "edit", "reject"]


@dataclass(frozen=True, slots=True)
class DraftText:
    question: str
    answer: str
    sources: tuple[str, ...] = ()
    # The reply that a reviewer let through, and its sources.
    final: str | None = None
    final_sources: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Draft:
    """An answer that waits for a reviewer."""

    id: str  # its exchange's
    at: str
    expires_at: str
    app: str | None
    contract: str
    kind: DraftKind
    handoff: bool | None
    reasons: str
    text: DraftText
    # What the log's `text` setting allows to be kept for good.
    logged_text: DraftText | None = None
    # The conversation that it answers, as a transcript.
    prompt: str = ""


@dataclass(frozen=True, slots=True)
class ReviewerDecision:
    """What a reviewer does with a draft. Sources and a hand-off that are None stay the agent's."""

    reviewer: str
    action: Action
    reply: str = ""
    sources: tuple[str, ...] | None = None
    handoff: bool | None = None
    # Equal for two posts of one form, so that the second of a double click is no conflict.
    key: str | None = None
