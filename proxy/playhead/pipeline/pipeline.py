"""One exchange, from the app's request to its answer. Every call takes this path, whoever makes it."""

import asyncio
import json
import logging
import shlex
from collections.abc import Callable

from msgspec import structs

from playhead.audit.exchange import Exchange
from playhead.audit.redact import Redactor
from playhead.audit.spans import Spans
from playhead.audit.turned_away import TurnedAwayCounter
from playhead.audit.write.log import AuditLog, Written
from playhead.cassette.take import Response
from playhead.errors import MissError, RequestError
from playhead.files import display_path
from playhead.pipeline.attempt import Attempt, exchange_of, stored_texts
from playhead.pipeline.continuing import Continuations
from playhead.pipeline.decide import Decision, decide, failed, is_tool_answer
from playhead.pipeline.faults import changes_reply, fault_for, inject
from playhead.pipeline.keep_alive import KeptAlive
from playhead.pipeline.messages import AppRequest, AppResponse, ResponseWriter, error_response
from playhead.pipeline.player import Player
from playhead.pipeline.prepare import Preparer, Retry
from playhead.pipeline.relay import Received, Relay
from playhead.pipeline.runs import Run, RunRegistry
from playhead.pipeline.sources import BrokenReplyError, RecordedSource, Source
from playhead.pipeline.stubbing import stubbed_reply
from playhead.pipeline.upstreams import Upstreams
from playhead.pipeline.warming import SeenBodies
from playhead.settings import Settings
from playhead.settings.tables import Mode
from playhead.threads import giving_way, in_daemon_thread
from playhead.wire import api_for

logger = logging.getLogger("playhead")

_PERSONAL_DATA = "Personal data is being recorded in a cassette."


class Pipeline:
    """The path, with the owners of its state."""

    def __init__(
        self,
        settings: Settings,
        preparer: Preparer,
        runs: RunRegistry,
        player: Player,
        upstreams: Upstreams,
        redactor: Redactor,
        log: AuditLog,
    ) -> None:
        self._settings = settings
        self._preparer = preparer
        self._runs = runs
        self._player = player
        self._upstreams = upstreams
        self._continuations = Continuations(preparer, upstreams)
        self._redactor = redactor
        self._log = log
        self._seen_bodies = SeenBodies()
        self._warnings: set[str] = set()
        # Called with each exchange, as the log stores it.
        self.on_exchange: Callable[[Exchange], None] | None = None
        self.turned_away: TurnedAwayCounter | None = None
        self.spans: Spans | None = None

    async def handle(self, call: AppRequest, writer: ResponseWriter) -> None:
        """Answer one call of an app."""
        run = None
        writer = KeptAlive(writer)
        try:
            run = self._runs.named(call.run)
            run.open_calls += 1
            if self._seen_bodies.is_mostly_new(call.body):
                await asyncio.to_thread(self._warm_up, call, run)
            await self._attempt(call, run, writer, retry=None)
        except RequestError as error:
            await self.turn_away(call, error, writer, run)
        finally:
            if run:
                run.open_calls -= 1

    @giving_way()
    def _warm_up(self, call: AppRequest, run: Run) -> None:
        """Do the work on each turn of a long request, on a thread. The path then finds it all remembered."""
        request = self._preparer.prepare(call, run, None, is_warm_up=True)
        conversation = request.stored.conversation
        self._redactor.warm_up(conversation, request.clear_kinds)
        mode = run.mode or self._settings.mode
        if mode != "live" and conversation.is_object:
            self._player.cassettes.warm_up(request.stored)
            if _PERSONAL_DATA not in self._warnings and mode != "replay":
                self._redactor.unmasked_kinds(conversation, request.clear_kinds, "")

    async def _attempt(self, call: AppRequest, run: Run, writer: KeptAlive, retry: Retry | None) -> bool:
        """Ask once, and again if the contract says so. Returns whether the app got a whole reply."""
        request = self._preparer.prepare(call, run, retry)
        with self._player.lease(request, run) as lease:
            attempt = Attempt(request, run, lease, Relay(request, writer))
            try:
                source = await self._open_source(attempt)
                await attempt.relay.receive(source, attempt.headers)
                decision = await self._decide_and_record(attempt)
            except RequestError as error:
                decision = failed(request, error)
            except (asyncio.CancelledError, ConnectionError):
                self._publish(attempt, await self._decide_after_departure(attempt))
                raise

            # The end of a reply waits for its take and its row, so that no crash loses what an app has seen.
            exchange, written = self._publish(attempt, decision)
            if (error_503 := await self._log_error(written, lease.mode)) and not decision.error:
                run.note_unanswered(str(error_503))
                decision = failed(request, error_503, decision)

            if decision.retry:
                # This attempt counts as played only once the last one has reached the app.
                lease.is_delivered = await self._attempt(call, run, writer, decision.retry)
            else:
                await attempt.relay.deliver(
                    _with_headers(decision, attempt, exchange), decision.failure, decision.cleaned
                )
                lease.is_delivered = decision.is_complete or (attempt.source == "replay" and not decision.error)
            return lease.is_delivered

    async def _open_source(self, attempt: Attempt) -> Source:
        """Where the reply will come from, with any fault that is to be injected."""
        fault = fault_for(attempt.request, self._settings.faults, attempt.lease.times_asked)
        if fault is None:
            return await self._take_or_upstream(attempt)
        source = await inject(fault, attempt.request, lambda: self._take_or_upstream(attempt))
        attempt.is_faulted = changes_reply(fault)
        return source

    async def _take_or_upstream(self, attempt: Attempt) -> Source:
        request = attempt.request
        lease = attempt.lease
        if lease.cassette and (stubbed := stubbed_reply(request, attempt.run, lease.cassette)):
            attempt.is_stubbed = True
            return RecordedSource(stubbed)
        if take := await lease.find():
            return RecordedSource(request.replayable(take.response, lease.changes), self._settings.pace)
        if lease.mode == "replay":
            raise await self._miss(attempt)
        if answer_here := request.upstream.in_process:
            attempt.went_live = True
            body = await answer_here(request.sent.body)
            return RecordedSource(Response(200, {"content-type": "application/json"}, body))
        # Better to know before paying for a reply that would be withheld.
        if self._log.failure and (error := await self._log_error(self._log.check(), lease.mode)):
            raise error
        request = self._continuations.outgoing(request, attempt.run)
        if request.is_model_call:
            self._upstreams.count_call()
        attempt.went_live = True
        return await self._upstreams.send(request)

    async def _miss(self, attempt: Attempt) -> MissError:
        """The error for a request that a cassette does not hold: what differed, and how to record it."""
        miss = await attempt.lease.explain_miss(self._redactor.hider())
        name = self._redactor.label(attempt.lease.cassette.name if attempt.lease.cassette else None)
        where = f"cassette `{name}`" if name else "the scratch cassette"
        options = {"--mode": "auto", "--cassette": name, "--repeats": self._settings.repeats}
        serve = ["playhead", "serve", *(word for flag, value in options.items() if value for word in (flag, value))]
        lines = [f"no take for this request in {where}.", *(f"  {line}" for line in miss.lines)]
        if miss.volatile:
            setting = f"volatile = {json.dumps(miss.volatile)}"
            lines.append(f"To match it, set this under [match] in {self._settings.file.name}: {setting}")
        lines.append(f"To record it: {attempt.run.record_command or shlex.join(serve)}")
        in_full = "\n  ".join(["\n".join([*lines, "Every difference:"]), *miss.every_change])
        return MissError("\n".join(lines), miss.differences, in_full if miss.every_change else None)

    async def _decide(self, attempt: Attempt) -> tuple[Received, Decision]:
        """The reply and the decision on it. A second call, after the client has left, runs no rule again."""
        request = attempt.request
        if attempt.deciding is None:
            received = attempt.relay.received()
            is_replay = attempt.source == "replay"
            self._preparer.note_reply(request, attempt.run, received.document, is_replay=is_replay)
            if not (request.contract and request.contract.has_rules):
                return received, decide(request, received, is_replay=is_replay)
            attempt.deciding = in_daemon_thread(lambda: (received, decide(request, received, is_replay=is_replay)))
        return await asyncio.wrap_future(attempt.deciding)

    async def _decide_and_record(self, attempt: Attempt) -> Decision:
        request = attempt.request
        cassette = attempt.lease.cassette
        received, decision = await self._decide(attempt)
        decision = await self._continuations.settle(attempt, received.document, decision)
        if cassette is None or attempt.source != "live" or not decision.is_complete:
            return decision
        status = received.response.status
        is_answer = is_tool_answer(status) if request.is_captured_tool else 200 <= status < 300
        if not (is_answer or self._settings.record_errors):
            return decision
        # Unnamed traffic may be real, and its refused text is not kept. A retry quotes the refused reply.
        if cassette.name is None and request.contract and (decision.reasons or request.retry):
            return decision
        try:
            attempt.lease.record(request.storable(received.response), attempt.identity)
        except RequestError as error:
            self._warn_once(f"A reply was not recorded. {error}")
        except OSError as error:
            problem = f"The take cannot be written in {display_path(cassette.folder)} ({error.strerror})."
            message = f"{problem} Check the folder's permissions and the disk."
            if cassette.name is not None:
                return failed(request, RequestError(507, "cannot_record", message), decision)
            self._warn_once(message)
        else:
            self._warn_of_personal_data(attempt, decision)
        return decision

    async def _decide_after_departure(self, attempt: Attempt) -> Decision:
        """The client left. One that had been sent all that matters has not aborted anything."""
        if attempt.relay.is_flowing and attempt.relay.looks_finished and not attempt.relay.holds_output:
            decision = await self._decide_and_record(attempt)
            attempt.lease.is_delivered = decision.is_complete
            if decision.is_complete:
                return decision
            if decision.error:
                logger.warning("%s", decision.error)
        no_response = AppResponse(0, {}, b"")
        if attempt.lease.mode == "replay" and attempt.lease.is_looking:
            error = MissError("the app left before a take for its request was found.", ())
            return structs.replace(failed(attempt.request, error), response=no_response)
        return Decision(response=no_response, outcome="aborted")

    def _publish(self, attempt: Attempt, decision: Decision) -> tuple[Exchange, Written]:
        """Build the exchange, and hand it to its run, the console and the log."""
        run = attempt.run
        request = attempt.request
        exchange = exchange_of(attempt, decision, self._redactor, self._settings.review.expire_after)
        if run.is_managed:
            run.exchanges.append(exchange)
            secrets = {entry.value for entry in request.redaction.secrets.entries}
            run.secrets |= secrets
            self._redactor.learn(secrets)
        # An app may swallow this error, but its run has not been served.
        if decision.error and not isinstance(decision.error, BrokenReplyError):
            run.note_unanswered(exchange.detail or "")
        entry = self._redactor.entry_for(exchange, stored_texts(attempt, decision, exchange))

        def announce(_: Written) -> None:
            # Only writing the row tells which conversation it continues.
            exchange.conversation = entry.exchange.conversation
            if self.on_exchange:
                # A complaint may quote the reply, so it is shown only as far as the log keeps it.
                detail = entry.exchange.detail if decision.complaint else exchange.detail
                self.on_exchange(structs.replace(entry.exchange, detail=detail))
            if self.spans:
                self.spans.add(entry.exchange, request.call.headers)

        written = self._log.write(entry)
        written.add_done_callback(announce)
        return exchange, written

    async def _log_error(self, written: Written, mode: Mode) -> RequestError | None:
        """The error that withholds a reply, if its row could not be written and the settings need it."""
        failure = await written
        if failure and self._settings.audit.is_required(mode):
            return RequestError(503, "log_unavailable", str(failure))
        return None

    async def turn_away(
        self, call: AppRequest, error: RequestError, writer: ResponseWriter, run: Run | None = None
    ) -> None:
        """Answer a request that cannot become an exchange."""
        scrubber = self._redactor.scrubber()
        scrubber.learn_headers(call.headers)
        message = self._redactor.hider()(scrubber.text(str(error)))
        if self.turned_away:
            self.turned_away.count(error, call.token_name)
        if run and run.is_managed:
            run.note_unanswered(message)
        elif self.turned_away and error.status in (401, 403) and call.token_name is None:
            # A line for each would let a stranger fill the disk that collects the output.
            self._warn_once(message, "`playhead audit turned-away` counts such requests.")
        else:
            logger.warning("%s", message)
        api = api_for(call.method, call.path)
        await writer.send(error_response(api, RequestError(error.status, error.code, message)))

    def _warn_of_personal_data(self, attempt: Attempt, decision: Decision) -> None:
        request = attempt.request
        if _PERSONAL_DATA in self._warnings or not request.clear_kinds:
            return
        reply = decision.reply_text or ""
        if kinds := self._redactor.unmasked_kinds(request.stored.conversation, request.clear_kinds, reply):
            cure = f"To keep it out, set [privacy] mask = {kinds} in {self._settings.file.name}.".replace("'", '"')
            cure = "A tool's own calls are never masked." if request.is_captured_tool else cure
            self._warn_once(_PERSONAL_DATA, cure)

    def _warn_once(self, problem: str, *more: str) -> None:
        if problem not in self._warnings:
            self._warnings.add(problem)
            logger.warning("%s", " ".join([problem, *more]))


def _with_headers(decision: Decision, attempt: Attempt, exchange: Exchange) -> AppResponse:
    """The app's response, with Playhead's own headers."""
    response = decision.response
    headers = response.headers | attempt.headers
    if decision.verdict:
        headers["x-playhead-verdict"] = decision.verdict
    if exchange.draft and decision.outcome == "ok":
        headers["x-playhead-draft"] = exchange.id
    if decision.reasons:
        headers["x-playhead-reasons"] = ",".join(dict.fromkeys(reason.code for reason in decision.reasons))
    return AppResponse(response.status, headers, response.body)
