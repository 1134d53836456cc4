"""A request is read as turns, and remembering a turn never changes what comes of it."""

import json
import random

import pytest

from playhead.cassette.key import Keyer
from playhead.cassette.take import StoredRequest
from playhead.privacy.masking import Mask
from playhead.privacy.personal import Finder
from playhead.settings.tables import MatchTable, PrivacyTable
from playhead.wire import conversation as conversations
from playhead.wire.redaction import masked_for_provider
from tests.support.conversations import BUILDERS, Step, Talk

every_api = pytest.mark.parametrize("api", BUILDERS)


def stored(talk, api):
    path, body = talk.request(api)
    return StoredRequest("POST", "", "", {}, json.dumps(body).encode(), "any", path)


@every_api
def test_every_api_gives_the_same_messages(api):
    talk = Talk(steps=[Step([("c1", "weather", {"city": "Oslo"}, {"sky": "grey"})], "Thanks.")])

    messages = stored(talk, api).conversation.messages

    assert [(role, text.replace(": ", ":")) for role, text in messages] == [
        ("system", "Be brief."),
        ("user", "Hi"),
        ("assistant", '[calls weather {"city":"Oslo"}]'),
        ("tool", '{"sky":"grey"}'),
        ("user", "Thanks."),
    ]


@every_api
def test_what_is_remembered_equals_what_a_fresh_process_works_out(api, monkeypatch):
    chance = random.Random(api)
    finder = Finder(PrivacyTable())

    def new_step():
        address = f"user{chance.randrange(12)}@example.com"
        result = chance.choice(["ok", f"{'-' * 4000} {address}", {"to": address}])
        return Step([(f"c{chance.randrange(9)}", "mail", {"to": address}, result)], chance.choice(["Go on.", address]))

    def outcome(talk):
        request = stored(talk, api)
        mask = Mask(finder)
        return (
            Keyer(MatchTable()).key(request),
            masked_for_provider(request.conversation, mask).body,
            mask.placeholders.entries,
        )

    steps, talks = [], []
    for _ in range(40):
        steps = [*steps, new_step()]
        if chance.random() < 0.2:
            steps[chance.randrange(len(steps))] = new_step()
        talks.append(Talk(steps=steps[chance.random() < 0.1 :]))
    remembered = list(map(outcome, talks))

    for talk, expected in zip(talks, remembered, strict=True):
        monkeypatch.setattr(conversations, "_recent", conversations._RecentTurns())
        assert outcome(talk) == expected


def test_a_step_works_only_on_the_new_turns():
    steps = [Step([(f"once{number}", "count", {}, str(number))], f"And after {number}?") for number in range(30)]
    stored(Talk(steps=steps[:-1]), "chat").conversation.map("test", None, id)
    worked_on = []

    stored(Talk(steps=steps), "chat").conversation.map("test", None, worked_on.append)

    assert [turn.messages[0].role for turn in worked_on] == ["assistant", "tool", "user"]


def test_a_request_with_too_many_messages_is_refused(project):
    body = b'{"messages": [%b1]}' % (b"1," * 100_000)

    response = project.serve().request("POST", "/openai/v1/chat/completions", content=body)

    assert response.status_code == 413
    assert "100,000 messages" in response.text
