"""An agent's long conversation, which is sent again whole on every turn."""

import json
import random

from scripts.benchmark import workload

TOOLS = 40
_WORDS = ("order", "refund", "parcel", "invoice", "stock", "basket", "coupon", "review", "supplier", "delivery")


def conversation(turns=200, seed=0, result_bytes=2000):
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
            {
                "role": "tool",
                "tool_call_id": call_id,
                "content": (_customers if turn % 2 else _code)(chance, result_bytes),
            },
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


def _code(chance, size):
    source = ""
    while len(source) < size:
        outer, inner = chance.sample(_WORDS, 2)
        source += (
            f"def total_{inner}_{chance.randrange(10_000)}({outer}, limit={chance.randrange(500)}):\n"
            f'    rows = [row for row in {outer}.rows if row["kind"] == "{inner}"]\n'
            "    return sum(row.amount for row in rows[:limit])\n\n"
        )
    return source


def _customers(chance, size):
    rows = []
    while len(json.dumps(rows)) < size:
        number = chance.randrange(100_000)
        note = f"Asked about the {chance.choice(_WORDS)}, and is waiting for an answer."
        rows.append({"id": number, "email": f"customer{number}@example.com", "status": "open", "note": note})
    return json.dumps(rows)
