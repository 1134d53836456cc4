"""Injected faults, and replay at the recorded pace."""

import time

import httpx
import openai
import pytest

from tests.support.clients import ASKERS, ask_chat
from tests.support.project import said
from tests.support.provider import Raw
from tests.support.recordings import chat_events, miss_message


@pytest.fixture(scope="module")
def server(module_project):
    return module_project.serve("--cassette", "c")


def fault(text):
    return {"x-playhead-fault": text}


def seconds_taken(action):
    start = time.monotonic()
    action()
    return time.monotonic() - start


def test_a_status_comes_in_the_providers_shape_and_makes_no_call(server, module_provider, module_project):
    module_provider.reset()

    with pytest.raises(openai.AuthenticationError, match="this error was injected"):
        ask_chat(server.url, "Hi", extra_headers=fault("status=401"))
    assert module_provider.requests == []
    assert module_project.rows()[-1]["source"] == "fault"


def test_a_delay_holds_the_reply_back(server):
    assert seconds_taken(lambda: said(server.chat(headers=fault("delay=0.2")))) >= 0.2


def test_a_cut_breaks_a_stream_and_fails_a_plain_call(server):
    with pytest.raises(httpx.RemoteProtocolError):
        server.chat(stream=True, headers=fault("cut"))
    assert server.chat(headers=fault("cut")).status_code == 502


@pytest.mark.parametrize("header", ["cut", "garble"])
def test_a_faulted_reply_is_never_recorded_and_never_spoils_a_take(server, module_project, header):
    prefix = f"/cassette/{header}"

    server.chat(prefix=prefix, headers=fault(header))
    assert module_project.takes(header) == []
    server.chat(prefix=prefix)
    server.chat(prefix=prefix, headers=fault(header))
    assert said(server.chat(prefix=prefix)) == "Hello."


def test_a_rate_picks_the_same_requests_for_the_same_seed(server):
    def statuses(run, seed):
        headers = fault(f"status=503, rate=0.5, seed={seed}")
        return [server.chat(f"Q{n % 4}", prefix=f"/run/{run}", headers=headers).status_code for n in range(16)]

    first = statuses("a", seed=1)

    assert set(first) == {200, 503}
    assert first == statuses("b", seed=1) != statuses("c", seed=2)


@pytest.mark.parametrize("header", ["explode", "status=200", "rate=2", "delay=soon", "delay=nan"])
def test_a_header_that_is_not_understood_shows_how_to_write_one(server, header):
    assert "status=429, rate=0.5" in miss_message(server.chat(headers=fault(header)))


@pytest.fixture(scope="module")
def garbler(module_project):
    settings = module_project.write("garble.toml", "[faults]\ngarble = true")
    return module_project.serve("--mode", "live", env={"PLAYHEAD_CONFIG": str(settings)})


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("api", ASKERS)
def test_a_garbled_reply_is_still_well_formed_for_its_sdk(garbler, api, stream):
    assert ASKERS[api](garbler.url, "Hi", stream) == "Hel\ufffd#~"


def test_pace_replays_a_stream_in_a_multiple_of_its_recorded_time(server, module_project, module_provider):
    events = chat_events()
    module_provider.queue(Raw([*events[:2], 0.15, *events[2:]], content_type="text/event-stream"))
    server.chat("Paced", stream=True)
    paced = module_project.serve("--cassette", "c", "--pace", "2")

    assert seconds_taken(lambda: paced.chat("Paced", stream=True)) >= 0.29
    assert paced.chat("Paced", stream=True).content == b"".join(events)


def test_without_pace_the_recorded_time_is_not_waited_for(server, module_project):
    server.chat(prefix="/cassette/unpaced", stream=True)
    [file] = module_project.takes("unpaced")
    file.write_text(file.read_text().partition("timing:")[0] + "timing: '86400000:1'\n")

    assert server.chat(prefix="/cassette/unpaced", stream=True).headers["x-playhead-source"] == "replay"
