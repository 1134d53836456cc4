"""A conversation that the provider keeps goes on with the same placeholders, or is refused."""

import openai
import pytest

from tests.support.clients import gemini_client, openai_client
from tests.support.provider import Raw


@pytest.fixture
def masking(project):
    project.settings('privacy.mask = ["email"]')
    return project


def ask(server, text, prefix="", **state):
    return openai_client(server.url + prefix).responses.create(model="m", input=text, **state)


def test_a_later_turn_numbers_on_and_both_people_come_back(masking, provider):
    server = masking.serve()
    first = ask(server, "I am a@example.com")
    provider.reply = "From <EMAIL_1> to <EMAIL_2>"

    second = ask(server, "Mail b@example.com", previous_response_id=first.id)

    assert provider.requests[1].json["input"] == "Mail <EMAIL_2>"
    assert second.output_text == "From a@example.com to b@example.com"


def test_so_does_an_interaction(masking, provider):
    client = gemini_client(masking.serve().url)
    first = client.interactions.create(model="m", input="I am a@example.com")

    client.interactions.create(model="m", input="Mail b@example.com", previous_interaction_id=first.id)

    assert provider.requests[1].json["input"] == "Mail <EMAIL_2>"


def test_so_does_a_conversation_and_its_items_are_restored(masking, provider):
    server = masking.serve()
    client = openai_client(server.url)
    provider.queue(Raw.json({"id": "conv_1"}), "Noted.", "Noted.", Raw.json({"data": ["<EMAIL_1>", "<EMAIL_3>"]}))
    client.conversations.create(items=[{"role": "user", "content": "I am a@example.com"}])

    for name in "bc":
        ask(server, f"Mail {name}@example.com", conversation="conv_1")
    items = server.request("GET", "/openai/v1/conversations/conv_1/items").json()["data"]

    assert items == ["a@example.com", "c@example.com"]


@pytest.mark.parametrize("stream", [False, True])
def test_after_a_restart_only_a_turn_with_no_placeholder_goes_on(masking, provider, stream):
    first = ask(masking.serve(), "I am a@example.com")
    server = masking.serve()
    provider.queue("Welcome.", "You are <EMAIL_1>.")

    assert ask(server, "Thanks", previous_response_id=first.id).output_text == "Welcome."
    for text in ("Who am I?", "Mail b@example.com"):
        with pytest.raises(openai.BadRequestError, match="no longer knows"):
            ask(server, text, previous_response_id=first.id, stream=stream)
    assert len(provider.requests) == 3


def test_two_people_who_got_one_take_are_never_mixed_up(masking, provider):
    server = masking.serve("--cassette", "c")
    provider.reply = "You are <EMAIL_1>."
    ids = {name: ask(server, f"I am {name}@example.com", f"/run/{name}").id for name in "ab"}
    shared = [ask(server, f"I am {name}@example.com").id for name in "cd"]

    for name in "ab":
        answer = ask(server, "Who am I?", f"/run/{name}", previous_response_id=ids[name])
        assert answer.output_text == f"You are {name}@example.com."
    with pytest.raises(openai.BadRequestError, match="no longer knows"):
        ask(server, "Who am I?", previous_response_id=shared[0])


def test_a_secret_from_an_earlier_turn_is_not_stored_when_the_model_repeats_it(project, provider):
    server = project.serve("--cassette", "c")
    first = ask(server, "DB_PASSWORD=hunter2-Qx7")
    provider.reply = "It is hunter2-Qx7."

    answers = [ask(server, "What is it?", previous_response_id=first.id).output_text for _ in range(2)]

    assert (answers, len(provider.requests)) == (["It is hunter2-Qx7."] * 2, 2)
    assert not any("hunter2" in take.read_text() for take in project.takes())
