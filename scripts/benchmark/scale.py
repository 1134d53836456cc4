"""Large requests, many open streams, and a cassette of many takes."""

import tempfile
import threading
import time
from itertools import count, takewhile
from pathlib import Path

from scripts.benchmark import servers, workload
from scripts.benchmark.agent import conversation
from scripts.benchmark.calls import CONTENDERS, record_and_replay, report_cpu
from scripts.benchmark.table import report, report_medians

TAKES = 10_000


def large(upstream, rounds):
    """The same turns with results of ten times the size, and the wait of another client meanwhile."""
    sizes = {"0.5 MB": list(conversation()), "5 MB": list(conversation(result_bytes=23_000))}
    start = CONTENDERS["Playhead"]
    cpu = []
    waits = []
    for _ in range(rounds):
        cpu.append({f"up to {name}": record_and_replay(start, bodies, upstream) for name, bodies in sizes.items()})
        waits.append(_waits_beside(sizes["5 MB"][-1], upstream))
    report_cpu("an agent's 200 turns", cpu)
    report_medians("another client's longest wait, beside a new conversation of 5 MB", "ms", waits)


def _waits_beside(body, upstream):
    waits = {}
    # In the same cassette, the other client would wait for an index of the large take, which it needs itself.
    headers = servers.HEADERS | {"x-playhead-cassette": "other"}
    with tempfile.TemporaryDirectory() as folder:
        for name, mode in (("recording", "auto"), ("replaying", "replay")):
            with servers.playhead(Path(folder), upstream, f"--mode={mode}", "--cassette=bench", prefix="") as server:
                small = workload.request(0)
                server.send([small], headers=headers)
                sender = threading.Thread(target=server.send, args=[[body]])
                sender.start()
                meanwhile = takewhile(lambda _, sender=sender: sender.is_alive(), (_paced(small) for _ in count()))
                waits[name] = 1000 * max(server.send(meanwhile, headers=headers))
                sender.join()
    return waits


def _paced(body):
    time.sleep(0.002)
    return body


def streams(upstream, _rounds):
    with (
        tempfile.TemporaryDirectory() as folder,
        servers.playhead(Path(folder), upstream, "--cassette=bench") as server,
    ):
        server.send([workload.request(0)])
        idle = server.peak_mebibytes()
        server.play([workload.request(number, stream=True) for number in range(40)], connections=40)
        report("peak memory", "MiB", {"idle": idle, "40 open streams of 4,000 events": server.peak_mebibytes()})


def miss(upstream, rounds):
    """The first answer of a fresh server that must look through a whole cassette."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with servers.playhead(folder, upstream, "--cassette=bench") as recorder:
            recorder.play([workload.request(number) for number in range(TAKES)], connections=8)

        def first_answer(number, status):
            with servers.playhead(folder, upstream, "--mode=replay", "--cassette=bench") as server:
                return 1000 * server.send([workload.request(number)], status)[0]

        figures = [{"a hit": first_answer(7, 200), "a miss": first_answer(TAKES, 400)} for _ in range(rounds)]
        for take in list(folder.glob("cassettes/bench/*.yaml")):
            take.rename(take.with_stem(take.stem[::-1]))
        for each in figures:
            each["a hit, when no name fits its key"] = first_answer(7, 200)
    report_medians(f"first answer from {TAKES:,} takes", "ms", figures)
