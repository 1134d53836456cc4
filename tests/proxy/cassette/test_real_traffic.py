"""Other projects' cassettes of real traffic, against what the official SDKs read in them.

`PLAYHEAD_TRAFFIC` names a folder of cassettes with an `index.tsv` of their paths and an `expected.jsonl`.
The files are read here with none of Playhead's code.
"""

import csv
import gzip
import json
import os
import shutil
from pathlib import Path
from urllib.parse import quote, urlsplit

import pytest
import yaml

if not os.environ.get("PLAYHEAD_TRAFFIC"):
    pytest.skip("set PLAYHEAD_TRAFFIC to a folder of real cassettes", allow_module_level=True)

TRAFFIC = Path(os.environ["PLAYHEAD_TRAFFIC"])
FILES = [row["file"] for row in csv.DictReader((TRAFFIC / "index.tsv").read_text().splitlines(), delimiter="\t")]
EXPECTED = {
    (row["file"], row["index"]): row
    for row in map(json.loads, (TRAFFIC / "expected.jsonl").read_bytes().splitlines())
    if "oracle_error" not in row
}
SENT_HEADERS = ("content-type", "anthropic-version", "anthropic-beta", "openai-beta", "range", "x-goog-upload-command")


def unzipped(data):
    return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data


def interactions_in(file):
    data = yaml.load(unzipped((TRAFFIC / file).read_bytes()), yaml.CSafeLoader)
    if "requests" in data:
        return list(zip(data["requests"], data["responses"], strict=True))
    return [(item["request"], item["response"]) for item in data["interactions"]]


def body_of(message):
    if "parsed_body" in message:
        return json.dumps(message["parsed_body"]).encode()
    body = message.get("body", message.get("content"))
    body = (body.get("string") if isinstance(body, dict) else body) or b""
    return unzipped(body) if isinstance(body, bytes) else body.encode()


def headers_of(request):
    values = {
        name.lower(): value[0] if isinstance(value, list) else value for name, value in request["headers"].items()
    }
    return {name: value for name, value in values.items() if name in SENT_HEADERS}


@pytest.fixture(scope="module")
def recorded():
    return {file: interactions_in(file) for file in FILES}


@pytest.fixture(scope="module")
def upstreams(recorded):
    urls = (urlsplit(request["uri"]) for pairs in recorded.values() for request, _ in pairs)
    return {origin: f"host{number}" for number, origin in enumerate({f"{url.scheme}://{url.netloc}" for url in urls})}


@pytest.fixture(scope="module")
def player(module_project, upstreams):
    shutil.copytree(TRAFFIC, module_project.folder / "cassettes", copy_function=shutil.copyfile)
    module_project.settings('[audit]\ntext = "full"')
    return module_project.serve("--mode", "replay", *(f"--upstream={name}={url}" for url, name in upstreams.items()))


@pytest.mark.parametrize("file", FILES)
def test_a_real_cassette_replays_and_is_logged_as_the_sdks_read_it(module_project, player, recorded, upstreams, file):
    for index, (request, response) in enumerate(recorded[file]):
        url = urlsplit(request["uri"])
        origin = f"{url.scheme}://{url.netloc}"
        path = f"/cassette/{quote(file, safe='')}/{upstreams[origin]}{request['uri'].removeprefix(origin)}"

        answer = player.request(request["method"], path, content=body_of(request), headers=headers_of(request))

        assert answer.status_code == (response.get("status_code") or response["status"]["code"]), answer.text
        if "parsed_body" in response:
            assert answer.json() == response["parsed_body"]
        else:
            assert answer.content == body_of(response)
        if expected := EXPECTED.get((file, index)):
            [row] = module_project.rows("select * from exchanges where id = ?", answer.headers["x-playhead-exchange"])
            assert as_logged(row) == as_expected(expected)


def as_logged(row):
    names = json.loads(row["tool_calls"] or "[]")
    return (
        row["api"],
        bool(row["streamed"]),
        row["reply"] or "",
        names,
        row["finish"],
        row["tokens_in"],
        row["tokens_out"],
    )


def as_expected(row):
    def total(*names):
        counts = [row[name] for name in names if row.get(name) is not None]
        return sum(counts) if counts else None

    tokens_in = total("tokens_in", "cache_read_input_tokens", "cache_creation_input_tokens")
    tokens_out = total("tokens_out", "thoughts_token_count")
    return row["dialect"], row["streamed"], row["text"], row["tool_calls"], row["finish"], tokens_in, tokens_out
