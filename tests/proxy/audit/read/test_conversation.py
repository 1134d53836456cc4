"""`audit show`, and lists that are grouped by conversation, run and trace."""

import json

from tests.support.conversations import BUILDERS, Step, Talk
from tests.support.dialects import Say
from tests.support.logs import only_sqlite
from tests.support.suite import CONTRACT, category


def test_a_conversation_on_any_api_is_shown_once_from_end_to_end(log, provider):
    server = log.project.serve("--mode", "live")
    for api in BUILDERS:
        talk = Talk(user=f"Hi, {api}")
        provider.queue(Say(calls=[("mark_as_read", '{"max": "Oslo"}')]), "All done.")
        for _ in range(2):
            path, body = talk.request(api)
            exchange_id = server.request("POST", path, json=body).headers["x-playhead-exchange"]
            talk.steps.append(Step([("c1", "mark_as_read", {"max": "Oslo"}, "3 unread")]))

        first, second = log.json("show", exchange_id)["steps"]

        assert first["turns"][-1] == {"role": "user", "text": f"Hi, {api}"}, api
        assert first["calls"] == [{"name": "mark_as_read", "arguments": {"max": "Oslo"}}], api
        assert [turn["role"] for turn in second["turns"]] == ["tool", "user"], api
        assert ("3 unread" in second["turns"][0]["text"], second["reply"]) == (True, "All done."), api


def test_it_says_why_each_attempt_was_refused_and_what_the_app_got(log, provider):
    log.project.settings(CONTRACT + 'retries = 1\nfallback = { category = "other" }')
    provider.reply = category("legal")
    server = log.project.serve("--mode", "live")
    server.chat("My lamp", prefix="/contract/ticket", model="gpt-4o", headers={"x-playhead-conversation": "t-7"})

    text = log.audit("show", "t-7").stdout

    expected = ['"billing"', "user: My lamp", "not_allowed (category)", "asked again", "Call 2, attempt 2", "playhead:"]
    expected += ["The contract's fallback", '{"category":"other"}', "2 calls:", "$0.000"]
    for piece in expected:
        assert piece in text, piece
        text = text.partition(piece)[2]


def test_lists_group_by_conversation_run_and_trace(log):
    refused = {"reasons": [("not_json", None)]}
    log.add(
        {"conversation": "a", "trace_id": "t"} | refused,
        {"conversation": "a", "trace_id": "t"},
        {"conversation": "b", "run": "ci"} | refused,
    )

    def groups(command, name, *more):
        return [(row[name], row[command]) for row in log.json(command, "--by", name, *more)]

    assert groups("exchanges", "conversation", "--all") == [("a", 2), ("b", 1)]
    assert groups("exchanges", "run") == [(None, 2), ("ci", 1)]
    assert groups("exchanges", "trace") == [("t", 2)]
    assert groups("refusals", "conversation", "--trace", "t") == [("a", 1)]


@only_sqlite
def test_a_miss_keeps_every_difference(log):
    filler = "This stays as it is. " * 40
    fields = dict.fromkeys(["temperature", "top_p", "seed", "max_tokens", "n"], 1)
    log.project.serve().chat(f"A red fruit. {filler}A small one.", prefix="/cassette/c", **fields)
    replay = log.project.serve("--mode", "replay")

    miss = replay.chat(f"A green fruit. {filler}A large one.", prefix="/cassette/c", **dict.fromkeys(fields, 2))

    detail = log.json("show", miss.headers["x-playhead-exchange"])["detail"]
    for change in ("[-red-]{+green+}", "[-small-]{+large+}", *(f"{name}: was 1, now 2" for name in fields)):
        assert change in detail
    assert "large" not in json.dumps(miss.json())
