import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.dialects import Say
from tests.support.suite import ASK, category, why

CASE = {"id": "talk", "plan": "pro", "say": ["Hello", "It crashes"], "category": "bug"}
HISTORY = [
    {"role": "user", "content": "Hello"},
    {"role": "assistant", "content": "What is wrong?"},
    {"role": "user", "content": "It crashes"},
]
FORWARD = "ask('', messages=case['messages'])"


@pytest.fixture
def talk(suite, provider):
    suite.golden([CASE])
    suite.prompts(v1={"system": "Plan: {{plan}}"})
    suite.settings(turns='"say"')
    provider.queue(Say("What is wrong?", tokens_in=30))
    return suite


@pytest.mark.parametrize("target", ["prompts", "command", "function"])
def test_each_turn_gets_the_history_and_all_calls_count(talk, project, provider, target):
    check = "assert list(case) == ['plan', 'messages']"
    if target == "command":
        talk.command(f"{check}\nprint({FORWARD})", turns='"say"', input='"plan"')
    elif target == "function":
        project.write("app.py", f"{ASK}\ndef answer(case):\n    {check}\n    return {FORWARD}")
        talk.settings(function='"app:answer"', turns='"say"')

    talk.save()
    (result,) = talk.gate("--mode", "replay")["results"]

    system = [{"role": "system", "content": "Plan: pro"}] if target == "prompts" else []
    assert [seen.json["messages"] for seen in provider.requests] == [system + HISTORY[:1], system + HISTORY]
    assert (result["passed"], result["calls"], result["tokens_in"]) == (True, 2, 130)


def test_a_running_app_gets_every_turn_in_one_run(talk):
    posts = []

    class App(BaseHTTPRequestHandler):
        def do_POST(self):
            case = json.loads(self.rfile.read(int(self.headers["content-length"])))
            posts.append((self.headers["x-playhead-run"], case))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"What is wrong?" if len(posts) == 1 else category("bug").encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), App) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        talk.settings(url=f'"http://127.0.0.1:{server.server_port}"', turns='"say"')
        summary = talk.save(env={"PLAYHEAD_PORT": "0"})
        server.shutdown()

    assert summary["accuracy"] == 1
    assert posts[1] == (posts[0][0], {"plan": "pro", "messages": HISTORY})


def test_a_crash_in_an_early_turn_fails_the_case(talk):
    talk.command(f"assert len(case['messages']) > 1\nprint({category('bug')!r})", turns='"say"')

    summary = talk.gate(code=2)

    assert why(summary) == {"talk": ["crashed"]}
    assert summary["results"][0]["detail"].startswith("turn 1 of 2: exit code 1")


def test_no_turn_follows_a_miss(talk):
    (result,) = talk.gate("--mode", "replay", code=3)["results"]

    assert (result["why"], result["calls"]) == (["miss"], 1)


def test_a_template_wraps_each_turn_of_a_sheet_and_a_call_stays_in_the_history(suite, project, provider):
    project.write("golden.csv", "say,category\nHello | It crashes,bug\n")
    suite.prompts(v1={"user": "Customer: {{say}}", "tools": [{"name": "status"}]})
    suite.settings(golden='"golden.csv"', turns='"say"')
    provider.queue(Say(calls=[("status", '{"of": "app"}')]))

    suite.save()

    said = [message["content"] for message in provider.requests[1].json["messages"]]
    assert said == ["Customer: Hello", '[calls status {"of":"app"}]', "Customer: It crashes"]


@pytest.mark.parametrize(
    ("fields", "user", "message"),
    [
        *(({"say": say}, None, "line 1: `say` does not list") for say in ([], ["Hi", " "], [1], None, '["Hi"')),
        ({"messages": []}, None, "Rename that field"),
        ({}, "{{plan}}", "Put {{say}} in `user`"),
    ],
)
def test_a_bad_conversation_is_refused_before_any_call(talk, provider, fields, user, message):
    talk.golden([CASE | fields])
    talk.prompts(v1={"user": user})

    assert message in talk.playhead("gate", code=2).stderr
    assert provider.requests == []


def test_a_forbidden_call_in_an_early_turn_fails_the_case(suite, provider):
    suite.golden([{"id": "talk", "say": ["Hello", "Book it"], "tools": ["book"], "never": ["refund"]}])
    suite.prompts(v1={"tools": [{"name": "book"}, {"name": "refund"}]})
    suite.settings(turns='"say"', expect='{ tools = "calls", never = "never_calls" }')
    provider.queue("Where to?", Say(calls=[("book", "{}")]), Say(calls=[("refund", "{}")]), Say(calls=[("book", "{}")]))

    assert suite.save()["accuracy"] == 1
    assert why(suite.gate("--mode", "record", code=1)) == {"talk": ["forbidden_call"]}
