"""A span for each exchange, by OpenTelemetry's GenAI conventions. A span holds labels and counts, and never text."""

import asyncio
import os
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from importlib.util import find_spec
from typing import Any

from playhead.audit.exchange import Exchange
from playhead.errors import PlayheadError
from playhead.settings import Settings
from playhead.threads import in_daemon_thread

# How long the end of a run waits for a collector.
_CLOSING_SECONDS = 2
_PROVIDER_NAMES = {"gemini": "gcp.gemini", "bedrock": "aws.bedrock", "azure": "azure.ai.openai"}


def check_spans(settings: Settings) -> None:
    """Raises if `[audit] otel` is on and cannot work."""
    location = f"{settings.file}: audit.otel"
    try:
        is_installed = find_spec("opentelemetry.exporter.otlp.proto.http") is not None
    except ModuleNotFoundError:
        is_installed = False
    if not is_installed:
        raise PlayheadError(f"{location} needs OpenTelemetry. Run `pip install 'playhead[otel]'`.")
    variables = ("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL", "OTEL_EXPORTER_OTLP_PROTOCOL")
    variable = next((name for name in variables if os.environ.get(name)), None)
    if variable and os.environ[variable] != "http/protobuf":
        cure = "Set it to http/protobuf, and the endpoint to the collector's HTTP port, usually 4318."
        raise PlayheadError(f"{location}: Playhead cannot export as {variable} asks. {cure}")


class Spans:
    """The exporter. It sends from a thread of its own, and drops spans when its queue is full."""

    def __init__(self) -> None:
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor

        is_named = os.environ.get("OTEL_SERVICE_NAME") or "service.name" in os.environ.get(
            "OTEL_RESOURCE_ATTRIBUTES", ""
        )
        resource = Resource.create({} if is_named else {"service.name": "playhead"})
        # Not the global provider, which belongs to the app when Playhead runs in its process.
        self._provider = TracerProvider(resource=resource, shutdown_on_exit=False)
        self._provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
        self._tracer = self._provider.get_tracer("playhead")

    def add(self, row: Exchange, headers: Mapping[str, str]) -> None:
        """Queues the span of an exchange as the log keeps it, under the `traceparent` among its request's headers."""
        from opentelemetry import trace
        from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

        attributes = _attributes(row)
        operation = attributes.get("gen_ai.operation.name")
        started = round(datetime.fromisoformat(row.at).timestamp() * 1000) * 10**6
        span = self._tracer.start_span(
            " ".join(filter(None, [operation, row.model])) if operation else row.upstream,
            context=TraceContextTextMapPropagator().extract(headers),
            kind=trace.SpanKind.CLIENT,
            attributes=attributes,
            start_time=started,
        )
        if row.outcome != "ok":
            span.set_status(trace.StatusCode.ERROR)
        span.end(started + int(row.latency_ms * 10**6))

    async def close(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.wrap_future(in_daemon_thread(self._provider.shutdown)), _CLOSING_SECONDS)


def _attributes(row: Exchange) -> dict[str, Any]:
    own = {
        "exchange": row.id,
        "app": row.app,
        "run": row.run,
        "upstream": row.upstream,
        "source": row.source,
        "attempt": row.attempt,
        "outcome": row.outcome,
        "contract": row.contract,
        "verdict": row.verdict,
        "action": row.action,
        "reasons": list(dict.fromkeys(reason.code for reason in row.reasons)) or None,
    }
    attributes: dict[str, Any] = {f"playhead.{name}": value for name, value in own.items()}
    attributes["http.response.status_code"] = row.status
    if row.outcome != "ok":
        attributes["error.type"] = str(row.status) if row.outcome == "upstream_error" and row.status else row.outcome
    if row.api:
        attributes |= {
            "gen_ai.operation.name": "generate_content" if row.api.startswith("gemini") else "chat",
            "gen_ai.provider.name": _PROVIDER_NAMES.get(row.upstream, row.upstream),
            "gen_ai.conversation.id": row.conversation,
            "gen_ai.request.model": row.model,
            "gen_ai.request.stream": row.streamed or None,
            "gen_ai.response.finish_reasons": [row.finish] if row.finish else None,
            "gen_ai.usage.input_tokens": row.tokens_in,
            "gen_ai.usage.output_tokens": row.tokens_out,
            "gen_ai.usage.cache_read.input_tokens": row.tokens_cached,
            "gen_ai.usage.cache_creation.input_tokens": row.tokens_written,
        }
    return {name: value for name, value in attributes.items() if value is not None}
