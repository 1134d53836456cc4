"""Credentials and personal data, planted at random places in conversations on every API."""

import json
import random
import string

import pytest
import yaml

from playhead.wire import api_for
from playhead.wire.replies import parse_reply
from tests.support.conversations import BUILDERS, Step, Talk
from tests.support.dialects import Say

ROUNDS = 12
PLACES = ("system", "user", "tool_description", "arguments", "result", "later")
SECRET_FORMS = (
    lambda value: {"password": value},
    lambda value: {"auth": {"client_secret": value}},
    lambda value: {"body": json.dumps({"access_token": value})},
    lambda value: {"body": json.dumps({"inner": json.dumps({"apiKey": value})})},
    lambda value: f"HOST=db\nDB_PASSWORD={value}\n",
    lambda value: f"curl -H 'Authorization: Bearer {value}' localhost",
    lambda value: f"see https://example.com/a?token={value}&page=2",
    lambda value: f"postgresql://shop:{value}@localhost/shop",
)
PERSONAL_FORMS = (
    lambda value: f"It is {value}.",
    lambda value: {"to": [value]},
    lambda value: {"body": json.dumps({"note": f"Hi,\n{value}"})},
)


class Planted:
    """A conversation. The same seed with another `salt` differs only in its credentials."""

    def __init__(self, seed, salt=""):
        chance, keys = random.Random(seed), random.Random(f"{seed}{salt}")
        self.secrets = [f"k7{''.join(keys.choices(string.ascii_letters, k=chance.randint(8, 30)))}" for _ in range(2)]
        self.personal = [f"user{chance.randrange(10**6)}@example.com", f"+1 202 555 01{chance.randrange(10, 99)}"]
        found = {place: [] for place in PLACES}
        for value in self.secrets:
            found[chance.choice(PLACES)].append(chance.choice(SECRET_FORMS)(value))
        for value in self.personal:
            found[chance.choice(PLACES)].append(chance.choice(PERSONAL_FORMS)(value))
        # An echo has nothing to show what it is, and may come first.
        found[chance.choice(PLACES)].append(f"Use {self.secrets[0]} for {seed}")

        def text(place):
            return " ".join(["Max", *(each if isinstance(each, str) else json.dumps(each) for each in found[place])])

        step = Step([("call_1", "mark_as_read", {"max": found["arguments"]}, {"rows": found["result"]})], text("later"))
        self.talk = Talk(text("system"), text("user"), [step], text("tool_description"))
        self.stream = chance.random() < 0.5
        self.echo = " ".join(self.secrets + self.personal)

    def send(self, server, api, prefix=""):
        """The reply's text and its call's arguments."""
        path, body = self.talk.request(api, self.stream)
        response = server.request("POST", prefix + path, json=body)
        assert response.status_code == 200, response.text
        choice = parse_reply(api_for("POST", path.partition("?")[0]), response.content, self.stream).reply.first
        return choice.text, json.loads(choice.calls[0].arguments.text)


def echoing(text):
    return Say(text, calls=[("mark_as_read", json.dumps({"max": text}))], piece=3)


def everything_stored(project):
    """Every file's bytes, and every take's reply with its stream joined."""
    files = [path for path in project.folder.rglob("*") if path.is_file()]
    contents = [path.read_bytes().decode(errors="replace") for path in files]
    for take in (yaml.safe_load(path.read_text())["interactions"][0] for path in files if path.suffix == ".yaml"):
        body = take["response"]["body"]["string"]
        api = api_for("POST", take["response"]["playhead"]["path"])
        contents.append(json.dumps(parse_reply(api, body.encode() if isinstance(body, str) else body, True).document))
    return "\n".join(contents)


def test_no_credential_or_personal_data_is_kept_and_everything_replays(project, provider):
    recorder = project.serve()
    cases = [(api, f"{api}{number}") for api in BUILDERS for number in range(ROUNDS)]
    for api, seed in cases:
        planted = Planted(seed)
        provider.reply = echoing(planted.echo)

        assert planted.send(recorder, api) == (planted.echo, {"max": planted.echo})
        assert provider.requests[-1].json == planted.talk.request(api, planted.stream)[1]

    player = project.serve("--mode", "replay")
    for api, seed in cases:
        for planted in (Planted(seed), Planted(seed, salt="tomorrow")):
            prefix = f"/run/{planted.secrets[0][:5]}"
            assert planted.send(player, api, prefix) == (planted.echo, {"max": planted.echo}), seed

    shown = project.playhead("cassette", "show", ".playhead/scratch", code=0).output
    kept = everything_stored(project) + recorder.output + player.output + shown
    everyone = [Planted(seed, salt) for _, seed in cases for salt in ("", "tomorrow")]
    assert [value for planted in everyone for value in planted.secrets + planted.personal if value in kept] == []


def changed_texts(asked, sent):
    """The pairs of texts that differ. Anything else must be the same."""
    if isinstance(asked, dict):
        assert list(asked) == list(sent)
        return [pair for name in asked for pair in changed_texts(asked[name], sent[name])]
    if isinstance(asked, list):
        return [pair for items in zip(asked, sent, strict=True) for pair in changed_texts(*items)]
    assert type(asked) is type(sent)
    return [] if asked == sent else [(asked, sent)]


@pytest.mark.parametrize("api", BUILDERS)
def test_masking_changes_only_content(module_project, module_provider, api):
    module_project.settings('[privacy]\nmask = ["email", "phone", "name"]\nnames = ["Mark", "Max"]')
    server = module_project.serve("--cassette", api)
    for number in range(ROUNDS):
        planted = Planted(f"{api}{number}")
        module_provider.reply = echoing("<NAME_1> <EMAIL_1> <PHONE_1>")
        restored = " ".join(["Max", *planted.personal])

        assert planted.send(server, api) == (restored, {"max": restored})
        seen = module_provider.requests[-1]
        assert [value for value in planted.personal if value.encode() in seen.body] == []
        for asked, sent in changed_texts(planted.talk.request(api, planted.stream)[1], seen.json):
            assert any(value in asked for value in ["Max", *planted.personal])
            assert not asked.startswith("{") or json.loads(sent).keys() == json.loads(asked).keys()
    server.stop()
