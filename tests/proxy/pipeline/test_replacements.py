"""Recording again: what stays, what is replaced, and what is never recorded."""

import uuid

import openai
import pytest

import playhead
from tests.support.dialects import Say
from tests.support.project import chat_body
from tests.support.provider import Raw


@pytest.fixture
def block(project, provider, monkeypatch):
    monkeypatch.chdir(project.folder)
    return lambda mode: playhead.use_cassette("c", mode=mode, upstreams={"openai": provider.url})


def contents(project):
    return {take.name: take.read_text() for take in project.takes()}


def test_a_chain_of_provider_ids_stays_while_the_words_do_and_is_replaced_whole(project, provider, block):
    def talk(mode, ending):
        provider.reset()
        provider.queue(Say(calls=[("book", "{}")]), ending)
        with block(mode):
            responses = openai.OpenAI(api_key="test").responses
            first = responses.create(model="m", input="Book", tools=[{"type": "function", "name": "book"}])
            result = {"type": "function_call_output", "call_id": first.output[0].call_id, "output": "ok"}
            return responses.create(model="m", input=[result], previous_response_id=first.id).output_text

    talk("record", "Booked.")
    before = contents(project)
    for _ in range(2):
        talk("record", "Booked.")
        assert contents(project) == before

    talk("record", "Done.")
    assert (len(project.takes()), talk("replay", "")) == (2, "Done.")


def test_so_does_a_take_with_volatile_values(project, provider, block):
    project.settings('match.volatile = ["uuid"]')

    def ask(mode, word):
        provider.reply = lambda seen: f"{word} {seen.last_message}"
        with block(mode):
            reply = openai.OpenAI(api_key="test").chat.completions.create(**chat_body(str(uuid.uuid4())))
        return reply.choices[0].message.content.split()[0]

    ask("record", "Old")
    before = contents(project)
    ask("record", "Old")
    assert contents(project) == before

    ask("record", "New")
    assert (len(project.takes()), ask("replay", "")) == (1, "New")


def test_an_error_with_a_200_is_not_recorded_but_a_failed_job_is(project, provider):
    server = project.serve("--cassette", "c")
    provider.queue(Raw.json({"error": {"message": "Overloaded."}}), Raw.json({"id": "job_1", "error": {"code": 1}}))

    failed = server.request("POST", "/openai/v1/embeddings", json={"input": "Hi"})
    assert (failed.json(), project.takes()) == ({"error": {"message": "Overloaded."}}, [])
    server.request("GET", "/openai/v1/fine_tuning/jobs/job_1")
    assert [row["outcome"] for row in project.rows()] == ["upstream_error", "ok"]
    assert len(project.takes()) == 1
