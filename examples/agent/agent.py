"""An agent that books restaurant tables, on the OpenAI Agents SDK. It knows nothing of Playhead."""

import sys
import uuid
from dataclasses import dataclass
from datetime import date
from urllib.parse import quote

import httpx
from agents import Agent, ModelSettings, RunConfig, RunContextWrapper, Runner, function_tool

INSTRUCTIONS = "You book restaurant tables. Today is {today}. Keep your answers short."
DIRECTORY = "https://restaurants.invalid"


@dataclass
class Booking:
    restaurant: str
    day: str
    address: str


Bookings = dict[str, Booking]


@function_tool
async def book_table(run: RunContextWrapper[Bookings], restaurant: str, day: str) -> str:
    """Book a table at one restaurant, on a day written as YYYY-MM-DD."""
    async with httpx.AsyncClient(base_url=DIRECTORY) as directory:
        listing = await directory.get(f"/{quote(restaurant.lower(), safe='')}.json")
    if listing.status_code == 404:
        return "There is no such restaurant."
    address = listing.raise_for_status().json()["address"]
    booking_id = str(uuid.uuid4())
    run.context[booking_id] = Booking(restaurant, day, address)
    return f"Booked {restaurant}. The booking_id is {booking_id}."


@function_tool
async def cancel_booking(run: RunContextWrapper[Bookings], booking_id: str) -> str:
    """Cancel a booking."""
    booking = run.context.pop(booking_id, None)
    return f"Cancelled {booking.restaurant}." if booking else "There is no such booking."


class Chat:
    """One guest's conversation, and the bookings that it has made."""

    def __init__(self, model: str = "smollm2-tools") -> None:
        self.bookings: Bookings = {}
        self._history = []
        self._agent = Agent(
            name="Bookings",
            instructions=INSTRUCTIONS.format(today=date.today()),
            model=model,
            model_settings=ModelSettings(temperature=0),
            tools=[book_table, cancel_booking],
        )

    def say(self, text: str) -> str:
        """The agent's answer, once it has called the tools that it needs."""
        messages = [*self._history, {"role": "user", "content": text}]
        config = RunConfig(tracing_disabled=True)
        result = Runner.run_sync(self._agent, messages, context=self.bookings, run_config=config)
        self._history = result.to_input_list()
        return result.final_output


if __name__ == "__main__":
    chat = Chat()
    for line in sys.stdin:
        print(chat.say(line.strip()))
