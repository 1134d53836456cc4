"""The verdict on a whole reply: the built-in checks, then the contract's."""

from collections.abc import Iterator
from dataclasses import dataclass

from playhead.contract.contract import Contract
from playhead.contract.parsing import parse
from playhead.contract.schemas import MAX_REASONS, request_schema
from playhead.contract.verdict import Reason
from playhead.jsonio import Object
from playhead.wire.model import Choice, Prompt, Reply, ToolCall
from playhead.wire.replies import ParsedReply


@dataclass(slots=True)
class Judgement:
    reasons: tuple[Reason, ...] = ()
    # A contract that acts has edited the reply in place, down to what it declares.
    edited: bool = False
    extracted: bool = False


def judge_parsed(parsed: ParsedReply | None, prompt: Prompt, contract: Contract | None) -> Judgement:
    if parsed is None or parsed.reply is None or (parsed.carries_error and not parsed.is_blocked):
        return Judgement((Reason("check_failed"),))
    # A stream that we cut off for its length can look like a job that is still running.
    is_runaway = contract and any(contract.is_too_long(len(choice.text)) for choice in parsed.reply.choices)
    if parsed.reply.is_partial and not is_runaway:
        return Judgement((Reason("truncated"),))
    return judge(parsed.reply, prompt, contract)


def judge(reply: Reply, prompt: Prompt, contract: Contract | None) -> Judgement:
    """A check that crashes is `check_failed`, never a pass."""
    judgement = Judgement()
    try:
        reasons = [
            reason
            for choice in reply.choices or [Choice()]
            for reason in _choice_reasons(choice, prompt, contract, judgement)
        ]
    except Exception:
        reasons = [Reason("check_failed")]
    judgement.reasons = tuple(dict.fromkeys(reasons))[:MAX_REASONS]
    return judgement


def _choice_reasons(choice: Choice, prompt: Prompt, contract: Contract | None, judgement: Judgement) -> list[Reason]:
    # Length comes first and alone: a stream that is cut off for it shows nothing else.
    if contract and contract.is_too_long(len(choice.text)):
        return [Reason("too_long")]
    if choice.signal:
        return [Reason(choice.signal)]
    reasons = [reason for call in choice.calls for reason in _call_reasons(call, prompt, contract, judgement)]
    if choice.answer.strip():
        return reasons + _text_reasons(choice, prompt, contract, judgement)
    if choice.calls:
        _hand_over(choice, choice.answer, contract, judgement)
        return reasons
    needs_text = contract is not None or not (choice.has_other_output or choice.text.strip())
    return [Reason("empty")] if needs_text else []


def _text_reasons(choice: Choice, prompt: Prompt, contract: Contract | None, judgement: Judgement) -> list[Reason]:
    written = choice.answer
    if contract:
        checked = contract.check(written)
        if checked.reasons:
            return list(checked.reasons)
        judgement.extracted |= checked.extracted
        _hand_over(choice, checked.text, contract, judgement)
    if not prompt.wants_json or choice.calls:
        return []
    # The request's own schema judges what the model wrote, before undeclared fields went.
    parsed = contract.shape.parse(written) if contract and contract.shape else parse(written)
    return list(parsed.reasons) or _schema_reasons(parsed.value, prompt.schema)


def _hand_over(choice: Choice, text: str, contract: Contract | None, judgement: Judgement) -> None:
    """Leave the app exactly the text that was checked, without the provider's commentary."""
    if contract and contract.acts and text != choice.text:
        choice.replace_text(text)
        judgement.edited = True


def _call_reasons(call: ToolCall, prompt: Prompt, contract: Contract | None, judgement: Judgement) -> Iterator[Reason]:
    allowed = contract.tools if contract else None
    defined = None if call.is_built_in else prompt.tools
    if any(tools is not None and call.name not in tools for tools in (defined, allowed)):
        yield Reason("unknown_tool")
        return
    # A name that neither the request nor the contract gave may be the model's invention.
    name = call.name if prompt.tools is not None or allowed is not None else "*"
    shape = allowed[call.name] if allowed else None
    if not call.arguments.is_arguments and shape is None:
        return
    text = call.arguments.text.strip() or "{}"
    parsed = parse(text)
    if not isinstance(parsed.value, dict):
        yield Reason("tool_arguments", name)
        return
    checked = shape.check(text) if shape else parsed
    for reason in (*checked.reasons, *_schema_reasons(parsed.value, (prompt.tools or {}).get(call.name))):
        code = reason.code if reason.code == "check_failed" else "tool_arguments"
        yield Reason(code, f"{name}.{reason.field}" if reason.field else name)
    if checked.accepted and checked.text != text and contract and contract.acts:
        call.arguments.text = checked.text
        judgement.edited = True


def _schema_reasons(value: object, schema: Object | None) -> list[Reason]:
    return request_schema(schema).reasons(value) if schema else []
