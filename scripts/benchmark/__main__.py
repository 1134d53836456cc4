"""Prints one Markdown table. Contenders take turns, and each figure is the median of its turns."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from statistics import median

from scripts.benchmark import servers, workload
from scripts.benchmark.table import HEADING, report

TURNS, SECONDS = 9, 2
MITMPROXY_REPLAY = ("server_replay_reuse=true", "server_replay_extra=404", "connection_strategy=lazy")


class Benchmark:
    def __init__(self, folder, upstream):
        self.folder, self.upstream = folder, upstream

    def replay(self):
        fixtures = [
            {"match": {"userMessage": workload.question(n)}, "response": {"content": workload.ANSWER}}
            for n in range(1000)
        ]
        (self.folder / "fixtures.json").write_text(json.dumps({"fixtures": fixtures}))
        with servers.mitmproxy(self.folder, self.upstream, "-w", "flows") as recorder:
            recorder.ask(range(1, 1000))
        replaying = ["--server-replay", "flows", *(part for option in MITMPROXY_REPLAY for part in ("--set", option))]
        loads = {
            "bare aiohttp": (servers.bare(self.folder), 1000, False),
            "Playhead": (self._player(1000), 1000, False),
            "aimock": (servers.aimock(self.folder, "--fixtures", "fixtures.json"), 1000, False),
            "mitmproxy": (servers.mitmproxy(self.folder, self.upstream, *replaying), 1000, False),
            "Playhead, 10,000 takes": (self._player(10_000), 10_000, False),
            "Playhead, the stream": (self._player(1000, stream=True), 1000, True),
        }
        report("replay, CPU per request, 1,000 takes", "µs", self._take_turns(loads) | {"vcrpy": self._vcrpy()})

    def start(self):
        seconds = {"bare aiohttp": [], "Playhead": []}
        cassette = self._cassette(10_000)
        for _ in range(TURNS):
            with tempfile.TemporaryDirectory() as name:
                shutil.copytree(self.folder / "cassettes" / cassette, Path(name, "cassettes", cassette))
                with servers.bare(Path(name)) as server:
                    seconds["bare aiohttp"].append(server.start_seconds * 1000)
                with servers.playhead(Path(name), self.upstream, "--mode=replay", f"--cassette={cassette}") as server:
                    seconds["Playhead"].append(server.start_seconds * 1000)
        report(
            "start to first reply, 10,000 takes, fresh clone",
            "ms",
            {name: median(each) for name, each in seconds.items()},
        )

    def record(self):
        (self.folder / "recorded").mkdir()
        contenders = {
            "bare aiohttp": servers.bare(self.folder, self.upstream),
            "Playhead": servers.playhead(self.folder, self.upstream, "--cassette=new"),
            "Playhead, no cassette named": servers.playhead(self.folder, self.upstream),
            "aimock": servers.aimock(
                self.folder, "--record", "--fixtures", "recorded", "--provider-openai", self.upstream
            ),
            "mitmproxy": servers.mitmproxy(self.folder, self.upstream, "-w", "new-flows"),
        }
        figures = self._take_turns({name: (server, None, False) for name, server in contenders.items()})
        report("forward, check, record and log, CPU per request", "µs", figures)

    def gate(self):
        commands = {'python -c "import aiohttp.web"': [sys.executable, "-c", "import aiohttp.web"]}
        commands |= {f"{cases:,} cases": self._suite(cases) for cases in (12, 1000, 10_000)}
        runs = [{name: timed(command) for name, command in commands.items()} for _ in range(TURNS)]
        report("offline gate, whole process", "ms", {name: median(run[name][0] for run in runs) for name in commands})
        report("offline gate, peak memory", "MB", {"10,000 cases": max(run["10,000 cases"][1] for run in runs)})

    def memory(self):
        with self._player(10_000) as server:
            server.ask(range(10_000))
            served, figures = 0, {}
            for mark in (50_000, 550_000):
                while served < mark:
                    served += server.load(SECONDS, 10_000)[0]
                figures[f"after {served:,} requests"] = server.megabytes()
        report("memory, serving 10,000 takes", "MB", figures)

    def _take_turns(self, loads):
        with ExitStack() as stack:
            for server, takes, stream in loads.values():
                stack.enter_context(server).ask(range(takes or 0), stream)
            turns = [
                {name: server.load(SECONDS, *work)[1] for name, (server, *work) in loads.items()} for _ in range(TURNS)
            ]
        return {name: median(turn[name] for turn in turns) for name in loads}

    def _player(self, takes, stream=False):
        return servers.playhead(
            self.folder, self.upstream, "--mode=replay", f"--cassette={self._cassette(takes, stream)}"
        )

    @cache  # noqa: B019
    def _cassette(self, takes, stream=False):
        name = f"{'streams' if stream else 'replies'}-{takes}"
        with servers.playhead(self.folder, self.upstream, f"--cassette={name}") as recorder:
            recorder.ask(range(takes), stream)
        return name

    def _vcrpy(self):
        """It is no server, so this is the CPU of the process that asks."""
        import vcr

        subprocess.run(
            ["playhead", "cassette", "export", self._cassette(1000), "vcr.yaml"], cwd=self.folder, check=True
        )
        numbers, headers = range(25, 1000, 50), {"Content-Type": "application/json"}
        with vcr.use_cassette(str(self.folder / "vcr.yaml"), record_mode="none", match_on=["method", "uri", "body"]):
            before = time.process_time()
            for number in numbers:
                urllib.request.urlopen(
                    urllib.request.Request(self.upstream + workload.PATH, workload.request(number), headers)
                )
            return (time.process_time() - before) / len(numbers) * 1e6

    def _suite(self, cases):
        folder = self.folder / f"suite-{cases}"
        folder.mkdir()
        rows = ({"id": f"t{n}", "request": workload.question(n), "team": "shipping"} for n in range(cases))
        (folder / "golden.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        (folder / "prompts.json").write_text(
            json.dumps({"production": "v1", "versions": {"v1": {"system": workload.SYSTEM}}})
        )
        keys = 'golden = "golden.jsonl"\nprompts = "prompts.json"\nexpect = ["team"]\nmodel = "gpt-4o-mini"'
        (folder / "playhead.toml").write_text(
            f'upstreams.openai.url = "{self.upstream}/label"\n[suites.triage]\n{keys}'
        )
        gate = ["playhead", "--config", str(folder / "playhead.toml"), "gate"]
        timed([*gate, "--mode=auto", "--save-baseline"])
        return [*gate, "--mode=replay"]


def timed(command):
    """Milliseconds, and peak megabytes."""
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    assert process.returncode == 0, command
    return (time.perf_counter() - started) * 1000, usage.ru_maxrss / 1000


if __name__ == "__main__":
    print(HEADING)
    with tempfile.TemporaryDirectory() as scratch, servers.bare(Path(scratch), core=servers.LOAD_CORE) as provider:
        benchmark = Benchmark(Path(scratch), provider.url)
        for part in sys.argv[1:] or ("replay", "start", "record", "gate", "memory"):
            getattr(benchmark, part)()
