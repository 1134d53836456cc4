"""`pin_clock`: the time at which each run's app begins, and when a cassette's time changes.

1. In `replay` and `auto` it is the cassette's time, so a take that is added later belongs to that time too.
2. In `record`, and for a cassette with no time, it is the present. All runs on a cassette get the same one.
3. A cassette's time moves only when all of its runs in `record` have succeeded, since old takes are kept otherwise.
"""

from dataclasses import dataclass, field
from pathlib import Path

from playhead import clock
from playhead.cassette.cassette import Cassette
from playhead.cassette.recorded_time import save_time, saved_time, time_of_takes
from playhead.pipeline.runs import Run

_SECONDS_A_DAY = 86400


@dataclass
class _Times:
    cassette: Cassette
    recorded: int
    present: int
    used_files: set[Path] = field(default_factory=set)
    is_recorded_anew: bool = False
    has_failed: bool = False


class PinnedTimes:
    """The times of the cassettes that one proxy's runs have used."""

    def __init__(self) -> None:
        self._times: dict[Path, _Times] = {}

    def begin(self, run: Run, cassette: Cassette) -> None:
        if cassette.location not in self._times:
            present = clock.time_ns() // 10**9
            recorded = saved_time(cassette) or time_of_takes(cassette) or present
            self._times[cassette.location] = _Times(cassette, recorded, present)
        times = self._times[cassette.location]
        run.pinned_time = times.present if run.mode == "record" else times.recorded

    def end(self, run: Run, cassette: Cassette) -> None:
        times = self._times[cassette.location]
        went_live = any(exchange.went_live for exchange in run.exchanges)
        if went_live and run.used_files and saved_time(cassette) is None:
            save_time(cassette, times.recorded)
        if run.mode == "record":
            times.used_files |= run.used_files
            times.is_recorded_anew |= went_live
            times.has_failed |= not run.succeeded

    def close(self) -> None:
        for times in self._times.values():
            if times.is_recorded_anew and not times.has_failed and _has_changed(times):
                save_time(times.cassette, times.present)


def _has_changed(times: _Times) -> bool:
    """Whether the old time may no longer fit. The same recording on the same day leaves the checkout clean."""
    if times.present // _SECONDS_A_DAY != times.recorded // _SECONDS_A_DAY:
        return True
    return any(file.exists() and file.stat().st_mtime >= times.present for file in times.used_files)
