"""Input past a stated limit is refused under a memory cap, and large or odd input below it goes through."""

import base64
import gzip
import http.client
import json
import random
import resource
from contextlib import closing

import pytest

from tests.support.load import MIB, needs_linux, sized
from tests.support.project import chat_body, said
from tests.support.provider import Raw
from tests.support.recordings import CHAT_PATH, chat_reply, miss_message

pytestmark = needs_linux

MEMORY_CAP = 1024 * MIB
RUNAWAY = "(a|aa)+$"
RUNAWAY_TEXT = "a" * 60 + "!"
ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


def gzip_bomb():
    return gzip.compress(b" " * 16 * MIB) * 256


def nested(depth):
    return b'{"a": ' + b"[" * (depth - 1) + b"]" * (depth - 1) + b"}"


def capped(server):
    resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    return server


@pytest.fixture(scope="module")
def server(module_project):
    server = capped(module_project.serve("--cassette", "tape"))
    yield server
    server.stop()


@pytest.fixture(autouse=True)
def _provider_that_does_not_parse(module_provider):
    module_provider.reset()
    module_provider.reply = Raw([chat_reply()])


@pytest.mark.parametrize(
    ("content", "headers", "problem"),
    [
        (lambda: (b" " * MIB for _ in range(129)), {"content-length": str(129 * MIB)}, "larger than 128 MiB"),
        (lambda: (b" " * MIB for _ in range(129)), {}, "larger than 128 MiB"),
        (gzip_bomb, {"content-encoding": "gzip"}, "larger than 128 MiB"),
        (lambda: nested(201), {}, "more than 200 levels"),
        (lambda: nested(10**7), {}, "more than 200 levels"),
        (lambda: b"[" + b"[]," * 10**7 + b"0]", {}, "more than 1,000,000 arrays"),
    ],
    ids=["declared", "chunked", "compressed", "deep", "very deep", "wide"],
)
def test_a_request_past_a_limit_is_a_413(server, module_provider, measured, content, headers, problem):
    with measured(server):
        answer = server.request("POST", CHAT_PATH, content=content(), headers=headers)

    assert (answer.status_code, problem in answer.text, module_provider.requests) == (413, True, [])


def test_the_rest_of_a_refused_compressed_body_is_not_expanded(server):
    with closing(http.client.HTTPConnection(server.url.removeprefix("http://"))) as connection:
        connection.request("POST", CHAT_PATH, gzip.compress(b" " * 16 * MIB) * 16, {"content-encoding": "gzip"})
        assert b"larger than 128 MiB" in connection.getresponse().read()

        # To take another request on this connection, the proxy would have to read the first to its end.
        with pytest.raises(ConnectionError):  # noqa: PT012
            connection.request("GET", "/_/health")
            connection.getresponse()


@pytest.mark.parametrize(
    "body",
    [
        nested(200),
        json.dumps(chat_body("Half an emoji: \ud83d")).encode(),
        json.dumps(chat_body(seed=2**64 + 1)).encode(),
        b'{"seed": ' + b"9" * 5000 + b"}",
        b'{"temperature": 1e999, "top_p": NaN}',
    ],
    ids=["200 levels", "half an emoji", "a big integer", "a huge integer", "numbers that are not finite"],
)
def test_an_odd_request_goes_through_untouched_and_replays(server, module_provider, body):
    answers = [server.request("POST", CHAT_PATH, content=body) for _ in range(2)]

    assert [answer.headers.get("x-playhead-source") for answer in answers] == ["live", "replay"]
    assert [seen.body for seen in module_provider.requests] == [body]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (ALIASES.encode, "aliases"),
        (lambda: b"[" * 10**6, "nest"),
        (lambda: gzip.compress(b" " * 129 * MIB, 1), "expands past 128 MiB"),
    ],
    ids=["aliases", "deep", "compressed"],
)
def test_a_cassette_past_a_limit_is_named_and_skipped(server, module_project, measured, request, content, problem):
    name = request.node.callspec.id
    module_project.write(f"cassettes/{name}/old.yaml", content())

    with measured(server):
        answer = server.chat(prefix=f"/cassette/{name}")

    assert said(answer) == "Hello."
    assert problem in server.output.partition(f"{name}/old.yaml cannot be replayed")[2]


def test_files_that_are_too_large_are_not_read(project):
    project.settings('[suites.big]\ngolden = "big.csv"\nexpect = ["a"]\ncommand = "true"')
    for name in ("big.csv", "cassettes/big/old.yaml"):
        with project.write(name, "").open("r+b") as file:
            file.truncate(4096 * MIB)

    assert "larger than 64 MiB" in project.playhead("gate", code=2).stderr
    assert "larger than 512 MiB" in miss_message(capped(project.serve("--mode", "replay")).chat(prefix="/cassette/big"))


@pytest.mark.parametrize("megabytes", sized([3], [3, 30]))
def test_a_large_image_records_and_replays(project, measured, megabytes):
    server = capped(project.serve("--cassette", "tape"))
    image = base64.b64encode(random.Random(0).randbytes(megabytes * 750_000)).decode()
    content = [{"type": "image_url", "image_url": {"url": f"data:image/png;base64,{image}"}}]

    with measured(server, "recording"):
        live = server.chat(content)
    with measured(server, "replaying"):
        replayed = server.chat(content)

    assert (said(live), said(replayed), replayed.headers["x-playhead-source"]) == ("Hello.", "Hello.", "replay")


@pytest.mark.parametrize("count", sized([100], [1000, 10_000]))
def test_a_miss_finds_the_nearest_of_many_takes(project, measured, count):
    project.serve("--cassette", "tape").chat("Where is order NUMBER?")
    [first] = project.takes()
    for number in range(count):
        first.with_name(f"{number}.yaml").write_text(first.read_text().replace("NUMBER", f"{number:06}"))
    server = capped(project.serve("--cassette", "tape", "--mode", "replay"))

    for label, number in (("first miss", 42), ("next miss", 77)):
        with measured(server, label):
            assert f"{number}.yaml" in miss_message(server.chat(f"Where is my order {number:06}?"))


@pytest.mark.parametrize(
    "toml",
    [
        f"match.ignore_patterns = ['{RUNAWAY}']",
        f"privacy = {{ mask = ['own'], patterns.own = '{RUNAWAY}' }}",
        f"contracts.own = {{ pattern = '{RUNAWAY}', match.model = '*' }}",
    ],
)
def test_a_users_pattern_cannot_hang_the_proxy(project, provider, measured, toml):
    project.settings(toml)
    provider.reply = RUNAWAY_TEXT
    server = project.serve()

    with measured(server):
        answer = server.chat(RUNAWAY_TEXT)

    assert "takes too long" in answer.text or answer.headers["x-playhead-reasons"] == "check_failed"


@pytest.mark.parametrize("pattern", [RUNAWAY, r"^(?=a)(a|aa)+\1$"])
def test_a_pattern_in_a_requests_schema_cannot_hang_the_proxy(server, module_provider, measured, pattern):
    module_provider.reply = json.dumps({"code": RUNAWAY_TEXT})
    schema = {"type": "object", "properties": {"code": {"type": "string", "pattern": pattern}}}

    with measured(server):
        answer = server.chat(response_format={"type": "json_schema", "json_schema": {"name": "a", "schema": schema}})

    assert (answer.status_code, answer.headers["x-playhead-verdict"]) == (200, "refused")


def test_a_link_cannot_lead_a_cassette_out_of_its_folder(server, module_project, tmp_path):
    module_project.write("cassettes/README", "").with_name("link").symlink_to(tmp_path)

    assert "is a link that leaves" in miss_message(server.chat(prefix="/cassette/link%2Ftape"))
    assert list(tmp_path.iterdir()) == []
