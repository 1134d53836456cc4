import asyncio

import bookings
from agents import Agent, Runner, function_tool


async def main():
    tools = [function_tool(bookings.book), function_tool(bookings.cancel)]
    agent = Agent(name="Bookings", instructions=bookings.INSTRUCTIONS, model="fake-model", tools=tools)
    first = await Runner.run(agent, bookings.QUESTIONS[0])
    second = Runner.run_streamed(agent, [*first.to_input_list(), {"role": "user", "content": bookings.QUESTIONS[1]}])
    async for _ in second.stream_events():
        pass
    bookings.report([first.final_output, second.final_output])


asyncio.run(main())
