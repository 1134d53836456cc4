"""Times as the log writes them: ISO 8601 in UTC, which sorts as text."""

import re
import time
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from playhead.errors import PlayheadError

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}
_DURATION = r"(\d{1,5}) ?([smhdw])"


def stamp(milliseconds: int) -> str:
    """The timestamp of so many milliseconds since 1970."""
    seconds, fraction = divmod(milliseconds, 1000)
    return f"{_second(seconds)}.{fraction:03d}Z"


def now(plus_seconds: float = 0) -> str:
    return stamp(max(0, int((time.time() + plus_seconds) * 1000)))


def seconds_in(duration: str) -> int | None:
    """The length of a duration such as `30m` or `7d`, or None if the text is not one."""
    match = re.fullmatch(_DURATION, duration.strip().lower())
    return int(match[1]) * _SECONDS[match[2]] if match else None


def moment(text: str, location: str, *, is_end: bool = False) -> str:
    """The timestamp of a typed time: a duration ago, a month, a date or a time of day.

    With `is_end`, a month or a date stands for its end, so that the period includes it.
    """
    text = text.strip()
    if (seconds := seconds_in(text)) is not None:
        return now(-seconds)
    try:
        if re.fullmatch(r"\d{4}-\d\d", text):
            parsed = (datetime.fromisoformat(f"{text}-01") + timedelta(days=31 * is_end)).replace(day=1)
        else:
            parsed = datetime.fromisoformat(text) + timedelta(days=is_end and len(text) <= 10)
        parsed = parsed.astimezone(UTC) if parsed.tzinfo else parsed
    except (ValueError, OverflowError):
        examples = "Write 30m, 24h, 7d, 2w, 2027-01, 2027-01-31 or 2027-01-31T09:00 (UTC)."
        raise PlayheadError(f"{location}: `{text[:40]}` is not a time. {examples}") from None
    return f"{parsed.replace(tzinfo=None).isoformat(timespec='milliseconds')}Z"


@lru_cache(maxsize=1)
def _second(seconds: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds))
