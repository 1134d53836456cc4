"""A draft, as the pipeline hands it to the log."""

from dataclasses import dataclass
from typing import Literal

DraftKind = Literal["shadow", "refused"]


@dataclass(frozen=True, slots=True)
class DraftText:
    question: str
    answer: str
    sources: tuple[str, ...] = ()
    # The reply that a reviewer let through.
    final: str | None = None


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
