"""How long an app waits for a stream's first token."""

import http.client
import tempfile
import time
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from scripts.benchmark import servers, workload
from scripts.benchmark.table import report
from tests.support.dialects import Say
from tests.support.provider import FakeProvider

CALLS = 200
SECONDS_TO_FINISH = 0.02
SETTINGS = """
[contracts.flow]
stream = "flow"
tools = ["look_up"]
max_chars = 10000

[contracts.hold]
tools = ["look_up"]
"""


def pausing(seen):
    raw = seen.rendered(Say("First" + " more" * 50))
    raw.chunks.insert(2, SECONDS_TO_FINISH)
    return raw


def microseconds_to_first_token(connection, path, number):
    started = time.perf_counter()
    connection.request("POST", path, workload.request(number, True), {"Content-Type": "application/json"})
    response = connection.getresponse()
    while b"First" not in (line := response.readline()):
        assert line, "the stream had no text"
    waited = time.perf_counter() - started
    response.read()
    return waited * 1e6


def measure(_upstream, _rounds):
    provider = FakeProvider()
    provider.reply = pausing
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "playhead.toml").write_text(SETTINGS)
        with servers.playhead(Path(folder), provider.url, prefix="") as proxy:
            ways = {
                "straight to the provider": (provider.url, workload.PATH),
                "no contract": (proxy.url, proxy.path),
                'stream = "flow"': (proxy.url, f"/contract/flow{proxy.path}"),
                'stream = "hold"': (proxy.url, f"/contract/hold{proxy.path}"),
            }
            connections = {name: http.client.HTTPConnection(urlsplit(url).netloc) for name, (url, _) in ways.items()}
            waits = {name: [] for name in ways}
            for number in range(CALLS):
                for name, (_, path) in ways.items():
                    waits[name].append(microseconds_to_first_token(connections[name], path, number))
    provider.stop()
    report("wait for the first token", "µs", {name: median(each) for name, each in waits.items()})
