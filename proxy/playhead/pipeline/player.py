"""One request's hold on a slot, from before the lookup until its reply has been delivered or has failed."""

import asyncio
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from playhead import files
from playhead.cassette.cassette import Cassette
from playhead.cassette.contents import is_pending
from playhead.cassette.take import Response, Slot, Take
from playhead.errors import RequestError
from playhead.pipeline.prepare import PreparedRequest
from playhead.pipeline.runs import Cursor, Run
from playhead.settings.tables import Mode
from playhead.wire.replies import parse_reply

if TYPE_CHECKING:
    from playhead.pipeline.shelf import Shelf


class Flight(NamedTuple):
    """A live call that other claims on the same slot wait for."""

    cassette: Cassette
    slot: Slot
    # Under `record`, only runs that share their recordings share a call.
    sharers: int | None = None


def needs_one_process(what: str) -> RequestError:
    message = f"{what} needs one place in the cassette, which workers cannot share. Serve without --workers."
    return RequestError(400, "needs_one_process", message)


@dataclass(slots=True, kw_only=True)
class Claim:
    shelf: "Shelf"
    request: PreparedRequest
    run: Run
    cassette: Cassette
    mode: Mode
    reuses: bool
    cursor: Cursor
    slot: Slot
    is_repeat: bool
    order: int
    take: Take | None = None
    # The take's file as it was when the take was read, if every later asking in this run is sure to get that take.
    sole_take_stamp: files.Stamp | None = None
    flight: Flight | None = None

    async def find(self) -> Take | None:
        """The take to replay. After None, this claim is the one that may fetch it, and others wait."""
        while (take := await self._find_take()) is None and self.mode != "replay":
            flight = self._flight()
            if (landed := self.shelf.in_flight.get(flight)) is None:
                self.flight, self.slot, self.shelf.in_flight[flight] = flight, flight.slot, asyncio.Event()
                break
            await landed.wait()
        self.take = take
        if take and self.reuses and not self.run.is_managed:
            self._note_if_sole(take)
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
        if self.mode == "record" and self.cassette.name is not None:
            self.cassette.spare(self.slot)
        self.take = take
        self._wake_waiters()

    def release(self, delivered: bool) -> None:
        """A take counts as played once it is delivered whole."""
        self._wake_waiters()
        if self.take and self.take.file and self.run.is_managed:
            self.run.used_files.add(self.take.file)
        if delivered and self.take:
            self.cursor.repeatable = self.slot.place if self.take.response.status < 400 else None
        elif not self.is_repeat:
            self.cursor.give_back(self.slot.place)

    def recorded_count(self) -> int:
        return sum(self._at(place) is not None for place in range(self.slot.place))

    async def _find_take(self) -> Take | None:
        if self.mode == "record":
            if self.cassette.name is not None:
                await self.shelf.index(self.cassette)
            return self._recorded_by_another_run()
        if take := self._latest():
            return take
        if self.mode == "replay":  # in the other modes our own writes change the folder
            self.cassette.forget_stale_index()
        if self.cassette.index is None:
            await self.shelf.index(self.cassette)
            return self._latest()
        return None

    def _recorded_by_another_run(self) -> Take | None:
        if (self.cassette, self.slot) not in self.run.recorded:
            return None
        # That run may fail, and this one still needs the take.
        self.run.staged.append((self.cassette, self.slot))
        return self.run.recorded[self.cassette, self.slot][0]

    def _flight(self) -> Flight:
        if self.mode == "record":
            return Flight(self.cassette, self.slot, id(self.run.recorded))
        return Flight(self.cassette, self.slot._replace(place=self.recorded_count()) if self.reuses else self.slot)

    def _note_if_sole(self, take: Take) -> None:
        has_others = self.slot.place > 0 or self._at(1) is not None
        if has_others and self.shelf.is_shared:
            self.take = None
            raise needs_one_process("A request with several takes")
        if take.file and not has_others and not is_pending(take):
            self.sole_take_stamp = files.stamp(str(take.file))

    def _latest(self) -> Take | None:
        """The take in the slot or, under `reuse`, the last one before it."""
        lowest = 0 if self.reuses else self.slot.place
        for place in range(self.slot.place, lowest - 1, -1):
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
        return api is not None and self.request.finds_too_long(parse_reply(api, take.response.body, stream_asked=True))

    def _wake_waiters(self) -> None:
        if self.flight is not None:
            self.shelf.in_flight.pop(self.flight).set()
            self.flight = None
