"""What a cassette holds, learnt by reading every file once. It is built only when a file's name fails as a hint."""

import logging
import zlib
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from playhead.cassette.key import Key, Keyer, meaning_headers
from playhead.cassette.loading import DamagedFileError, load_takes
from playhead.cassette.take import STORED_REPLY_HEADERS, STORED_REQUEST_HEADERS, Slot, StoredRequest, Take
from playhead.privacy.secrets import Scrubber

logger = logging.getLogger("playhead")

_PUNCTUATION_AS_SPACES = bytes.maketrans(b'{}[]",:\\.', b" " * 9)
_MOST_WORDS = 4096


@dataclass(slots=True)
class Entry:
    file: Path
    path: str
    words: "array[int]"
    # Other recorders put many takes in a file, so theirs stay loaded.
    foreign: Take | None = None


class Index:
    def __init__(self, files: Iterable[Path], keyer: Keyer) -> None:
        self.own: dict[Slot, Entry] = {}
        self.foreign: dict[bytes, list[Entry]] = {}
        self.damaged: list[DamagedFileError] = []
        strays: list[tuple[Slot, Entry]] = []
        for take in readable_takes(files, self.damaged):
            key = keyer.key(take.request)
            slot, entry = Slot(key.digest, take.sample, take.place), make_entry(take, key)
            if take.is_foreign:
                self.foreign.setdefault(key.content_digest, []).append(entry)
            elif entry.file.name == file_name(slot):
                self.own[slot] = entry
            else:
                strays.append((slot, entry))
        # A renamed take, or one whose key changed with `[match]`, gets the first free place from its own on.
        for slot, entry in sorted(strays, key=lambda stray: stray[0]):
            while slot in self.own:
                slot = slot._replace(place=slot.place + 1)
            self.own[slot] = entry
        for error in self.damaged:
            logger.warning("%s", error)

    def foreign_takes(self, request: StoredRequest, key: Key, urls: set[str]) -> list[Take]:
        """In their files' order. A header counts only where the take recorded it."""
        asked = meaning_headers(request.headers)
        addresses = set(map(comparable_url, urls))
        return [
            take
            for entry in self.foreign.get(key.content_digest, ())
            if (take := entry.foreign)
            and comparable_url(take.request.url) in addresses
            and meaning_headers(take.request.headers).items() <= asked.items()
        ]

    def nearest(self, request: StoredRequest, key: Key) -> Entry | None:
        """The take on the same route that shares most of the request's words."""
        words = set(words_of(key.content))

        def closeness(entry: Entry) -> tuple[float, str]:
            same_route = entry.path.rpartition("/")[2] == request.path.rpartition("/")[2]
            return likeness(words, entry.words) + 0.25 * same_route, entry.file.name

        entries = [*self.own.values(), *(entry for entries in self.foreign.values() for entry in entries)]
        return max(entries, key=closeness, default=None)


def file_name(slot: Slot) -> str:
    sample, place = f".s{slot.sample + 1}" if slot.sample else "", f".{slot.place + 1}" if slot.place else ""
    return f"{slot.digest}{sample}{place}.yaml"


def make_entry(take: Take, key: Key) -> Entry:
    return Entry(take.file or Path(), take.request.path, words_of(key.content), take if take.is_foreign else None)


def readable_takes(files: Iterable[Path], damaged: list[DamagedFileError]) -> Iterator[Take]:
    """Every take that loads, with other recorders' scrubbed as ours are. What does not is added to `damaged`."""
    for file in files:
        try:
            takes = load_takes(file)
        except FileNotFoundError:
            continue
        except DamagedFileError as error:
            damaged.append(error)
            continue
        for take in takes:
            yield _scrubbed(take) if take.is_foreign else take


def comparable_url(url: str) -> str:
    return unquote(url).replace("://localhost", "://127.0.0.1").replace(":443/", "/", 1).rstrip("/")


def _scrubbed(take: Take) -> Take:
    request, response, scrubber = take.request, take.response, Scrubber()
    scrubber.learn_headers(request.headers)
    request.query = scrubber.query(request.query)
    request.body = scrubber.fields(request.body)
    request.headers = _kept(request.headers, STORED_REQUEST_HEADERS)
    response.headers = _kept(response.headers, STORED_REPLY_HEADERS)
    return take


def _kept(headers: dict[str, str], names: tuple[str, ...]) -> dict[str, str]:
    hidden = ("redacted", "filtered", "xxx")
    return {
        name: value
        for name, value in headers.items()
        if name in names and not any(mark in value.lower() for mark in hidden)
    }


def likeness(words: set[int], others: "array[int]") -> float:
    shared = len(words.intersection(others))
    return shared / (len(words) + len(others) - shared)


def words_of(content: bytes) -> "array[int]":
    hashes = sorted(map(zlib.crc32, set(content.translate(_PUNCTUATION_AS_SPACES).split())))
    return array("I", hashes[:_MOST_WORDS])
