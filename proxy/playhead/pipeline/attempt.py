"""One attempt at an app's call, and the `Exchange` that it becomes."""

import re
import time
from concurrent.futures import Future
from dataclasses import dataclass
from urllib.parse import unquote

from playhead import clock, jsonio
from playhead.audit.exchange import CalledTool, Exchange, ReplySource
from playhead.audit.prices import tariff_of
from playhead.audit.redact import Redactor, StoredTexts
from playhead.audit.transcript import question_in, transcript, transcript_of
from playhead.contract.verdict import describe
from playhead.errors import MissError
from playhead.pipeline.decide import Decision
from playhead.pipeline.player import Lease
from playhead.pipeline.prepare import PreparedRequest
from playhead.pipeline.relay import Received, Relay
from playhead.pipeline.runs import Run
from playhead.privacy.scrubbing import Scrubber
from playhead.review.drafts import Draft, DraftText
from playhead.wire.api import parse_arguments
from playhead.wire.model import Reply, ToolCall

_LONGEST_DETAIL = 2000
_DRAFT_MESSAGES = 40
_TRACEPARENT = re.compile(r"[0-9a-f]{2}-(?!0{32})([0-9a-f]{32})-[0-9a-f]{16}-[0-9a-f]{2}")


@dataclass(slots=True)
class Attempt:
    """What is known of an attempt while it is under way."""

    request: PreparedRequest
    run: Run
    lease: Lease
    relay: Relay
    is_faulted: bool = False
    is_stubbed: bool = False
    went_live: bool = False
    # The reply and the decision on it, once that is being made on a thread.
    deciding: Future[tuple[Received, Decision]] | None = None

    @property
    def identity(self) -> tuple[str, str]:
        return self.request.identity

    @property
    def source(self) -> ReplySource:
        if self.is_faulted:
            return "fault"
        if self.is_stubbed:
            return "stub"
        is_replay = self.lease.mode == "replay" or (self.lease.take is not None and not self.went_live)
        return "replay" if is_replay else "live"

    @property
    def headers(self) -> dict[str, str]:
        """Playhead's own headers that are known before the verdict."""
        return {"x-playhead-source": self.source, "x-playhead-exchange": self.identity[0]}


def exchange_of(attempt: Attempt, decision: Decision, redactor: Redactor, draft_life: str) -> Exchange:
    """The exchange as its run's owner sees it. A draft waits for `draft_life`."""
    request = attempt.request
    relay = attempt.relay
    stored = request.stored
    cassette = attempt.lease.cassette
    reply = decision.reply or Reply([])
    scrub = request.redaction.text
    detail = decision.detail or decision.complaint
    if detail and decision.outcome != "miss":
        detail = redactor.hider()(scrub(detail))[:_LONGEST_DETAIL]
    is_unchanged = stored.body is request.call.body
    model = request.prompt.model if is_unchanged else stored.conversation.prompt(unquote(stored.path)).model
    # The log keeps a prompt turn by turn, so only a run's owner reads it as one text.
    needs_prompt = attempt.run.is_managed
    served_model = redactor.label(reply.model) if reply.model != model else None
    return Exchange(
        id=attempt.identity[0],
        at=attempt.identity[1],
        app=request.call.app,
        token_name=request.call.token_name,
        run=attempt.run.id,
        upstream=request.upstream.name,
        api=request.api.name if request.api else None,
        model=(model or reply.model) if request.is_model_call else None,
        is_model_call=request.is_model_call,
        cassette=cassette.name if cassette else None,
        key=request.key.digest,
        source=attempt.source,
        went_live=attempt.went_live,
        attempt=request.attempt,
        first_attempt=request.first_attempt.identity[0] if request.retry else None,
        conversation=request.call.conversation,
        trace_id=_trace_id(request.call.headers.get("traceparent", "")),
        outcome=decision.outcome,
        status=200 if relay.is_flowing else None if decision.retry else decision.response.status or None,
        streamed=relay.is_streamed,
        contract=request.contract.name if request.contract else None,
        contract_version=request.contract.version if request.contract else None,
        verdict=decision.verdict,
        action=decision.action,
        handoff=decision.agent_answer.handoff if decision.agent_answer else None,
        finish=reply.first.finish,
        tool_calls=tuple(call.name for call in reply.first.calls),
        calls=[CalledTool(name=call.name, arguments=_arguments_of(call)) for call in reply.first.calls],
        offered_tools=None if request.prompt.tools is None else tuple(request.prompt.tools),
        tokens_in=reply.tokens_in,
        tokens_out=reply.tokens_out,
        tokens_cached=reply.tokens_cached,
        tokens_written=reply.tokens_written,
        tariff=tariff_of(request.upstream.url, served_model, reply.tokens_in),
        latency_ms=round((time.monotonic() - relay.started) * 1000, 3),
        provider_ms=relay.provider_ms,
        prompt=(transcript_of(stored.conversation) if needs_prompt else "") or f"{stored.method} {stored.path}",
        reply=decision.reply_text and scrub(decision.reply_text),
        reasons=decision.reasons,
        detail=detail,
        differences=decision.error.differences if isinstance(decision.error, MissError) else (),
        answer=decision.answer,
        lacks_secret=decision.lacks_secret,
        draft=_draft_of(attempt, decision, draft_life),
    )


def stored_texts(attempt: Attempt, decision: Decision, exchange: Exchange) -> StoredTexts:
    """What the log's entry is made from, beside the exchange."""
    request = attempt.request
    contract = request.contract
    delivered = None
    if decision.action in ("cleaned", "extracted"):
        delivered = decision.answer
    elif contract and decision.action in ("fallback", "shadow", "review"):
        delivered = contract.fallback
    offered = request.asked.reader.offered_state(request.call.path, attempt.relay.document) if request.api else []
    return StoredTexts(
        conversation=request.stored.conversation,
        first_conversation=request.first_attempt.stored.conversation,
        kinds=request.clear_kinds,
        calls=[
            CalledTool(name=call["name"], arguments=request.as_stored(call["arguments"])) for call in exchange.calls
        ],
        complaint=request.retry.complaint if request.retry else None,
        delivered=request.as_stored(delivered) if delivered else None,
        cited_id=next(iter(request.prompt.state_ids), None),
        own_id=next(filter(jsonio.as_text, offered), None),
        contract_definition=contract.definition if contract else None,
        full_detail=decision.error.in_full if isinstance(decision.error, MissError) else None,
    )


def _trace_id(traceparent: str) -> str | None:
    match = _TRACEPARENT.match(traceparent.strip())
    return match[1] if match else None


def _arguments_of(call: ToolCall) -> jsonio.Json:
    text = call.arguments.text
    return parse_arguments(text.strip() or "{}") if call.arguments.is_arguments else text


def _draft_of(attempt: Attempt, decision: Decision, life: str) -> Draft | None:
    """The reply that is kept from the app for a person to decide. Nobody reviews a test's replies."""
    request = attempt.request
    answer = decision.agent_answer
    if decision.action not in ("shadow", "review") or decision.error or attempt.run.id is not None:
        return None
    assert answer is not None
    assert request.contract is not None

    # A person reads this, and nothing will put a secret back.
    scrubber = Scrubber(finder=request.redaction.scrubber.finder)
    scrubber.learn(*request.redaction.scrubber.secrets)

    def clean(text: str) -> str:
        return jsonio.printable(scrubber.text(text))

    messages = request.first_attempt.prompt.messages
    return Draft(
        id=attempt.identity[0],
        at=attempt.identity[1],
        expires_at=clock.now(clock.seconds_in(life) or 0),
        app=request.call.app,
        contract=request.contract.name,
        kind="shadow" if decision.action == "shadow" else "refused",
        handoff=answer.handoff,
        reasons=describe(decision.reasons),
        text=DraftText(clean(question_in(messages)), clean(answer.text), tuple(map(clean, answer.sources))),
        prompt=clean(transcript(messages[-_DRAFT_MESSAGES:])),
    )
