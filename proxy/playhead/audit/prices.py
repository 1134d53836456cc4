"""What tokens cost, from the list prices that ship inside genai-prices. Nothing is fetched."""

from contextlib import suppress
from datetime import datetime
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import msgspec

from playhead import clock, files

# Dollars for a fresh, a cached and an output token, in a request of ordinary size.
Rates = tuple[float, float, float]

_SAMPLE_TOKENS = 1000


class _RateCache(msgspec.Struct):
    edition: str
    rates: dict[str, Rates | None]


class PriceList:
    """Models' prices. A `file` caches them for the day, since genai-prices is slow to load."""

    def __init__(self, file: Path | None = None) -> None:
        self._file = file
        self._cache = _RateCache(_edition() if file else "", {})
        if file:
            with suppress(OSError, ValueError, msgspec.DecodeError):
                saved = msgspec.json.decode(file.read_bytes(), type=_RateCache)
                if saved.edition == _edition():
                    self._cache = saved

    def cost(
        self, model: str | None, tokens_in: int | None, tokens_out: int | None, tokens_cached: int | None = None
    ) -> float | None:
        """The cost in US dollars, or None if the model has no price or the reply has no token counts."""
        if not model or tokens_in is None or (rates := self._rates(model)) is None:
            return None
        fresh_rate, cached_rate, output_rate = rates
        cached = min(tokens_cached or 0, tokens_in)
        return (tokens_in - cached) * fresh_rate + cached * cached_rate + (tokens_out or 0) * output_rate

    def _rates(self, model: str) -> Rates | None:
        if model not in self._cache.rates:
            self._cache.rates[model] = _look_up(model)
            with suppress(OSError, ValueError):
                if self._file:
                    files.write_atomically(self._file, msgspec.json.encode(self._cache))
        return self._cache.rates[model]


cost = PriceList().cost


@cache
def _edition() -> str:
    """The cache's version. It changes daily, as a price can have a starting date, and with genai-prices."""
    package = find_spec("genai_prices")
    return f"{clock.now()[:10]} {Path(package.origin).stat().st_mtime_ns if package and package.origin else ''}"


def _look_up(model: str) -> Rates | None:
    from genai_prices import Usage, calc_price

    today = datetime.fromisoformat(clock.now())

    def rate(usage: Usage) -> float:
        return float(calc_price(usage, model, genai_request_timestamp=today).total_price) / _SAMPLE_TOKENS

    try:
        cached = Usage(input_tokens=_SAMPLE_TOKENS, cache_read_tokens=_SAMPLE_TOKENS)
        return rate(Usage(input_tokens=_SAMPLE_TOKENS)), rate(cached), rate(Usage(output_tokens=_SAMPLE_TOKENS))
    except LookupError:
        return None
