"""What a cassette holds, learnt by reading every file once. It is built only when a file's name fails as a hint."""

import heapq
import logging
import zlib
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from playhead import files
from playhead.cassette.first_release import as_first_release_stored
from playhead.cassette.key import Key, Keyer
from playhead.cassette.loading import DamagedFileError, load_takes
from playhead.cassette.redaction import scrubbed_take
from playhead.cassette.similar import SimilarTakes
from playhead.cassette.take import Slot, StoredRequest, Take
from playhead.cassette.vcrpy.matching import ForeignRequests, tidied

logger = logging.getLogger("playhead")

_PUNCTUATION_AS_SPACES = bytes.maketrans(b'{}[]",:\\.', b" " * 9)
_MOST_WORDS = 4096


@dataclass(slots=True)
class Entry:
    """What the index keeps of a take: enough to find the nearest one on a miss."""

    file: Path
    path: str
    words: "array[int]"
    foreign: Take | None = None
    token_name: str | None = None


class _Stray(NamedTuple):
    order: int
    slot: Slot
    entry: Entry


class Index:
    """Every take of a cassette, and the files that could not be read. Other recorders' takes stay loaded."""

    def __init__(self, paths: Iterable[Path], keyer: Keyer) -> None:
        self.own: dict[Slot, Entry] = {}
        self.foreign: ForeignRequests[Take] = ForeignRequests(keyer)
        self.similar = SimilarTakes(keyer)
        self.damaged: list[DamagedFileError] = []
        self._keyer = keyer
        self._foreign_entries: list[Entry] = []
        self._foreign_versions: dict[Path, int | None] = {}
        # Takes whose file is not named for their slot, by the key that it is named for.
        strays: defaultdict[str, list[_Stray]] = defaultdict(list)
        for take in _loaded_takes(paths, self.damaged):
            if take.is_foreign:
                self._add_foreign(take)
                continue
            key = keyer.key(take.request)
            slot = Slot(key.digest, take.sample, take.place)
            entry = make_entry(take, key)
            self.similar.add(take)
            if entry.file.name == file_name(slot):
                self.own[slot] = entry
            else:
                strays[entry.file.name.partition(".")[0]].append(_Stray(take.order, slot, entry))
        # A renamed take, or one whose key changed with `[match]`, gets the first free place from its own on.
        for _, slot, entry in heapq.merge(*map(_by_place, strays.values()), key=lambda stray: stray.order):
            while slot in self.own:
                slot = slot._replace(place=slot.place + 1)
            self.own[slot] = entry
        for error in self.damaged:
            logger.warning("%s", error)

    def was_edited(self, file: Path | None) -> bool:
        """Whether another recorder's file, or for None any of them, is no longer as it was read."""
        versions = self._foreign_versions
        return any(files.version_of(str(each)) != versions[each] for each in ([file] if file else list(versions)))

    def nearest(self, request: StoredRequest, key: Key, may_see: Callable[[str | None], bool]) -> Entry | None:
        """The take on the same route that shares most of the request's words. `may_see` picks takes by token name."""
        words = set(words_of(key.content))

        def closeness(entry: Entry) -> tuple[float, str]:
            same_route = entry.path.rpartition("/")[2] == request.path.rpartition("/")[2]
            return likeness(words, entry.words) + 0.25 * same_route, entry.file.name

        entries = [entry for entry in (*self.own.values(), *self._foreign_entries) if may_see(entry.token_name)]
        return max(entries, key=closeness, default=None)

    def _add_foreign(self, recorded: Take) -> None:
        take = tidied(recorded)
        entry = make_entry(take, self._keyer.key(take.request))
        self._foreign_entries.append(entry)
        self._foreign_versions.setdefault(entry.file, files.version_of(str(entry.file)))
        self.foreign.add(take.request, take)
        self.similar.add(take)
        earlier = as_first_release_stored(recorded.request, recorded.request.headers, ())
        if (earlier.query, earlier.body) != (take.request.query, take.request.body):
            self.similar.add(replace(take, request=replace(take.request, query=earlier.query, body=earlier.body)))


def _by_place(strays: list[_Stray]) -> list[_Stray]:
    return sorted(strays, key=lambda stray: stray.slot)


def file_name(slot: Slot) -> str:
    sample = f".s{slot.sample + 1}" if slot.sample else ""
    place = f".{slot.place + 1}" if slot.place else ""
    return f"{slot.digest}{sample}{place}.yaml"


def make_entry(take: Take, key: Key) -> Entry:
    foreign = take if take.is_foreign else None
    return Entry(take.file or Path(), take.request.path, words_of(key.content), foreign, take.token_name)


def readable_takes(paths: Iterable[Path], damaged: list[DamagedFileError]) -> Iterator[Take]:
    """Every take that loads, with other recorders' scrubbed as ours are. What does not is added to `damaged`."""
    return (tidied(scrubbed_take(take)) if take.is_foreign else take for take in _loaded_takes(paths, damaged))


def _loaded_takes(paths: Iterable[Path], damaged: list[DamagedFileError]) -> Iterator[Take]:
    for file in paths:
        try:
            yield from load_takes(file, damaged)
        except FileNotFoundError:
            continue
        except DamagedFileError as error:
            damaged.append(error)


def likeness(words: set[int], others: "array[int]") -> float:
    """The share of two requests' words that both have."""
    shared = len(words.intersection(others))
    return shared / (len(words) + len(others) - shared)


def words_of(content: bytes) -> "array[int]":
    """A sample of a request's words, as numbers. Two requests are sampled alike."""
    hashes = sorted(map(zlib.crc32, set(content.translate(_PUNCTUATION_AS_SPACES).split())))
    return array("I", hashes[:_MOST_WORDS])
