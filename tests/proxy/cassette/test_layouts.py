"""Other recorders' cassettes, in each layout that is found in the wild."""

import base64
import gzip
import json
import zlib

import brotli
import pytest
import yaml

from tests.support.project import chat_body, said
from tests.support.recordings import CHAT_PATH, CHAT_URL, chat_events, chat_reply, interaction, miss_message, vcr_file

REPLY = chat_reply("Ça va 🙂")
ASKED = json.dumps(chat_body()).encode()


def with_body(body, **headers):
    return vcr_file(interaction(response={"body": {"string": body}, "headers": headers}))


def with_request(**fields):
    return vcr_file(interaction(request=fields, response={"body": {"string": REPLY}}))


def zstd_frame(data):
    """One raw block in a single segment."""
    return b"\x28\xb5\x2f\xfd\xa0" + len(data).to_bytes(4, "little") + (len(data) << 3 | 1).to_bytes(3, "little") + data


USUAL = interaction(response={"body": {"string": REPLY.decode()}})
HTTPX = {"status": ..., "body": ..., "status_code": 200, "content": REPLY.decode(), "http_version": "HTTP/1.1"}
IN_PIECES = {"uri": ..., "protocol": "https", "host": "api.openai.com", "port": 443, "path": "/v1/chat/completions"}
BETAMAX = interaction(
    request={"body": {"encoding": "utf-8", "string": ASKED.decode()}},
    response={"body": {"encoding": "utf-8", "string": "", "base64_string": base64.b64encode(REPLY).decode()}},
)
PYTHON_OBJECTS = f"""
interactions:
- request:
    method: !!python/unicode POST
    uri: {CHAT_URL}
    headers: {{}}
    body: !!python/object/new:_io.BytesIO
      state: !!python/tuple [!!binary {base64.b64encode(ASKED).decode()}, 0, null]
  response:
    status: {{code: 200, message: OK}}
    headers:
      ? !!python/object/new:multidict._multidict.istr [Content-Type]
      : application/json
    body: {{string: !!binary {base64.b64encode(REPLY).decode()}}}
"""
LAYOUTS = {
    "usual.yaml": vcr_file(USUAL),
    "windows.yml": b"\xef\xbb\xbf" + vcr_file(USUAL).replace(b"\n", b"\r\n"),
    "json-serializer.json": json.dumps({"version": 1, "interactions": [USUAL]}, indent=4).encode(),
    "no-suffix": vcr_file(USUAL),
    "gzipped.yaml.gz": gzip.compress(vcr_file(USUAL)),
    "gzipped-in-base64.yaml": base64.b64encode(gzip.compress(vcr_file(USUAL))),
    "two-lists.yaml.gz": gzip.compress(yaml.dump({f"{side}s": [USUAL[side]] for side in USUAL}).encode()),
    "bare-list.yaml": yaml.dump([interaction(request=IN_PIECES, response=USUAL["response"])]).encode(),
    "old-httpx.yaml": vcr_file(interaction(response=HTTPX)),
    "betamax.json": json.dumps({"http_interactions": [BETAMAX]}).encode(),
    "python-objects.yaml": PYTHON_OBJECTS.encode(),
    "parsed-body.yaml": vcr_file(
        interaction(
            request={"body": ..., "parsed_body": chat_body()}, response={"body": ..., "parsed_body": json.loads(REPLY)}
        )
    ),
    "aiohttp-data.yaml": with_request(body=chat_body()),
    "binary-request.yaml": with_request(body=ASKED, headers={"Content-Type": [b"application/json"]}),
    "filtered-headers.yaml": with_request(headers={"Content-Type": ["**REDACTED**"], "OpenAI-Beta": "**REDACTED**"}),
    "filtered-url.yaml": with_request(uri="**REDACTED**", body=json.dumps(chat_body(stream=False))),
    "filtered-key.yaml": with_request(uri=f"{CHAT_URL}?key=DUMMY"),
    "untidy-url.yaml": with_request(uri="https://API.openai.com:443//v1/chat/completions/"),
    "no-headers.yaml": with_body(REPLY),
    "gzip-body.yaml": with_body(gzip.compress(REPLY), **{"Content-Encoding": ["gzip"], "Content-Length": ["9"]}),
    "gzip-body-unlabelled.yaml": with_body(gzip.compress(REPLY)),
    "gzip-body-without-trailer.yaml": with_body(gzip.compress(REPLY)[:-8]),
    "stale-encoding.yaml": with_body(REPLY.decode(), **{"Content-Encoding": ["gzip"], "Transfer-Encoding": "chunked"}),
    "deflate-body.yaml": with_body(zlib.compress(REPLY)),
    "raw-deflate-body.yaml": with_body(zlib.compress(REPLY, wbits=-15), **{"Content-Encoding": ["deflate"]}),
    "brotli-body.yaml": with_body(brotli.compress(REPLY), **{"content-encoding": ["br"]}),
    "brotli-body-unlabelled.yaml": with_body(brotli.compress(REPLY)),
    "zstd-body-unlabelled.yaml": with_body(zstd_frame(REPLY)),
}
ALIAS_BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))
DAMAGED = {
    "empty": (b"", "no list of `interactions`"),
    "conflict": (b"version: 1\n<<<<<<< HEAD\ninteractions: []\n=======\n", "line 3"),
    "lfs": (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n", "git lfs pull"),
    "half-gzip": (gzip.compress(vcr_file(USUAL))[:60], "cut short"),
    "no-status": (vcr_file(interaction(response={"status": ...})), "it has no 'status'"),
    "binary": (bytes(range(256)), "not YAML text"),
    "aliases": (ALIAS_BOMB.encode(), "aliases"),
    "deep": (b"[" * 5000, "nest"),
}


@pytest.fixture(scope="module")
def player(module_project):
    return module_project.serve("--mode", "replay", "--upstream", "vendor=https://llm.example.com/api/v1")


@pytest.fixture
def replay(module_project, player):
    def replay(name, content, text="Hi", **fields):
        module_project.write(f"cassettes/{name}", content)
        return player.chat(text, prefix=f"/cassette/{name}", **fields)

    return replay


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_replays(module_project, replay, name):
    answer = replay(name, LAYOUTS[name])

    assert answer.json() == json.loads(REPLY)
    assert answer.headers["content-type"] == "application/json"
    assert (module_project.folder / "cassettes" / name).read_bytes() == LAYOUTS[name]


@pytest.mark.parametrize("name", ["usual.yaml", "parsed-body.yaml", "filtered-url.yaml"])
def test_another_prompt_is_a_miss_that_shows_only_the_prompt(replay, name):
    lines = miss_message(replay(name, LAYOUTS[name], "Bye")).splitlines()

    assert lines[1:-1] == [f"  Nearest take: cassettes/{name}", "  messages[0].content: [-Hi-]{+Bye+}"]


@pytest.mark.parametrize("name", DAMAGED)
def test_a_damaged_file_is_named_with_its_problem(replay, name):
    content, problem = DAMAGED[name]

    message = miss_message(replay(f"{name}.yaml", content))

    assert f"{name}.yaml cannot be replayed" in message
    assert problem in message


def test_one_damaged_take_spares_the_others_in_its_file(replay, player):
    content = vcr_file(interaction("Bye", response={"status": ...}), interaction())

    assert said(replay("mixed.yaml", content)) == "Hello."
    assert "mixed.yaml, take 1, cannot be replayed" in player.output


def test_loading_runs_no_code(module_project, replay):
    content = vcr_file(USUAL) + b"extra: !!python/object/apply:os.mkdir [made-by-a-cassette]\n"

    assert replay("code.yaml", content).status_code == 200
    assert not (module_project.folder / "made-by-a-cassette").exists()


def test_a_stream_is_known_by_its_bytes_whatever_its_content_type(module_project, replay):
    stream = b"".join(chat_events("Streamed."))
    take = interaction(request={"body": json.dumps(chat_body(stream=True))}, response={"body": {"string": stream}})

    assert replay("stream.yaml", vcr_file(take), stream=True).content == stream
    assert module_project.rows()[-1]["reply"] == "Streamed."


def test_property_order_counts_unless_the_recorder_sorted_it_away(replay):
    def schema(*names):
        return {"response_format": {"schema": {"properties": {name: {} for name in names}}}}

    as_text = interaction(request={"body": json.dumps(chat_body(**schema("why", "answer")))})
    as_data = interaction(request={"body": ..., "parsed_body": chat_body(**schema("why", "answer"))})

    assert replay("as-data.yaml", vcr_file(as_data), **schema("why", "answer")).status_code == 200
    assert "(order)" in miss_message(replay("as-text.yaml", vcr_file(as_text), **schema("answer", "why")))


def test_a_header_counts_only_where_the_take_recorded_it(replay):
    with_beta = with_request(headers={"OpenAI-Beta": ["one"]})

    assert replay("no-beta.yaml", vcr_file(USUAL), headers={"openai-beta": "two"}).status_code == 200
    assert replay("beta.yaml", with_beta, headers={"openai-beta": "one"}).status_code == 200
    assert "[-one-]{+two+}" in miss_message(replay("beta.yaml", with_beta, headers={"openai-beta": "two"}))


def test_a_take_belongs_to_the_upstream_whose_url_it_starts_with(replay, player):
    content = with_request(uri="https://llm.example.com/api/v1/chat/completions")

    assert "belongs to the upstream whose `url`" in miss_message(replay("vendor.yaml", content))
    assert player.request("POST", "/cassette/vendor.yaml/vendor/v1/chat/completions", json=chat_body()).is_success


def test_a_take_without_its_prompt_answers_no_prompt(replay):
    assert "did not keep the request's body" in miss_message(replay("no-body.yaml", with_request(body=None)))


def test_identical_requests_get_their_takes_in_order_errors_included(module_project, player):
    limited = interaction(response={"status": {"code": 429}, "body": {"string": '{"error": "slow down"}'}})
    module_project.write("cassettes/folder/retried.yaml", vcr_file(limited, interaction()))

    answers = [player.request("POST", f"/cassette/folder{CHAT_PATH}", json=chat_body()) for _ in range(2)]

    assert [answer.status_code for answer in answers] == [429, 200]


@pytest.mark.parametrize(("name", "file"), [("late", "late/old.yaml"), ("late.yaml", "late.yaml")])
def test_a_file_that_arrives_while_the_proxy_runs_is_replayed(module_project, player, name, file):
    assert player.chat(prefix=f"/cassette/{name}").status_code == 400
    module_project.write(f"cassettes/{file}", vcr_file(interaction()))

    assert said(player.chat(prefix=f"/cassette/{name}")) == "Hello."


def test_new_takes_go_beside_another_recorders_file(project):
    old = project.write("cassettes/old.yaml", content := vcr_file(interaction(reply="Recorded.")))
    server = project.serve("--cassette", "cassettes/old.yaml")

    assert [said(server.chat(text)) for text in ("Hi", "New", "New")] == ["Recorded.", "Hello.", "Hello."]
    assert old.read_bytes() == content
    assert len(project.takes("old.yaml.d")) == 1
