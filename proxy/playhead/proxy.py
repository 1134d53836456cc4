"""The proxy as its users inside this project see it: `serve`, `run`, pytest, `use_cassette`, the gate, the console."""

import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Self

from playhead.audit.redact import Redactor
from playhead.audit.spans import Spans, check_spans
from playhead.audit.write.log import AuditLog
from playhead.cassette.cassette import Cassette
from playhead.cassette.key import Keyer
from playhead.cassette.store import CassetteStore
from playhead.contract.contract import Contracts
from playhead.database import store_for
from playhead.errors import PlayheadError
from playhead.pipeline.messages import AppRequest, AppResponse, MemoryWriter
from playhead.pipeline.network import Network
from playhead.pipeline.pinned_times import PinnedTimes
from playhead.pipeline.pipeline import Pipeline
from playhead.pipeline.player import Player
from playhead.pipeline.prepare import Preparer
from playhead.pipeline.runs import Run, RunGroup, RunRegistry, default_mode
from playhead.pipeline.upstreams import Upstreams
from playhead.privacy.personal import Finder
from playhead.privacy.secrets import SecretFinder
from playhead.settings import Settings
from playhead.settings.tables import Mode


class Proxy:
    """Building one checks the settings. To make calls, use it with `async with`.

    Every call must belong to a `run`, unless the proxy `is_server`. A proxy that is not `logged` writes no row.
    """

    def __init__(
        self, settings: Settings, *, is_server: bool = False, logged: bool = True, max_calls: int | None = None
    ) -> None:
        keyer = Keyer(settings.match, f"{settings.file}: match")
        self.settings = settings
        self.finder = Finder(settings.privacy, f"{settings.file}: privacy")
        self.secret_finder = SecretFinder(settings.privacy.not_secret, f"{settings.file}: privacy")
        self.contracts = Contracts(settings)
        self.cassettes = CassetteStore(settings, keyer)
        self.redactor = Redactor(settings, self.finder, self.secret_finder)
        self.log = AuditLog(store_for(settings) if logged else None)
        self.network = Network()
        self._runs = RunRegistry(is_open=is_server)
        self._player = Player(settings, self.cassettes, has_workers=is_server and settings.workers > 1)
        self._pinned_times = PinnedTimes()
        self._upstreams = Upstreams(max_calls, self.network)
        preparer = Preparer(settings, keyer, self.finder, self.secret_finder, self.contracts)
        self.pipeline = Pipeline(settings, preparer, self._runs, self._player, self._upstreams, self.redactor, self.log)
        self._has_spans = settings.audit.otel and logged
        if self._has_spans:
            check_spans(settings)
        if settings.cassette:
            self._open(settings.cassette, settings.mode)

    async def __aenter__(self) -> Self:
        if self._has_spans:
            self.pipeline.spans = Spans()
        return self

    async def __aexit__(self, failure: object, *_: object) -> None:
        try:
            for run in self._runs.unmanaged:
                self._finish(run)
            if failure is None:
                self._pinned_times.close()
        finally:
            await self._upstreams.close()
            await self.cassettes.close()
            await self.log.close()
            if self.pipeline.spans:
                await self.pipeline.spans.close()

    @property
    def runless_calls(self) -> int:
        """How many calls were turned away because they named no run."""
        return self._runs.runless_calls

    @asynccontextmanager
    async def run(self, run: Run, *, is_default: bool = False) -> AsyncIterator[Run]:
        """The life of a run. Its recordings replace old takes only if the block ends well and `run.succeeded`.

        The default run also gets the calls that name none.
        """
        cassette = self._open(run.cassette, run.mode)
        if self.settings.match.pin_clock and run.cassette and run.mode != "live":
            self._pinned_times.begin(run, cassette)
        self._runs.add(run, is_default=is_default)
        try:
            yield run
            await run.settle()
        except BaseException:
            run.has_failed = True
            raise
        finally:
            self._runs.remove(run)
            self._finish(run)
            for child in run.children:
                child.has_failed = run.has_failed
                self._finish(child)
                run.dropped_replies += child.dropped_replies
            if run.pinned_time is not None:
                self._pinned_times.end(run, cassette)

    @contextmanager
    def run_group(self) -> Iterator[RunGroup]:
        """A group whose runs replace old takes only when the block has ended well, since they may share some."""
        group = RunGroup()
        self._player.hold_back(group)
        yield group
        with _writing_takes():
            self._player.finish_group(group)

    async def send(self, call: AppRequest) -> AppResponse:
        """The answer to a call that is made in this process."""
        writer = MemoryWriter()
        await self.pipeline.handle(call, writer)
        return writer.response

    def mode_of(self, run_id: str | None) -> Mode:
        """The mode of a call that names this run. One that belongs to none gets nowhere, as in `replay`."""
        run = self._runs.find(run_id)
        return (run and run.mode) or "replay"

    @contextmanager
    def open_call(self, run_id: str | None) -> Iterator[None]:
        """Keeps the run from ending while a connection may still show a problem."""
        run = self._runs.find(run_id) or Run()
        run.open_calls += 1
        try:
            yield
        finally:
            run.open_calls -= 1

    def note_problem(self, run_id: str | None, problem: str) -> None:
        """Fails the run for something that never became a request."""
        message = self.redactor.hider()(problem)
        if run := self._runs.find(run_id):
            run.note_unanswered(message)
        else:
            logging.getLogger("playhead").warning("%s", message)

    async def log_failure(self, mode: Mode | None = None) -> PlayheadError | None:
        """Why replies in this mode would be withheld for want of a log, if they would."""
        failure = await self.log.check()
        mode = mode or self.settings.mode or default_mode(self.settings.cassette)
        return failure if self.settings.audit.is_required(mode) else None

    def _open(self, name: str | None, mode: Mode | None) -> Cassette:
        """The cassette. Raises for a bad name or a bad stub, so that neither waits for the first call."""
        cassette = self.cassettes.cassette(name)
        if mode != "live":
            cassette.stubs()
        return cassette

    def _finish(self, run: Run) -> None:
        with _writing_takes():
            self._player.finish(run)


@contextmanager
def _writing_takes() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cure = "Check the folder and the disk."
        raise PlayheadError(f"{error.filename} cannot be written ({error.strerror}). {cure}") from None
