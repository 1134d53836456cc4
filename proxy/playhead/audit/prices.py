"""What tokens cost, from the list prices that ship inside genai-prices. Nothing is fetched."""

from functools import lru_cache

_SAMPLE = 1000


def cost(
    model: str | None, tokens_in: int | None, tokens_out: int | None, tokens_cached: int | None = None
) -> float | None:
    """In US dollars, or None for a model or a reply that has no figures."""
    rates = _rates(model) if model and tokens_in is not None else None
    if rates is None:
        return None
    fresh_rate, cached_rate, output_rate = rates
    cached = min(tokens_cached or 0, tokens_in or 0)
    return ((tokens_in or 0) - cached) * fresh_rate + cached * cached_rate + (tokens_out or 0) * output_rate


@lru_cache(maxsize=1024)
def _rates(model: str) -> tuple[float, ...] | None:
    """Dollars for a fresh, a cached and an output token, in a request of ordinary size."""
    from genai_prices import Usage, calc_price

    samples = (
        Usage(input_tokens=_SAMPLE),
        Usage(input_tokens=_SAMPLE, cache_read_tokens=_SAMPLE),
        Usage(output_tokens=_SAMPLE),
    )
    try:
        return tuple(float(calc_price(usage, model).total_price) / _SAMPLE for usage in samples)
    except LookupError:
        return None
