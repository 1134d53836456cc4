"""The gate's peak memory over a suite of agent cases, in each mode.

A case is an agent's conversation, which is sent again whole on every turn. The agent's own memory is not counted.
"""

import http.client
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from scripts.benchmark import agent, servers, workload
from scripts.benchmark.table import report

TURNS = 20
SETTINGS = """
[suites.agent]
golden = "golden.jsonl"
function = "scripts.benchmark.gate_memory:answer"
expect = ["is_done"]
"""
STEPS = {
    "auto": ["--mode=auto", "--save-baseline"],
    "replay": ["--mode=replay"],
    "record": ["--mode=record"],
    "--plan": ["--plan", "--mode=record"],
}
# The gate prints its own peak, since the one that its parent is told covers the agent's processes too.
GATE = """
import atexit, re, sys
from playhead_console.cli import main
atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]))
main(["gate", *sys.argv[1:]])
"""


def answer(case):
    """The agent under test."""
    base = urlsplit(os.environ["OPENAI_BASE_URL"])
    connection = http.client.HTTPConnection(base.netloc)
    for body in agent.conversation(case["turns"], case["seed"]):
        connection.request("POST", f"{base.path}/chat/completions", body, {"Content-Type": "application/json"})
        connection.getresponse().read()
    connection.close()
    return {"is_done": True}


def _peaks(cases, upstream):
    """Mebibytes for each step."""
    paths = os.pathsep.join(filter(None, [str(servers.REPOSITORY), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {
        "PYTHONPATH": paths,
        "PLAYHEAD_UPSTREAM_OPENAI": upstream,
        "OPENAI_API_KEY": workload.KEY,
    }
    rows = [{"id": f"case-{seed}", "seed": seed, "turns": TURNS, "is_done": True} for seed in range(cases)]
    figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "playhead.toml").write_text(SETTINGS)
        Path(scratch, "golden.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        for step, options in STEPS.items():
            command = [sys.executable, "-c", GATE, *options]
            done = subprocess.run(command, cwd=scratch, env=environment, capture_output=True, text=True, check=False)
            assert done.returncode == 0, done.stdout + done.stderr
            figures[step] = int(done.stdout.split()[-1]) / 1024
    return figures


def measure(upstream, _rounds):
    for cases in (40, 400):
        report(f"the gate's peak memory, {cases} cases of {TURNS} turns", "MiB", _peaks(cases, upstream))
