import asyncio

import bookings
from pydantic_ai import Agent


async def main():
    tools = [bookings.book, bookings.cancel]
    agent = Agent("openai-responses:fake-model", instructions=bookings.INSTRUCTIONS, tools=tools)
    first = await agent.run(bookings.QUESTIONS[0])
    async with agent.run_stream(bookings.QUESTIONS[1], message_history=first.all_messages()) as second:
        bookings.report([first.output, await second.get_output()])


asyncio.run(main())
