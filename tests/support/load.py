"""Traffic and measurements for the fault tests, which are small in scripts/test and full-size in scripts/stress."""

import itertools
import os
import re
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

MIB = 2**20
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc, or limits a running process")
_numbers = itertools.count()


def sized(usual, stress):
    return stress if os.environ.get("PLAYHEAD_TEST_STRESS") else usual


def peak_memory(server):
    """In MiB."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]) // 1024


def cpu_seconds(server):
    user, system = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def echo(seen):
    return seen.last_message


@contextmanager
def traffic(servers, clients=4, **options):
    """New questions, plain and streamed, for as long as the block lasts.

    Yields a growing dict of the questions whose replies were seen whole, by their exchange's id.
    """
    answered, over = {}, threading.Event()

    def ask():
        while not over.is_set():
            number = next(_numbers)
            question, stream = f"Question {number}.", number % 3 == 0
            try:
                reply = servers[number % len(servers)].chat(question, stream=stream, **options)
            except httpx.TransportError:
                over.wait(0.01)
                continue
            if reply.status_code == 200:
                answered[reply.headers["x-playhead-exchange"]] = question

    threads = [threading.Thread(target=ask) for _ in range(clients)]
    for thread in threads:
        thread.start()
    try:
        yield answered
    finally:
        over.set()
        for thread in threads:
            thread.join()
