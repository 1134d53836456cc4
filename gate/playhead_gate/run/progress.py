"""How far a run has come, for suites that reviewers may start from the console.

A run holds the lock on its suite's file and keeps its count there, so a second run waits for the first. It empties the
file when it has ended. A count in a file that nobody has locked is that of a run that was cut off.
"""

import asyncio
import fcntl
import logging
import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from urllib.parse import quote

from playhead import files
from playhead.errors import PlayheadError
from playhead_gate.suite import Suite

_PAUSE_SECONDS = 0.2


@dataclass(frozen=True)
class Progress:
    is_running: bool = False
    done: int = 0
    total: int = 0

    @property
    def was_cut_off(self) -> bool:
        return bool(self.total) and not self.is_running


def progress_file(suite: Suite) -> Path:
    return suite.settings.fixed_path(".playhead/running") / quote(suite.name, safe="")


def progress_of(suite: Suite) -> Progress:
    try:
        with progress_file(suite).open("rb") as file:
            return Progress(not _lock(file, fcntl.LOCK_SH), *map(int, file.read().split()))
    except FileNotFoundError:
        return Progress()


@asynccontextmanager
async def showing_progress(suite: Suite, total: int) -> AsyncIterator[Callable[[], None]]:
    """Waits until no other process runs the suite. Gives the function to call as each case ends."""
    path = progress_file(suite)
    try:
        files.make_folder(path.parent)
        path.touch()
    except OSError as error:
        raise PlayheadError(f"{path}: cannot be written ({error.strerror}). Allow that, or remove `console`.") from None
    with path.open("r+b") as file:
        if not _lock(file, fcntl.LOCK_EX):
            logging.getLogger("playhead").warning("Waiting for another run of %s to end.", suite.name)
            while not _lock(file, fcntl.LOCK_EX):
                await asyncio.sleep(_PAUSE_SECONDS)
        counts = iter(range(total + 1))

        def advance() -> None:
            # Lines of one length, so that a reader never finds the end of an older one.
            os.pwrite(file.fileno(), f"{next(counts):9} {total:9}".encode(), 0)

        advance()
        yield advance
        file.truncate(0)


def _lock(file: IO[bytes], kind: int) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
