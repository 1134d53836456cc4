"""Calls that race each other get the same replies in every run."""

import itertools

from tests.support.ask_script import ASK_SCRIPT
from tests.support.dialects import Say
from tests.support.load import sized

AGENT = """
from concurrent.futures import ThreadPoolExecutor
from ask import ask

messages = [{"role": "user", "content": "Go"}]
tools = [{"type": "function", "function": {"name": "step"}}]
while calls := (said := ask(messages, tools=tools)).get("tool_calls"):
    messages += [said, {"role": "tool", "tool_call_id": calls[0]["id"], "content": "done"}]
print(len(messages), said["content"])

with ThreadPoolExecutor(50) as pool:
    replies = [reply["content"] for reply in pool.map(ask, [f"q{n}" for n in range(40)] + ["same"] * 10)]
print(replies[:40], sorted(replies[40:]))
"""


def test_a_tool_loop_and_fifty_concurrent_calls_replay_the_same_every_time(project, provider, report):
    counter, runs = itertools.count(), sized(3, 20)

    def reply(seen):
        steps = sum(message["role"] == "tool" for message in seen.json["messages"])
        if "tools" in seen.json and steps < 3:
            return Say(calls=[("step", f'{{"n": {steps}}}')])
        return f"reply {next(counter)}"

    provider.reply = reply
    project.write("ask.py", ASK_SCRIPT)
    project.write("agent.py", AGENT)
    recorded = project.playhead("run", "python", "agent.py", code=0).stdout
    provider.stop()

    replays = {project.playhead("run", "--mode", "replay", "python", "agent.py", code=0).stdout for _ in range(runs)}

    assert replays == {recorded}
    assert recorded.startswith("7 reply 0")
    report(f"{runs} replays")
