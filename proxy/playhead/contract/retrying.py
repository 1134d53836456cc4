"""What the model is told when it is asked again.

This wording is part of the cassette format: it ends up in recorded requests, so changing a character would
turn every recorded retry into a miss.
"""

from playhead import jsonio
from playhead.contract.contract import Contract
from playhead.contract.verdict import Reason, ReasonCode
from playhead.wire.model import Choice, Message

HEADING = "Your last reply was refused:"
_COMPLAINTS: dict[ReasonCode, str] = {
    "not_json": "it is not one JSON value with nothing around it",
    "empty": "it is empty",
    "missing_field": "it is missing",
    "wrong_type": "it has the wrong type",
    "not_allowed": "it is not an allowed value",
    "schema": "it does not follow the schema",
    "too_long": "it is too long",
    "truncated": "it was cut short",
    "provider_refusal": "it declines to answer",
    "content_filter": "it was filtered",
    "unknown_tool": "it calls a tool that is not available",
    "tool_arguments": "these tool arguments are not valid",
    "rule": "it breaks a rule",
    "check_failed": "it could not be checked",
}


def retry_messages(
    choice: Choice, reasons: tuple[Reason, ...], contract: Contract, complaints: dict[Reason, str]
) -> list[Message]:
    calls = [f"[calls {call.name} {_respelled(call.arguments.text)}]" for call in choice.calls]
    said = "\n".join([choice.text, *calls]).strip() or "(no text)"
    if contract.is_too_long(len(choice.text)):
        # Part of it would be paid for again, and the cut could leave half an address that masking no longer knows.
        said = "(too long to repeat)"
    lines = [f"- {reason}: {_complaint(reason, contract, complaints)}" for reason in reasons]
    request = "\n".join([HEADING, *lines, "Reply again with only the corrected answer."])
    return [Message("assistant", said), Message("user", request)]


def _complaint(reason: Reason, contract: Contract, complaints: dict[Reason, str]) -> str:
    # How a rule crashed is for its author, and not for the model.
    if reason.code == "rule" and reason in complaints:
        return complaints[reason]
    return _COMPLAINTS[reason.code] + _hint(reason, contract)


def _hint(reason: Reason, contract: Contract) -> str:
    table = contract.table
    if reason.code == "too_long":
        return f"; the limit is {table.max_chars} characters"
    if table.allow and reason.field in table.allow:
        return f"; use one of {jsonio.dumps_text(table.allow[reason.field])}"
    rules = {"one_of": table.one_of, "pattern": table.pattern, "min_chars": table.min_chars}
    if not contract.shape and reason.field in rules:
        return f"; {reason.field} is {jsonio.dumps_text(rules[reason.field])}"
    return ""


def _respelled(arguments: str) -> str:
    try:
        return jsonio.dumps_text(jsonio.strict_loads(arguments))
    except ValueError:
        return arguments
