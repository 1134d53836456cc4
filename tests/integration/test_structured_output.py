"""A framework's structured output is checked, whether it is text or a tool call, and its fallback parses."""

import json
import re
from pathlib import Path

import pytest

from tests.support.dialects import Say

APP = Path(__file__).parent / "apps/structured_output.py"
GOOD = {"category": "bug", "priority": 1}
SAID = {
    "good": GOOD | {"note": ""},
    "noisy": GOOD | {"note": "Refund them."},
    "bad": {"category": "refund", "priority": 9, "note": ""},
}
FALLBACK = {"category": "other", "priority": 2}


def model(seen):
    value = json.dumps(SAID[re.search(r"Ticket: (\w+)", seen.body.decode())[1]])
    tools = [tool.get("function", tool)["name"] for tool in seen.json.get("tools", [])]
    return Say(calls=[(tools[0], value)]) if tools else value


@pytest.mark.parametrize(("framework", "ways"), [("langchain", 6), ("instructor", 3), ("pydantic-ai", 3)])
def test_an_undeclared_field_is_dropped_and_a_bad_value_is_replaced(project, provider, framework, ways):
    provider.reply = model
    project.settings("""
        [contracts.ticket]
        allow = { category = ["bug", "other"], priority = [1, 2] }
        fallback = { category = "other", priority = 2 }
        match.model = "fake-model"
    """)

    parsed = project.playhead("run", "--mode", "auto", "--", "python", str(APP), framework, code=0).json

    expected = [ticket | {"note": ""} for ticket in (GOOD, GOOD, FALLBACK)]
    assert list(parsed.values()) == [expected] * ways, parsed
    assert len(provider.requests) == 3 * ways
