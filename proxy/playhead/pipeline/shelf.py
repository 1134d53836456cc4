"""The open cassettes, and each request's claim on a slot in one."""

import asyncio
import os
from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path

from cachetools import LRUCache

from playhead.cassette.cassette import Cassette, ScratchCassette, locate
from playhead.cassette.conversation import is_pending
from playhead.cassette.inspection import cassette_names
from playhead.cassette.key import Keyer
from playhead.cassette.take import Response, Slot, Take
from playhead.errors import PlayheadError, RequestError, suggest
from playhead.files import shown
from playhead.pipeline.intake import Request
from playhead.pipeline.runs import Cursor, Run
from playhead.settings import Settings
from playhead.settings.tables import Mode
from playhead.wire.reading import read_body


def default_mode(cassette: str | None) -> Mode:
    """Naming a cassette says that the traffic is test data. Unnamed traffic may be real, so it is never replayed."""
    if cassette is None:
        return "record"
    return "auto" if os.environ.get("CI", "").lower() in ("", "0", "false") else "replay"


def _needs_one_process(what: str) -> RequestError:
    message = f"{what} needs one place in the cassette, which workers cannot share. Serve without --workers."
    return RequestError(400, "needs_one_process", message)


class Shelf:
    def __init__(self, settings: Settings, keyer: Keyer) -> None:
        self.settings = settings
        self.root = settings.fixed_path(settings.cassettes)
        self._keyer = keyer
        self._scratch = ScratchCassette(
            settings.fixed_path(".playhead/scratch"), keyer, int(settings.scratch_megabytes * 2**20 / settings.workers)
        )
        self._named: LRUCache[str, Cassette] = LRUCache(1000)
        self._indexing: dict[Cassette, asyncio.Future[object]] = {}
        # Other workers serve the same port, and each keeps its own place in a cassette.
        self.is_shared = False
        self.in_flight: dict[Hashable, asyncio.Event] = {}

    def cassette(self, name: str | None) -> Cassette:
        if name is None:
            return self._scratch
        if name not in self._named:
            self._named[name] = Cassette(name, locate(self.root, name), self._keyer)
        return self._named[name]

    def existing(self, name: str) -> Cassette:
        """For commands that only read, where a path to anywhere also names a cassette."""
        path = Path(name)
        is_path = path.exists() and (path.is_absolute() or ".." in path.parts or not (self.root / name).exists())
        cassette = Cassette(name, path, self._keyer) if is_path else self.cassette(name)
        if not cassette.files():
            raise PlayheadError(
                f"There is no take in {shown(cassette.location)}. {suggest(name, cassette_names(self.root)[:50])}"
            )
        return cassette

    def claim(self, request: Request, run: Run) -> "Claim | None":
        """None in `live` mode, where cassettes are neither read nor written."""
        name = request.call.cassette or run.cassette or self.settings.cassette
        mode = run.mode or self.settings.mode or default_mode(name)
        if mode == "live":
            return None
        cassette = self.cassette(name)
        if self.is_shared and (name or mode != "record") and (run.id or mode == "record"):
            raise _needs_one_process("A run" if run.id else "`record` mode")
        run.cassettes[cassette] = mode
        cursor = run.cursor(cassette, request.key.digest)
        place, is_repeat = cursor.claim(request.call.is_marked_retry)
        repeats = run.repeats or self.settings.repeats or ("reuse" if run.id is None else "strict")
        slot = Slot(request.key.digest, run.sample, place)
        run.asked += 1
        return Claim(self, request, run, cassette, mode, repeats == "reuse", cursor, slot, is_repeat, run.asked - 1)

    async def index(self, cassette: Cassette) -> None:
        """In a thread, and once, however many requests are waiting for it."""
        if cassette.index is None:
            if cassette not in self._indexing:
                self._indexing[cassette] = asyncio.ensure_future(asyncio.to_thread(cassette.build_index))
                self._indexing[cassette].add_done_callback(lambda _: self._indexing.pop(cassette))
            try:
                await asyncio.shield(self._indexing[cassette])
            except OSError as error:
                message = f"{cassette.location} cannot be read ({error.strerror}). Check its permissions."
                raise RequestError(400, "unreadable_cassette", message) from None


@dataclass(slots=True)
class Claim:
    """One request's hold on a slot, from before the lookup until its reply has been delivered or has failed."""

    shelf: Shelf
    request: Request
    run: Run
    cassette: Cassette
    mode: Mode
    reuses: bool
    cursor: Cursor
    slot: Slot
    is_repeat: bool
    order: int
    take: Take | None = None
    flight: Hashable = None

    async def find(self) -> Take | None:
        """The take to replay. After None, this claim is the one that may fetch it, and others wait."""
        while (take := await self._look()) is None and self.mode != "replay":
            flight = (self.cassette, self.slot, id(self.run.recorded) if self.mode == "record" else None)
            if self.reuses and self.mode == "auto":
                flight = (self.cassette, self.slot._replace(place=self.recorded_count()), None)
            if (landed := self.shelf.in_flight.get(flight)) is None:
                self.flight, self.shelf.in_flight[flight] = flight, asyncio.Event()
                self.slot = flight[1]
                break
            await landed.wait()
        if take and self.shelf.is_shared and self._at(1):
            raise _needs_one_process("A request with several takes")
        self.take = take
        return take

    def record(self, response: Response) -> None:
        """Raises OSError when the take cannot be written."""
        take = Take(self.request.stored, response, self.slot.sample, self.slot.place, self.order)
        may_be_undone = self.mode == "record" and self.run.is_managed
        if may_be_undone and self.cassette.get(self.slot):
            self.run.staged.append((self.cassette, self.slot))
        else:
            self.cassette.put(self.slot, take, self.request.key)
            self.run.filled_an_empty_slot = True
        if may_be_undone:
            self.run.recorded[self.cassette, self.slot] = take, self.request.key
        self.take = take
        self._land()

    def release(self, delivered: bool) -> None:
        """A take counts as played once it is delivered whole."""
        self._land()
        if self.take and self.take.file and self.run.is_managed:
            self.run.used_files.add(self.take.file)
        if delivered and self.take:
            self.cursor.repeatable = self.slot.place if self.take.response.status < 400 else None
        elif not self.is_repeat:
            self.cursor.give_back(self.slot.place)

    def only_file(self) -> Path | None:
        """The take's file, if every later asking in this run is sure to get the same take."""
        is_repeated = self.reuses and not self.run.is_managed and self.slot.place == 0 and not self._at(1)
        return self.take.file if is_repeated and self.take and not is_pending(self.take) else None

    def recorded_count(self) -> int:
        return sum(self._at(place) is not None for place in range(self.slot.place))

    async def _look(self) -> Take | None:
        if self.mode == "record":
            if self.cassette.name is not None:
                await self.shelf.index(self.cassette)
            return self.run.recorded.get((self.cassette, self.slot), (None, None))[0]
        if take := self._latest():
            return take
        if self.mode == "replay":  # in the other modes our own writes change the folder
            self.cassette.forget_stale_index()
        if self.cassette.index is None:
            await self.shelf.index(self.cassette)
            return self._latest()
        return None

    def _latest(self) -> Take | None:
        """The take in the slot or, under `reuse`, the last one before it."""
        for place in range(self.slot.place, -1 if self.reuses else self.slot.place - 1, -1):
            if take := self._at(place):
                if place < self.slot.place:
                    # Repeating "still running" would keep the app polling for ever.
                    if self.mode == "auto" and is_pending(take):
                        return None
                    self.slot, self.cursor.next_place = self.slot._replace(place=place), place + 1
                return take
        return None

    def _at(self, place: int) -> Take | None:
        take = self.cassette.get(self.slot._replace(place=place))
        if take is None and self.cassette.index and self.cassette.index.foreign and not self.slot.sample:
            takes = self.cassette.index.foreign.matching(self.request.stored)
            take = takes[place] if place < len(takes) else None
        return take if take and (not take.response.cut or self._is_still_too_long(take)) else None

    def _is_still_too_long(self, take: Take) -> bool:
        api = self.request.api
        return api is not None and self.request.finds_too_long(read_body(api, take.response.body, stream_asked=True))

    def _land(self) -> None:
        if self.flight is not None:
            self.shelf.in_flight.pop(self.flight).set()
            self.flight = None
