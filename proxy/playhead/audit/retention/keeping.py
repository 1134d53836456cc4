"""`[audit] keep`: a server purges its own log."""

import asyncio
import logging
from contextlib import suppress

from playhead import clock
from playhead.audit.retention import erasing
from playhead.cassette.cassette import ScratchCassette
from playhead.database.store import Store
from playhead.errors import PlayheadError

logger = logging.getLogger("playhead")

_LONGEST_PAUSE_SECONDS = 3600
_HAS_OLD_ROWS = """
select 1 where exists (select 1 from exchange_log where at < ?) or exists (select 1 from gate_log where at < ?)
or exists (select 1 from turned_away_log where hour < ?)"""


async def purge_until(stop: asyncio.Event, store: Store, scratch: ScratchCassette, keep: str) -> None:
    """Purges now, and then every hour, or more often if little is kept."""
    seconds = clock.seconds_in(keep) or 0
    while not stop.is_set():
        before = clock.now(-seconds)
        try:
            await asyncio.to_thread(_purge, store, before, stop)
            scratch.erase_before(before)
        except (PlayheadError, OSError) as error:
            logger.warning("audit.keep: %s", error)
        with suppress(TimeoutError):
            await asyncio.wait_for(stop.wait(), min(seconds / 2, _LONGEST_PAUSE_SECONDS))


def _purge(store: Store, before: str, stop: asyncio.Event) -> None:
    with store.open(write=True) as db:
        if not db.value(_HAS_OLD_ROWS, [before, before, before[:13]]):
            return
        if erasing.purge(db, before, stop.is_set):
            db.request_wipe()
            if not stop.is_set():
                db.wipe_index()
        if not stop.is_set() and (problem := erasing.why_not_purged(db, before)):
            logger.warning("audit.keep: %s", problem)
