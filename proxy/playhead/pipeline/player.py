"""The one owner of slots: which take a request gets, who may fetch a missing one, and when a new one is written.

A *slot* is a request's key, its sample, and its *place* among identical requests in a run. These hold:

1. A run hands out a request's places in order. A place whose reply did not reach the app whole is handed out again
   first, and an SDK's own retry gets the last good place again.
2. Under `reuse`, a place past the last take plays the last take. Under `strict` it is empty.
3. At most one live call is under way for a slot. Other requests for it wait, and then play its take.
4. A take with the request's own key always wins. One that is only similar is played for one slot of a run, and never
   for a request that differs from it in a golden case's input.
5. An empty slot is filled at once. In a managed run an old take is replaced only when the run has succeeded, and so
   have those that share the take with it.
6. After a successful `record`, takes past the last place that any run asked for are deleted.
7. What is played is what is on disk. Nothing that is remembered changes the answer.
"""

import asyncio
import heapq
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from cachetools import LRUCache

from playhead.cassette.cassette import Cassette
from playhead.cassette.contents import is_pending, says_the_same
from playhead.cassette.miss import Miss, explain_miss
from playhead.cassette.similar import Similar
from playhead.cassette.store import CassetteStore
from playhead.cassette.take import Response, Slot, StoredRequest, Take, TakeId
from playhead.cassette.volatile import substitution
from playhead.errors import RequestError
from playhead.pipeline.prepare import PreparedRequest
from playhead.pipeline.replacements import RecordedRun, Replacement, WaitingRequests, changed_ids, settle
from playhead.pipeline.runs import Run, RunGroup, default_mode
from playhead.privacy.masking import Hide
from playhead.settings import Settings
from playhead.settings.tables import Mode
from playhead.wire.replies import parse_reply

_MOST_CURSORS = 50_000
_MOST_IDS = 1000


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
    recorded: list[Replacement] = field(default_factory=list)
    # For each id in a reply that it has recorded anew, the one in the old take.
    old_ids: LRUCache[str, str] = field(default_factory=lambda: LRUCache(_MOST_IDS))
    # The slot for which each take was first played or recorded.
    played: LRUCache[TakeId, Slot] = field(default_factory=lambda: LRUCache(_MOST_CURSORS))


@dataclass(slots=True)
class _Shared:
    """What the runs of one group share."""

    recorded: dict[_Address, Replacement] = field(default_factory=dict)
    requests: WaitingRequests = field(default_factory=WaitingRequests)
    new_takes: set[TakeId] = field(default_factory=set)
    # The key of the request that each take with hidden secrets has answered.
    claims: dict[TakeId, str] = field(default_factory=dict)
    # The runs that have ended, if their recordings wait for the whole group.
    waiting: dict[Run, _Progress] | None = None


class Player:
    """Leases slots to requests, and keeps or drops a run's recordings at its end."""

    def __init__(self, settings: Settings, cassettes: CassetteStore, *, has_workers: bool) -> None:
        self.cassettes = cassettes
        # Other processes serve the same port, and each keeps its own place in a cassette.
        self.has_workers = has_workers
        self.live_calls: dict[tuple[_Address, RunGroup | None], asyncio.Event] = {}
        self._settings = settings
        self._progress: WeakKeyDictionary[Run, _Progress] = WeakKeyDictionary()
        self._shared: WeakKeyDictionary[RunGroup, _Shared] = WeakKeyDictionary()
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
        if progress is None or not progress.recording:
            return
        waiting = self.shared_by(run.group).waiting
        if waiting is None:
            self._keep({run: progress})
        else:
            waiting[run] = progress

    def hold_back(self, group: RunGroup) -> None:
        """Make the group's recordings wait for `finish_group`."""
        self.shared_by(group).waiting = {}

    def finish_group(self, group: RunGroup) -> None:
        self._keep(self._shared.pop(group).waiting or {})

    def shared_by(self, group: RunGroup) -> _Shared:
        if group not in self._shared:
            self._shared[group] = _Shared()
        return self._shared[group]

    def note_recorded(self, cassette: Cassette, slot: Slot) -> None:
        request = (cassette.location, slot._replace(place=0))
        self._places_recorded[request] = max(self._places_recorded.get(request, 0), slot.place + 1)

    def _keep(self, ended: dict[Run, _Progress]) -> None:
        for run in list(settle(RecordedRun(run, progress.recorded) for run, progress in ended.items())):
            progress = ended[run]
            for (location, digest), cursor in progress.cursors.items():
                if (cassette := progress.recording.get(location)) and not cursor.returned:
                    first = Slot(digest, run.sample)
                    kept = max(cursor.next_place, self._places_recorded.get((cassette.location, first), 0))
                    cassette.remove_from(first._replace(place=kept))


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
        self._shared = player.shared_by(run.group)
        self._case = run.case.tag if run.case else None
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
            explain_miss,
            cassette,
            request.stored,
            request.key,
            self._slot,
            hide,
            self._may_see,
            request.redaction.is_case_input,
        )

    def record(self, response: Response, identity: tuple[str, str]) -> None:
        """Fill the slot with the reply of the exchange that has this id and time. Raises OSError."""
        cassette = self.cassette
        assert cassette is not None
        request = self._request
        take = Take(request.stored, response, self._slot.sample, self._slot.place, self._order, case=self._case)
        take.token_name = request.call.token_name
        take.exchange_id = identity[0] if cassette.name is None else None
        take.recorded_at = identity[1]
        if self.mode == "record" and cassette.name is not None:
            self._record_anew(cassette, take)
        else:
            cassette.put(self._slot, take, request.key)
        if self._case and take.file:
            self._shared.new_takes.add(take.id)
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
        played = self._progress.played
        found = [each for each in self._similar(cassette, self._request.stored) if self._is_open_to_case(each)]
        choices = [each for each in found if played.get(each.take_id) == self._slot]
        choices += [each for each in found if each.take_id not in played]
        choices += [each for each in reversed(found) if self._reuses and self._may_repeat(each)]
        for similar in choices:
            take = cassette.get_similar(similar, self._request.stored)
            if take is None or not self._is_playable(take):
                continue
            is_repeat = played.get(take.id, self._slot) != self._slot
            if not (is_repeat and self._must_poll_again(take)) and self._claim_for_case(similar):
                self.changes = similar.changes
                return take
        return None

    def _similar(self, cassette: Cassette, stored: StoredRequest) -> list[Similar]:
        """The takes that are like the request but have another key, those of its own golden case first."""
        request = self._request
        found = cassette.index.similar.find(stored, request.old_forms, self._slot.sample) if cassette.index else []
        others = [each for each in found if each.changes or each.ignores_secrets]
        allowed = [each for each in others if not any(map(request.redaction.is_case_input, each.changes.values()))]
        return sorted(allowed, key=lambda each: each.case != self._case)

    def _is_open_to_case(self, similar: Similar) -> bool:
        """Cases that are recorded side by side get takes of their own, or a replay might choose another's."""
        return similar.case == self._case or similar.take_id not in self._shared.new_takes

    def _may_repeat(self, similar: Similar) -> bool:
        slot = self._progress.played.get(similar.take_id)
        is_the_same_without_secrets = similar.ignores_secrets and not similar.changes
        return slot is not None and (slot.digest == self._slot.digest or is_the_same_without_secrets)

    def _must_poll_again(self, take: Take) -> bool:
        """Repeating "still running" would keep the app polling for ever."""
        return self.mode == "auto" and is_pending(take)

    def _claim_for_case(self, similar: Similar) -> bool:
        """A take that does not show its secrets may answer one of the cases that differ in a secret, and no more."""
        redaction = self._request.redaction
        secrets = (entry.value for entry in redaction.secrets.entries)
        if not (similar.ignores_secrets and any(map(redaction.is_case_input, secrets))):
            return True
        return self._shared.claims.setdefault(similar.take_id, self._slot.digest) == self._slot.digest

    def _record_anew(self, cassette: Cassette, take: Take) -> None:
        """Under `record`: fill the slot, or stand in for the take that the same request had last time."""
        replacement = Replacement(cassette, self._slot, take, cassette.get(self._slot, take.request))
        changes: dict[str, str] = {}
        if replacement.old is None:
            replacement.old, changes = self._take_under_another_key(cassette)
            replacement.is_moved = True
        if old := replacement.old:
            replacement.old_ids = changed_ids(old, take)
            self._progress.old_ids.update(replacement.old_ids)
            replacement.is_same = says_the_same(old, take, changes)
            self._progress.played.setdefault(old.id, self._slot)
        else:
            cassette.put(self._slot, take, self._request.key)
        self._player.note_recorded(cassette, self._slot)
        if self._run.is_managed:
            replacement.set_aside(self._shared.requests)
            self._progress.recorded.append(replacement)
            self._shared.recorded[_Address(cassette, self._slot)] = replacement
        else:
            replacement.write()

    def _take_under_another_key(self, cassette: Cassette) -> tuple[Take | None, dict[str, str]]:
        """The old take whose request differs only in volatile values and the provider's ids, and those values."""
        stored = self._request.stored
        text = stored.body.decode(errors="surrogateescape")
        if cited := {new: old for new, old in self._progress.old_ids.items() if new in text or new in stored.path}:
            substitute = substitution(cited)
            body = substitute(text).encode(errors="surrogateescape")
            stored = replace(stored, path=substitute(stored.path), body=body)
            if take := cassette.get(self._slot._replace(digest=cassette.keyer.key(stored).digest)):
                return take, {}
        for similar in self._similar(cassette, stored):
            is_free = similar.take_id not in self._progress.played and not (similar.foreign or similar.ignores_secrets)
            if is_free and similar.case == self._case and (take := cassette.get_similar(similar, stored)):
                return take, similar.changes
        return None, {}

    def _recorded_in_group(self, address: _Address) -> Take | None:
        replacement = self._shared.recorded.get(address)
        if replacement is None:
            return None
        # The run that fetched it may fail, and this one still needs the take.
        self._progress.recorded.append(replacement)
        self._progress.old_ids.update(replacement.old_ids)
        return replacement.whole_take()

    def _reuse_last_take(self, cassette: Cassette) -> Take | None:
        for place in reversed(range(self._slot.place)):
            if take := self._take_at(cassette, place):
                if self._must_poll_again(take):
                    return None
                self._slot = self._slot._replace(place=place)
                self._cursor.next_place = place + 1
                return take
        return None

    def _take_at(self, cassette: Cassette, place: int) -> Take | None:
        slot = self._slot._replace(place=place)
        take = cassette.get(slot, self._request.stored) or cassette.get_foreign(self._request.stored, slot)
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
