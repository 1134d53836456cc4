"""After a retry, a fallback or a cleaned reply, the model is shown the conversation that the app saw."""

import json
import shutil
from functools import partial

import openai
import pytest
from google.genai.types import Part

from tests.support.clients import anthropic_client, gemini_client, openai_client
from tests.support.dialects import Say
from tests.support.project import REPOSITORY
from tests.support.provider import Raw
from tests.support.strict import StrictProvider, words

SETTINGS = """
privacy.mask = ["email"]

[contracts.ticket]
schema = { type = "object", required = ["to"], properties.to = { type = "string" } }
retries = 1
fallback = { to = "desk@example.com" }

[contracts.strict]
one_of = ["yes"]
retries = 1
tools = ["look_up"]

[contracts.flowing]
tools = ["look_up"]
stream = "flow"
retries = 1

[contracts.reader]
tools = ["look_up"]
fallback = "Sorry."
"""
QUESTIONS = ["I am a@example.com", "Two", "Again", "Again", "Mail b@example.com", "Six"]
# A good reply, a retry, two fallbacks, a cleaned reply and a good one.
SCRIPT = ['{"to":"<EMAIL_1>"}', "Bad", '{"to":"two"}', *["Bad"] * 4, '{"to":"<EMAIL_3>","x":1}', '{"to":"<EMAIL_2>"}']
ANSWERS = ["a@example.com", "two", "desk@example.com", "desk@example.com", "b@example.com", "desk@example.com"]
LAST_CONTEXT = [
    *("user: I am <EMAIL_1>", 'assistant: {"to":"<EMAIL_1>"}', "user: Two", 'assistant: {"to":"two"}'),
    *("user: Again", 'assistant: {"to":"<EMAIL_2>"}') * 2,
    *("user: Mail <EMAIL_3>", 'assistant: {"to":"<EMAIL_3>"}', "user: Six"),
]
TOOL = {"name": "look_up", "parameters": {"type": "object"}}


def final(create, open_stream, getter, stream, **fields):
    if not stream:
        return create(model="m", **fields)
    with open_stream(model="m", **fields) as events:
        return getattr(events, getter)()


def respond(base, stream=False, **fields):
    responses = openai_client(base).responses
    return final(responses.create, responses.stream, "get_final_response", stream, **fields)


def chat(base, stream):
    completions = openai_client(base).chat.completions
    tools = [{"type": "function", "function": TOOL}]
    history = []
    for question in QUESTIONS:
        history.append({"role": "user", "content": question})
        reply = final(
            completions.create, completions.stream, "get_final_completion", stream, messages=history, tools=tools
        )
        history.append(reply.choices[0].message.model_dump(include={"role", "content", "reasoning_content"}))
        yield history[-1]["content"]


def anthropic(base, stream):
    messages = anthropic_client(base).messages
    fields = {"max_tokens": 2000, "thinking": {"type": "adaptive"}}
    history = []
    for question in QUESTIONS:
        history.append({"role": "user", "content": question})
        reply = final(messages.create, messages.stream, "get_final_message", stream, messages=history, **fields)
        history.append({"role": "assistant", "content": reply.content})
        yield reply.content[-1].text


def resent(base, stream, echo=lambda item: item.model_dump(exclude_none=True)):
    history = []
    for question in QUESTIONS:
        history.append({"role": "user", "content": question})
        reply = respond(base, stream, input=history)
        history += map(echo, reply.output)
        yield reply.output_text


def chained(base, stream):
    state = {}
    for question in QUESTIONS:
        reply = respond(base, stream, input=question, **state)
        state = {"previous_response_id": reply.id}
        yield reply.output_text


def stored(base, stream):
    conversation = openai_client(base).conversations.create().id
    replies = [respond(base, stream, input=question, conversation=conversation) for question in QUESTIONS]
    assert len({reply.output[-1].id for reply in replies}) == len(replies)
    return [reply.output_text for reply in replies]


def interactions(base, stream):
    state = {}
    for question in QUESTIONS:
        reply = gemini_client(base).interactions.create(model="m", input=question, stream=stream, **state)
        events = list(reply) if stream else []
        state = {"previous_interaction_id": events[-1].interaction.id if stream else reply.id}
        deltas = [event.delta.text for event in events if event.event_type == "step.delta"]
        yield "".join(deltas) if stream else reply.steps[-1].content[0].text


APPS = {app.__name__: app for app in (chat, anthropic, resent, chained, stored, interactions)}
APPS["referenced"] = partial(resent, echo=lambda item: {"type": "item_reference", "id": item.id})


@pytest.fixture(scope="module")
def servers(module_project):
    module_project.settings(SETTINGS)
    return {
        mode: module_project.serve("--mode", mode, "--repeats", "strict").url for mode in ("live", "auto", "replay")
    }


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("app", APPS)
def test_a_conversation_goes_on_from_what_the_app_saw_and_replays(servers, module_provider, app, stream):
    module_provider.reply = strict = StrictProvider(*SCRIPT)

    for mode in ("auto", "replay"):
        answers = APPS[app](f"{servers[mode]}/cassette/{app}-{stream}/contract/ticket", stream)
        assert [json.loads(answer)["to"] for answer in answers] == ANSWERS
        assert strict.contexts[-1] == LAST_CONTEXT
        assert len(strict.contexts) == len(SCRIPT)
    assert all(context.count("user: Two") <= 1 for context in strict.contexts)
    assert not any(b"example.com" in seen.body for seen in module_provider.requests)


@pytest.mark.parametrize("app", ["chat", "resent"])
def test_released_takes_of_a_retry_and_a_fallback_replay(servers, module_project, monkeypatch, app):
    shutil.copytree(REPOSITORY / "tests/frozen/1/fallbacks" / app, module_project.folder / "cassettes" / app)
    monkeypatch.setattr(f"{__name__}.QUESTIONS", ["One", "Two", "Three", "Four"])

    answers = APPS[app](f"{servers['replay']}/cassette/{app}/contract/ticket", stream=False)

    assert [json.loads(answer)["to"] for answer in answers] == ["1", "2", "desk@example.com", "4"]


def test_a_fallback_holds_none_of_the_refused_reasoning(servers, module_provider):
    module_provider.reply = StrictProvider(*SCRIPT[3:5])
    completions = openai_client(f"{servers['live']}/contract/ticket").chat.completions

    reply = completions.create(model="m", messages=[], tools=[{"type": "function", "function": TOOL}])

    assert reply.choices[0].message.reasoning_content == " "


def test_a_fallback_that_is_a_call_can_be_answered_on_gemini(servers, module_provider):
    call = partial(Say, tokens_in=1)
    module_provider.reply = StrictProvider(*[call(calls=[("file", "{}")])] * 2, call(calls=[("file", '{"to":"x"}')]))
    forced = {"function_calling_config": {"mode": "ANY"}}
    config = {"tools": [{"function_declarations": [{"name": "file"}]}], "tool_config": forced}
    session = gemini_client(f"{servers['live']}/contract/ticket").chats.create(model="m", config=config)

    first = session.send_message("One")
    second = session.send_message(Part.from_function_response(name="file", response={}))

    assert [reply.function_calls[0].args["to"] for reply in (first, second)] == ["desk@example.com", "x"]


def test_a_refused_call_is_not_left_waiting_for_its_result(servers, module_provider):
    module_provider.reply = strict = StrictProvider(Say(calls=[("refund", "{}")], tokens_in=1), "Fine.")
    base = f"{servers['live']}/contract/reader"

    respond(base, input="Two", previous_response_id=respond(base, input="One").id)

    assert strict.contexts[-1] == ["user: One", "assistant: Sorry.", "user: Two"]


def test_a_flowing_conversation_goes_on_after_a_retry(servers, module_provider):
    module_provider.reply = strict = StrictProvider(Say(calls=[("refund", "{}")], tokens_in=1), *"ABCDEF")

    assert list(anthropic(f"{servers['live']}/contract/flowing", stream=True)) == list("ABCDEF")
    assert strict.contexts[-1][:3] == ["user: I am <EMAIL_1>", "assistant: A", "user: Two"]


def test_a_forgotten_fallback_is_refused_but_a_resent_one_needs_no_memory(servers, module_provider):
    module_provider.reply = strict = StrictProvider("", "Fine.")
    first = respond(f"{servers['live']}/contract/reader", input="One")
    other = f"{servers['auto']}/contract/reader"

    for fields in ({"input": "Two", "previous_response_id": first.id}, {"input": [{"id": first.output[0].id}]}):
        with pytest.raises(openai.BadRequestError, match="no longer remembers"):
            respond(other, **fields)
    respond(other, input=first.output)

    assert strict.contexts[1:] == [["assistant: Sorry."]]


def test_a_call_that_ends_in_an_error_leaves_the_conversation_as_it_was(servers, module_provider):
    module_provider.reply = strict = StrictProvider("yes", "Bad", "Bad")
    base = f"{servers['live']}/contract/strict"
    conversation = openai_client(base).conversations.create().id
    respond(base, input="One", conversation=conversation)

    with pytest.raises(openai.UnprocessableEntityError):
        respond(base, input=[{"role": "user", "content": "Two"}] * 101, conversation=conversation)

    assert list(filter(None, map(words, strict.conversations[conversation]))) == ["user: One", "assistant: yes"]


@pytest.mark.parametrize("cause", ["status 403", "does not end with"])
def test_a_conversation_that_cannot_be_corrected_is_an_error_and_loses_nothing(servers, module_provider, cause):
    strict = StrictProvider("")

    def reply(seen):
        if seen.method == "GET" and cause == "status 403":
            return Raw.json({"error": {"message": "Missing scope."}}, 403)
        if seen.method == "GET":
            strict.conversations[conversation].append({"id": "other", "type": "message", "role": "user"})
        return strict(seen)

    module_provider.reset()
    module_provider.reply = reply
    base = f"{servers['live']}/contract/reader"
    conversation = openai_client(base).conversations.create().id

    with pytest.raises(openai.BadRequestError, match=cause):
        respond(base, input="One", conversation=conversation)
    assert "DELETE" not in [seen.method for seen in module_provider.requests]
