"""Whole processes: the offline gate, a pytest suite, and a script whose calls are captured."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from scripts.benchmark import servers, workload
from scripts.benchmark.table import report_medians

TESTS = 200
TEST = f"""
import json, openai, pytest
from scripts.benchmark import workload

@pytest.mark.MARK
@pytest.mark.parametrize("number", range({TESTS}))
def test_answer(number):
    messages = json.loads(workload.request(number))["messages"]
    with openai.OpenAI() as client:
        assert "lamp" in client.chat.completions.create(model="m", messages=messages).choices[0].message.content
"""
# Prints the median microseconds that a call takes, on one connection.
CALLER = """
import httpx, os, statistics, sys, time
from scripts.benchmark import servers, workload

base = os.environ["OPENAI_BASE_URL"] if sys.argv[1] == "base" else "https://model.invalid/v1"
seconds = []
with httpx.Client(headers=servers.HEADERS) as client:
    for number in range(300):
        started = time.perf_counter()
        client.post(base + "/chat/completions", content=workload.request(number)).raise_for_status()
        seconds.append(time.perf_counter() - started)
print(statistics.median(seconds) * 1e6)
"""


def gate(upstream, rounds):
    with tempfile.TemporaryDirectory() as name:
        commands = {'python -c "import aiohttp.web"': [sys.executable, "-c", "import aiohttp.web"]}
        commands |= {f"{cases:,} cases": _gate_of(cases, Path(name, str(cases)), upstream) for cases in (12, 1000)}
        runs = [{each: _milliseconds(command) for each, command in commands.items()} for _ in range(3 * rounds)]
    report_medians("offline gate, whole process", "ms", runs)


def _gate_of(cases, folder, upstream):
    """The command that replays a suite of so many cases, which is recorded first."""
    folder.mkdir()
    rows = ({"id": f"t{n}", "request": workload.question(n), "team": "shipping"} for n in range(cases))
    (folder / "golden.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    registry = {"production": "v1", "versions": {"v1": {"system": workload.SYSTEM}}}
    (folder / "prompts.json").write_text(json.dumps(registry))
    keys = 'golden = "golden.jsonl"\nprompts = "prompts.json"\nexpect = ["team"]\nmodel = "gpt-4o-mini"'
    (folder / "playhead.toml").write_text(f'upstreams.openai.url = "{upstream}/label"\n[suites.triage]\n{keys}')
    command = ["playhead", "--config", str(folder / "playhead.toml"), "gate"]
    _run([*command, "--mode=auto", "--save-baseline"])
    return [*command, "--mode=replay"]


def pytest_suite(upstream, rounds):
    """Each test makes a client and one call. With no plugin, the call goes to a server that answers at once."""
    # For each: its mark, its options when it records, and those when it replays.
    ways = {
        "no plugin": ("filterwarnings", ["-pno:playhead", "-pno:recording"], []),
        "Playhead": ("playhead", ["-pno:recording", "--playhead-mode=auto"], ["--playhead-mode=replay"]),
        "pytest-recording": ("vcr", ["-pno:playhead", "--record-mode=once"], ["--record-mode=none"]),
    }
    variables = {"OPENAI_BASE_URL": f"{upstream}/v1", "OPENAI_API_KEY": workload.KEY}
    with tempfile.TemporaryDirectory() as name:
        commands = {}
        for way, (mark, recording, replaying) in ways.items():
            folder = Path(name, mark)
            folder.mkdir()
            (folder / "test_answers.py").write_text(TEST.replace("MARK", mark))
            _run(["pytest", "-q", *recording], folder, variables)
            commands[way] = (["pytest", "-q", *recording, *replaying], folder, variables)
        runs = [{way: _milliseconds(*command) for way, command in commands.items()} for _ in range(rounds)]
    report_medians(f"replay a pytest suite of {TESTS} tests, whole process", "ms", runs)


def capture(upstream, rounds):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "playhead.toml").write_text(f'[upstreams.openai]\nurl = "{upstream}"\nhosts = ["model.invalid"]')

        def call(way, mode):
            options = ["--capture" if way == "captured" else "--no-capture", "--cassette=calls", f"--mode={mode}"]
            return float(_run(["playhead", "run", *options, "--", sys.executable, "-c", CALLER, way], folder))

        call("base", "auto")
        runs = [
            {"base URL": call("base", "replay"), "captured, over TLS": call("captured", "replay")}
            for _ in range(rounds)
        ]
    report_medians("a replayed call under `playhead run`, as the app waits for it", "µs", runs)


def _milliseconds(*command):
    started = time.perf_counter()
    _run(*command)
    return (time.perf_counter() - started) * 1000


def _run(command, folder=None, variables=None):
    environment = os.environ | {"PYTHONPATH": str(servers.REPOSITORY), "CI": ""} | (variables or {})
    both_cores = ["taskset", "-c", f"{servers.SERVER_CORE},{servers.LOAD_CORE}"]
    done = subprocess.run([*both_cores, *command], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
