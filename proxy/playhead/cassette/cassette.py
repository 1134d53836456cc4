"""One cassette on disk."""

import hashlib
import os
import re
from collections import OrderedDict
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from playhead import clock, files, jsonio
from playhead.cassette.contents import messages_of
from playhead.cassette.index import Index, file_name, make_entry, readable_takes
from playhead.cassette.key import Key, Keyer, is_same_request
from playhead.cassette.loading import SUFFIXES, DamagedFileError, NewerFormatError, load_takes
from playhead.cassette.similar import Similar
from playhead.cassette.stubs import STUBS_FILE, Stub, load_stubs
from playhead.cassette.take import Slot, StoredRequest, Take
from playhead.cassette.writing import dump_takes
from playhead.errors import RequestError
from playhead.words import folded

_LONGEST_SEGMENT = 120


class Cassette:
    """A folder of takes, or another recorder's file. The scratch cassette has no name."""

    def __init__(self, name: str | None, location: Path, keyer: Keyer) -> None:
        self.name = name
        self.location = location
        self.keyer = keyer
        self.index: Index | None = None
        self._stubs: list[Stub] = []
        self._stubs_version: int | None = None
        self._indexed_at: tuple[int | None, ...] = ()

    @cached_property
    def folder(self) -> Path:
        """Another recorder's file is never rewritten, so takes that are added to it go in a folder beside it."""
        return self.location.with_name(f"{self.location.name}.d") if self.location.is_file() else self.location

    def files(self) -> list[Path]:
        folder = self.folder
        names = sorted(os.listdir(folder)) if folder.is_dir() else []  # noqa: PTH208
        inside = [folder / name for name in names if name.lower().endswith(SUFFIXES) and not name.startswith(".")]
        return ([self.location] if self.location != folder else []) + [file for file in inside if file.is_file()]

    def stubs(self) -> list[Stub]:
        """The stubs in the cassette's folder, as the file now stands."""
        version = files.version_of(f"{self.folder}/{STUBS_FILE}")
        if version != self._stubs_version:
            self._stubs = [] if version is None else load_stubs(self.folder / STUBS_FILE)
            self._stubs_version = version
        return self._stubs

    def build_index(self) -> Index:
        if self.index is None:
            vars(self).pop("folder", None)
            self._indexed_at = self._changed_at()
            self.index = Index(self.files(), self.keyer)
        return self.index

    def forget_index_if_files_came_or_went(self) -> None:
        """Files do so under a running proxy, as with `git switch`."""
        if self.index and self._indexed_at != self._changed_at():
            self.index = None

    def forget_index_if_edited(self, take: Take | None) -> None:
        """The index holds other recorders' takes in memory. This checks one's file or, for None, each of them."""
        if self.index and self.index.was_edited(take.file if take else None):
            self.index = None

    def get_foreign(self, request: StoredRequest, slot: Slot) -> Take | None:
        """Another recorder's take for the request, in the slot's place. It needs the index."""
        takes = self.index.foreign.matching(request) if self.index and not slot.sample else []
        return takes[slot.place] if slot.place < len(takes) else None

    def get(self, slot: Slot, asked: StoredRequest | None = None) -> Take | None:
        """Our take in the slot. Without the index, only the file that is named for it is tried.

        `asked` is the request whose slot it is. A take that holds that very request need not be keyed again.
        """
        if self._has_file_for(slot) and (take := self._load(self.folder / file_name(slot), slot, asked)):
            return take
        entry = self.index.own.get(slot) if self.index else None
        return self._load(entry.file, slot, asked) if entry else None

    def get_similar(self, similar: Similar, request: StoredRequest) -> Take | None:
        """The take that the index found for the request, unless its file has since become another's."""
        if similar.foreign:
            return similar.foreign
        with suppress(FileNotFoundError, DamagedFileError, IndexError):
            take = load_takes(similar.take_id.file)[similar.take_id.number]
            if (
                similar.ignores_secrets
                or self.keyer.loose_key(take.request).digest == self.keyer.loose_key(request).digest
            ):
                return take
        return None

    def put(self, slot: Slot, take: Take, key: Key) -> None:
        """Fill or replace the slot. The same reply as before leaves the file alone, and so a clean checkout."""
        old = self.get(slot, take.request)
        if old and _same_reply(old, take):
            take.file = old.file
            return
        take.file = old.file if old and old.file else self._free_file(slot)
        self._write(take.file, dump_takes([take]))
        if self.index and take.file.name != file_name(slot):
            self.index.own[slot] = make_entry(take, key)
        if self.index:
            self.index.similar.add(take)

    def remove_from(self, slot: Slot) -> None:
        """Delete the take in this place and those after it."""
        while (take := self.get(slot)) and take.file:
            self.remove(take.file)
            slot = slot._replace(place=slot.place + 1)

    def remove(self, file: Path) -> None:
        file.unlink(missing_ok=True)

    def unused(self, used: set[Path]) -> set[Path]:
        """Only files that Playhead wrote and can read, since those are the only ones that it may delete."""
        takes = readable_takes([file for file in self.files() if file not in used and file != self.location], [])
        return {take.file for take in takes if take.file and not take.is_foreign}

    def _changed_at(self) -> tuple[int | None, ...]:
        return tuple(files.version_of(str(path)) for path in {self.location, self.folder})

    def _has_file_for(self, slot: Slot) -> bool:
        """Recording asks this several times for each take, and pathlib takes longer over it than the system does."""
        return os.access(f"{self.folder}/{file_name(slot)}", os.F_OK)

    def _load(self, file: Path, slot: Slot, asked: StoredRequest | None) -> Take | None:
        try:
            takes = load_takes(file, expected=asked.conversation if asked else None)
        except NewerFormatError as error:
            raise RequestError(400, "newer_cassette", str(error)) from None
        except (FileNotFoundError, DamagedFileError):
            return None  # the index, which comes next, reports damage by name
        if asked and takes and takes[0].sample == slot.sample and is_same_request(takes[0].request, asked):
            return takes[0]
        return self._take_for(slot, takes)

    def _take_for(self, slot: Slot, takes: list[Take]) -> Take | None:
        ours = (take for take in takes if not take.is_foreign and take.sample == slot.sample)
        return next((take for take in ours if self.keyer.key(take.request).digest == slot.digest), None)

    def _free_file(self, slot: Slot) -> Path:
        """The slot's own name, unless a take that was edited into another request has it."""
        file = self.folder / file_name(slot)
        with suppress(FileNotFoundError, DamagedFileError):
            # Another process may have filled this slot since we looked, and its file is then the one to replace.
            while self._has_file_for(slot) and (takes := load_takes(file)) and not self._take_for(slot, takes):
                file = file.with_suffix(".new.yaml")
        return file

    def _write(self, file: Path, content: bytes) -> None:
        try:
            files.write_atomically(file, content)
        except FileNotFoundError:
            files.make_folder(self.folder)
            files.write_atomically(file, content)


class ScratchCassette(Cassette):
    """Where unnamed traffic goes. The oldest takes make room for new ones."""

    def __init__(self, folder: Path, keyer: Keyer, capacity: int) -> None:
        super().__init__(None, folder, keyer)
        self._capacity = capacity
        self._sizes: OrderedDict[str, int] | None = None
        self._used = 0

    def _write(self, file: Path, content: bytes) -> None:
        if self._sizes is None:
            found = sorted((old.stat().st_mtime_ns, old.name, old.stat().st_size) for old in self.files())
            self._sizes = OrderedDict((name, size) for _, name, size in found)
            self._used = sum(self._sizes.values())
        if len(content) > self._capacity:
            return
        self._used += len(content) - self._sizes.pop(file.name, 0)
        self._sizes[file.name] = len(content)
        while self._used > self._capacity:
            oldest, size = self._sizes.popitem(last=False)
            self._used -= size
            self.remove(self.folder / oldest)
        super()._write(file, content)

    def erase(self, exchange_ids: set[str], words: str | None) -> int:
        """Delete the takes of these exchanges, and those that hold all the words. Returns their number.

        A take of the first release does not name its exchange, so it goes unless there are words to choose by.
        """
        wanted = set(folded(words or "").split())

        def is_chosen(take: Take) -> bool:
            if take.exchange_id in exchange_ids:
                return True
            if wanted:
                return wanted <= set(folded(" ".join(message.text for message in messages_of(take))).split())
            return take.exchange_id is None and bool(exchange_ids)

        chosen = {take.file for take in readable_takes(self.files(), []) if take.file and is_chosen(take)}
        for file in chosen:
            self.remove(file)
        return len(chosen)

    def erase_before(self, moment: str) -> int:
        old = [file for file in self.files() if clock.stamp(file.stat().st_mtime_ns // 10**6) < moment]
        for file in old:
            self.remove(file)
        return len(old)


def locate(root: Path, name: str) -> Path:
    """Where the named cassette is, which is always under the root."""
    segments = name.removesuffix("/").split("/")
    if len(jsonio.encode(name)) > 2000 or any(
        not segment.strip(". ") or re.search(r"[\x00-\x1f\\\ud800-\udfff]", segment) for segment in segments
    ):
        rule = "A cassette's name is a path under the cassettes folder, such as `checkout/refund`."
        raise RequestError(400, "bad_cassette_name", f"{name[:80]!r} cannot name a cassette. {rule}")
    location = root.joinpath(*map(_short_enough, segments))
    # People also give the path from the project's folder, as their shell completes it.
    from_project = root.joinpath(*map(_short_enough, segments[1:]))
    if segments[0] == root.name and segments[1:] and not location.exists() and from_project.exists():
        location = from_project
    if not location.resolve().is_relative_to(root.resolve()):
        raise RequestError(400, "bad_cassette_name", f"Cassette `{name}` is a link that leaves {root}. Move it inside.")
    return location


def _short_enough(segment: str) -> str:
    encoded = segment.encode()
    if len(encoded) <= 255:
        return segment
    return f"{encoded[:_LONGEST_SEGMENT].decode(errors='ignore')}-{hashlib.sha256(encoded).hexdigest()[:12]}"


def _same_reply(old: Take, new: Take) -> bool:
    is_same = (old.response.status, old.response.body) == (new.response.status, new.response.body)
    return is_same and old.exchange_id == new.exchange_id
