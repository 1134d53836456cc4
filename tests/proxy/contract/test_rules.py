"""The user's own code in a contract."""

import asyncio
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import httpx
import pytest

from playhead import PlayheadError, ReplyChecker
from tests.support.dialects import Say
from tests.support.project import chat_body, said, wait_until

CODE = """
    import asyncio, datetime, pathlib, sys, threading
    import pydantic

    class Invoice(pydantic.BaseModel):
        net: int
        tax: int
        total: int
        at: datetime.datetime | None = None

        @pydantic.model_validator(mode="after")
        def adds_up(self):
            if self.net + self.tax != self.total:
                raise ValueError("it does not add up")
            return self

    def is_small(value):
        return "it is over 500" if value.pop("total") > 500 else None

    loops = set()

    async def is_polite(text):
        loops.add(asyncio.get_running_loop())
        if text == "blocks":
            threading.Event().wait()
        await asyncio.sleep(999 if text == "sleeps" else 0)
        return misbehaves(text)

    def misbehaves(text):
        if text == "hangs":
            pathlib.Path(__file__).with_name("hanging").touch()
            threading.Event().wait()
        if text == "exits":
            sys.exit(0)
        if text == "raises":
            raise KeyError("oops")
        return {"false": False, "blank": ""}.get(text, f"do not say {text}" if "@" in text else None)
"""
SETTINGS = """
    [contracts.invoice]
    model = "own_rules:Invoice"
    check = "own_rules:is_small"
    retries = 1

    [contracts.plain]
    check = "own_rules:misbehaves"
    check_timeout = 0.5

    [contracts.async]
    check = "own_rules:is_polite"
    check_timeout = 1

    [contracts.patient]
    check = "own_rules:misbehaves"
    check_timeout = 600
    retries = 1

    [contracts.agent]
    stream = "flow"
    tools = { bill = { model = "own_rules:Invoice" }, pay = { check = "own_rules:is_small" } }
"""
GOOD = '{"net":100,"tax":20,"total":120}'
WRONG = '{"net":100,"tax":20,"total":999}'


@pytest.fixture
def project(project, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    project.write("own_rules.py", CODE)
    project.settings(SETTINGS)
    yield project
    sys.modules.pop("own_rules", None)


def checker(project, name):
    return ReplyChecker(name, project.folder / "playhead.toml")


def test_a_models_schema_and_validators_come_before_the_check(project):
    check = checker(project, "invoice").check

    for reply, reasons, complaint in [
        ('{"net":1,"tax":1,"total":2,"at":"2026-01-02T03:04:05"}', [], None),
        ('{"net":1,"tax":1}', ["missing_field (total)"], None),
        (WRONG, ["rule"], "Value error, it does not add up"),
        ('{"net":500,"tax":100,"total":600}', ["rule"], "it is over 500"),
    ]:
        checked = check(reply)
        assert (list(map(str, checked.reasons)), checked.complaint) == (reasons, complaint)
    assert check(GOOD.replace("}", ',"note":1}')).value == json.loads(GOOD)


@pytest.mark.parametrize(
    ("name", "reply"),
    [("plain", each) for each in ("hangs", "raises", "exits", "false", "blank")]
    + [("async", each) for each in ("sleeps", "blocks", "raises", "exits")],
)
def test_a_rule_that_gives_no_answer_never_passes_and_goes_on_working(project, name, reply):
    check = checker(project, name).check

    assert list(map(str, check(reply).reasons)) == ["check_failed"]
    assert check("Hello.").accepted


def test_an_async_rule_keeps_its_loop_and_works_inside_the_callers(project):
    async def complaints():
        check = checker(project, "async").check
        return [check(text).complaint for text in ("Hello.", "@you")]

    with ThreadPoolExecutor() as pool:
        assert pool.submit(asyncio.run, complaints()).result() == [None, "do not say @you"]
    assert len(sys.modules["own_rules"].loops) == 1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('check = "own_rules:gone"', r"c\.check: it cannot be imported"),
        ('tools.pay.model = "gone:Invoice"', r"c\.tools\.pay\.model: it cannot be imported"),
        ('model = "own_rules:is_small"', "not a Pydantic 2 model"),
        ('model = "own_rules:Invoice"\nschema = {}', "Remove `schema` or `model`"),
        ('model = "own_rules:Invoice"\nfallback = { net = 1, tax = 1, total = 3 }', "rule .*does not add up"),
        ('check = "own_rules:misbehaves"\nstream = "flow"', "`check` needs the whole text"),
    ],
)
def test_a_rule_that_cannot_work_is_refused_at_start(project, settings, message):
    project.settings(f"[contracts.c]\n{settings}")

    with pytest.raises(PlayheadError, match=message):
        checker(project, "c")


def test_a_retry_tells_the_complaint_and_replays_and_the_commands_show_it(project, provider):
    provider.queue(WRONG, GOOD)
    server = project.serve("--mode", "auto")

    answers = [server.chat(prefix="/cassette/bills/contract/invoice") for _ in range(2)]

    assert [(said(each), each.headers["x-playhead-source"]) for each in answers] == [(GOOD, "live"), (GOOD, "replay")]
    assert "\n- rule: Value error, it does not add up\n" in provider.requests[1].last_message
    assert "it does not add up" in project.playhead("contract", "try", "invoice", code=1).stdout
    project.write("samples.txt", f"{GOOD}\n{WRONG}\n")
    assert "rule: Value error, it" in project.playhead("contract", "test", "invoice", "samples.txt", code=1).stdout


def test_a_tools_arguments_have_rules_too(project, provider):
    server = project.serve("--mode", "live")
    tools = [{"type": "function", "function": {"name": name}} for name in ("bill", "pay")]

    for name in ("bill", "pay"):
        provider.queue(Say(calls=[(name, GOOD)]), Say(calls=[(name, WRONG)]))
        good, wrong = (server.chat(prefix="/contract/agent", tools=tools) for _ in range(2))

        assert good.json()["choices"][0]["message"]["tool_calls"][0]["function"]["arguments"] == GOOD
        assert (wrong.status_code, f"rule ({name})" in wrong.text) == (422, True)


@pytest.mark.parametrize("text", ["masked", "none"])
def test_a_complaint_is_kept_only_as_any_text_is(project, provider, text):
    project.settings(f'{SETTINGS}\n    [audit]\n    text = "{text}"')
    provider.reply = "ann.lee@example.org"
    server = project.serve()

    response = server.chat(prefix="/contract/patient")
    shown = f"{response.text}{response.headers}{server.request('GET', '/_/metrics').text}"
    server.stop()

    assert 'reason="rule"' in shown
    assert (response.headers["x-playhead-reasons"], "do not say" in shown) == ("rule", False)
    kept = server.output.encode() + b"".join(file.read_bytes() for file in project.folder.rglob("*") if _is_data(file))
    assert (b"do not say" in kept, b"ann.lee" in kept) == (text == "masked", False)


def _is_data(file):
    return file.is_file() and file.suffix not in (".py", ".pyc")


def test_a_hanging_rule_stalls_neither_other_clients_nor_the_exit(project, provider):
    provider.queue("hangs")
    server = project.serve("--mode", "live")
    url = httpx.URL(server.url)
    hanging = HTTPConnection(url.host, url.port)
    hanging.request("POST", "/contract/patient/openai/v1/chat/completions", json.dumps(chat_body()))
    wait_until((project.folder / "hanging").exists)

    assert said(server.chat(prefix="/contract/patient")) == "Hello."
    hanging.close()
    server.stop()
    assert [row["outcome"] for row in project.rows()] == ["aborted", "ok"]


def test_a_rule_cannot_decide_on_a_replay_that_lacks_a_secret(project, provider):
    provider.reply = "Use sk-proj-" + "aB3dE6gH9jK2mN5pQ8sT1vW4" * 2
    server = project.serve("--mode", "auto")

    live, replayed = (server.chat(prefix="/cassette/keys/contract/patient") for _ in range(2))

    assert (live.status_code, replayed.status_code, "may depend on it" in replayed.text) == (200, 400, True)
