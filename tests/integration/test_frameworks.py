"""Agents on real frameworks are recorded today, and replay tomorrow with two lines of settings.

Each makes two bookings at once, and then cancels one by its fresh id. Its second turn is streamed.
"""

import json
import re
from pathlib import Path

import pytest

from tests.support.dialects import Say

APPS = Path(__file__).parent / "apps"


def model(seen):
    text = seen.body.decode()
    day = re.search(r"Today is ([\d-]+)", text)[1]
    booked = re.search(r"Booked Roma as ([\w-]+)", text)
    if not booked:
        return Say(calls=[("book", json.dumps({"restaurant": name, "day": day})) for name in ("Roma", "Kyoto")])
    if "Cancel Roma" not in text:
        return f"Both are booked for {day}."
    if "Cancelled." not in text:
        return Say(calls=[("cancel", json.dumps({"booking_id": booked[1]}))])
    return f"I cancelled {booked[1]}."


@pytest.mark.parametrize("app", ["on_openai_agents.py", "on_pydantic_ai.py", "on_langgraph.py"])
def test_an_agent_replays_a_day_later_with_that_days_values(project, provider, tomorrow, app):
    provider.reply = model
    command = ("--", "python", str(APPS / app))
    recorded = project.playhead("run", "--mode", "auto", *command, code=0).json
    project.settings('[match]\nvolatile = ["uuid", "date"]')

    replayed = project.playhead("run", "--mode", "replay", *command, env=tomorrow, code=0).json

    today = replayed["today"]
    roma = replayed["made"]["Roma"]["id"]
    assert today > recorded["today"]
    assert roma != recorded["made"]["Roma"]["id"]
    assert [booking["day"] for booking in replayed["made"].values()] == [today, today]
    assert replayed["cancelled"] == [roma]
    assert replayed["answers"] == [f"Both are booked for {today}.", f"I cancelled {roma}."]
    assert len(provider.requests) == len(project.takes()) == 4
