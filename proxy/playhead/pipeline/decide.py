"""From a received reply to its verdict and what the app gets. Nothing here does I/O or keeps state."""

import hashlib

from msgspec import Struct
from msgspec.structs import replace

from playhead import jsonio
from playhead.audit.exchange import Action, Outcome, Verdict
from playhead.contract.answers import AgentAnswer
from playhead.contract.contract import Contract
from playhead.contract.judging import Judgement, answer_calls, fallback_tool, judge_parsed, written_answer
from playhead.contract.prefill import after_prefill
from playhead.contract.retrying import retry_messages
from playhead.contract.verdict import Reason, describe
from playhead.errors import MissError, RequestError
from playhead.jsonio import Json, Object
from playhead.pipeline.messages import AppResponse, error_response
from playhead.pipeline.prepare import PreparedRequest, Retry, unknown_state_error
from playhead.pipeline.relay import Received
from playhead.privacy.placeholders import kind_of, placeholders_in
from playhead.privacy.scrubbing import SECRET
from playhead.wire.api import error_message, parse_arguments
from playhead.wire.model import Choice, NewCall, NewReply, Reply
from playhead.wire.replies import ParsedReply, expected_framing, write_document
from playhead.wire.unmasking import unmask


class Decision(Struct, frozen=True, kw_only=True):
    """What came of one attempt."""

    # What the app gets, unless the reply has already flowed to it or there is a retry.
    response: AppResponse
    outcome: Outcome = "ok"
    verdict: Verdict | None = None
    action: Action | None = None
    reasons: tuple[Reason, ...] = ()
    # What the contract's rules said. It may quote the reply.
    complaint: str | None = None
    # Why it missed or failed.
    detail: str | None = None
    # Playhead's own reason for not serving the request.
    error: RequestError | None = None
    # Whether the provider's reply came to its end, and so is worth a take.
    is_complete: bool = False
    # Why a reply that is already flowing must end as a failure.
    failure: str | None = None
    retry: Retry | None = None
    # The reply as it was read, and its first text before any unmasking or cleaning.
    reply: Reply | None = None
    reply_text: str | None = None
    # The model's text as the app gets it.
    answer: str | None = None
    # A support agent's answer, sources and hand-off.
    agent_answer: AgentAnswer | None = None
    # A replay lacks a secret that only the model wrote.
    lacks_secret: bool = False
    # The model's arguments and the contract's, for each call that the contract has edited.
    cleaned: list[tuple[Json, str]] = []


def decide(request: PreparedRequest, received: Received, *, is_replay: bool) -> Decision:
    """The decision on a reply. `received.parsed` is edited into what the app may get."""
    response = received.response
    parsed = received.parsed
    succeeded = 200 <= response.status < 300
    default_headers = {"content-type": parsed.framing.content_type} if parsed and succeeded else {}
    reply = parsed.reply if parsed else None
    decision = Decision(
        response=AppResponse(response.status, default_headers | response.headers, response.body),
        verdict="unchecked",
        is_complete=True,
        reply=reply,
        reply_text=reply.first.text if reply else None,
        lacks_secret=is_replay and SECRET in _placeholder_kinds(reply),
    )
    if request.lost_kinds:
        kinds = _placeholder_kinds(reply) if parsed else _kinds_in(response.body.decode(errors="ignore"))
        if kinds & request.lost_kinds:
            return failed(request, unknown_state_error(), decision)
    stopped_early = parsed and parsed.streamed and parsed.fault and not (response.cut or parsed.is_blocked)
    if received.broke or (succeeded and stopped_early):
        return _broken(request, received, decision, is_replay)
    if succeeded and parsed is None and request.is_model_call and (error := _bare_error(received.document)):
        problem = f"the provider reported an error: {error_message(error)}"
        decision = replace(decision, outcome="upstream_error", detail=problem, is_complete=False)
    if succeeded or (parsed and parsed.is_blocked):
        return _checked(request, parsed, _with_fault(received, decision), has_flowed=received.has_flowed)
    detail = parsed.fault if parsed and parsed.carries_error else None
    is_answer = response.status < 400 or (request.is_captured_tool and is_tool_answer(response.status))
    return replace(decision, outcome="ok" if is_answer else "upstream_error", detail=detail)


def is_tool_answer(status: int) -> bool:
    """Whether a tool would give this status again: a 404 yes, but not an outage or a want of credentials."""
    return status < 500 and status not in (401, 403, 407, 408, 429)


def failed(request: PreparedRequest, error: RequestError, decision: Decision | None = None) -> Decision:
    """The decision when Playhead answers with its own error. What was known of the reply is kept for the log."""
    response = error_response(request.api, error)
    return replace(
        decision or Decision(response=response),
        response=response,
        outcome="miss" if isinstance(error, MissError) else "upstream_error",
        detail=str(error),
        error=error,
        is_complete=False,
        failure=str(error),
        retry=None,
    )


def _bare_error(document: Object) -> Json:
    """The error of a reply that holds nothing else. A job that has failed has an `error` too, beside its id."""
    return None if document.keys() & {"id", "name", "data"} else document.get("error")


def _broken(request: PreparedRequest, received: Received, decision: Decision, is_replay: bool) -> Decision:
    """The reply broke off or carries an error. That is the provider's failure, so no fallback hides it."""
    parsed = received.parsed
    carries_error = parsed is not None and parsed.carries_error
    fault = (parsed and parsed.fault) or ""
    problem = fault if carries_error else received.broke or fault
    decision = replace(decision, outcome="upstream_error", detail=problem, is_complete=False, failure=problem)
    if parsed and received.response.status < 300:
        reason = Reason("check_failed" if carries_error else "truncated")
        decision = replace(decision, verdict="refused", action="error", reasons=(reason,))
    # Another recorder's take is played as it was recorded, faults and all, unless a contract holds it.
    if is_replay and not request.is_held:
        return decision
    return replace(decision, response=error_response(request.api, RequestError(502, "upstream_error", f"{problem}.")))


def _with_fault(received: Received, decision: Decision) -> Decision:
    parsed = received.parsed
    if parsed is None or parsed.fault is None or received.response.cut:
        return decision
    # JSON of an unknown shape is still the provider's whole answer. An error or a proxy's HTML page is not.
    is_complete = received.response.status >= 400 or (bool(parsed.document) and not parsed.carries_error)
    return replace(
        decision,
        outcome="ok" if parsed.is_blocked or is_complete else "upstream_error",
        detail=parsed.fault,
        is_complete=is_complete,
        failure=parsed.fault if parsed.streamed or not is_complete else None,
    )


def _checked(request: PreparedRequest, parsed: ParsedReply | None, decision: Decision, *, has_flowed: bool) -> Decision:
    reply = decision.reply
    contract = request.contract
    is_unmasked = reply is not None and bool(request.masked) and unmask(reply, request.masked)
    if contract is None and (parsed is None or (reply and reply.is_partial)):
        return _with_body(decision, parsed) if is_unmasked else _unmasked_unread(request, decision)
    # Read before the check drops undeclared fields.
    written = written_answer(reply.first, request.prompt, contract) if contract and reply else ""
    agent_answer = contract.agent_answer(written) if contract else None
    calls = [(call.arguments.text, call) for choice in (reply.choices if reply else ()) for call in choice.calls]
    judgement = judge_parsed(parsed, request.prompt, contract, request.first_attempt.prompt)
    longest = max(written, decision.reply_text or "", key=len)
    if contract and decision.lacks_secret and contract.may_depend_on_secret(judgement.reasons, longest):
        problem = f"The model wrote a secret, which no take holds, and contract `{contract.name}` may depend on it."
        error = RequestError(400, "undecided", f"{problem} Run this live, or list the value in [privacy] not_secret.")
        return failed(request, error, decision) if contract.acts else decision
    verdict: Verdict = "refused" if judgement.reasons else "accepted"
    decision = replace(
        decision, verdict=verdict, reasons=judgement.reasons, complaint=judgement.complaint, agent_answer=agent_answer
    )
    if contract and judgement.reasons and request.is_held and has_flowed:
        return replace(decision, action="error", failure=_refusal_message(contract, decision))
    # In the shadow an agent still calls its tools. Only its words are kept back.
    calls_tools = reply is not None and all(
        choice.calls and not answer_calls(choice, request.prompt, contract) for choice in reply.choices
    )
    if contract and ((judgement.reasons and request.is_held) or (request.is_shadowed and not calls_tools)):
        return _withheld(request, contract, parsed, decision, judgement)
    if reply and request.is_shadowed:
        for choice in reply.choices:
            choice.replace_text("")
    if is_unmasked or judgement.edited or request.is_shadowed:
        decision = _with_body(decision, parsed)
    edit: Action = "extracted" if judgement.extracted else "cleaned"
    action: Action = "log" if judgement.reasons else edit if judgement.edited else "passed"
    cleaned = [(parse_arguments(text), call.arguments.text) for text, call in calls if call.arguments.text != text]
    return replace(decision, action=action, answer=reply.first.answer if reply else None, cleaned=cleaned)


def _refusal_message(contract: Contract, decision: Decision) -> str:
    return f"contract `{contract.name}` refused the reply: {describe(decision.reasons)}."


def _placeholder_kinds(reply: Reply | None) -> set[str]:
    choices = reply.choices if reply else []
    return _kinds_in("".join(ref.text for choice in choices for ref in choice.refs()))


def _kinds_in(text: str) -> set[str]:
    return set(map(kind_of, placeholders_in(text)))


def _unmasked_unread(request: PreparedRequest, decision: Decision) -> Decision:
    """On a route that no API reads, the values go back wherever their placeholders stand."""
    if request.api or not request.masked:
        return decision
    response = decision.response
    text = request.masked.restore(response.body.decode(errors="surrogateescape"), inside_json=True)
    body = text.encode(errors="surrogateescape")
    return replace(decision, response=AppResponse(response.status, response.headers, body))


def _with_body(decision: Decision, parsed: ParsedReply | None) -> Decision:
    response = decision.response
    body = parsed.write() if parsed else response.body
    return replace(decision, response=AppResponse(response.status, response.headers, body))


def _withheld(
    request: PreparedRequest, contract: Contract, parsed: ParsedReply | None, decision: Decision, judgement: Judgement
) -> Decision:
    """The app does not get this reply: the model is asked again, or the app gets the fallback or an error."""
    api = request.api
    # A new body would need a new signature.
    is_signed = request.call.captured is not None and request.call.is_signed
    may_retry = decision.reasons and request.attempt <= contract.table.retries and not is_signed
    if may_retry and api and parsed and parsed.reply and not parsed.carries_error:
        messages = retry_messages(parsed.reply.first, decision.reasons, contract, judgement.complaints)
        asked = jsonio.as_object(jsonio.loads(request.asked.body))
        body = jsonio.dumps(api.with_messages(asked, messages))
        retry = Retry(request, body, messages[-1].text, api.thinking_fields(parsed.document))
        return replace(decision, action="retry", retry=retry)
    action: Action = "shadow" if request.is_shadowed else contract.on_refusal
    original = parsed.document if parsed else {}
    refused = decision.reply.first if decision.reply else Choice()
    fallback = _fallback(request, contract, refused, judgement.prefill, _fallback_id(request, original))
    if api is None or action == "error" or fallback is None:
        response = error_response(api, RequestError(422, "reply_refused", _refusal_message(contract, decision)))
        return replace(decision, action=action if api else "error", response=response)
    framing = expected_framing(api, request.prompt.stream, request.call.query)
    document = api.new_reply(fallback, original, request.prompt.model or "")
    if request.prompt.tools != {}:
        api.add_thinking(document, original)
    response = AppResponse(200, {"content-type": framing.content_type}, write_document(api, framing, document))
    return replace(decision, action=action, response=response)


def _fallback(
    request: PreparedRequest, contract: Contract, refused: Choice, prefill: str, unique: str
) -> NewReply | None:
    """The fallback in the form that the app waits for: a call, the rest of its prefill, or a whole text."""
    if not contract.fallback:
        return None
    if tool := fallback_tool(refused, request.prompt, contract):
        return NewReply(unique, "", [NewCall(tool, jsonio.strict_loads(contract.fallback))])
    text = after_prefill(prefill, contract.fallback)
    return None if text is None else NewReply(unique, text)


def _fallback_id(request: PreparedRequest, original: Object) -> str:
    """What makes a fallback's ids unique. Where the provider keeps the history, two turns can be the same request."""
    if not request.prompt.state_ids:
        return f"playhead{request.key.digest}"
    return "playhead" + hashlib.sha256(jsonio.dumps([request.key.digest, original.get("id")])).hexdigest()[:20]
