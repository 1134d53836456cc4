"""The verdict on a whole reply: the built-in checks, then the contract's."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from playhead.contract.contract import Contract
from playhead.contract.parsing import parse
from playhead.contract.prefill import after_prefill, prefill_in, starts_over
from playhead.contract.schemas import MAX_REASONS, request_schema
from playhead.contract.verdict import Checked, Reason
from playhead.jsonio import Object
from playhead.wire.model import Choice, Prompt, Reply, ToolCall
from playhead.wire.replies import ParsedReply


@dataclass(slots=True)
class Judgement:
    reasons: tuple[Reason, ...] = ()
    # A contract that acts has edited the reply in place, down to what it declares.
    edited: bool = False
    extracted: bool = False
    # What the contract's rules said, for the reasons that they gave.
    complaints: dict[Reason, str] = field(default_factory=dict)
    # The start of the reply that the app wrote itself.
    prefill: str = ""

    @property
    def complaint(self) -> str | None:
        return "\n".join(self.complaints.values()) or None


def judge_parsed(
    parsed: ParsedReply | None, prompt: Prompt, contract: Contract | None, first_prompt: Prompt | None = None
) -> Judgement:
    """The verdict on a reply. After a retry, `first_prompt` is what the app itself asked."""
    prefill = prefill_in(first_prompt or prompt) if contract and contract.shape else ""
    if parsed is None or parsed.reply is None or (parsed.carries_error and not parsed.is_blocked):
        return Judgement((Reason("check_failed"),), prefill=prefill)
    # A stream that we cut off for its length can look like a job that is still running.
    is_runaway = contract and any(contract.is_too_long(len(choice.text)) for choice in parsed.reply.choices)
    if parsed.reply.is_partial and not is_runaway:
        return Judgement((Reason("truncated"),), prefill=prefill)
    return judge(parsed.reply, prompt, contract, prefill)


def answer_calls(choice: Choice, prompt: Prompt, contract: Contract | None) -> list[ToolCall]:
    """The calls that are structured output, and that the app will not run."""
    names = contract.answer_tools(prompt) if contract and choice.calls else []
    return [call for call in choice.calls if call.name in names]


def written_answer(choice: Choice, prompt: Prompt, contract: Contract) -> str:
    """The whole of the model's answer: its structured output, or its text after any prefill."""
    if calls := answer_calls(choice, prompt, contract):
        return calls[0].arguments.text
    prefill = prefill_in(prompt) if contract.shape else ""
    return prefill + choice.answer if prefill and not starts_over(prefill, choice.answer) else choice.answer


def fallback_tool(refused: Choice, prompt: Prompt, contract: Contract) -> str | None:
    """The tool as whose call the app expects its answer, and so the fallback."""
    value = parse(contract.fallback).value
    if not isinstance(value, dict):
        return None
    called = [call.name for call in answer_calls(refused, prompt, contract)]
    names = contract.answer_tools(prompt) if called or prompt.forced_tools else []
    # A union of outputs has a tool for each member.
    with suppress(ValueError):
        names = [name for name in names if not _schema_reasons(value, (prompt.tools or {})[name])] or names
    return next(iter(names), None)


def judge(reply: Reply, prompt: Prompt, contract: Contract | None, prefill: str = "") -> Judgement:
    """A check that crashes is `check_failed`, never a pass."""
    judgement = Judgement(prefill=prefill)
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
    if answer_calls(choice, prompt, contract):
        _hand_over(choice, "", contract, judgement)
        return reasons
    if choice.answer.strip():
        return reasons + _text_reasons(choice, prompt, contract, judgement)
    if choice.calls:
        _hand_over(choice, choice.answer, contract, judgement)
        return reasons
    needs_text = contract is not None or not (choice.has_other_output or choice.text.strip())
    return [Reason("empty")] if needs_text else []


def _text_reasons(choice: Choice, prompt: Prompt, contract: Contract | None, judgement: Judgement) -> list[Reason]:
    written = written_answer(choice, prompt, contract) if contract else choice.answer
    if contract:
        if prefill_in(prompt) and written == choice.answer:
            # This provider does not go on from a prefill, so its app adds none.
            judgement.prefill = ""
        checked = contract.check(written)
        if checked.reasons:
            return [_noted(reason, checked, judgement) for reason in checked.reasons]
        text = after_prefill(judgement.prefill, checked.text)
        if text is None:
            return [Reason("schema")]
        judgement.extracted |= checked.extracted
        _hand_over(choice, text, contract, judgement)
    if not prompt.wants_json or choice.calls:
        return []
    # The request's own schema judges what the model wrote, before undeclared fields went.
    parsed = contract.shape.parse(written) if contract and contract.shape else parse(written)
    return list(parsed.reasons) or _schema_reasons(parsed.value, prompt.schema)


def _noted(reason: Reason, checked: Checked, judgement: Judgement) -> Reason:
    """The reason, once the judgement has the complaint that goes with it."""
    if checked.complaint:
        judgement.complaints.setdefault(reason, checked.complaint)
    return reason


def _hand_over(choice: Choice, text: str, contract: Contract | None, judgement: Judgement) -> None:
    """Leave the app exactly the text that was checked, without the provider's commentary."""
    if contract and contract.acts and text != choice.text:
        choice.replace_text(text)
        judgement.edited = True


def _call_reasons(call: ToolCall, prompt: Prompt, contract: Contract | None, judgement: Judgement) -> Iterator[Reason]:
    if contract and call.name in contract.answer_tools(prompt):
        yield from _answer_call_reasons(call, prompt, contract, judgement)
        return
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
    for reason in checked.reasons:
        yield _noted(_in_arguments(reason, name), checked, judgement)
    for reason in _schema_reasons(parsed.value, (prompt.tools or {}).get(call.name)):
        yield _in_arguments(reason, name)
    if checked.accepted and checked.text != text and contract and contract.acts:
        call.arguments.text = checked.text
        judgement.edited = True


def _answer_call_reasons(call: ToolCall, prompt: Prompt, contract: Contract, judgement: Judgement) -> list[Reason]:
    if reasons := list(_call_reasons(call, prompt, None, judgement)):
        return reasons
    text = call.arguments.text.strip() or "{}"
    checked = contract.check(text)
    if checked.accepted and checked.text != text and contract.acts:
        call.arguments.text = checked.text
        judgement.edited = True
    return [_noted(reason, checked, judgement) for reason in checked.reasons]


def _in_arguments(reason: Reason, tool: str) -> Reason:
    code = reason.code if reason.code in ("check_failed", "rule") else "tool_arguments"
    return Reason(code, f"{tool}.{reason.field}" if reason.field else tool)


def _schema_reasons(value: object, schema: Object | None) -> list[Reason]:
    return request_schema(schema).reasons(value) if schema else []
