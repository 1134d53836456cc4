"""One attempt's walk along the path, from a prepared request to its answer."""

import asyncio
import logging
import time
from typing import TYPE_CHECKING

from playhead.audit.exchange import Exchange, new_identity
from playhead.audit.transcript import transcript
from playhead.audit.write.log import Written
from playhead.cassette.take import Response
from playhead.errors import RequestError
from playhead.files import display_path
from playhead.pipeline.decide import Ruling, rule, storable
from playhead.pipeline.drafting import draft_of
from playhead.pipeline.faults import changes_reply, fault_for, inject
from playhead.pipeline.messages import AppResponse, ResponseWriter, error_response
from playhead.pipeline.missing import MISS, miss_error
from playhead.pipeline.player import Claim
from playhead.pipeline.prepare import PreparedRequest
from playhead.pipeline.relay import Received, Receiver
from playhead.pipeline.runs import Run
from playhead.pipeline.sources import BrokenReplyError, RecordedSource, Source
from playhead.wire.replies import expected_framing

if TYPE_CHECKING:
    from playhead.pipeline.pipeline import Pipeline

logger = logging.getLogger("playhead")


class Passage:
    def __init__(
        self, pipeline: "Pipeline", run: Run, request: PreparedRequest, writer: ResponseWriter, attempt: int
    ) -> None:
        self._pipeline = pipeline
        self._run = run
        self._request = request
        self._outlet = writer
        self._started = time.monotonic()
        self._receiver: Receiver | None = None
        self._is_flowing = False
        self._is_looking = False
        # The exchange as it was logged.
        self._row: Exchange | None = None
        self.claim = pipeline.shelf.claim(request, run)
        self.delivered = False
        exchange_id, at = new_identity()
        self.exchange = Exchange(
            id=exchange_id,
            at=at,
            app=request.call.app,
            run=run.id,
            upstream=request.upstream.name,
            api=request.api.name if request.api else None,
            model=request.stored_prompt.model,
            cassette=self.claim.cassette.name if self.claim else None,
            key=request.key.digest,
            source="replay" if self.claim and self.claim.mode == "replay" else "live",
            attempt=attempt,
            streamed=request.prompt.stream,
            contract=request.contract.name if request.contract else None,
            prompt=transcript(request.stored_prompt.turns) or f"{request.stored.method} {request.stored.path}",
        )

    async def walk(self) -> bytes | None:
        """Answer the app, or return the body with which to ask the model again."""
        try:
            try:
                return await self._answer()
            except BrokenReplyError as error:
                await self._answer_error(RequestError(502, "upstream_error", str(error)))
            except RequestError as error:
                await self._answer_error(error)
        except (asyncio.CancelledError, ConnectionError):
            self._note_departure()
            raise
        return None

    async def _answer(self) -> bytes | None:
        request, claim, exchange = self._request, self.claim, self.exchange
        times_asked = claim.cursor.asked if claim else self._pipeline.count_live_ask(request)
        if fault := fault_for(request, self._pipeline.settings.faults, times_asked):
            source = await inject(fault, request, self._open_source)
            exchange.source = "fault" if changes_reply(fault) else exchange.source
        else:
            source = await self._open_source()
        self._is_flowing = self._may_flow(source)
        self._receiver = Receiver(request, source, self._outlet if self._is_flowing else None, self._started)
        try:
            if self._is_flowing:
                await self._outlet.open(source.status, self._flowing_headers(source))
            await self._receiver.receive()
        finally:
            source.close()
        received, ruling = self._conclude(self._receiver)
        await self._require(self._write_row())
        if ruling.retry is None:
            await self._deliver(received, ruling)
        return ruling.retry

    async def _open_source(self) -> Source:
        claim, self._is_looking = self.claim, True
        if claim and (take := await claim.find()):
            self.exchange.source, self._is_looking = "replay", False
            return RecordedSource(take.response, self._pipeline.settings.pace)
        if claim and claim.mode == "replay":
            raise await miss_error(claim, self._pipeline.text)
        if answer_here := self._request.upstream.in_process:
            self.exchange.went_live = True
            return RecordedSource(
                Response(200, {"content-type": "application/json"}, await answer_here(self._request.outgoing))
            )
        if self._pipeline.log.failure:
            await self._require(self._pipeline.log.check())  # before paying for a reply that would be withheld
        client = self._pipeline.spend_live_call()
        self.exchange.went_live = True
        return await client.send(self._request)

    def _may_flow(self, source: Source) -> bool:
        request = self._request
        is_stream = request.prompt.stream or (
            request.api is None and "json" not in source.headers.get("content-type", "")
        )
        return is_stream and source.is_gradual and source.status == 200 and not request.is_held

    def _conclude(self, receiver: Receiver) -> tuple[Received, Ruling]:
        """Check the reply and store its take."""
        self._receiver = None
        received, exchange, claim = receiver.result(), self.exchange, self.claim
        if claim and claim.take and exchange.source == "replay":
            received.response.cut, received.response.timing = claim.take.response.cut, claim.take.response.timing
        exchange.provider_ms = received.response.timing[-1][0] if received.response.timing else None
        ruling = rule(self._request, received, exchange)
        if not ruling.retry:
            exchange.status = received.response.status if self._is_flowing else ruling.answer.status
        # Nobody reviews a test's replies.
        if ruling.withheld and self._run.id is None:
            exchange.draft = draft_of(
                self._request, exchange, ruling.withheld, self._pipeline.settings.review.expire_after
            )
        if claim and exchange.source == "live" and ruling.is_whole and self._is_worth_keeping(claim, received):
            self._record(claim, received)
        return received, ruling

    def _is_worth_keeping(self, claim: Claim, received: Received) -> bool:
        # A retry quotes the reply that was refused.
        holds_refused_text = self.exchange.reasons or self.exchange.attempt > 1
        is_refused_real_traffic = claim.cassette.name is None and self.exchange.contract and holds_refused_text
        return (
            200 <= received.response.status < 300 or self._pipeline.settings.record_errors
        ) and not is_refused_real_traffic

    def _record(self, claim: Claim, received: Received) -> None:
        try:
            claim.record(storable(self._request, received.response))
        except OSError as error:
            problem = f"The take cannot be written in {display_path(claim.cassette.folder)} ({error.strerror})."
            message = f"{problem} Check the folder's permissions and the disk."
            if claim.cassette.name is not None:
                raise RequestError(507, "cannot_record", message) from None
            self._pipeline.warn_once(message)
        else:
            if claim.slot.place and claim.cassette.name:
                self._pipeline.encores.clear()
            self._pipeline.warn_of_personal_data(self.exchange)

    async def _require(self, written: Written) -> None:
        failure = await written
        if failure and self._pipeline.needs_log(self.claim.mode if self.claim else None):
            raise RequestError(503, "log_unavailable", str(failure))

    def _write_row(self) -> Written:
        exchange = self.exchange
        exchange.latency_ms = round((time.monotonic() - self._started) * 1000, 3)
        if exchange.detail and exchange.outcome != "miss":
            exchange.detail = self._pipeline.text.hider()(self._request.scrubber.text(exchange.detail))[:2000]
        self._row, written = self._pipeline.publish(exchange, self._run)
        return written

    async def _deliver(self, received: Received, ruling: Ruling) -> None:
        reading = received.reading
        # A provider may answer a streaming request with a plain body, none of which has been relayed yet.
        came_plain = reading is not None and not reading.streamed
        if not self._is_flowing:
            await self._send(ruling.answer)
            self._offer_encore(ruling.answer)
        elif ruling.is_whole and ruling.failure is None:
            await self._outlet.close(ruling.answer.body if came_plain else received.tail)
        elif reading and reading.carries_error and not came_plain:
            await self._outlet.break_off(received.tail)
        else:
            await self._outlet.break_off(self._error_event(ruling.failure or self.exchange.detail or "the reply broke"))
        self.delivered = ruling.is_whole or self.exchange.source == "replay"

    def _offer_encore(self, answer: AppResponse) -> None:
        pipeline, claim, exchange, call = self._pipeline, self.claim, self.exchange, self._request.call
        is_plain_replay = (
            exchange.source == "replay" and exchange.attempt == 1 and not (exchange.draft or exchange.detail)
        )
        is_disturbed = call.fault or pipeline.settings.faults or pipeline.settings.pace
        if is_plain_replay and not is_disturbed and self._row and claim and claim.sole_take_stamp:
            pipeline.encores.keep(call, answer, self._row, claim.sole_take_stamp, pipeline.needs_log(claim.mode))

    async def _answer_error(self, error: RequestError) -> None:
        exchange = self.exchange
        exchange.outcome = "miss" if error.code == MISS else "upstream_error"
        exchange.status = 200 if self._is_flowing else error.status
        exchange.detail = str(error)
        written = None if self._row else self._write_row()
        # An app may swallow this error, but its run has not been served.
        if self._run.is_managed and error.code != "upstream_error":
            self._run.unanswered.append(exchange.detail)
        if written:
            await written
        if self._is_flowing:
            await self._outlet.break_off(self._error_event(str(error)))
        else:
            await self._send(error_response(self._request.api, error))

    def _note_departure(self) -> None:
        """The client left. One that had been sent all that matters has not aborted anything."""
        if self._row:
            return
        if self._receiver and self._receiver.looks_finished and self._is_flowing:
            try:
                self.delivered = self._conclude(self._receiver)[1].is_whole
            except RequestError as error:
                logger.warning("%s", error)
        if not self.delivered:
            self.exchange.outcome = "aborted"
            self.exchange.status = 200 if self._is_flowing else None
            self.exchange.verdict, self.exchange.action, self.exchange.reasons = None, None, ()
        if self._is_looking and self.exchange.source == "replay":
            self.exchange.outcome, self.exchange.detail = (
                "miss",
                "the app left before a take for its request was found.",
            )
            self._run.unanswered += [self.exchange.detail] if self._run.is_managed else []
        self._write_row()

    async def _send(self, answer: AppResponse) -> None:
        answer.headers |= self._own_headers()
        if self.exchange.verdict:
            answer.headers["x-playhead-verdict"] = self.exchange.verdict
        if self.exchange.draft and self.exchange.outcome == "ok":
            answer.headers["x-playhead-draft"] = self.exchange.id
        if self.exchange.reasons:
            answer.headers["x-playhead-reasons"] = ",".join(
                dict.fromkeys(reason.code for reason in self.exchange.reasons)
            )
        await self._outlet.send(answer)

    def _flowing_headers(self, source: Source) -> dict[str, str]:
        return source.headers | self._own_headers() | ({} if self._request.api else {"x-playhead-verdict": "unchecked"})

    def _own_headers(self) -> dict[str, str]:
        return {"x-playhead-source": self.exchange.source, "x-playhead-exchange": self.exchange.id}

    def _error_event(self, problem: str) -> bytes:
        api, call = self._request.api, self._request.call
        if api is None:
            return b""
        return expected_framing(api, True, call.query).encode(api.error_event(f"Playhead: {problem}"))
