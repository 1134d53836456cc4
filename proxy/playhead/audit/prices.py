"""What tokens cost, from the list prices that ship inside genai-prices. Nothing is fetched."""

from contextlib import suppress
from datetime import date
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import msgspec

from playhead import files

# Dollars for a fresh, a cached and an output token, in a request of ordinary size.
Rates = tuple[float, float, float]

_SAMPLE = 1000


class _Remembered(msgspec.Struct):
    edition: str
    rates: dict[str, Rates | None]


class PriceList:
    """Loading genai-prices takes as long as a small offline gate, so a `file` can keep the day's answers."""

    def __init__(self, file: Path | None = None) -> None:
        self._file = file
        self._known = _Remembered(_edition() if file else "", {})
        with suppress(OSError, ValueError, msgspec.DecodeError):
            if file and (saved := msgspec.json.decode(file.read_bytes(), type=_Remembered)).edition == _edition():
                self._known = saved

    def cost(
        self, model: str | None, tokens_in: int | None, tokens_out: int | None, tokens_cached: int | None = None
    ) -> float | None:
        """In US dollars, or None for a model or a reply that has no figures."""
        if not model or tokens_in is None or (rates := self._rates(model)) is None:
            return None
        fresh_rate, cached_rate, output_rate = rates
        cached = min(tokens_cached or 0, tokens_in)
        return (tokens_in - cached) * fresh_rate + cached * cached_rate + (tokens_out or 0) * output_rate

    def _rates(self, model: str) -> Rates | None:
        if model not in self._known.rates:
            self._known.rates[model] = _look_up(model)
            with suppress(OSError, ValueError):
                if self._file:
                    files.write_atomically(self._file, msgspec.json.encode(self._known))
        return self._known.rates[model]


cost = PriceList().cost


@cache
def _edition() -> str:
    """Changes with the day, since a price can have a starting date, and when genai-prices is installed anew."""
    package = find_spec("genai_prices")
    return f"{date.today()} {Path(package.origin).stat().st_mtime_ns if package and package.origin else ''}"


def _look_up(model: str) -> Rates | None:
    from genai_prices import Usage, calc_price

    def rate(usage: Usage) -> float:
        return float(calc_price(usage, model).total_price) / _SAMPLE

    try:
        cached = Usage(input_tokens=_SAMPLE, cache_read_tokens=_SAMPLE)
        return rate(Usage(input_tokens=_SAMPLE)), rate(cached), rate(Usage(output_tokens=_SAMPLE))
    except LookupError:
        return None
