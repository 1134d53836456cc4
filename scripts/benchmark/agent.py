"""Server CPU for each request of an agent's long conversation, which is sent again whole on every turn.

Prints one Markdown table. Each server is fresh and sees each request once, and each figure is the median of its rounds.
"""

import argparse
import json
import os
import random
import sys
import tempfile
from pathlib import Path
from statistics import median

from scripts.benchmark import servers, workload
from scripts.benchmark.table import HEADING, report

TOOLS, RESULT_BYTES = 40, 2000
SETTINGS = {"Playhead": "", "Playhead, masking": 'privacy.mask = ["email", "phone", "iban", "card"]'}
_WORDS = ("order", "refund", "parcel", "invoice", "stock", "basket", "coupon", "review", "supplier", "delivery")


def conversation(turns=200, seed=0):
    """The body of each request. A turn adds a tool call, its result and a line from the user."""
    chance = random.Random(seed)
    tools = [_tool(number) for number in range(TOOLS)]
    messages = [{"role": "system", "content": workload.SYSTEM}, {"role": "user", "content": workload.question(seed)}]
    for turn in range(turns):
        call_id = f"call_{chance.getrandbits(96):024x}"
        name = chance.choice(tools)["function"]["name"]
        arguments = json.dumps({"query": " ".join(chance.sample(_WORDS, 2)), "limit": turn + 1})
        call = {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}
        messages += [
            {"role": "assistant", "content": None, "tool_calls": [call]},
            {"role": "tool", "tool_call_id": call_id, "content": _customers(chance) if turn % 2 else _code(chance)},
            {"role": "user", "content": f"Thanks. For step {turn + 1}, now check the {chance.choice(_WORDS)}."},
        ]
        yield json.dumps({"model": "gpt-4o-mini", "messages": messages, "tools": tools}).encode()


def _tool(number):
    subject = _WORDS[number % len(_WORDS)]
    properties = {
        "query": {"type": "string", "description": f"Words to look for in each {subject}."},
        "limit": {"type": "integer", "description": "The most rows to return."},
    }
    function = {
        "name": f"find_{subject}_{number}",
        "description": f"Search the shop's records for a {subject}, and return the rows that match, newest first.",
        "parameters": {"type": "object", "properties": properties, "required": ["query", "limit"]},
    }
    return {"type": "function", "function": function}


def _code(chance):
    source = ""
    while len(source) < RESULT_BYTES:
        outer, inner = chance.sample(_WORDS, 2)
        source += (
            f"def total_{inner}_{chance.randrange(10_000)}({outer}, limit={chance.randrange(500)}):\n"
            f'    rows = [row for row in {outer}.rows if row["kind"] == "{inner}"]\n'
            "    return sum(row.amount for row in rows[:limit])\n\n"
        )
    return source


def _customers(chance):
    rows = []
    while len(json.dumps(rows)) < RESULT_BYTES:
        number = chance.randrange(100_000)
        note = f"Asked about the {chance.choice(_WORDS)}, and is waiting for an answer."
        rows.append({"id": number, "email": f"customer{number}@example.com", "status": "open", "note": note})
    return json.dumps(rows)


def measure(bodies, upstream):
    """One round: microseconds of CPU for each request, by work and then by contender."""
    figures = {"record": {}, "replay": {}}
    with tempfile.TemporaryDirectory() as scratch:
        for work, forward_to in (("record", [upstream]), ("replay", [])):
            with servers.bare(Path(scratch), *forward_to, "--parse") as server:
                figures[work]["bare aiohttp"] = server.play(bodies)
    for name, settings in SETTINGS.items():
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "playhead.toml").write_text(settings)
            for work, mode in (("record", "auto"), ("replay", "replay")):
                with servers.playhead(Path(scratch), upstream, f"--mode={mode}", "--cassette=agent") as server:
                    figures[work][name] = server.play(bodies, prefix="/run/agent")
    return figures


def main():
    parser = argparse.ArgumentParser(prog="python -m scripts.benchmark.agent", description=__doc__)
    parser.add_argument("--checkout", type=Path, default=servers.REPOSITORY, help="the checkout to time; this one")
    parser.add_argument("--turns", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    packages = [options.checkout.resolve() / name for name in ("proxy", "gate", "console")]
    if not all(folder.is_dir() for folder in packages):
        parser.error(f"{options.checkout} is not a checkout of Playhead. Name the folder that holds proxy/.")
    os.environ["PYTHONPATH"] = os.pathsep.join(map(str, packages))
    os.sched_setaffinity(0, {int(servers.LOAD_CORE)})

    bodies = list(conversation(options.turns))
    print(f"{options.checkout}: {len(bodies)} turns, up to {len(bodies[-1]) / 1e6:.2f} MB", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch, servers.bare(Path(scratch), core=servers.LOAD_CORE) as provider:
        rounds = [measure(bodies, provider.url) for _ in range(options.rounds)]
    print(HEADING)
    for work, names in rounds[0].items():
        figures = {name: median(each[work][name] for each in rounds) for name in names}
        report(f"{work} an agent's {len(bodies)} turns, CPU per request", "µs", figures)


if __name__ == "__main__":
    main()
