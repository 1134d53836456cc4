import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from tests.support.project import chat_body, said, wait_until
from tests.support.provider import Raw
from tests.support.suite import ASK, category, rules, ticket, why

RIGHT = f"print({category('bug')!r})"
SDK_APP = """
import os, openai, pydantic

client = openai.AsyncOpenAI()
with open("imports", "a") as imports:
    imports.write("once")

class Route(pydantic.BaseModel):
    category: str

async def answer(case):
    print("Chatter on stdout")
    reply = await client.chat.completions.create(model="m", messages=[{"role": "user", "content": case["request"]}])
    return Route.model_validate_json(reply.choices[0].message.content)
"""


def function(suite, source, **keys):
    suite.project.write("app.py", f"{ASK}\ndef answer(case):\n    {source}")
    suite.settings(function='"app:answer"', **keys)


def test_editing_one_document_sends_only_the_cases_that_retrieve_it_live(suite, project, provider):
    suite.golden([ticket(1, topic="fees"), ticket(2, topic="login"), ticket(3, topic="fees")])
    suite.command("print(ask(open(case['topic'] + '.md').read() + case['request']))")
    project.write("fees.md", "The fee is five euros. ")
    project.write("login.md", "Use the link. ")
    suite.save()

    project.write("fees.md", "The fee is nine euros. ")
    plan, summary = suite.gate("--plan"), suite.gate()

    assert [case["id"] for case in plan["live"]] == ["t1", "t3"]
    assert plan["is_lower_bound"]
    assert "[-five-]{+nine+}" in plan["live"][0]["why"]
    assert (summary["live_calls"], summary["replayed"], len(provider.requests)) == (2, 1, 5)


def test_a_command_gets_only_the_input_and_its_calls_count_to_its_case(suite):
    suite.golden([ticket(1, steps=1, critical=True), ticket(2, steps=3)])
    suite.command(
        "assert list(case) == ['request', 'steps']\nprint([ask(case['request']) for _ in range(case['steps'])][-1])"
    )

    assert [(case["calls"], case["tokens_in"]) for case in suite.save()["results"]] == [(1, 100), (3, 300)]


@pytest.mark.parametrize("failure", ["raise KeyError('no such plan')", "sys.exit('no such plan')"])
@pytest.mark.parametrize("target", ["command", "function"])
def test_a_crash_fails_that_case_alone_and_shows_its_stderr(suite, target, failure):
    suite.golden([ticket(1), ticket(2)])
    crash = f"if case['request'] == 'Ticket 1': {failure}\n"
    if target == "command":
        suite.command(f"{RIGHT}\n{crash}")
    else:
        function(suite, crash + "    return {'category': 'bug'}", concurrency=1)

    summary = suite.gate(code=2)

    assert why(summary) == {"t1": ["crashed"]}
    assert "no such plan" in summary["results"][0]["detail"]


def test_a_function_that_is_slow_to_say_why_it_exits_is_still_heard(suite):
    suite.golden([ticket(1)])
    reason = "type('Slow', (), {'__str__': lambda _: __import__('time').sleep(0.5) or 'no such plan'})()"
    function(suite, f"sys.exit({reason})")

    assert "no such plan" in suite.gate(code=2)["results"][0]["detail"]


def test_a_command_that_hangs_is_ended_with_its_children(suite, project):
    suite.golden([ticket(1)])
    project.run("mkfifo", "held")
    suite.settings(command='"echo Stuck >&2; sleep 600 > held"', timeout=1)
    reader = project.start("cat", "held")

    (case,) = suite.gate(code=2)["results"]

    assert (case["why"], case["detail"]) == (["timeout"], "no reply in 1 s\nStuck")
    wait_until(lambda: reader.process.poll() == 0)


def test_a_worker_that_hangs_is_replaced(suite):
    suite.golden([ticket(1, seconds=600), ticket(2, seconds=0)])
    function(suite, "import time; time.sleep(case['seconds']); return {'category': 'bug'}", concurrency=1, timeout=1)

    assert why(suite.gate(code=2)) == {"t1": ["timeout"]}


def test_a_worker_imports_an_sdk_app_once_and_needs_no_key(suite, project):
    project.write("app.py", SDK_APP)
    suite.settings(function='"app:answer"', concurrency=1)

    assert [(case["passed"], case["tokens_in"]) for case in suite.save()["results"]] == [(True, 100)] * 4
    assert project.read("imports") == "once"


@pytest.mark.parametrize(
    ("keys", "message"), [({"command": '"no-such-program"'}, "cannot be run"), ({"function": '"absent:f"'}, "absent")]
)
def test_an_app_that_cannot_start_is_bad_input(suite, keys, message):
    suite.settings(**keys, concurrency=1)

    assert message in suite.playhead("gate", code=2).stderr


def test_an_app_that_swallows_a_miss_or_an_outage_does_not_pass(suite, project):
    project.write("baseline.json", {"accuracy": 1})
    suite.golden([ticket(1)])
    suite.command(f"try: ask(case['request'])\nexcept Exception: {RIGHT}")
    suite.replies[1] = Raw.json({"error": {"message": "Out of order."}}, 500)

    assert why(suite.gate("--mode", "replay", code=3)) == {"t1": ["miss"]}
    assert why(suite.gate(code=3)) == {"t1": ["upstream_error"]}


def test_an_app_that_gives_up_on_the_model_and_guesses_right_does_not_pass(suite, project):
    def hold(seen):
        project.write("asked", "")
        return Raw([600])

    project.write("baseline.json", {"accuracy": 1})
    suite.golden([ticket(1)])
    suite.provider.reply = hold
    suite.command(
        "import threading, time\nthreading.Thread(target=ask, args=['Hi'], daemon=True).start()\n"
        f"while not os.path.exists('asked'): time.sleep(0.01)\n{RIGHT}"
    )

    assert why(suite.gate(code=3)) == {"t1": ["aborted"]}


def test_an_app_that_stops_using_the_proxy_does_not_pass_the_token_rule(suite):
    suite.golden([ticket(1)])
    suite.command("print(ask(case['request']))")
    suite.save()
    suite.command(RIGHT)

    assert "none came through the proxy" in suite.gate(code=3)["undecided"][0]


def test_a_key_that_an_app_prints_reaches_no_report(suite, project):
    suite.golden([ticket(1)])
    suite.command("sys.exit('x' * 100 + os.environ['SHOP_TOKEN'] + 'x' * 1985)")
    env = {"SHOP_TOKEN": "first-half-and-second-half"}

    text = suite.playhead("gate", "--junit", "junit.xml", env=env, code=2).output + project.read("junit.xml")

    assert "x" * 1985 in text
    assert "second-half" not in text


class WebApp(BaseHTTPRequestHandler):
    def do_POST(self):
        case = json.loads(self.rfile.read(int(self.headers["content-length"])))
        headers = {name: self.headers[name] for name in self.server.passed_on}
        reply = httpx.post(self.server.model_url, json=chat_body(case["request"]), headers=headers)
        self.send_response(case.get("status", 200) if reply.is_success else 500)
        self.end_headers()
        self.wfile.write((said(reply) if reply.is_success else "The model failed.").encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def web_app(suite):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = suite.project.env["PLAYHEAD_PORT"] = str(free.getsockname()[1])
    with ThreadingHTTPServer(("127.0.0.1", 0), WebApp) as server:
        server.model_url, server.passed_on = f"http://127.0.0.1:{port}/openai/v1/chat/completions", ["x-playhead-run"]
        suite.settings(url=f'"http://127.0.0.1:{server.server_port}/sort"')
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_running_app_records_and_replays_case_by_case(suite, web_app):
    suite.golden([ticket(1), ticket(2), ticket(3, status=500)])
    suite.save()

    summary = suite.gate("--mode", "replay")

    assert [case["tokens_in"] for case in summary["results"]] == [100] * 3
    assert why(summary) == {"t3": ["crashed"]}


def test_a_running_app_that_drops_the_header_is_undecided_rather_than_wrong(suite, web_app):
    suite.save()
    web_app.passed_on = []

    summary = suite.gate(code=3)

    assert rules(summary) == []
    assert "x-playhead-run" in summary["results"][0]["detail"]


def test_an_app_that_is_not_running_is_undecided(suite, web_app):
    suite.save()
    web_app.shutdown()
    web_app.server_close()

    assert why(suite.gate(code=3))["t1"] == ["unreachable"]


def test_a_port_that_is_taken_names_the_cure(suite, web_app):
    error = suite.playhead("gate", env={"PLAYHEAD_PORT": str(web_app.server_port)}, code=2).stderr

    assert "Stop `playhead serve`" in error
