"""New takes that stand in for old ones under `record`, and when they are written. Only the player uses this.

A conversation's takes belong together: a later request quotes an earlier reply, or cites its id. So they are all
replaced or all kept, and so are those of runs that share a take.
"""

import os
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from tempfile import TemporaryFile
from typing import IO

from playhead.cassette.cassette import Cassette
from playhead.cassette.contents import ids_in_reply
from playhead.cassette.take import Slot, Take
from playhead.pipeline.runs import Run


class WaitingRequests:
    """The request bodies of takes that wait to be written, which are already scrubbed.

    An agent sends its whole conversation on every turn, so a suite's bodies would not fit in memory. They are kept
    in a file with no name, which leaves nothing behind however the process ends.
    """

    def add(self, body: bytes) -> Callable[[], bytes]:
        """A function that reads the body back. Raises OSError."""
        start = self._file.seek(0, os.SEEK_END)
        self._file.write(body)
        self._file.flush()
        return partial(self._read, start, len(body))

    def _read(self, start: int, size: int) -> bytes:
        self._file.seek(start)
        return self._file.read(size)

    @cached_property
    def _file(self) -> IO[bytes]:
        file = TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file


@dataclass(eq=False, slots=True)
class Replacement:
    """A take that was fetched under `record`, and the one that it stands in for."""

    cassette: Cassette
    slot: Slot
    take: Take
    # None if the slot was empty, and has been filled already.
    old: Take | None
    # The old take has another key, which differs in ids or volatile values.
    is_moved: bool = False
    # The two replies differ only in such values.
    is_same: bool = False
    # For each id that the provider made up for the new reply, the one in the old reply.
    old_ids: dict[str, str] = field(default_factory=dict)
    # Set once `take` and `old` have lost their request bodies.
    _read_body: Callable[[], bytes] | None = None

    def set_aside(self, waiting: WaitingRequests) -> None:
        """Let go of the requests' bodies. Raises OSError."""
        self._read_body = waiting.add(self.take.request.body)
        self.take = _with_body(self.take, b"")
        if self.old:
            self.old = _with_body(self.old, b"")

    def whole_take(self) -> Take:
        return _with_body(self.take, self._read_body()) if self._read_body else self.take

    def write(self) -> None:
        if self.old is None:
            return
        take = self.whole_take()
        if self.is_moved and self.old.file and not self.old.is_foreign:
            self.cassette.remove(self.old.file)
        self.cassette.put(self.slot, take, self.cassette.keyer.key(take.request))
        self.take.file = take.file
        self.old = None
        self.old_ids = {}


def changed_ids(old: Take, new: Take) -> dict[str, str]:
    """For each id that the provider made up for the new reply, the one in the old reply."""
    new_ids = ids_in_reply(new)
    old_ids = ids_in_reply(old)
    if len(new_ids) != len(old_ids):
        return {}
    return {each: was for each, was in zip(new_ids, old_ids, strict=True) if each != was}


def _with_body(take: Take, body: bytes) -> Take:
    return replace(take, request=replace(take.request, body=body))


@dataclass(eq=False, slots=True)
class RecordedRun:
    """A run under `record`, with what it fetched or shared."""

    run: Run
    replacements: list[Replacement] = field(default_factory=list)


def settle(recorded: Iterable[RecordedRun]) -> Iterator[Run]:
    """Write the replacements of the runs that succeeded and share none with one that failed. Yields those runs."""
    for linked in _linked(list(recorded)):
        replacements = [replacement for each in linked for replacement in each.replacements]
        if not all(each.run.succeeded for each in linked):
            for each in linked:
                each.run.dropped_replies = sum(replacement.old is not None for replacement in each.replacements)
            continue
        # A reply that differs only in its ids leaves the checkout clean, unless a new request may cite them.
        is_changed = not all(replacement.is_same for replacement in replacements)
        writes_all = is_changed and any(each.is_moved or each.old is None for each in replacements)
        for replacement in replacements:
            if writes_all or not replacement.is_same:
                replacement.write()
            elif replacement.old:
                replacement.take.file = replacement.old.file
        for each in linked:
            each.run.used_files.update(filter(None, (replacement.take.file for replacement in each.replacements)))
            yield each.run


def _linked(recorded: list[RecordedRun]) -> Iterator[list[RecordedRun]]:
    """The runs in sets. Two are in one set if both wait to write the same take."""
    users: defaultdict[Replacement, list[RecordedRun]] = defaultdict(list)
    for each in recorded:
        for replacement in each.replacements:
            users[replacement] += [each] if replacement.old else []
    seen = set()
    for first in recorded:
        linked = [] if first in seen else [first]
        seen.add(first)
        for each in linked:
            others = {other for replacement in each.replacements for other in users.pop(replacement, [])} - seen
            seen |= others
            linked += others
        if linked:
            yield linked
