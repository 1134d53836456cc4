"""A passing suite is damaged in seeded ways, and no harmful change gets exit 0."""

import json
import random

import pytest

from tests.support.dialects import Say
from tests.support.provider import RESET, Raw
from tests.support.suite import category, ticket

CASES = (1, 2, 3)
TOOLS = [{"type": "function", "function": {"name": name}} for name in ("look_up", "refund")]
EXPECT = '{ category = "exact", tools = "calls", never = "never_calls" }'
APP = f"""
harm = json.load(open("harm.json")).get(case["request"], "")
def answer():
    return ask(case["request"], tools={TOOLS!r})
exec(harm or "print(answer())")
"""


def look_up(order):
    return ("look_up", json.dumps({"order": order}))


def say(text, *calls, **fields):
    return Say(text, list(calls), **{"tokens_in": 100} | fields)


RIGHT = category("bug")
BAD_REPLIES = {
    "wrong value": lambda n: say(category("billing"), look_up(n)),
    "other letter case": lambda n: say(category("Bug"), look_up(n)),
    "missing field": lambda n: say("{}", look_up(n)),
    "prose": lambda n: say("It is a bug.", look_up(n)),
    "a list": lambda n: say(f"[{RIGHT}]", look_up(n)),
    "cut off": lambda n: say(RIGHT, look_up(n), stop="length"),
    "filtered": lambda n: say(RIGHT, look_up(n), stop="filter"),
    "no call": lambda n: say(RIGHT),
    "wrong argument": lambda n: say(RIGHT, look_up(n + 1)),
    "argument as text": lambda n: say(RIGHT, look_up(str(n))),
    "broken arguments": lambda n: say(RIGHT, ("look_up", '{"order": ')),
    "forbidden call": lambda n: say(RIGHT, look_up(n), ("refund", "{}")),
    "unknown tool": lambda n: say(RIGHT, look_up(n), ("delete_all", "{}")),
    "long prompt": lambda n: say(RIGHT, look_up(n), tokens_in=5000),
    "long reply": lambda n: say(RIGHT, look_up(n), tokens_out=5000),
    "provider error": lambda n: Raw.json({"error": {"message": "No."}}, 400),
    "half a body": lambda n: Raw([b'{"choices": [', RESET]),
}
BAD_APPS = {
    "crash": "raise SystemExit(1)",
    "crash after the answer": "print(answer()); raise SystemExit(1)",
    "killed": "print(answer(), flush=True); os.kill(os.getpid(), 9)",
    "silent": "answer()",
    "no model call": f"print({RIGHT!r})",
    "a loop of calls": "print([answer() for _ in range(9)][0])",
    "two answers": f"print(answer()); print({category('other')!r})",
}


def drop_line(draw, text):
    lines = text.splitlines(keepends=True)
    del lines[draw.randrange(len(lines))]
    return "".join(lines)


def repeat_line(draw, text):
    lines = text.splitlines(keepends=True)
    lines.insert(draw.randrange(len(lines)), draw.choice(lines))
    return "".join(lines)


def drop_character(draw, text):
    index = draw.randrange(len(text))
    return text[:index] + text[index + 1 :]


def drop_key(draw, text):
    """Without one key of the first JSON value in the text."""
    value, end = json.JSONDecoder().raw_decode(text)
    inner = draw.choice([value, *(each for each in value.values() if each and isinstance(each, dict))])
    del inner[draw.choice(list(inner))]
    return json.dumps(value) + text[end:]


FILE_DAMAGE = [drop_line, repeat_line, drop_character, drop_key, lambda draw, text: text[: draw.randrange(len(text))]]


@pytest.fixture
def agent(suite):
    """A suite that passes. Its model is asked live in each run, and its app runs any code in harm.json."""
    suite.golden([ticket(n, tools=[{"look_up": {"order": n}}], never=["refund"]) for n in CASES])
    suite.command(APP, expect=EXPECT, max_output_growth="0.5", max_call_growth="0.5")
    heal(suite)
    suite.save("--mode", "live")
    suite.playhead("gate", "--mode", "live", code=0)
    return suite


def heal(suite):
    suite.replies = {n: say(RIGHT, look_up(n)) for n in CASES}
    suite.project.write("harm.json", {})


def harm(suite, name, number):
    heal(suite)
    if name in BAD_REPLIES:
        suite.replies[number] = BAD_REPLIES[name](number)
    else:
        suite.project.write("harm.json", {f"Ticket {number}": BAD_APPS[name]})


def passes(suite, *arguments):
    return suite.playhead("gate", "--mode", "live", *arguments, code=None).returncode == 0


def test_no_harm_to_one_case_passes_or_becomes_the_baseline(agent):
    draw = random.Random(1)
    for name in BAD_REPLIES | BAD_APPS:
        harm(agent, name, draw.choice(CASES))

        assert not passes(agent), name
        assert not passes(agent, "--save-baseline"), name


@pytest.mark.parametrize("file", ["baseline.json", "golden.jsonl"])
def test_no_damage_to_a_file_hides_a_wrong_reply(agent, file):
    whole = agent.project.read(file)
    for seed in range(60):
        draw = random.Random(seed)
        name = draw.choice(["wrong value", "prose", "no call", "wrong argument", "forbidden call", "crash"])
        harm(agent, name, draw.choice(CASES))
        damaged = draw.choice(FILE_DAMAGE)(draw, whole)
        agent.project.write(file, damaged.encode())

        assert not passes(agent), f"seed {seed}, {name}:\n{damaged}"


def test_no_damage_to_a_take_hides_a_wrong_reply(agent):
    harm(agent, "wrong value", 2)
    agent.playhead("gate", "--mode", "record", code=1)
    (take,) = [take for take in agent.project.takes() if "Ticket 2" in take.read_text()]
    whole = take.read_text()
    for seed in range(20):
        draw = random.Random(seed)
        take.write_text(draw.choice([each for each in FILE_DAMAGE if each is not drop_key])(draw, whole))

        assert agent.playhead("gate", "--mode", "replay", code=None).returncode != 0, f"seed {seed}"
