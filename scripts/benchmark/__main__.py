"""Prints one Markdown table. Contenders take turns, and each figure is the median of its rounds."""

import argparse
import os
import tempfile
from pathlib import Path

from scripts.benchmark import calls, first_token, gate_memory, scale, servers, suites
from scripts.benchmark.table import HEADING

PARTS = {
    "small": calls.small,
    "agent": calls.agent,
    "large": scale.large,
    "streams": scale.streams,
    "miss": scale.miss,
    "first-token": first_token.measure,
    "gate": suites.gate,
    "gate-memory": gate_memory.measure,
    "pytest": suites.pytest_suite,
    "capture": suites.capture,
}

parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"some of: {', '.join(PARTS)}; by default all")
parser.add_argument("--rounds", type=int, default=5)
options = parser.parse_args()
if unknown := set(options.parts) - PARTS.keys():
    parser.error(f"there is no part {min(unknown)}")
os.sched_setaffinity(0, {int(servers.LOAD_CORE)})
print(HEADING)
with tempfile.TemporaryDirectory() as scratch, servers.bare(Path(scratch), core=servers.LOAD_CORE) as provider:
    for part in options.parts or PARTS:
        PARTS[part](provider.url, options.rounds)
