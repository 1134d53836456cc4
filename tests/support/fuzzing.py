"""What must hold for any bytes at all. scripts/fuzz looks for exceptions, and the tests keep what it found."""

import json
import tempfile
from contextlib import suppress
from pathlib import Path

from playhead.cassette.key import Keyer
from playhead.cassette.loading import DamagedFileError, load_takes
from playhead.cassette.take import Response, StoredRequest, Take
from playhead.cassette.writing import dump_takes
from playhead.settings.tables import MatchTable
from playhead.wire import APIS
from playhead.wire.replies import ReplyParser
from tests.support.dialects import ROUTES, Say
from tests.support.project import REPOSITORY, chat_body
from tests.support.recordings import CHAT_URL, interaction, vcr_file

_KEYER = Keyer(MatchTable(ignore=["messages.*.name"], ignore_patterns=[r"\d{4}-\d\d-\d\d"]))


def read_stream(data):
    """Every API reads the bytes without an exception, and reads the same however they are split."""
    for api in APIS:
        assert _read(api, data, len(data) or 1) == _read(api, data, 61), api.name


def load_cassette(data):
    """A file is reported as damaged, or its takes have keys and can be written again."""
    with suppress(DamagedFileError):
        takes = _loaded(data)
        for take in takes:
            _KEYER.key(take.request)
        dump_takes(takes)


def make_key(data):
    """A request still has its key once it has been stored in a take and loaded."""
    request = StoredRequest("POST", CHAT_URL, "", {}, data, "openai", "/v1/chat/completions")
    [take] = _loaded(dump_takes([Take(request, Response(200, {}, b"{}"))]))
    assert _KEYER.key(take.request) == _KEYER.key(request)


def _read(api, data, size):
    reader = ReplyParser(api, stream_asked=True)
    for start in range(0, len(data), size):
        reader.feed(data[start : start + size])
    reader.close()
    reading = reader.parsed()
    # Compared as text, since NaN is not equal to itself.
    return repr(reading.reply), reading.fault


def _loaded(content):
    with tempfile.NamedTemporaryFile(suffix=".yaml", buffering=0) as file:
        file.write(content)
        return load_takes(Path(file.name))


def _replies():
    for _, dialect, _ in ROUTES:
        document, events = dialect(Say("Héllo", calls=[("find", '{"a": 1}')], tokens_in=3), "fake-model")
        yield from (json.dumps(document).encode(), b"".join(events))


def _cassettes():
    yield (REPOSITORY / "tests/proxy/cassette/format-1/take.yaml").read_bytes()
    yield vcr_file(interaction(), interaction(response={"body": {"string": b"\x1f\x8b\x08"}}))
    yield json.dumps({"interactions": [interaction()]}).encode()
    yield b"- request: !!python/object:vcr.Request {host: a, path: /, protocol: &p http, method: *p}\n  response: {}"


def _requests():
    calls = [{"role": "assistant", "tool_calls": [{"id": "a"}]}, {"role": "tool", "tool_call_id": "a", "name": "b"}]
    yield json.dumps(chat_body("😀 2027-01-15", temperature=1.0, seed=2**70, stream=False)).encode()
    yield json.dumps(chat_body(messages=calls, tools=[{"properties": {"b": 1e3, "a": None}}])).encode()
    yield b'--edge\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n\xff\r\n--edge--\r\n'


# Each target's check, and the inputs from which the fuzzer starts.
TARGETS = {"stream": (read_stream, _replies), "cassette": (load_cassette, _cassettes), "key": (make_key, _requests)}
