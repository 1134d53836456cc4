"""A project's cassettes, opened by name."""

import asyncio
from pathlib import Path

from cachetools import LRUCache

from playhead.cassette.cassette import Cassette, ScratchCassette, locate
from playhead.cassette.inspection import cassette_names
from playhead.cassette.key import Keyer
from playhead.cassette.layout import indented_pieces
from playhead.cassette.take import StoredRequest
from playhead.errors import PlayheadError, RequestError, suggest
from playhead.files import display_path
from playhead.settings import Settings


class CassetteStore:
    """The cassettes under one folder, and the scratch cassette, which has no name."""

    def __init__(self, settings: Settings, keyer: Keyer) -> None:
        self.root = settings.fixed_path(settings.cassettes)
        self.keyer = keyer
        capacity = int(settings.scratch_megabytes * 2**20 / settings.workers)
        self.scratch = ScratchCassette(settings.fixed_path(".playhead/scratch"), keyer, capacity)
        self._named: LRUCache[str, Cassette] = LRUCache(1000)
        self._indexing: dict[Cassette, asyncio.Future[object]] = {}

    def names(self) -> list[str]:
        return cassette_names(self.root)

    def cassette(self, name: str | None) -> Cassette:
        if name is None:
            return self.scratch
        if name not in self._named:
            self._named[name] = Cassette(name, locate(self.root, name), self.keyer)
        return self._named[name]

    def add(self, name: str, cassette: Cassette) -> None:
        """Open a cassette that lies outside the folder."""
        self._named[name] = cassette

    def existing(self, name: str) -> Cassette:
        """A cassette that holds takes, for commands that only read."""
        cassette = Cassette(name, self.find(name), self.keyer)
        if not cassette.files():
            raise self.no_take_error(name)
        return cassette

    def find(self, name: str) -> Path:
        """Where a name on the command line leads. A path to anywhere also names a cassette."""
        path = Path(name)
        is_path = path.exists() and (path.is_absolute() or ".." in path.parts or not (self.root / name).exists())
        return path if is_path else locate(self.root, name)

    def no_take_error(self, name: str) -> PlayheadError:
        return PlayheadError(f"There is no take in {display_path(self.find(name))}. {suggest(name, self.names()[:50])}")

    def warm_up(self, request: StoredRequest) -> None:
        """Work out what finding and writing the request's take need of each turn, so that it is remembered."""
        indented_pieces(request.conversation)
        if self.keyer.may_be_loose(request):
            self.keyer.loose_key(request)

    async def index(self, cassette: Cassette) -> None:
        """Build the cassette's index in a thread, and once, however many requests are waiting for it."""
        if cassette.index is not None:
            return
        if cassette not in self._indexing:
            self._indexing[cassette] = asyncio.ensure_future(asyncio.to_thread(cassette.build_index))
            self._indexing[cassette].add_done_callback(lambda _: self._indexing.pop(cassette))
        try:
            await asyncio.shield(self._indexing[cassette])
        except OSError as error:
            message = f"{cassette.location} cannot be read ({error.strerror}). Check its permissions."
            raise RequestError(400, "unreadable_cassette", message) from None

    async def close(self) -> None:
        await asyncio.gather(*self._indexing.values(), return_exceptions=True)
