"""The outcome of a check."""

from dataclasses import dataclass
from typing import Any, Literal

ReasonCode = Literal[
    "not_json",
    "empty",
    "missing_field",
    "wrong_type",
    "not_allowed",
    "schema",
    "too_long",
    "truncated",
    "provider_refusal",
    "content_filter",
    "unknown_tool",
    "tool_arguments",
    "rule",
    "check_failed",
]


@dataclass(frozen=True, slots=True)
class Reason:
    """Why a reply was refused. `field` is a name from the contract, never one that the model made up."""

    code: ReasonCode
    field: str | None = None

    def __str__(self) -> str:
        return f"{self.code} ({self.field})" if self.field else self.code


@dataclass(frozen=True, slots=True)
class Checked:
    """One text after a check. When it is accepted, `text` and `value` hold only what the contract declares."""

    reasons: tuple[Reason, ...] = ()
    text: str = ""
    value: Any = None
    extracted: bool = False
    # What a rule found wrong, or how it failed. It may quote the reply, so it is never part of a reason.
    complaint: str | None = None

    @property
    def accepted(self) -> bool:
        return not self.reasons


def refused(code: ReasonCode, field: str | None = None) -> Checked:
    return Checked((Reason(code, field),))


def describe(reasons: tuple[Reason, ...]) -> str:
    return ", ".join(map(str, reasons))
