"""Answering a request from a stub."""

from playhead.cassette.cassette import Cassette
from playhead.cassette.stubs import Stub, newest_text
from playhead.cassette.take import Response
from playhead.errors import RequestError
from playhead.pipeline.messages import provider_error
from playhead.pipeline.prepare import PreparedRequest
from playhead.pipeline.runs import Run
from playhead.wire.replies import expected_framing, write_document


def stubbed_reply(request: PreparedRequest, run: Run, cassette: Cassette) -> Response | None:
    """The reply of the first stub that matches: the run's own, or else the cassette's."""
    api = request.api
    if api is None or (stub := _first_match(request, run, [*run.stubs, *cassette.stubs()])) is None:
        return None
    if stub.status:
        error = provider_error(api, stub.status, "stubbed_error", stub.text or "this error is from a stub.")
        return Response(error.status, error.headers, error.body)
    # The same on every run, since the app sends these ids back in requests that may be recorded.
    reply = stub.reply(unique=f"stub{request.key.digest}")
    if reply.finish not in api.finishes:
        raise RequestError(400, "bad_stub", f'The API {api.name} has no way to say finish = "{reply.finish}".')
    framing = expected_framing(api, request.prompt.stream, request.call.query)
    document = api.new_reply(reply, {}, request.prompt.model or "")
    return Response(200, {"content-type": framing.content_type}, write_document(api, framing, document))


def _first_match(request: PreparedRequest, run: Run, stubs: list[Stub]) -> Stub | None:
    text = newest_text(request.asked) if stubs else ""
    for stub in stubs:
        if stub.when in text and (stub.times is None or run.stub_uses[id(stub)] < stub.times):
            run.stub_uses[id(stub)] += 1
            return stub
    return None
