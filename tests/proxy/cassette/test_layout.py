"""Our own layout is read as YAML would read it, however the file has been edited."""

import json
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from playhead.cassette.loading import DamagedFileError, load_takes
from playhead.cassette.take import Response, StoredRequest, Take
from playhead.cassette.writing import dump_takes

TEXT = st.text(max_size=20) | st.sampled_from(["\n  response:\n", "\n    body:\n", "    body: |\n      {"])
EDITS = [b"", b"\n", b"\r\n", b"  ", b"# note\n", b"\n    body: null\n", b"\n  response:\n", b"&a ", b"x"]


def take_of(text, reply):
    body = json.dumps({"model": "m", "messages": [{"role": "user", "content": text}]}).encode()
    request = StoredRequest("POST", "http://x/v1/chat/completions", "", {}, body, "openai", "/v1/chat/completions")
    return Take(request, Response(200, {"content-type": "text/plain"}, reply.encode()))


def read(file):
    try:
        return [(take.request, take.response, take.place) for take in load_takes(file)]
    except DamagedFileError:
        return None


@given(TEXT, TEXT, st.sampled_from(EDITS), st.integers(0, 40), st.booleans())
def test_it_agrees_with_the_yaml_parser(tmp_path_factory, text, reply, edit, line, at_end):
    lines = dump_takes([take_of(text, reply)]).split(b"\n")
    index = line % len(lines)
    lines[index] = lines[index] + edit if at_end else edit + lines[index]
    file = tmp_path_factory.mktemp("take") / "take.yaml"
    file.write_bytes(b"\n".join(lines))

    with patch("playhead.cassette.loading.split_take", return_value=None):
        expected = read(file)

    assert read(file) == expected


def test_a_take_of_the_expected_request_shares_its_conversation_and_no_other_does(tmp_path):
    take = take_of("Hi", "Hello")
    file = tmp_path / "take.yaml"
    file.write_bytes(dump_takes([take]))
    other = take_of("Ho", "Hello").request.conversation

    assert load_takes(file, expected=take.request.conversation)[0].request.conversation is take.request.conversation
    assert b'"Hi"' in load_takes(file, expected=other)[0].request.body
