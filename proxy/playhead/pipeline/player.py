"""The one owner of slots: which take a request gets, who may fetch a missing one, and when a new one is written.

A *slot* is a request's key, its sample, and its *place* among identical requests in a run. These hold:

1. A run hands out a request's places in order. A place whose reply did not reach the app whole is handed out again
   first, and an SDK's own retry gets the last good place again.
2. Under `reuse`, a place past the last take plays the last take. Under `strict` it is empty.
3. At most one live call is under way for a slot. Other requests for it wait, and then play its take.
4. An empty slot is filled at once. In a managed run an old take is replaced only when the run has succeeded.
5. After a successful `record`, takes past the last place that any run asked for are deleted.
6. A take with the request's own key always wins. One that is only similar is played for one slot of a run, and
   never for a request that differs from it in a golden case's input.
7. What is played is what is on disk. Nothing that is remembered changes the answer.
"""

import asyncio
import heapq
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from cachetools import LRUCache

from playhead.cassette.cassette import Cassette
from playhead.cassette.contents import gist, is_pending
from playhead.cassette.key import Key
from playhead.cassette.miss import Miss, explain_miss
from playhead.cassette.similar import Similar
from playhead.cassette.store import CassetteStore
from playhead.cassette.take import Response, Slot, Take, TakeId
from playhead.errors import RequestError
from playhead.pipeline.prepare import PreparedRequest
from playhead.pipeline.runs import Run, RunGroup, default_mode
from playhead.privacy.masking import Hide
from playhead.settings import Settings
from playhead.settings.tables import Mode
from playhead.wire.replies import parse_reply

_MOST_CURSORS = 50_000


class _Address(NamedTuple):
    cassette: Cassette
    slot: Slot


@dataclass(slots=True)
class _Cursor:
    """A run's place among the takes of one request."""

    next_place: int = 0
    asked: int = 0
    # Places whose reply never reached the app whole, as a heap.
    returned: list[int] = field(default_factory=list)
    last_good_place: int | None = None

    def advance(self, is_sdk_retry: bool) -> tuple[int, bool]:
        """A place, and whether it is being played a second time."""
        self.asked += 1
        if self.returned:
            return heapq.heappop(self.returned), False
        if is_sdk_retry and self.last_good_place is not None:
            return self.last_good_place, True
        self.next_place += 1
        return self.next_place - 1, False


@dataclass(slots=True)
class _Progress:
    """How far one run has come."""

    asked: int = 0
    cursors: LRUCache[tuple[Path | None, str], _Cursor] = field(default_factory=lambda: LRUCache(_MOST_CURSORS))
    # The cassettes that it is recording anew, by location.
    recording: dict[Path | None, Cassette] = field(default_factory=dict)
    # Slots whose new take waits for the run to succeed.
    staged: list[_Address] = field(default_factory=list)
    filled_an_empty_slot: bool = False
    # The slot for which each take was first played or recorded.
    played: LRUCache[TakeId, Slot] = field(default_factory=lambda: LRUCache(_MOST_CURSORS))


class Player:
    """Leases slots to requests, and keeps or drops a run's recordings at its end."""

    def __init__(self, settings: Settings, cassettes: CassetteStore, *, has_workers: bool) -> None:
        self.cassettes = cassettes
        # Other processes serve the same port, and each keeps its own place in a cassette.
        self.has_workers = has_workers
        self.live_calls: dict[tuple[_Address, RunGroup | None], asyncio.Event] = {}
        self._settings = settings
        self._progress: WeakKeyDictionary[Run, _Progress] = WeakKeyDictionary()
        self._recorded: WeakKeyDictionary[RunGroup, dict[_Address, tuple[Take, Key]]] = WeakKeyDictionary()
        self._claims: WeakKeyDictionary[RunGroup, dict[TakeId, str]] = WeakKeyDictionary()
        # For each request that `record` has recorded, how many places it has filled in any run.
        self._places_recorded: dict[tuple[Path, Slot], int] = {}

    @contextmanager
    def lease(self, request: PreparedRequest, run: Run) -> Iterator["Lease"]:
        """The request's next slot in the run. Unless `is_delivered` is set, the slot is handed out again."""
        name = request.cassette
        mode = run.mode or self._settings.mode or default_mode(name)
        cassette = None if mode == "live" else self.cassettes.cassette(name)
        if self.has_workers and cassette and (name or mode != "record") and (run.id or mode == "record"):
            raise _needs_one_process("A run" if run.id else "`record` mode")
        if run not in self._progress:
            self._progress[run] = _Progress()
        progress = self._progress[run]
        if cassette and run.is_managed:
            run.used_cassettes.add(cassette)
        if cassette and mode == "record":
            progress.recording[cassette.location] = cassette
        repeats = run.repeats or self._settings.repeats or ("reuse" if run.id is None else "strict")
        lease = Lease(self, request, run, progress, cassette, mode, reuses=repeats == "reuse")
        try:
            yield lease
        finally:
            lease.release()

    def finish(self, run: Run) -> None:
        """Keep the run's recordings if it succeeded. Raises OSError when they cannot be written."""
        progress = self._progress.pop(run, None)
        if progress is None:
            return
        if not run.succeeded:
            run.dropped_replies = len(progress.staged)
            return
        for address in progress.staged:
            take, key = self.recorded_by(run.group)[address]
            old = address.cassette.get(address.slot)
            # A reply that differs only in its ids leaves the checkout clean, unless a new request may cite them.
            if old and not progress.filled_an_empty_slot and gist(old) == gist(take):
                take.file = old.file
            else:
                address.cassette.put(address.slot, take, key)
            run.used_files.update([take.file] if take.file else [])
        for (location, digest), cursor in progress.cursors.items():
            if (cassette := progress.recording.get(location)) and not cursor.returned:
                first = Slot(digest, run.sample)
                kept = max(cursor.next_place, self._places_recorded.get((cassette.location, first), 0))
                cassette.remove_from(first._replace(place=kept))

    def recorded_by(self, group: RunGroup) -> dict[_Address, tuple[Take, Key]]:
        """What the group's runs have fetched in `record` mode."""
        return self._recorded.setdefault(group, {})

    def claims_in(self, group: RunGroup) -> dict[TakeId, str]:
        """The key of the request that each take with hidden secrets has answered in the group."""
        return self._claims.setdefault(group, {})

    def note_recorded(self, cassette: Cassette, slot: Slot) -> None:
        request = (cassette.location, slot._replace(place=0))
        self._places_recorded[request] = max(self._places_recorded.get(request, 0), slot.place + 1)


class Lease:
    """One request's hold on a slot, from before the lookup until its reply has been delivered or has failed.

    In `live` mode there is no cassette: nothing is found, and nothing is recorded.
    """

    def __init__(
        self,
        player: Player,
        request: PreparedRequest,
        run: Run,
        progress: _Progress,
        cassette: Cassette | None,
        mode: Mode,
        *,
        reuses: bool,
    ) -> None:
        self.cassette = cassette
        self.mode = mode
        self.take: Take | None = None
        # If the take is only similar, today's value for each of its own that differs.
        self.changes: dict[str, str] = {}
        self.is_looking = True
        self.is_delivered = False
        self._player = player
        self._request = request
        self._run = run
        self._progress = progress
        self._reuses = reuses
        location = cassette.location if cassette else None
        self._cursor = progress.cursors.setdefault((location, request.key.digest), _Cursor())
        place, self._is_repeat = self._cursor.advance(request.call.is_sdk_retry)
        self._slot = Slot(request.key.digest, run.sample, place)
        self._order = progress.asked
        self._live_call: tuple[_Address, RunGroup | None] | None = None
        progress.asked += 1

    @property
    def times_asked(self) -> int:
        return self._cursor.asked

    async def find(self) -> Take | None:
        """The take to replay. After None in a mode that records, this lease is the one that may fetch it."""
        cassette = self.cassette
        if cassette is None:
            return None
        while (take := await self._look_up(cassette)) is None and self.mode != "replay":
            if await self._claim_live_call(cassette):
                break
        is_shared = self._player.has_workers and self._reuses
        if take and is_shared and (self._slot.place or self._take_at(cassette, 1)):
            raise _needs_one_process("A request with several takes")
        self._hold(take)
        self.is_looking = take is None
        return take

    async def explain_miss(self, hide: Hide) -> Miss:
        """Why `find` found nothing."""
        cassette = self.cassette
        assert cassette is not None
        await self._player.cassettes.index(cassette)
        if recorded := self._count_earlier_takes(cassette):
            return Miss(None, (f"This request was recorded {recorded}, asked {self._slot.place + 1} in this run.",))
        request = self._request
        return await asyncio.to_thread(
            explain_miss, cassette, request.stored, request.key, self._slot, hide, self._may_see
        )

    def record(self, response: Response, identity: tuple[str, str]) -> None:
        """Fill the slot with the reply of the exchange that has this id and time. Raises OSError."""
        cassette = self.cassette
        assert cassette is not None
        address = _Address(cassette, self._slot)
        take = Take(self._request.stored, response, self._slot.sample, self._slot.place, self._order)
        take.token_name = self._request.call.token_name
        take.exchange_id = identity[0] if cassette.name is None else None
        take.recorded_at = identity[1]
        may_be_undone = self.mode == "record" and self._run.is_managed
        if may_be_undone and cassette.get(self._slot):
            self._progress.staged.append(address)
        else:
            cassette.put(self._slot, take, self._request.key)
            self._progress.filled_an_empty_slot = True
        if may_be_undone:
            self._player.recorded_by(self._run.group)[address] = take, self._request.key
        if self.mode == "record" and cassette.name is not None:
            self._player.note_recorded(cassette, self._slot)
        self._hold(take)
        self._end_live_call()

    def release(self) -> None:
        self._end_live_call()
        if self.take and self.take.file and self._run.is_managed:
            self._run.used_files.add(self.take.file)
        if self.is_delivered and self.take:
            self._cursor.last_good_place = self._slot.place if self.take.response.status < 400 else None
        elif not self._is_repeat:
            heapq.heappush(self._cursor.returned, self._slot.place)

    def _may_see(self, token_name: str | None) -> bool:
        """Whether a miss may quote a take that was recorded with this token. It never quotes another app's."""
        call = self._request.call
        if call.token_name in (None, token_name):
            return True
        # A take that names no token is anyone's only as test data, in a cassette that is open to the app.
        is_named = self.cassette is not None and self.cassette.name is not None
        return token_name is None and is_named and (call.cassette is not None or not call.is_confined)

    async def _look_up(self, cassette: Cassette) -> Take | None:
        if self.mode == "record":
            if cassette.name is not None:
                await self._player.cassettes.index(cassette)
            return self._recorded_in_group(_Address(cassette, self._slot))
        # In the other modes our own writes change the folder.
        if self.mode == "replay":
            cassette.forget_index_if_files_came_or_went()
        take = self._take_at(cassette, self._slot.place)
        if take is None or take.is_foreign:
            cassette.forget_index_if_edited(take)
            await self._player.cassettes.index(cassette)
            take = self._take_at(cassette, self._slot.place)
        if take is None and self._reuses:
            take = self._reuse_last_take(cassette)
        return take or self._similar_take(cassette)

    def _hold(self, take: Take | None) -> None:
        self.take = take
        if take and take.file:
            self._progress.played.setdefault(take.id, self._slot)

    def _similar_take(self, cassette: Cassette) -> Take | None:
        request = self._request
        played = self._progress.played
        found = (
            cassette.index.similar.find(request.stored, request.old_forms, self._slot.sample) if cassette.index else []
        )
        allowed = [each for each in found if not any(map(request.redaction.is_case_input, each.changes.values()))]
        choices = [each for each in allowed if played.get(each.take_id) == self._slot]
        # A take with the request's own key is played in its own slot.
        choices += [each for each in allowed if each.take_id not in played and (each.changes or each.ignores_secrets)]
        if self._reuses:
            choices += [each for each in reversed(allowed) if self._may_repeat(each)]
        for similar in choices:
            take = cassette.get_similar(similar, request.stored)
            is_repeated_poll = (
                take and self.mode == "auto" and played.get(take.id, self._slot) != self._slot and is_pending(take)
            )
            if take and self._is_playable(take) and not is_repeated_poll and self._is_this_cases(similar):
                self.changes = similar.changes
                return take
        return None

    def _may_repeat(self, similar: Similar) -> bool:
        slot = self._progress.played.get(similar.take_id)
        return slot is not None and (
            slot.digest == self._slot.digest or (similar.ignores_secrets and not similar.changes)
        )

    def _is_this_cases(self, similar: Similar) -> bool:
        """A take that does not show its secrets may answer one of the cases that differ in a secret, and no more."""
        redaction = self._request.redaction
        if not similar.ignores_secrets or not any(
            redaction.is_case_input(each.value) for each in redaction.secrets.entries
        ):
            return True
        return (
            self._player.claims_in(self._run.group).setdefault(similar.take_id, self._slot.digest) == self._slot.digest
        )

    def _recorded_in_group(self, address: _Address) -> Take | None:
        recorded = self._player.recorded_by(self._run.group).get(address)
        if recorded is None:
            return None
        # The run that fetched it may fail, and this one still needs the take.
        self._progress.staged.append(address)
        return recorded[0]

    def _reuse_last_take(self, cassette: Cassette) -> Take | None:
        for place in reversed(range(self._slot.place)):
            if take := self._take_at(cassette, place):
                # Repeating "still running" would keep the app polling for ever.
                if self.mode == "auto" and is_pending(take):
                    return None
                self._slot = self._slot._replace(place=place)
                self._cursor.next_place = place + 1
                return take
        return None

    def _take_at(self, cassette: Cassette, place: int) -> Take | None:
        slot = self._slot._replace(place=place)
        take = cassette.get(slot) or cassette.get_foreign(self._request.stored, slot)
        return take if take and self._is_playable(take) else None

    def _count_earlier_takes(self, cassette: Cassette) -> int:
        return sum(self._take_at(cassette, place) is not None for place in range(self._slot.place))

    def _is_playable(self, take: Take) -> bool:
        """A reply that was cut for its length is good only while it is still too long."""
        api = self._request.api
        if not take.response.cut:
            return True
        return api is not None and self._request.finds_too_long(parse_reply(api, take.response.body, stream_asked=True))

    async def _claim_live_call(self, cassette: Cassette) -> bool:
        """Whether this lease now holds the slot's live call. If another did, that one has ended."""
        slot = self._slot
        if self._reuses and self.mode != "record":
            slot = slot._replace(place=self._count_earlier_takes(cassette))
        # Under `record`, only the runs of one group share a call.
        live_call = (_Address(cassette, slot), self._run.group if self.mode == "record" else None)
        if ended := self._player.live_calls.get(live_call):
            await ended.wait()
            return False
        self._player.live_calls[live_call] = asyncio.Event()
        self._live_call = live_call
        self._slot = slot
        return True

    def _end_live_call(self) -> None:
        if self._live_call:
            self._player.live_calls.pop(self._live_call).set()
            self._live_call = None


def _needs_one_process(what: str) -> RequestError:
    message = f"{what} needs one place in the cassette, which workers cannot share. Serve without --workers."
    return RequestError(400, "needs_one_process", message)
