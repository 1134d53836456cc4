"""A turn is stored once, and a conversation is known by its history, on every API and both databases."""

import json
import random

import pytest

from tests.support.clients import openai_client
from tests.support.conversations import BUILDERS, Step, Talk
from tests.support.dialects import Say
from tests.support.logs import only_sqlite

TRACE = "4bf92f3577b34da6a3ce929d0e0e4736"


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}


def column(log, name):
    return [value for (value,) in log.execute(f"select {name} from exchanges order by id")]


def test_a_history_is_stored_once_and_the_view_gives_it_whole(log):
    server = log.project.serve("--mode", "live")
    history = [user("One")]
    for number in range(3):
        server.chat(messages=[{"role": "system", "content": f"It is {number}."}, *history])
        history += [assistant("Hello."), user("More")]

    assert column(log, "prompt")[2] == "system: It is 2.\n\nuser: One" + "\n\nassistant: Hello.\n\nuser: More" * 2
    assert log.execute("select count(*) from turn_text") == [(6,)]
    assert len(set(column(log, "conversation"))) == 1


@only_sqlite
def test_two_hundred_turns_take_at_most_six_times_the_last_request(log):
    server = log.project.serve("--mode", "live")
    chance = random.Random(0)
    steps = []
    for number in range(200):
        result = " ".join(f"word{chance.randrange(5000)}" for _ in range(230))
        steps.append(Step([(f"c{number}", "read", {"line": number}, result)], f"And after {number}?"))
        path, body = Talk(steps=steps).request("chat")
        server.request("POST", path, json=body)
    server.stop()

    assert len(log.json("search", '"after 198"')) == 2
    assert len(log.bytes_on_disk()) <= 6 * len(json.dumps(body))


def test_calls_that_continue_a_history_share_a_conversation_on_every_api(log, provider):
    server = log.project.serve("--mode", "live")
    for api in BUILDERS:
        # Two people open in the same words, and get different replies.
        talks = {city: Talk(user=f"Hi, {api}") for city in ("Oslo", "Bergen")}
        for city, talk in talks.items():
            provider.reply = Say(calls=[("mark_as_read", json.dumps({"max": city}))])
            path, body = talk.request(api)
            server.request("POST", path, json=body)
        for city, talk in talks.items():
            talk.steps.append(Step([("c1", "mark_as_read", {"max": city}, "ok")]))
            path, body = talk.request(api)
            server.request("POST", path, json=body)

    ids = column(log, "id")
    assert column(log, "conversation") == [ids[index - index % 4 + index % 2] for index in range(len(ids))]


def test_a_provider_s_id_a_header_and_a_trace(log):
    responses = openai_client(log.project.serve("--mode", "live").url).responses
    first = responses.create(model="m", input="One", extra_headers={"traceparent": f"00-{TRACE}-00f067aa0ba902b7-01"})
    responses.create(model="m", input="Two", previous_response_id=first.id)
    responses.create(model="m", input="Three", extra_headers={"x-playhead-conversation": "ticket-7"})

    first_id = column(log, "id")[0]
    assert column(log, "conversation") == [first_id, first_id, "ticket-7"]
    assert [row["prompt"] for row in log.json("exchanges", "--conversation", first_id)] == ["user: Two", "user: One"]
    assert [row["id"] for row in log.json("exchanges", "--trace", TRACE)] == [first_id]


def test_a_retry_a_fallback_and_the_contract_as_it_stood(log, provider):
    rule = '[contracts.yes]\none_of = ["Yes.", "{}"]\nretries = 1\nfallback = "Yes."\nmatch.model = "*"'
    for other in ("Aye.", "Sure."):
        log.project.settings(rule.format(other))
        log.project.serve("--mode", "live").chat(
            messages=[user("Hi"), *[assistant("Yes."), user("So?")] * (other == "Sure.")]
        )

    ids = column(log, "id")
    assert column(log, "first_attempt") == [None, ids[0], None, ids[2]]
    assert column(log, "delivered") == [None, "Yes."] * 2
    assert set(column(log, "conversation")) == {ids[0]}
    rules = log.execute("select definition from refusals join contracts on version = contract_version order by at")
    assert [json.loads(definition)["one_of"][1] for (definition,) in rules] == ["Aye.", "Aye.", "Sure.", "Sure."]


@only_sqlite
def test_a_rule_s_code_is_part_of_its_contract_and_is_logged_without_secrets(log):
    log.project.settings('[contracts.own]\ncheck = "rules:check"\nmatch.model = "*"')
    for complaint in ("Too short.", "Far too short."):
        source = f'def check(value):\n    url = "postgres://app:hunter2x@db/app"\n    return "{complaint}"\n'
        log.project.write("rules.py", source)
        log.project.serve("--mode", "live").chat()

    first, second = (text for (text,) in log.execute("select definition from contracts order by length(definition)"))
    assert 'return "Too short."' in json.loads(first)["code"]["rules:check"]
    assert "Far too short." in second
    assert "hunter2x" not in first + second


@pytest.mark.parametrize("mask", ["[]", '["email"]'])
def test_a_call_is_kept_with_its_arguments_masked_and_is_found(log, provider, mask):
    log.project.settings(f"privacy.mask = {mask}")
    address = "<EMAIL_1>" if "email" in mask else "a@example.com"
    provider.reply = Say(calls=[("mail", json.dumps({"to": address, "password": "hunter2x", "about": "walrus"}))])
    tools = [{"type": "function", "function": {"name": "mail"}}]
    log.project.serve("--mode", "live").chat("I am a@example.com", tools=tools)

    (row,) = log.json("search", "walrus")
    (call,) = json.loads(row["calls"])
    assert (call["name"], call["arguments"]["to"], "hunter2x" in row["calls"]) == ("mail", "<EMAIL_1>", False)


def test_erasing_one_person_leaves_another_s_conversation_whole(log):
    server = log.project.serve("--mode", "live")
    opening = [{"role": "system", "content": "Be brief."}, user("Hi"), assistant("Hello.")]
    filler = "the lazy dog " * 30_000
    for secret_word in ("purple walrus", "green heron"):
        server.chat(messages=[*opening, user(f"{filler} my {secret_word} {filler}"), assistant("Hello."), user("Bye")])
    server.stop()
    before = column(log, "prompt")

    assert "1 exchange" in log.audit("forget", "--search", 'bye "purple walrus"').stdout

    assert column(log, "prompt") == [None, before[1]]
    assert "green heron" in before[1]
    assert log.json("search", "walrus") == log.json("search", '"heron green"') == []
    assert b"walrus" not in log.bytes_on_disk()
    log.audit("purge", "--older-than", "0s")
    assert log.execute("select (select count(*) from turn_text) + (select count(*) from turn_log)") == [(0,)]
