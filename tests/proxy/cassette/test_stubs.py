"""Hand-written replies."""

import json

import anthropic
import openai
import pytest

import playhead
from playhead.wire import api_for
from playhead.wire.replies import parse_reply
from tests.support.clients import ASKERS, anthropic_client, openai_client
from tests.support.conversations import BUILDERS, Step, Talk
from tests.support.project import chat_body, said

STUBS = """
    [[stub]]
    when = "Oslo"
    text = "No trains today."

    [[stub]]
    when = "Bergen"
    calls = [{ name = "mark_as_read", arguments = { max = "1" } }, { name = "mark_as_read" }]

    [[stub]]
    when = "Narvik"
    text = "It is a long"
    finish = "length"

    [[stub]]
    when = "Bodø"
    status = 429
    times = 1

    [[stub]]
    when = "Molde"
    finish = "refusal"
"""
both_ways = pytest.mark.parametrize("stream", [False, True])


@pytest.fixture(scope="module")
def server(module_project):
    module_project.settings('[contracts.yes]\none_of = ["Yes."]\nfallback = "Yes."')
    module_project.write("cassettes/c/stubs.toml", STUBS)
    return module_project.serve("--cassette", "c")


@both_ways
@pytest.mark.parametrize("api", ASKERS)
def test_each_official_sdk_reads_a_stubbed_text(server, api, stream):
    assert ASKERS[api](server.url, "To Oslo, please", stream) == "No trains today."


@both_ways
@pytest.mark.parametrize("api", BUILDERS)
def test_calls_and_finishes_on_every_api(server, api, stream):
    def first_choice(talk):
        path, body = talk.request(api, stream)
        response = server.request("POST", path, json=body)
        assert response.headers["x-playhead-source"] == "stub"
        return parse_reply(api_for("POST", path.partition("?")[0]), response.content, stream).reply.first

    results = Step([("a", "mark_as_read", {}, "Oslo"), ("b", "mark_as_read", {}, "ok")], user="Narvik")
    calls = first_choice(Talk("Oslo", user="Bergen")).calls

    assert [json.loads(call.arguments.text) for call in calls] == [{"max": "1"}, {}]
    assert first_choice(Talk(steps=[Step([], user="Narvik")])).signal == "truncated"
    assert first_choice(Talk(user="Bergen", steps=[results])).text


def test_sdks_read_stubbed_calls_and_refusals_from_a_stream(server):
    with openai_client(server.url).responses.stream(model="m", input="Bergen") as events:
        items = events.get_final_response().output
    with anthropic_client(server.url).messages.stream(**chat_body("Bergen"), max_tokens=9) as events:
        blocks = events.get_final_message().content

    assert [json.loads(item.arguments) for item in items] == [block.input for block in blocks] == [{"max": "1"}, {}]
    assert len({item.call_id for item in items} | {block.id for block in blocks}) == 4
    assert openai_client(server.url).chat.completions.create(**chat_body("Molde")).choices[0].message.refusal


def test_an_error_is_raised_as_the_provider_s_and_only_as_often_as_it_says(server):
    with pytest.raises(anthropic.RateLimitError):
        anthropic_client(f"{server.url}/run/a").with_options(max_retries=0).messages.create(
            **chat_body("Bodø"), max_tokens=9
        )

    assert [server.chat("Bodø", prefix="/run/b").status_code for _ in range(2)] == [429, 200]


def test_a_stub_passes_through_the_contract(server):
    assert said(server.chat("Oslo", prefix="/contract/yes")) == "Yes."


def test_a_stub_beats_a_take_survives_recording_and_is_ignored_live(project, provider):
    project.serve("--cassette", "c").chat("Oslo")
    project.write("cassettes/c/stubs.toml", STUBS)

    answers = [
        said(project.serve("--cassette", "c", "--mode", mode).chat("Oslo")) for mode in ("replay", "record", "live")
    ]

    assert answers == ["No trains today.", "No trains today.", "Hello."]
    assert len(project.takes()) == 1


@pytest.mark.parametrize(
    ("table", "problem"),
    [
        ('when = "a"', "nothing to say"),
        ('txt = "a"', "Did you mean `text`?"),
        ('finish = "long"', "Use one of"),
        ('status = 500\ncalls = [{ name = "a" }]', "an error has no `calls`"),
        ('calls = [{ name = "a", arguments = { b = nan } }]', "cannot be written as JSON"),
    ],
)
def test_a_stub_that_cannot_be_rendered_is_an_error_at_start(project, table, problem):
    project.write("cassettes/c/stubs.toml", f'[[stub]]\ntext = "Fine."\n[[stub]]\n{table}')

    message = project.playhead("serve", "--cassette", "c", code=2).stderr

    assert "stubs.toml: stub 2" in message
    assert problem in message


def test_a_block_stubs_in_code_and_shows_each_call(project, provider, monkeypatch):
    monkeypatch.chdir(project.folder)
    tools = [{"type": "function", "function": {"name": "book"}}]
    with playhead.use_cassette("c", mode="replay", upstreams={"openai": provider.url}) as recording:
        playhead.stub(when="Oslo", calls=[{"name": "book", "arguments": {"city": "Oslo"}}])
        recording.stub(text="Anything else.")
        completions = openai.OpenAI().chat.completions
        completions.create(**chat_body("Oslo", tools=tools))

        assert completions.create(**chat_body()).choices[0].message.content == "Anything else."
    assert recording.calls == [{"name": "book", "arguments": {"city": "Oslo"}}]
    with pytest.raises(playhead.PlayheadError, match="needs a cassette"):
        playhead.stub(text="Too late.")
