"""What tokens cost, from the list prices that ship inside genai-prices. Nothing is fetched.

Loading that package takes longer than a short test run, so a call is priced when someone asks and not when it is
logged. The log keeps its *tariff*: what the price depends on, beside the upstream, the model and the token counts.
"""

import ipaddress
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import msgspec

from playhead import clock, files, jsonio
from playhead.audit.exchange import Exchange

# Dollars for a fresh input token, a cached one, one that is written to the cache, and an output token.
Rates = tuple[float, float, float, float]

# A long prompt may have higher rates. They change at multiples of this, so calls in one band can be priced as a sum.
_BAND_TOKENS = 4000
_LOWEST_BANDS = 8
_LOCAL = "local"
_CLOUD_UPSTREAMS = ("openai", "anthropic", "gemini")


class _Tariff(NamedTuple):
    # The upstream's URL, or `local` for one on this machine or a private network.
    address: str = ""
    # The model that the reply names, if the request names another, such as an Azure deployment.
    served_model: str = ""
    band: int = 0


class _RateCache(msgspec.Struct):
    edition: str
    rates: dict[str, Rates | None]


def tariff_of(upstream_url: str, served_model: str | None, tokens_in: int | None) -> str | None:
    """A call's tariff, as the text that the log keeps. A call without token counts has none."""
    if tokens_in is None:
        return None
    return jsonio.dumps_text([_address(upstream_url), served_model or "", _band(tokens_in)])


class PriceList:
    """Models' prices. A `file` caches them for the day."""

    def __init__(self, file: Path | None = None) -> None:
        self._file = file
        self._cache = _RateCache(_edition() if file else "", {})
        if file:
            with suppress(OSError, ValueError, msgspec.DecodeError):
                saved = msgspec.json.decode(file.read_bytes(), type=_RateCache)
                if saved.edition == _edition():
                    self._cache = saved

    def cost(self, call: Exchange) -> float | None:
        """The cost in US dollars, or None if the model has no price or the reply has no token counts."""
        return self.cost_of_row(msgspec.structs.asdict(call))

    def cost_of_row(self, row: Mapping[str, Any]) -> float | None:
        """The same for a row of the log, which may be the sum of several `exchanges` with one tariff."""
        tokens_in: int | None = row["tokens_in"]
        if not row["model"] or tokens_in is None:
            return None
        tariff = _Tariff(*jsonio.loads(row["tariff"].encode())) if row["tariff"] else _Tariff()
        tariff = tariff._replace(band=_band(tokens_in // (row.get("exchanges") or 1)))
        if (rates := self._rates(row["upstream"], row["model"], tariff)) is None:
            return None
        cached = min(row["tokens_cached"] or 0, tokens_in)
        written = min(row["tokens_written"] or 0, tokens_in - cached)
        counts = (tokens_in - cached - written, cached, written, row["tokens_out"] or 0)
        return float(sum(count * rate for count, rate in zip(counts, rates, strict=True)))

    def _rates(self, upstream: str, model: str, tariff: _Tariff) -> Rates | None:
        key = jsonio.dumps_text([upstream, model, *tariff])
        if key not in self._cache.rates:
            self._cache.rates[key] = _look_up(upstream, model, tariff)
            with suppress(OSError, ValueError):
                if self._file:
                    files.write_atomically(self._file, msgspec.json.encode(self._cache))
        return self._cache.rates[key]


TODAY = PriceList()


def _band(tokens_in: int) -> int:
    band = (tokens_in - 1) // _BAND_TOKENS
    return band if band >= _LOWEST_BANDS else 0


@lru_cache(maxsize=256)
def _address(url: str) -> str:
    host = urlsplit(url).hostname or "localhost"
    try:
        is_local = ipaddress.ip_address(host).is_private
    except ValueError:
        is_local = "." not in host or host.endswith((".localhost", ".local", ".internal"))
    return _LOCAL if is_local else url


@cache
def _edition() -> str:
    """The cache's version. It changes daily, as a price can have a starting date, and with genai-prices."""
    package = find_spec("genai_prices")
    return f"{clock.now()[:10]} {Path(package.origin).stat().st_mtime_ns if package and package.origin else ''}"


def _sellers(upstream: str, address: str) -> Iterator[dict[str, Any]]:
    """The ways to ask genai-prices who sells a call, best first. With no argument, it goes by the model's name."""
    if address not in ("", _LOCAL):
        yield {"provider_api_url": address}
    if upstream not in _CLOUD_UPSTREAMS:
        yield {"provider_id": upstream}
    if upstream in _CLOUD_UPSTREAMS or (address != _LOCAL and upstream != "ollama"):
        yield {}


def _look_up(upstream: str, model: str, tariff: _Tariff) -> Rates | None:
    # A deployment may have any name, even another model's.
    is_azure = "azure" in upstream or "azure" in tariff.address
    models = [tariff.served_model, model] if is_azure else [model, tariff.served_model]
    for seller in _sellers(upstream, tariff.address):
        for name in filter(None, models):
            with suppress(LookupError):
                return _rates_at(name, seller, tariff.band)
    return None


def _rates_at(model: str, seller: dict[str, Any], band: int) -> Rates:
    from genai_prices import Usage, calc_price

    today = datetime.fromisoformat(clock.now())
    size = band * _BAND_TOKENS + _BAND_TOKENS // 2

    def per_token(**more: int) -> float:
        usage = Usage(input_tokens=size, **more)
        return float(calc_price(usage, model, genai_request_timestamp=today, **seller).total_price / size)

    fresh = per_token()
    return (
        fresh,
        per_token(cache_read_tokens=size),
        per_token(cache_write_tokens=size),
        per_token(output_tokens=size) - fresh,
    )
