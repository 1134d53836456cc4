"""From a received reply to its verdict and the app's answer: read, unmask, check."""

from dataclasses import dataclass

from playhead import jsonio
from playhead.audit.exchange import Action, Exchange
from playhead.cassette.take import STORED_REPLY_HEADERS, Response
from playhead.contract.answers import AgentAnswer
from playhead.contract.judging import judge_reading
from playhead.contract.retrying import retry_turns
from playhead.contract.verdict import Reason, describe
from playhead.errors import RequestError
from playhead.pipeline.messages import AppResponse, error_response
from playhead.pipeline.prepare import PreparedRequest
from playhead.pipeline.relay import Received
from playhead.wire.model import Reply
from playhead.wire.replies import ParsedReply, expected_framing, parse_reply, write_document
from playhead.wire.unmasking import unmask


@dataclass(slots=True)
class Ruling:
    answer: AppResponse
    # The provider's reply is whole, and so worth a take.
    is_whole: bool = True
    # Why a reply that is already flowing must end as a failure.
    failure: str | None = None
    # The body of the request that asks the model again.
    retry: bytes | None = None
    # What was kept from the app, for a person to decide.
    withheld: AgentAnswer | None = None


def rule(request: PreparedRequest, received: Received, exchange: Exchange) -> Ruling:
    """Fills in the exchange as it goes."""
    response, reading = received.response, received.reading
    ruling = Ruling(AppResponse(response.status, dict(response.headers), response.body))
    exchange.verdict, exchange.streamed = "unchecked", reading.streamed if reading else request.prompt.stream
    succeeded = 200 <= response.status < 300
    if reading and reading.reply:
        _describe_reply(request, reading.reply, exchange)
    if reading and succeeded and "content-type" not in response.headers:
        ruling.answer.headers["content-type"] = reading.framing.content_type

    stopped_early = reading and reading.streamed and reading.fault and not (response.cut or reading.is_blocked)
    if received.broke or (succeeded and stopped_early):
        _fail(request, received, exchange, ruling)
    elif succeeded or (reading and reading.is_blocked):
        _check(request, received, exchange, ruling)
    else:
        exchange.outcome = "upstream_error" if response.status >= 400 else "ok"
        exchange.detail = reading.fault if reading and reading.carries_error else None
    return ruling


def storable(request: PreparedRequest, response: Response) -> Response:
    """The reply as a take may hold it: byte for byte, secrets aside."""
    scrubber = request.scrubber
    body = scrubber.data(response.body) if request.api else scrubber.fields(response.body)
    if request.api and request.prompt.stream:
        body = _without_split_secrets(request, response.body, body)
    headers = {name: scrubber.text(response.headers[name]) for name in STORED_REPLY_HEADERS if name in response.headers}
    return Response(response.status, headers, body, response.timing, response.cut)


def _without_split_secrets(request: PreparedRequest, original: bytes, scrubbed: bytes) -> bytes:
    """A model echoes a key a few characters to an event, where no search of the bytes can see it."""
    reading = parse_reply(request.api, original, stream_asked=True) if request.api else None
    if reading is None or not reading.streamed:
        return scrubbed
    whole = jsonio.dumps(reading.document)
    if (clean := request.scrubber.data(whole)) == whole:
        return scrubbed
    reading.document = jsonio.loads(clean)
    return reading.write()


def _describe_reply(request: PreparedRequest, reply: Reply, exchange: Exchange) -> None:
    first = reply.first
    exchange.model = exchange.model or reply.model
    exchange.finish, exchange.tool_calls = first.finish, tuple(call.name for call in first.calls)
    exchange.tokens_in, exchange.tokens_out = reply.tokens_in, reply.tokens_out
    exchange.tokens_cached = reply.tokens_cached
    exchange.reply = request.scrubber.text(first.text)


def _fail(request: PreparedRequest, received: Received, exchange: Exchange, ruling: Ruling) -> None:
    """The reply broke off or carries an error. That is the provider's failure, so no fallback hides it."""
    reading = received.reading
    carries_error = reading is not None and reading.carries_error
    fault = (reading and reading.fault) or ""
    problem = fault if carries_error else received.broke or fault
    exchange.outcome, exchange.detail = "upstream_error", problem
    ruling.is_whole, ruling.failure = False, problem
    if reading and received.response.status < 300:
        exchange.verdict, exchange.action = "refused", "error"
        exchange.reasons = (Reason("check_failed" if carries_error else "truncated"),)
    # Another recorder's take is played as it was recorded, faults and all, unless a contract holds it.
    if request.is_held or exchange.source != "replay":
        ruling.answer = error_response(request.api, RequestError(502, "upstream_error", f"{problem}."))


def _check(request: PreparedRequest, received: Received, exchange: Exchange, ruling: Ruling) -> None:
    reading, contract = received.reading, request.contract
    reply = reading.reply if reading else None
    if reading and reading.fault and not received.response.cut:
        # JSON of an unknown shape is still the provider's whole answer. An error or a proxy's HTML page is not.
        ruling.is_whole = received.response.status >= 400 or (bool(reading.document) and not reading.carries_error)
        ruling.failure = reading.fault if reading.streamed else None
        exchange.outcome = "ok" if reading.is_blocked or ruling.is_whole else "upstream_error"
        exchange.detail = reading.fault
    unmasked = reply is not None and request.mask is not None and unmask(reply, request.mask)
    if contract is None and (reading is None or (reply and reply.is_partial)):
        if reading and unmasked:
            ruling.answer.body = reading.write()
        return
    said = _agent_answer(request, reply, exchange)
    judgement = judge_reading(reading, request.prompt, contract)
    exchange.reasons = judgement.reasons
    exchange.verdict = "refused" if judgement.reasons else "accepted"
    # In the shadow an agent still calls its tools. Only its words are kept back.
    calls_tools = reply is not None and all(choice.calls for choice in reply.choices)
    if (judgement.reasons and request.is_held) or (request.is_shadowed and not calls_tools):
        _withhold(request, reading, exchange, ruling)
        ruling.withheld = said if exchange.action in ("shadow", "review") else None
        return
    for choice in reply.choices if reply and request.is_shadowed else ():
        choice.replace_text("")
    if reading and (unmasked or judgement.edited or request.is_shadowed):
        ruling.answer.body = reading.write()
    exchange.answer = request.scrubber.text(reply.first.answer) if reply else None
    edit: Action = "extracted" if judgement.extracted else "cleaned"
    exchange.action = "log" if judgement.reasons else edit if judgement.edited else "passed"


def _agent_answer(request: PreparedRequest, reply: Reply | None, exchange: Exchange) -> AgentAnswer | None:
    """Read before the check drops undeclared fields."""
    if request.contract is None:
        return None
    said = request.contract.agent_answer(reply.first.answer if reply else "")
    exchange.handoff = said.handoff
    return said


def _withhold(request: PreparedRequest, reading: ParsedReply | None, exchange: Exchange, ruling: Ruling) -> None:
    api, contract = request.api, request.contract
    assert contract is not None
    may_retry = exchange.reasons and exchange.attempt <= contract.table.retries
    if may_retry and api and reading and reading.reply and not reading.carries_error:
        exchange.action = "retry"
        turns = retry_turns(reading.reply.first, exchange.reasons, contract)
        ruling.retry = jsonio.dumps(api.with_turns(jsonio.as_object(jsonio.loads(request.call.body)), turns))
        return
    action: Action = "shadow" if request.is_shadowed else contract.on_refusal
    exchange.action = action if api else "error"
    if api and contract.fallback and exchange.action != "error":
        framing = expected_framing(api, request.prompt.stream, request.call.query)
        document = api.text_reply(contract.fallback, reading.document if reading else {}, request.prompt.model or "")
        ruling.answer = AppResponse(200, {"content-type": framing.content_type}, write_document(api, framing, document))
    else:
        message = f"contract `{contract.name}` refused the reply: {describe(exchange.reasons)}."
        ruling.answer = error_response(api, RequestError(422, "reply_refused", message))
