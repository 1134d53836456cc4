"""The pipeline: what all exchanges share, and the loop over one call's attempts."""

import logging
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Self

from cachetools import LRUCache
from msgspec import structs

from playhead.audit.exchange import Exchange
from playhead.audit.redact import Redactor
from playhead.audit.write.log import AuditLog, Written
from playhead.database import store_for
from playhead.errors import RequestError
from playhead.pipeline.encores import Encore, Encores
from playhead.pipeline.messages import AppRequest, AppResponse, ResponseWriter, error_response
from playhead.pipeline.passage import Passage
from playhead.pipeline.prepare import PreparedRequest, Preparer
from playhead.pipeline.roster import Roster
from playhead.pipeline.runs import Run
from playhead.pipeline.shelf import Shelf, default_mode
from playhead.privacy.secrets import Scrubber
from playhead.settings import Settings
from playhead.settings.tables import Mode
from playhead.wire import api_for

if TYPE_CHECKING:
    from playhead.pipeline.upstream import UpstreamClient

logger = logging.getLogger("playhead")

_PERSONAL_DATA = "Personal data is being recorded in a cassette."


class Pipeline:
    """Building one checks the settings. Use it with `async with`."""

    def __init__(self, settings: Settings, *, logged: bool = True) -> None:
        self.settings = settings
        self.intake = Preparer(settings)
        self.shelf = Shelf(settings, self.intake.keyer)
        self.runs = Roster()
        self.encores = Encores()
        self.text = Redactor(settings.audit.text, self.intake.finder)
        self.log = AuditLog(store_for(settings) if logged else None)
        # Called with each exchange, as the log stores it.
        self.on_exchange: Callable[[Exchange], None] | None = None
        self.live_calls = 0
        self.max_live_calls: int | None = None
        self._live_asks: LRUCache[str, int] = LRUCache(10_000)
        self._client: UpstreamClient | None = None
        self._warned: set[str] = set()
        if settings.cassette:
            self.shelf.cassette(settings.cassette)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._client:
            await self._client.close()
        await self.shelf.close()
        await self.log.close()

    async def handle(self, call: AppRequest, writer: ResponseWriter) -> None:
        if encore := self.encores.find(call):
            await self._play_again(encore, call, writer)
            return
        run = None
        passages: list[Passage] = []
        try:
            run = self.runs.named(call.run)
            run.open_calls += 1
            body: bytes | None = call.body
            while body is not None:
                request = self.intake.prepare(replace(call, body=body, fault=None) if passages else call, run)
                passages.append(Passage(self, run, request, writer, attempt=len(passages) + 1))
                body = await passages[-1].walk()
        except RequestError as error:
            await self.turn_away(call, error, writer, run)
        finally:
            if run:
                run.open_calls -= 1
            # Earlier attempts count as played only once the last one has reached the app.
            for passage in passages:
                if passage.claim:
                    passage.claim.release(passages[-1].delivered)

    async def turn_away(
        self, call: AppRequest, error: RequestError, writer: ResponseWriter, run: Run | None = None
    ) -> None:
        """Answer a request that cannot become an exchange."""
        scrubber = Scrubber()
        scrubber.learn_headers(call.headers)
        message = self.text.hider()(scrubber.text(str(error)))
        if run and run.is_managed:
            run.unanswered.append(message)
        else:
            logger.warning("%s", message)
        await writer.send(
            error_response(api_for(call.method, call.path), RequestError(error.status, error.code, message))
        )

    def needs_log(self, mode: Mode | None) -> bool:
        """Whether a reply whose row cannot be written is withheld."""
        chosen = self.settings.audit.on_failure
        return chosen == "refuse" if chosen else mode != "replay"

    async def check_log(self) -> None:
        """Better not to start than to refuse every reply."""
        if not await self.can_serve() and self.log.failure:
            raise self.log.failure

    async def can_serve(self) -> bool:
        failure = await self.log.check()
        return failure is None or not self.needs_log(self.settings.mode or default_mode(self.settings.cassette))

    def spend_live_call(self) -> "UpstreamClient":
        if self.max_live_calls is not None and self.live_calls >= self.max_live_calls:
            raise RequestError(
                400, "call_cap", f"The cap of {self.max_live_calls} live calls is reached. Raise --max-calls."
            )
        self.live_calls += 1
        if self._client is None:
            # aiohttp takes longer to import than an offline gate takes to run.
            from playhead.pipeline.upstream import UpstreamClient

            self._client = UpstreamClient()
        return self._client

    def count_live_ask(self, request: PreparedRequest) -> int:
        """How often a request has been asked, in `live` mode where no cassette keeps count."""
        asked = self._live_asks[request.key.digest] = self._live_asks.get(request.key.digest, 0) + 1
        return asked

    def publish(self, exchange: Exchange, run: Run) -> tuple[Exchange, Written]:
        """Hand a finished exchange to its run, the console and the log. Returns it as logged, and the log's outcome."""
        if run.is_managed:
            run.exchanges.append(exchange)
        row = self.text.loggable(exchange)
        written = self.log.write(row)
        if self.on_exchange:
            self.on_exchange(structs.replace(row, detail=exchange.detail))
        return row, written

    def warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            logger.warning("%s", message)

    def warn_of_personal_data(self, exchange: Exchange) -> None:
        if _PERSONAL_DATA in self._warned:
            return
        try:
            found = self.intake.finder.find(f"{exchange.prompt}\n{exchange.reply or ''}"[:200_000])
        except RequestError:
            return  # a slow pattern, which the log's row reports
        if kinds := sorted({finding.kind for finding in found} - set(self.settings.privacy.mask)):
            self._warned.add(_PERSONAL_DATA)
            cure = f"To keep it out, set [privacy] mask = {kinds} in {self.settings.file.name}.".replace("'", '"')
            logger.warning("%s %s", _PERSONAL_DATA, cure)

    async def _play_again(self, encore: Encore, call: AppRequest, writer: ResponseWriter) -> None:
        row = encore.new_row(call)
        written = self.log.write(row)
        if self.on_exchange:
            self.on_exchange(row)
        if (failure := await written) and encore.needs_log:
            await self.turn_away(call, RequestError(503, "log_unavailable", str(failure)), writer)
        else:
            await writer.send(AppResponse(encore.status, encore.headers | {"x-playhead-exchange": row.id}, encore.body))
