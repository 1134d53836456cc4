"""Making a conversation go on from what the app saw, after a retry, a fallback or a cleaned reply.

Keys, takes and the log have the request as the app made it. Only what goes out to the provider is corrected, so a
replay needs nothing that is remembered here.
"""

import asyncio
import re
from dataclasses import replace
from typing import NamedTuple

from cachetools import LRUCache
from msgspec import structs

from playhead import jsonio
from playhead.errors import RequestError
from playhead.jsonio import Json, Object, as_object, as_objects, as_text, dig
from playhead.pipeline.attempt import Attempt
from playhead.pipeline.decide import Decision, failed
from playhead.pipeline.messages import AppResponse
from playhead.pipeline.prepare import PreparedRequest, Preparer, scope_of
from playhead.pipeline.provider_state import Scope
from playhead.pipeline.runs import Run
from playhead.pipeline.stored_conversation import StoredConversation
from playhead.pipeline.upstreams import Upstreams
from playhead.wire.api import Api
from playhead.wire.marks import MARK, marked_in
from playhead.wire.openai_responses import is_reference
from playhead.wire.replies import ParsedReply, parse_reply

_CAPACITY_BYTES = 64 * 2**20
_OVERHEAD_BYTES = 500
# The id of an item of a fallback, which no provider has heard of.
_OWN_ID = re.compile(rb'"(?:msg|fc_call)_playhead[0-9a-f]*"')
_WITHHELD = ("retry", "fallback", "error", "review", "shadow")


class _Correction(NamedTuple):
    """What an id stands for in the app's eyes: these items, after the provider's reply `previous`."""

    previous: str | None
    # A JSON list, masked as the provider gets it.
    items: bytes


class Continuations:
    """Owns the corrections of the replies and items that a provider keeps otherwise than the app got them."""

    def __init__(self, preparer: Preparer, upstreams: Upstreams) -> None:
        self._preparer = preparer
        self._upstreams = upstreams
        self._corrections: LRUCache[tuple[Scope, str], _Correction] = LRUCache(_CAPACITY_BYTES, getsizeof=_size)

    def outgoing(self, request: PreparedRequest, run: Run) -> PreparedRequest:
        """The request as the provider must get it. Raises RequestError if it cites a fallback that is forgotten."""
        api = request.api
        if api is None or request.call.is_signed or not request.asked.is_object:
            return request
        scope = scope_of(request.call, run)
        marked = set() if request.asked.body is request.call.body else marked_in(request.call.body)
        cites_correction = any(self._correction(scope, state_id) for state_id in request.prompt.state_ids)
        has_own_items = api.chain_fields is not None and _OWN_ID.search(request.sent.body) is not None
        thinking_fields = request.retry.thinking_fields if request.retry else {}
        if not (marked or cites_correction or has_own_items or thinking_fields):
            return request
        body = self._corrected(api, _body(request), scope, marked)
        history = as_objects(body.get(api.history_fields[0]))
        if api.binds_thinking:
            _drop_thinking(api, history, marked)
        # Each retry has added the refused reply and a complaint.
        for quoted in history[-2::-2][: request.attempt - 1]:
            quoted.update(thinking_fields)
        return replace(request, sent=replace(request.sent, body=jsonio.dumps(body)))

    async def settle(self, attempt: Attempt, original: Object, decision: Decision) -> Decision:
        """Note or mend whatever the provider now holds that the app will not see. `original` is its reply."""
        request = attempt.request
        api = request.api
        is_changed = request.is_shadowed or decision.action in (*_WITHHELD, "cleaned", "extracted")
        if api is None or not (is_changed or request.retry) or request.call.is_signed or not original:
            return decision
        if not (api.chain_fields or (api.binds_thinking and request.retry)):
            return decision
        breaks_off = attempt.relay.is_flowing and decision.failure
        is_answered = decision.response.status == 200 and not (decision.retry or breaks_off)
        seen = parse_reply(api, decision.response.body, request.prompt.stream) if is_answered else None
        if api.binds_thinking:
            return _with_marked_thinking(decision, seen)
        try:
            return await self._settle_history(attempt, api, original, seen, decision, is_changed=is_changed)
        except RequestError as error:
            return failed(request, error, decision)

    async def _settle_history(
        self,
        attempt: Attempt,
        api: Api,
        original: Object,
        seen: ParsedReply | None,
        decision: Decision,
        *,
        is_changed: bool,
    ) -> Decision:
        assert api.chain_fields is not None
        previous_field, output_field = api.chain_fields
        request = attempt.request
        body = _body(request)
        if body.get("store") is False and not body.get("conversation"):
            return decision
        sent = _history(api, body)
        question = sent[: len(sent) - 2 * (request.attempt - 1)]
        conversation_id = as_text(body.get("conversation")) or as_text(dig(body, "conversation", "id"))
        reply_id = as_text(original.get("id"))
        output = self._masked_output(attempt, seen.document, output_field, conversation_id) if seen else []

        if conversation_id and attempt.went_live and not attempt.is_faulted and decision.outcome == "ok":
            conversation = StoredConversation(self._upstreams, request, conversation_id)
            mending = conversation.mend(
                sent,
                as_objects(original.get(output_field)),
                keep=len(question) if seen else 0,
                instead=list(map(_without_own_id, output)) if is_changed else None,
            )
            # Half a correction would be worse than none, so it goes on if the app leaves.
            await asyncio.shield(mending)
        if seen is None:
            return decision
        for item in output if is_changed else ():
            self._remember(attempt, as_text(item.get("id")), _Correction(None, jsonio.dumps([_without_own_id(item)])))
        if conversation_id or not reply_id:
            return decision

        turn = {previous_field: body.get(previous_field), api.history_fields[0]: question + output}
        try:
            turn = self._corrected(api, turn, scope_of(request.call, attempt.run), marked_in(request.call.body))
        except RequestError:
            # Only a replay gets this far from a forgotten fallback, and it needs no correction.
            pass
        else:
            correction = _Correction(turn.get(previous_field), jsonio.dumps(_history(api, turn)))
            self._remember(attempt, reply_id, correction)
        if decision.action not in _WITHHELD:
            return decision
        seen.document["id"] = reply_id + MARK
        return _with_reply(decision, seen)

    def _masked_output(self, attempt: Attempt, document: Object, field: str, conversation_id: str) -> list[Object]:
        request = attempt.request
        offered = request.asked.reader.offered_state(request.call.path, document)
        ids = list(filter(as_text, [*offered, conversation_id]))
        items = as_objects(document.get(field))
        return self._preparer.masked_items(request, attempt.run, items, ids, is_replay=attempt.source == "replay")

    def _corrected(self, api: Api, body: Object, scope: Scope, marked: set[str]) -> Object:
        """The body with what the app saw in place of each id that stands for something else at the provider."""
        if api.chain_fields is None:
            return body
        previous_field = api.chain_fields[0]
        previous = as_text(body.get(previous_field))
        history = []
        if correction := self._correction(scope, previous):
            history = as_objects(jsonio.loads(correction.items))
            body = {name: value for name, value in body.items() if name != previous_field}
            body |= {previous_field: correction.previous} if correction.previous else {}
        elif previous in marked:
            raise _forgotten_error()
        for item in _history(api, body):
            known = self._correction(scope, as_text(item.get("id"))) if is_reference(item) else None
            if known is None and is_reference(item) and _has_own_id(item):
                raise _forgotten_error()
            history += as_objects(jsonio.loads(known.items)) if known else [_without_own_id(item)]
        return body | {api.history_fields[0]: history}

    def _correction(self, scope: Scope, state_id: str) -> _Correction | None:
        return self._corrections.get((scope, state_id)) or self._corrections.get(
            (scope._replace(run_id=None), state_id)
        )

    def _remember(self, attempt: Attempt, state_id: str, correction: _Correction) -> None:
        """A take gives the same ids to everyone whom it answers, so a replayed id counts only in its own run."""
        scope = scope_of(attempt.request.call, attempt.run)
        if state_id and _size(correction) <= _CAPACITY_BYTES:
            self._corrections[scope if attempt.source == "replay" else scope._replace(run_id=None), state_id] = (
                correction
            )


def _size(correction: _Correction) -> int:
    return len(correction.items) + _OVERHEAD_BYTES


def _body(request: PreparedRequest) -> Object:
    return as_object(jsonio.loads(request.sent.body))


def _history(api: Api, body: Object) -> list[Object]:
    """The request's messages as a list, however it gave them."""
    return as_objects(api.with_messages(body, [])[api.history_fields[0]])


def _has_own_id(item: Object) -> bool:
    return _OWN_ID.fullmatch(jsonio.dumps(item.get("id"))) is not None


def _without_own_id(item: Object) -> Object:
    return {name: value for name, value in item.items() if name != "id"} if _has_own_id(item) else item


def _drop_thinking(api: Api, history: list[Object], marked: set[str]) -> None:
    def is_marked(block: Json) -> bool:
        return any(ref.text in marked for ref in api.thinking_signatures(as_object(block)))

    for message in history:
        if isinstance(message.get("content"), list):
            message["content"] = [block for block in message["content"] if not is_marked(block)]


def _with_marked_thinking(decision: Decision, seen: ParsedReply | None) -> Decision:
    """A retry's thinking is signed together with the complaint, which the app's history will not have."""
    if seen is None:
        return decision
    blocks = seen.api.reply_blocks(seen.document)
    signatures = [ref for block in blocks for ref in seen.api.thinking_signatures(block) if ref.text]
    for ref in signatures:
        ref.text += MARK
    return _with_reply(decision, seen) if signatures else decision


def _with_reply(decision: Decision, reply: ParsedReply) -> Decision:
    response = decision.response
    return structs.replace(decision, response=AppResponse(response.status, response.headers, reply.write()))


def _forgotten_error() -> RequestError:
    problem = "This call goes on from a fallback, which the provider never saw and Playhead no longer remembers."
    return RequestError(400, "unknown_state", f"{problem} Start a new conversation, or send the whole history.")
