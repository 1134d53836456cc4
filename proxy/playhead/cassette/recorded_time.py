"""When a cassette was recorded, as its app saw the time: in seconds since 1970."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from playhead import clock, files
from playhead.cassette.cassette import Cassette
from playhead.cassette.loading import DamagedFileError, load_takes
from playhead.cassette.take import Take
from playhead.errors import PlayheadError

_FILE = "clock.txt"
_LONGEST_RECORDING_SECONDS = 3600
_CREATED = re.compile(rb'"(?:created|created_at|createTime)":\s*(?:(\d{10})\b|"(\d{4}-[^"]{5,40})")')


def saved_time(cassette: Cassette) -> int | None:
    file = cassette.folder / _FILE
    if not file.exists():
        return None
    try:
        return _seconds(datetime.fromisoformat(file.read_text().strip()))
    except (OSError, ValueError):
        cure = "Write one such as 2027-01-31T09:00:00Z, or delete the file."
        raise PlayheadError(f"{files.display_path(file)}: it does not hold a time. {cure}") from None


def save_time(cassette: Cassette, seconds: int) -> None:
    files.save(cassette.folder / _FILE, f"{clock.stamp(seconds * 1000)}\n".encode())


def time_of_takes(cassette: Cassette) -> int | None:
    """When the latest recording began. It has asked again for any earlier take that held a date."""
    times: list[int] = []
    for file in cassette.files():
        with suppress(FileNotFoundError, DamagedFileError):  # a miss reports these
            times += filter(None, map(_time_of, load_takes(file, [])))
    latest = max(times, default=0)
    return min((time for time in times if latest - time <= _LONGEST_RECORDING_SECONDS), default=None)


def _time_of(take: Take) -> int | None:
    with suppress(ValueError):
        return _seconds(datetime.fromisoformat(take.recorded_at or ""))
    with suppress(ValueError):
        return _seconds(parsedate_to_datetime(take.response.headers.get("date", "")))
    # In the reply to a GET, such as a list of models, it is the age of the thing.
    created = _CREATED.search(take.response.body) if take.request.method == "POST" else None
    if created:
        with suppress(ValueError):
            return int(created[1]) if created[1] else _seconds(datetime.fromisoformat(created[2].decode()))
    return None


def _seconds(moment: datetime) -> int:
    return int((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp())
