"""Many streams at once, readers that lag, and a shutdown in the middle of them."""

import asyncio
import resource
import socket
import threading
from urllib.parse import urlsplit

import aiohttp
import pytest

from tests.support.load import MIB, needs_linux, peak_memory, sized
from tests.support.project import Server, chat_body, wait_until
from tests.support.provider import Raw
from tests.support.recordings import CHAT_PATH, chat_events

pytestmark = needs_linux


@pytest.fixture
async def session():
    # The clients and the provider are both in this process, and each holds a socket for every stream.
    _, most = limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        yield session
    resource.setrlimit(resource.RLIMIT_NOFILE, limits)


def is_closed(server):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", urlsplit(server.url).port)) != 0


@pytest.mark.parametrize("workers", ["1", "2"])
async def test_sigterm_lets_every_open_stream_finish(project, provider, session, report, workers):
    count, go_on, events = sized(50, 1000), threading.Event(), chat_events("A slow reply.")
    provider.reply = Raw([events[0], go_on, *events[1:]], content_type="text/event-stream")
    # Shells often allow fewer open files than the streams need, at two sockets each.
    command = f"ulimit -Sn {count} && exec playhead serve --port 0 --cassette tape --workers {workers}"
    server = Server(project.start("sh", "-c", command))
    streams = await asyncio.gather(
        *(session.post(server.url + CHAT_PATH, json=chat_body(f"Question {n}", stream=True)) for n in range(count))
    )
    if workers == "1":
        report(f"{count} streams open in {peak_memory(server)} MiB")

    server.process.terminate()
    wait_until(lambda: is_closed(server))
    go_on.set()

    assert [await stream.read() for stream in streams] == [b"".join(events)] * count
    assert server.process.wait(60) == 0
    assert [row["outcome"] for row in project.rows()] == ["ok"] * count
    assert len(project.takes()) == count


async def test_readers_that_stall_hold_back_the_provider_and_not_our_memory(project, provider, session, report):
    count, events = sized(4, 50), chat_events("x" * 2**16, piece=2**16)
    provider.reply = Raw([events[0], *[events[1]] * 1600, *events[2:]], content_type="text/event-stream")
    server = project.serve()
    streams = [await session.post(server.url + CHAT_PATH, json=chat_body(stream=True)) for _ in range(count)]

    # Each of these takes several turns of the proxy's loop, in which a relay without back-pressure would read on.
    for _ in range(300):
        assert server.request("GET", "/_/health").status_code == 200

    offered = count * 1600 * len(events[1]) // MIB
    report(f"{count} stalled readers of {offered} MiB in all: {peak_memory(server)} MiB")
    assert peak_memory(server) < 100 + offered / 4
    for stream in streams:
        stream.close()
    await asyncio.to_thread(wait_until, lambda: [row["outcome"] for row in project.rows()] == ["aborted"] * count)
