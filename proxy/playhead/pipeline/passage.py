"""One attempt's walk along the path, from a prepared request to its answer."""

import asyncio
import logging
import shlex
import time
from typing import TYPE_CHECKING

from playhead.audit.exchange import Exchange, new_identity
from playhead.audit.log import Written
from playhead.audit.transcript import transcript
from playhead.cassette.miss import explain_miss
from playhead.cassette.take import Response
from playhead.errors import RequestError
from playhead.files import shown
from playhead.pipeline.call import Answer, Outlet, error_answer
from playhead.pipeline.drafting import draft_of
from playhead.pipeline.faults import changes_reply, fault_for, inject
from playhead.pipeline.intake import Request
from playhead.pipeline.receiving import Received, Receiver
from playhead.pipeline.ruling import Ruling, rule, storable
from playhead.pipeline.runs import Run
from playhead.pipeline.shelf import Claim
from playhead.pipeline.sources import BrokenReplyError, RecordedSource, Source
from playhead.wire.reading import expected_framing

if TYPE_CHECKING:
    from playhead.pipeline.pipeline import Pipeline

logger = logging.getLogger("playhead")


class MissError(RequestError):
    pass


class Passage:
    def __init__(self, pipeline: "Pipeline", run: Run, request: Request, outlet: Outlet, attempt: int) -> None:
        self._pipeline = pipeline
        self._run = run
        self._request = request
        self._outlet = outlet
        self._started = time.monotonic()
        self._receiver: Receiver | None = None
        self._is_flowing = False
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
        claim = self.claim
        if claim and (take := await claim.find()):
            self.exchange.source = "replay"
            return RecordedSource(take.response, self._pipeline.settings.pace)
        if claim and claim.mode == "replay":
            self.exchange.source = "replay"
            raise await self._miss(claim)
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
        exchange.status = (
            None if ruling.retry else received.response.status if self._is_flowing else ruling.answer.status
        )
        # Nobody reviews a test's replies.
        if ruling.withheld and not self._run.is_managed:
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
            problem = f"The take cannot be written in {shown(claim.cassette.folder)} ({error.strerror})."
            message = f"{problem} Check the folder's permissions and the disk."
            if claim.cassette.name is not None:
                raise RequestError(507, "cannot_record", message) from None
            self._pipeline.warn_once(message)
        else:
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

    def _offer_encore(self, answer: Answer) -> None:
        pipeline, claim, exchange, call = self._pipeline, self.claim, self.exchange, self._request.call
        is_plain_replay = (
            exchange.source == "replay" and exchange.attempt == 1 and not (exchange.draft or exchange.detail)
        )
        is_disturbed = call.fault or pipeline.settings.faults or pipeline.settings.pace
        if is_plain_replay and not is_disturbed and self._row and claim and (file := claim.only_file()):
            pipeline.encores.keep(call, answer, self._row, str(file), pipeline.needs_log(claim.mode))

    async def _answer_error(self, error: RequestError) -> None:
        exchange = self.exchange
        exchange.outcome = "miss" if isinstance(error, MissError) else "upstream_error"
        exchange.status, exchange.detail = 200 if self._is_flowing else error.status, str(error)
        if self._row is None:
            await self._write_row()
        if self._is_flowing:
            await self._outlet.break_off(self._error_event(str(error)))
        else:
            await self._send(error_answer(self._request.api, error))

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
            self.exchange.outcome, self.exchange.status = "aborted", 200 if self._is_flowing else None
            self.exchange.verdict, self.exchange.action, self.exchange.reasons = None, None, ()
        self._write_row()

    async def _miss(self, claim: Claim) -> MissError:
        await self._pipeline.shelf.index(claim.cassette)
        request, name = self._request, claim.cassette.name
        if recorded := claim.recorded_count():
            lines = [f"This request was recorded {recorded}, asked {claim.slot.place + 1} in this run."]
        else:
            hide = self._pipeline.text.hider()
            lines = await asyncio.to_thread(explain_miss, claim.cassette, request.stored, request.key, claim.slot, hide)
        label = self._pipeline.text.label(name)
        heading = f"no take for this request in {f'cassette `{label}`' if label else 'the scratch cassette'}."
        cure = f"To record it: {self._run.record_command or self._serve_command(label)}"
        return MissError(400, "cassette_miss", "\n".join([heading, *(f"  {line}" for line in lines), cure]))

    def _serve_command(self, cassette: str | None) -> str:
        repeats = self._pipeline.settings.repeats
        options = (["--cassette", cassette] if cassette else []) + (["--repeats", repeats] if repeats else [])
        return shlex.join(["playhead", "serve", "--mode", "auto", *options])

    async def _send(self, answer: Answer) -> None:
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
        return expected_framing(api, True, call.query).spell(api.error_event(f"Playhead: {problem}"))
