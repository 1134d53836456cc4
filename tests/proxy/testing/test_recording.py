import os
from pathlib import Path

import openai
import pytest

import playhead


@pytest.fixture(autouse=True)
def _in_project(project, provider, monkeypatch):
    monkeypatch.chdir(project.folder)
    project.settings(f'upstreams.openai.url = "{provider.url}"')


def ask(client, text):
    return client.responses.create(model="m", input=text).output_text


def test_a_block_records_and_a_later_one_replays_with_the_same_client(provider):
    with playhead.use_cassette("greeting"):
        client = openai.OpenAI()
        ask(client, "Hi")
    provider.stop()

    with playhead.use_cassette("greeting", mode="replay") as recording:
        assert ask(client, "Hi") == "Hello."

    assert [exchange.source for exchange in recording.exchanges] == ["replay"]
    assert "OPENAI_BASE_URL" not in os.environ


async def test_it_serves_code_that_is_already_in_an_event_loop():
    with playhead.use_cassette("notebook"):
        async with openai.AsyncOpenAI() as client:
            assert (await client.responses.create(model="m", input="Hi")).output_text == "Hello."


def test_a_swallowed_miss_is_raised_at_the_end():
    with (
        pytest.raises(playhead.CassetteMissError, match="does not exist"),
        playhead.use_cassette("nothing", mode="replay"),
        pytest.raises(openai.BadRequestError),
    ):
        ask(openai.OpenAI(), "Hi")


def test_blocks_nest(project):
    with playhead.use_cassette("outer"):
        with playhead.use_cassette("inner"):
            ask(openai.OpenAI(), "one")
        ask(openai.OpenAI(), "two")

    assert [take.parent.name for take in project.takes()] == ["inner", "outer"]


def test_a_block_that_raises_replaces_nothing(provider):
    def record_and_fail():
        with playhead.use_cassette("greeting", mode="record"):
            raise LookupError(ask(openai.OpenAI(api_key="test"), "Hi"))

    with playhead.use_cassette("greeting"):
        ask(openai.OpenAI(), "Hi")
    provider.reply = "Worse."
    with pytest.raises(LookupError, match="Worse"):
        record_and_fail()

    with playhead.use_cassette("greeting"):
        assert ask(openai.OpenAI(), "Hi") == "Hello."


@pytest.mark.parametrize(("name", "mode", "message"), [("../out", None, "cannot name"), ("ok", "replya", "Use one of")])
def test_bad_arguments_are_refused_before_the_block(name, mode, message):
    with pytest.raises(playhead.PlayheadError, match=message), playhead.use_cassette(name, mode=mode):
        pytest.fail("the block ran")


def test_every_public_name_loads():
    assert [getattr(playhead, name).__name__ for name in playhead.__all__] == playhead.__all__


async def test_a_decorated_coroutine_runs_inside_its_cassette(project, provider):
    @playhead.use_cassette(Path("decorated"))
    async def greet():
        async with openai.AsyncOpenAI() as client:
            return (await client.responses.create(model="m", input="Hi")).output_text

    assert [await greet(), await greet()] == ["Hello."] * 2
    async with playhead.use_cassette("decorated", mode="replay"):
        assert ask(openai.OpenAI(), "Hi") == "Hello."
    assert len(provider.requests) == 1


def test_what_would_run_after_the_block_cannot_be_decorated():
    def later():
        yield

    with pytest.raises(playhead.PlayheadError, match="generator"):
        playhead.use_cassette("c")(later)
