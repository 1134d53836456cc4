"""`[match] volatile`: a take answers a request that differs only in fresh values, and its reply gets them."""

import json
import random
import uuid

import pytest

from playhead.cassette.volatile import KINDS, Volatile, substitution
from playhead.wire import api_for
from playhead.wire.replies import parse_reply
from tests.support.conversations import BUILDERS, Step, Talk
from tests.support.dialects import Say
from tests.support.project import said
from tests.support.provider import Raw
from tests.support.recordings import interaction, vcr_file

ONE, TWO, THREE, FOUR = (str(uuid.UUID(int=random.Random(seed).getrandbits(128), version=4)) for seed in range(4))
SETTINGS = """match.volatile = ["uuid", "timestamp", "date", "temp_path", "port", 'job-\\w+']"""


@pytest.fixture(scope="module")
def server(module_project):
    module_project.settings(SETTINGS)
    return module_project.serve()


@pytest.fixture
def tape(module_provider, tmp_path):
    """The URL prefix of a run in this test's own cassette."""
    module_provider.reset()
    return lambda run: f"/run/{tmp_path.name}-{run}/cassette/{tmp_path.name}"


def booking(day, booking_id):
    return Talk(f"Today is {day}.", steps=[Step([("c1", "book", {"day": day}, {"id": booking_id})], "Cancel it.")])


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("api", BUILDERS)
def test_the_reply_carries_today_s_values(server, tape, module_provider, api, stream):
    module_provider.reply = Say(f"{ONE} of 2027-01-15", calls=[("mark_as_read", json.dumps({"max": ONE}))])

    for run, (day, booking_id) in enumerate([("2027-01-15", ONE), ("2027-01-16", TWO)]):
        path, body = booking(day, booking_id).request(api, stream)
        response = server.request("POST", tape(run) + path, json=body)

    choice = parse_reply(api_for("POST", path.partition("?")[0]), response.content, stream).reply.first
    assert (choice.text, json.loads(choice.calls[0].arguments.text)) == (f"{TWO} of 2027-01-16", {"max": TWO})
    assert [ONE.encode() in seen.body for seen in module_provider.requests] == [True]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (uuid.UUID(ONE).hex, uuid.UUID(TWO).hex),
        ("2027-01-15T08:00:00.123456+00:00", "2027-01-16T09:30:01.5+00:00"),
        ("1800000000", "1800086401"),
        ("Friday, January 15, 2027", "Saturday, January 16, 2027"),
        ("/tmp/tmpk3_x9a/notes.txt", "/tmp/tmpzz81/notes.txt"),
        ("/tmp/pytest-of-ci/pytest-3/test_a0/a.txt", "/tmp/pytest-of-dev/pytest-41/test_a0/a.txt"),
        ("http://127.0.0.1:40001/a", "http://127.0.0.1:5002/a"),
        ("job-7f", "job-811"),
    ],
)
def test_each_kind(server, tape, module_provider, old, new):
    module_provider.reply = f"See {old}."
    server.chat(f"Use\n{old}.", prefix=tape(1))

    assert said(server.chat(f"Use\n{new}.", prefix=tape(2))) == f"See {new}."


@pytest.mark.parametrize(
    ("recorded", "asked"),
    [
        (f"Book {ONE}", f"Cancel {TWO}"),
        (f"{ONE} {TWO}", f"{THREE} {THREE}"),
        (f"{ONE} {TWO} {ONE}", f"{THREE} {FOUR} {FOUR}"),
        (f"Use {ONE}", "Use 2027-01-15"),
        ("/tmp/tmpabc/a.txt", "/tmp/tmpdef/b.txt"),
    ],
)
def test_any_other_change_is_another_request(server, tape, module_provider, recorded, asked):
    server.chat(recorded, prefix=tape(1))

    assert server.chat(asked, prefix=tape(2)).headers["x-playhead-source"] == "live"


def test_an_exact_take_wins_and_the_others_are_played_once_each_in_order(server, tape, module_provider):
    module_provider.queue("First.", "Second.", "Third.")

    def answers(run, *ids):
        return [said(server.chat(f"Look up {each}", prefix=tape(run))) for each in ids]

    assert answers(1, ONE, TWO) == ["First.", "Second."]
    assert answers(2, TWO, THREE) == ["Second.", "First."]
    assert answers(3, THREE, FOUR, uuid.uuid4()) == ["First.", "Second.", "Third."]


def test_a_tool_s_path_and_query(server, tape, module_provider):
    module_provider.reply = Raw.json({"booking": ONE, "day": "2027-01-15"})
    server.request("GET", f"{tape(1)}/openai/bookings/{ONE}?day=2027-01-15")

    replayed = server.request("GET", f"{tape(2)}/openai/bookings/{TWO}?day=2027-01-16")

    assert replayed.json() == {"booking": TWO, "day": "2027-01-16"}


def test_signed_thinking_stays_as_recorded_and_the_next_turn_still_matches(server, tape, module_provider):
    def talk(run, booking_id):
        messages = [{"role": "user", "content": f"Cancel {booking_id}"}]
        for _ in range(2):
            reply = server.request("POST", f"{tape(run)}/anthropic/v1/messages", json={"messages": messages})
            messages += [{"role": "assistant", "content": reply.json()["content"]}, {"role": "user", "content": "Ok"}]
        return reply

    content = [{"type": "thinking", "thinking": f"It is {ONE}", "signature": "c2ln"}, {"type": "text", "text": ONE}]
    module_provider.reply = Raw.json({"content": content, "stop_reason": "end_turn"})
    talk(1, ONE)

    assert talk(2, TWO).json()["content"] == [content[0], {"type": "text", "text": TWO}]
    assert len(module_provider.requests) == 2


def test_a_miss_gives_the_setting_that_cures_it_also_for_vcrpy_s_takes(project):
    project.write("cassettes/old.yaml", vcr_file(interaction(f"On 2027-01-15 cancel {ONE}", reply=f"Done: {ONE}")))

    def ask(verb):
        return project.serve("--cassette", "old.yaml", "--mode", "replay").chat(f"On 2027-01-16 {verb} {TWO}")

    assert "To match it" not in ask("book").text
    (line,) = [line for line in ask("cancel").json()["error"]["message"].splitlines() if "To match it" in line]
    setting = line.partition("playhead.toml: ")[2]
    assert setting == 'volatile = ["uuid", "date"]'
    project.settings(f"[match]\n{setting}")
    assert said(ask("cancel")) == f"Done: {TWO}"


@pytest.mark.parametrize(
    ("entry", "problem"), [("x*", "empty string"), (r"\b", "empty string"), ("uuids", "not a kind")]
)
def test_a_bad_entry_is_an_error_at_start(project, entry, problem):
    project.settings(f"match.volatile = ['{entry}']")

    assert problem in project.playhead("serve", code=2).stderr


def test_putting_other_values_in_gives_a_text_with_the_same_template():
    chance, volatile = random.Random(0), Volatile(KINDS, "match")
    makers = [
        lambda: str(uuid.UUID(int=chance.getrandbits(128))),
        lambda: f"2027-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
        lambda: f"localhost:{chance.randint(1024, 65535)}",
    ]
    for _ in range(300):
        pairs = {make(): make() for make in chance.choices(makers, k=4)}
        text = "".join(old + chance.choice([" ", ", ", "\\n", '"', ")("]) for old in chance.choices(list(pairs), k=6))
        old_values, new_values = [], []

        assert volatile.template(text, old_values) == volatile.template(substitution(pairs)(text), new_values)
        assert [pairs[value] for value in old_values] == new_values
