"""A run: a stretch of use with its own place in a cassette."""

import heapq
from dataclasses import dataclass, field
from pathlib import Path

from cachetools import LRUCache

from playhead.audit.exchange import Exchange, Outcome
from playhead.cassette.cassette import Cassette
from playhead.cassette.contents import gist
from playhead.cassette.key import Key
from playhead.cassette.take import Slot, Take
from playhead.contract.contract import Contract
from playhead.settings.tables import Mode, Repeats
from playhead.settings.upstreams import Upstream

_MOST_CURSORS = 50_000

Recorded = dict[tuple[Cassette, Slot], tuple[Take, Key]]


@dataclass(slots=True)
class Cursor:
    """A run's place among the takes of one request."""

    next_place: int = 0
    asked: int = 0
    # Places whose reply never reached the app whole. They are handed out again first.
    returned: list[int] | None = None
    # The last good take that was delivered, which an SDK's retry gets again.
    repeatable: int | None = None

    def claim(self, is_marked_retry: bool) -> tuple[int, bool]:
        """A place, and whether it is being played a second time."""
        self.asked += 1
        if self.returned:
            return heapq.heappop(self.returned), False
        if is_marked_retry and self.repeatable is not None:
            return self.repeatable, True
        self.next_place += 1
        return self.next_place - 1, False

    def give_back(self, place: int) -> None:
        self.returned = self.returned or []
        heapq.heappush(self.returned, place)


@dataclass(eq=False)
class Run:
    """Ordinary traffic is a run with no id. Settings that are None come from the proxy's own."""

    id: str | None = None
    cassette: str | None = None
    mode: Mode | None = None
    repeats: Repeats | None = None
    contract: str | None = None
    sample: int = 0
    # The gate scores what the model said, so shadow mode is off in its runs.
    is_scored: bool = False
    # A judge brings its own, which nothing in the settings replaces.
    own_contract: Contract | None = None
    own_upstream: Upstream | None = None
    # What a miss tells the user to run.
    record_command: str | None = None
    # A managed run has an owner who reads its results and says whether it succeeded.
    is_managed: bool = False
    open_calls: int = 0
    asked: int = 0
    filled_an_empty_slot: bool = False
    exchanges: list[Exchange] = field(default_factory=list)
    # Why each request that Playhead itself could not serve, a miss for one, got no reply.
    unanswered: list[str] = field(default_factory=list)
    used_files: set[Path] = field(default_factory=set)
    # What `record` mode has fetched. Runs that share this also share their live calls.
    recorded: Recorded = field(default_factory=dict)
    # Replacements, which are written only if the run succeeds.
    staged: list[tuple[Cassette, Slot]] = field(default_factory=list)
    cassettes: dict[Cassette, Mode] = field(default_factory=dict)
    cursors: LRUCache[tuple[Path, str], Cursor] = field(default_factory=lambda: LRUCache(_MOST_CURSORS))

    def cursor(self, cassette: Cassette, digest: str) -> Cursor:
        cursor = self.cursors.get((cassette.location, digest))
        if cursor is None:
            cursor = self.cursors[cassette.location, digest] = Cursor()
        return cursor

    @property
    def misses(self) -> list[Exchange]:
        return [exchange for exchange in self.exchanges if exchange.outcome == "miss"]

    @property
    def failures(self) -> list[Exchange]:
        """Calls that failed and did not succeed when they were made again."""
        return self._never_answered("upstream_error")

    @property
    def abandoned(self) -> list[Exchange]:
        """Calls that the app left and did not make again."""
        return self._never_answered("aborted")

    @property
    def is_whole(self) -> bool:
        """Every request got a reply, so what was recorded may take the place of what was there."""
        return not self.unanswered and not any(exchange.source == "live" for exchange in self.failures)

    def keep_recordings(self) -> None:
        """The run succeeded: its replacements count, and takes past the last that it asked for go."""
        for cassette, slot in self.staged:
            take, key = self.recorded[cassette, slot]
            # A reply that differs only in its ids leaves the checkout clean, unless a new request may cite them.
            if not self.filled_an_empty_slot and (old := cassette.get(slot)) and gist(old) == gist(take):
                take.file = old.file
            else:
                cassette.put(slot, take, key)
            self.used_files.update([take.file] if take.file else [])
        self.staged.clear()
        recording = {cassette.location: cassette for cassette, mode in self.cassettes.items() if mode == "record"}
        for (location, digest), cursor in self.cursors.items() if recording else ():
            if location in recording and not cursor.returned:
                recording[location].remove_from(Slot(digest, self.sample, cursor.next_place))

    def _never_answered(self, outcome: Outcome) -> list[Exchange]:
        found: dict[str, Exchange] = {}
        for exchange in self.exchanges:
            if exchange.outcome == "ok":
                found.pop(exchange.key, None)
            elif exchange.outcome == outcome:
                found[exchange.key] = exchange
        return list(found.values())
