"""Spans, as an OTLP receiver on loopback gets them."""

import threading

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.support.project import said, wait_until
from tests.support.provider import FakeProvider, Raw
from tests.support.suite import CONTRACT, category

TRACE = "4bf92f3577b34da6a3ce929d0e0e4736"
PARENT = "00f067aa0ba902b7"


@pytest.fixture
def collector(project):
    collector = FakeProvider()
    collector.reply = Raw([b""], content_type="application/x-protobuf")
    project.settings(f"[audit]\notel = true\n{CONTRACT}retries = 1")
    project.env |= {"OTEL_EXPORTER_OTLP_ENDPOINT": collector.url, "OTEL_BSP_SCHEDULE_DELAY": "50"}
    yield collector
    collector.stop()


def spans_at(collector):
    exports = [ExportTraceServiceRequest.FromString(seen.body) for seen in collector.requests]
    return [span for each in exports for group in each.resource_spans for span in group.scope_spans[0].spans]


def attributes_of(span):
    def value(given):
        plain = getattr(given, given.WhichOneof("value"))
        return list(map(value, plain.values)) if given.HasField("array_value") else plain

    return {each.key: value(each.value) for each in span.attributes}


def test_each_attempt_is_a_span_under_the_caller_s_with_no_text(project, provider, collector):
    provider.queue(category("zeppelin"), category("bug"))
    server = project.serve()

    server.chat("My walrus", prefix="/contract/ticket", headers={"traceparent": f"00-{TRACE}-{PARENT}-01"})
    server.stop()

    spans = spans_at(collector)
    assert [(each.name, each.trace_id.hex(), each.parent_span_id.hex()) for each in spans] == [
        ("chat fake-model", TRACE, PARENT)
    ] * 2
    refused, accepted = map(attributes_of, spans)
    assert (refused["playhead.verdict"], refused["playhead.reasons"]) == ("refused", ["not_allowed"])
    assert (accepted["gen_ai.usage.output_tokens"], accepted["gen_ai.provider.name"]) == (7, "openai")
    assert accepted["gen_ai.conversation.id"] == refused["playhead.exchange"]
    assert not any(word in seen.body for seen in collector.requests for word in (b"walrus", b"zeppelin"))


def test_a_collector_that_hangs_holds_up_no_reply_and_no_stop(project, collector):
    never = threading.Event()
    collector.reply = Raw([never])
    project.env["OTEL_EXPORTER_OTLP_TIMEOUT"] = "600"
    server = project.serve()
    said(server.chat())
    wait_until(lambda: collector.requests)

    said(server.chat("Again"))
    server.stop()

    never.set()


def test_a_protocol_that_it_does_not_speak_stops_the_start(project, collector):
    result = project.playhead("serve", "--port", "0", env={"OTEL_EXPORTER_OTLP_PROTOCOL": "grpc"}, code=2)

    assert "Set it to http/protobuf" in result.stderr
