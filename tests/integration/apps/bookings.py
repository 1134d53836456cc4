"""The tools, the prompt and the script that the three agents share. None of them knows of Playhead."""

import json
import uuid
from datetime import date

INSTRUCTIONS = f"You book tables. Today is {date.today()}."
QUESTIONS = ["Book Roma and Kyoto for today.", "Cancel Roma."]
_made = {}
_cancelled = []


def book(restaurant: str, day: str) -> str:
    """Book a table."""
    booking_id = str(uuid.uuid4())
    _made[restaurant] = {"id": booking_id, "day": day}
    return f"Booked {restaurant} as {booking_id}."


def cancel(booking_id: str) -> str:
    """Cancel a booking."""
    _cancelled.append(booking_id)
    return "Cancelled."


def report(answers):
    print(json.dumps({"today": str(date.today()), "made": _made, "cancelled": _cancelled, "answers": answers}))
