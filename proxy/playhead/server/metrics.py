"""Prometheus metrics. No label is one that a caller can make up, so their number is bounded."""

import os
from collections.abc import Callable
from functools import cache

from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from playhead.audit.exchange import Exchange
from playhead.server.pages import Route

_SECONDS = (0.001, 0.01, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300)


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"playhead_{name}", meaning, labels, registry=registry)

        self._exchanges = counter("exchanges", "Exchanges that ended.", "upstream", "source", "outcome", "verdict")
        self._refusals = counter("refusals", "Reasons for which replies were refused.", "contract", "reason", "action")
        self._tokens = counter("tokens", "Tokens, as the provider counted them.", "upstream", "source", "direction")
        self.log_failures = counter("log_failures", "Exchanges whose row could not be written.")
        self._seconds = Histogram(
            "playhead_exchange_seconds",
            "From request to verdict.",
            ("upstream", "source"),
            registry=registry,
            buckets=_SECONDS,
        )
        self._recorders = cache(self._recorder)
        # With several workers, each writes its figures to this folder and any of them reports the sum.
        if os.environ.get("PROMETHEUS_MULTIPROC_DIR"):
            self._registry = CollectorRegistry()
            MultiProcessCollector(self._registry)  # type: ignore[no-untyped-call]

    def count(self, row: Exchange) -> None:
        self._recorders(row.upstream, row.source, row.outcome, row.verdict or "")(row)
        for reason in row.reasons:
            self._refusals.labels(row.contract or "", reason.code, row.action or "").inc()

    def route(self) -> Route:
        async def report(_: web.Request) -> web.Response:
            return web.Response(
                headers={"content-type": CONTENT_TYPE_PLAIN_0_0_4}, body=generate_latest(self._registry)
            )

        return Route("GET", "/metrics", ("auditor", "reviewer"), report)

    def _recorder(self, upstream: str, source: str, outcome: str, verdict: str) -> Callable[[Exchange], None]:
        """A function that counts an exchange with these labels. Finding a metric costs more than adding to it."""
        exchanges = self._exchanges.labels(upstream, source, outcome, verdict)
        seconds = self._seconds.labels(upstream, source)
        tokens_in = self._tokens.labels(upstream, source, "in")
        tokens_out = self._tokens.labels(upstream, source, "out")

        def record(row: Exchange) -> None:
            exchanges.inc()
            seconds.observe(row.latency_ms / 1000)
            tokens_in.inc(row.tokens_in or 0)
            tokens_out.inc(row.tokens_out or 0)

        return record
