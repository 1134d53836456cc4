"""The open cassettes."""

import asyncio
import os
from pathlib import Path

from cachetools import LRUCache

from playhead.cassette.cassette import Cassette, ScratchCassette, locate
from playhead.cassette.inspection import cassette_names
from playhead.cassette.key import Keyer
from playhead.cassette.take import Slot
from playhead.errors import PlayheadError, RequestError, suggest
from playhead.files import display_path
from playhead.pipeline.player import Claim, Flight, needs_one_process
from playhead.pipeline.prepare import PreparedRequest
from playhead.pipeline.runs import Run
from playhead.settings import Settings
from playhead.settings.tables import Mode


def default_mode(cassette: str | None) -> Mode:
    """Naming a cassette says that the traffic is test data. Unnamed traffic may be real, so it is never replayed."""
    if cassette is None:
        return "record"
    return "auto" if os.environ.get("CI", "").lower() in ("", "0", "false") else "replay"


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
        self.in_flight: dict[Flight, asyncio.Event] = {}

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
            cure = suggest(name, cassette_names(self.root)[:50])
            raise PlayheadError(f"There is no take in {display_path(cassette.location)}. {cure}")
        return cassette

    def claim(self, request: PreparedRequest, run: Run) -> Claim | None:
        """None in `live` mode, where cassettes are neither read nor written."""
        name = request.call.cassette or run.cassette or self.settings.cassette
        mode = run.mode or self.settings.mode or default_mode(name)
        if mode == "live":
            return None
        cassette = self.cassette(name)
        is_scratch_recording = name is None and mode == "record"
        if self.is_shared and not is_scratch_recording and (run.id or mode == "record"):
            raise needs_one_process("A run" if run.id else "`record` mode")
        if run.is_managed or mode == "record":
            run.cassettes[cassette] = mode
        cursor = run.cursor(cassette, request.key.digest)
        place, is_repeat = cursor.claim(request.call.is_marked_retry)
        repeats = run.repeats or self.settings.repeats or ("reuse" if run.id is None else "strict")
        run.asked += 1
        return Claim(
            shelf=self,
            request=request,
            run=run,
            cassette=cassette,
            mode=mode,
            reuses=repeats == "reuse",
            cursor=cursor,
            slot=Slot(request.key.digest, run.sample, place),
            is_repeat=is_repeat,
            order=run.asked - 1,
        )

    async def close(self) -> None:
        await asyncio.gather(*self._indexing.values(), return_exceptions=True)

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
