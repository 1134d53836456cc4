"""Stock vcrpy as the oracle. The provider is stopped, so whatever answers came from a cassette."""

import asyncio
import gzip

import aiohttp
import httpx
import pytest
import requests
import vcr
import yaml

import playhead
from tests.support.project import chat_body
from tests.support.provider import Raw
from tests.support.recordings import chat_reply

REPLY = chat_reply("Ça va 🙂")
AUDIO = bytes(range(256))


def with_httpx(url, body):
    return httpx.post(url, json=body, verify=False).content  # no certificate store to load, which is slow


def with_requests(url, body):
    return requests.post(url, json=body).content


def with_aiohttp(url, body):
    async def post():
        async with aiohttp.ClientSession() as session, session.post(url, json=body) as response:
            return await response.read()

    return asyncio.run(post())


CLIENTS = [with_httpx, with_requests, with_aiohttp]


@pytest.fixture(scope="module")
def recorded(module_project, module_provider):
    """Each request's URL and body, and the reply's bytes."""
    server = module_project.serve("--cassette", "c", "--repeats", "strict")
    module_provider.queue(
        Raw([gzip.compress(REPLY)], headers={"content-encoding": "gzip"}),
        "Asked again.",
        "Streamed 世界.",
        Raw([AUDIO], content_type="audio/mpeg"),
    )
    asked = [("chat/completions", chat_body("Café 🙂", stream=stream)) for stream in (False, False, True)]
    asked.append(("audio/speech", {"input": "Hi"}))
    exchanges = [
        (f"{module_provider.url}/v1/{path}", body, server.request("POST", f"/openai/v1/{path}", json=body).content)
        for path, body in asked
    ]
    module_provider.stop()
    module_project.playhead("cassette", "export", "c", "exported/test_it.yaml", code=0)
    return exchanges


@pytest.fixture(scope="module")
def player(module_project):
    return module_project.serve("--cassette", "c", "--mode", "replay")


def stock_vcr():
    return vcr.VCR(record_mode="none", match_on=["method", "uri", "body"])


def test_vcrpy_replays_each_take_as_playhead_wrote_it(module_project, recorded):
    takes = {
        yaml.safe_load(file.read_text())["interactions"][0]["response"]["playhead"]["order"]: file
        for file in module_project.takes()
    }

    for order, (url, body, reply) in enumerate(recorded):
        with stock_vcr().use_cassette(str(takes[order])):
            assert with_requests(url, body) == reply


@pytest.mark.parametrize("post", CLIENTS)
def test_vcrpy_replays_an_export(module_project, recorded, post):
    # vcrpy hands its matchers aiohttp's `json=` as a dict, which equals no recorded text.
    recorder = vcr.VCR(record_mode="none") if post is with_aiohttp else stock_vcr()

    with recorder.use_cassette(str(module_project.folder / "exported/test_it.yaml")):
        assert [post(url, body) for url, body, _ in recorded] == [reply for _, _, reply in recorded]


@pytest.mark.parametrize("post", CLIENTS)
def test_a_gzip_reply_is_the_same_json_in_every_client(recorded, player, post):
    assert post(f"{player.url}/run/{post.__name__}/openai/v1/chat/completions", recorded[0][1]) == REPLY


@pytest.mark.parametrize("name", ["cassettes/c", "cassettes/c.yaml", "exported/test_it.yaml"])
def test_the_persister_reads_our_folders_and_vcrpys_files(module_project, recorded, name):
    recorder = stock_vcr()
    recorder.register_persister(playhead.VcrPersister)

    with recorder.use_cassette(str(module_project.folder / name)):
        assert [with_requests(url, body) for url, body, _ in recorded] == [reply for _, _, reply in recorded]


def test_the_persister_does_not_let_vcrpy_write_in_our_folder(module_project, recorded):
    with pytest.raises(playhead.PlayheadError, match="playhead run"):
        playhead.VcrPersister.save_cassette(module_project.folder / "cassettes/c", {}, None)


def test_pytest_recording_replays_an_export_and_a_folder(module_project, recorded):
    url, body, reply = recorded[0]
    module_project.write(
        "conftest.py",
        """
        import playhead

        def pytest_recording_configure(config, vcr):
            vcr.register_persister(playhead.VcrPersister)
        """,
    )
    module_project.write(
        "test_app.py",
        f"""
        import pytest, requests

        @pytest.fixture
        def vcr_cassette_dir():
            return "."

        NAMES = ["exported/test_it", "cassettes/c"]

        @pytest.mark.vcr
        @pytest.mark.parametrize("_", [pytest.param(0, marks=pytest.mark.default_cassette(name)) for name in NAMES])
        def test_it(_):
            assert requests.post({url!r}, json={body}).content == {reply}
        """,
    )

    result = module_project.run(
        "pytest", "-q", "-p", "pytest_recording.plugin", env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    )

    assert "2 passed" in result.output
