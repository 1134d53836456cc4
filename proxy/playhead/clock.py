"""Times as the log writes them: ISO 8601 in UTC, which sorts as text. They are real, even under a pinned clock."""

import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from playhead.errors import PlayheadError

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}
_DURATION = r"(\d{1,5}) ?([smhdw])"
# Where SDKs read the time for a signature, which a server refuses if it is old: AWS's SigV4 and Google's tokens.
_SIGNING_CLOCKS = (("botocore.auth", "get_current_datetime"), ("google.auth._helpers", "utcnow"))
# While the process's clock is pinned: how far the real time is ahead of the monotonic clock, which is left alone.
_real_offsets_ns: list[int] = []


def time_ns() -> int:
    """The real time, in nanoseconds since 1970."""
    offsets = _real_offsets_ns[:1]  # a copy, since another thread may end the pin
    return offsets[0] + time.monotonic_ns() if offsets else time.time_ns()


@contextmanager
def pinned(seconds: int) -> Iterator[None]:
    """Set the process's clock to so many seconds since 1970, and let it tick from there."""
    import time_machine

    with ExitStack() as stack:
        _real_offsets_ns.append(time_ns() - time.monotonic_ns())
        stack.callback(_real_offsets_ns.pop)
        for module_name, name in _SIGNING_CLOCKS:
            module = sys.modules.get(module_name)
            if read_clock := getattr(module, name, None):
                setattr(module, name, _with_real_time(read_clock))
                stack.callback(setattr, module, name, read_clock)
        # A number leaves the time zone alone, which a datetime would not.
        stack.enter_context(time_machine.travel(seconds, tick=True))
        yield


def stamp(milliseconds: int) -> str:
    """The timestamp of so many milliseconds since 1970."""
    seconds, fraction = divmod(milliseconds, 1000)
    return f"{_second(seconds)}.{fraction:03d}Z"


def now(plus_seconds: float = 0) -> str:
    return stamp(max(0, int((time_ns() / 1e9 + plus_seconds) * 1000)))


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


def _with_real_time(read_clock: Callable[..., datetime]) -> Callable[..., datetime]:
    """A function like `read_clock`, which gives the time in UTC with or without its zone."""

    def read_real_clock(*arguments: object, **keywords: object) -> datetime:
        zone = read_clock(*arguments, **keywords).tzinfo
        return datetime.fromtimestamp(time_ns() / 1e9, UTC).replace(tzinfo=zone)

    return read_real_clock


@lru_cache(maxsize=1)
def _second(seconds: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds))
