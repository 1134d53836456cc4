"""Asks one framework for a ticket three times, in each of its ways, and prints what it parsed."""

import json
import sys

from pydantic import BaseModel

QUESTIONS = ("good", "noisy", "bad")


class Ticket(BaseModel):
    """A support ticket."""

    category: str
    priority: int
    note: str = ""


def on_langchain():
    from langchain_anthropic import ChatAnthropic
    from langchain_openai import ChatOpenAI

    models = {
        "chat": ChatOpenAI(model="fake-model"),
        "responses": ChatOpenAI(model="fake-model", use_responses_api=True),
        "anthropic": ChatAnthropic(model="fake-model", max_tokens=100),
    }
    for name, model in models.items():
        for method in ("function_calling", "json_schema"):
            yield f"{name} {method}", model.with_structured_output(Ticket, method=method).invoke


def on_instructor():
    import anthropic
    import instructor
    import openai

    clients = {
        "chat": instructor.from_openai(openai.OpenAI()),
        "responses": instructor.from_openai(openai.OpenAI(), mode=instructor.Mode.RESPONSES_TOOLS),
        "anthropic": instructor.from_anthropic(anthropic.Anthropic()),
    }
    for name, client in clients.items():

        def ask(question, client=client):
            messages = [{"role": "user", "content": question}]
            return client.create(model="fake-model", max_tokens=100, messages=messages, response_model=Ticket)

        yield name, ask


def on_pydantic_ai():
    from pydantic_ai import Agent

    for name in ("openai-chat", "openai-responses", "anthropic"):
        agent = Agent(f"{name}:fake-model", output_type=Ticket)
        yield name, lambda question, agent=agent: agent.run_sync(question).output


ways = {"langchain": on_langchain, "instructor": on_instructor, "pydantic-ai": on_pydantic_ai}[sys.argv[1]]
print(json.dumps({name: [ask(f"Ticket: {each}").model_dump() for each in QUESTIONS] for name, ask in ways()}))
