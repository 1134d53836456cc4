"""`playhead cassette diff` on an agent's tests, recorded twice through a real proxy."""

import json
import re
import shutil
import uuid

import pytest

from tests.support.dialects import Say
from tests.support.recordings import interaction, vcr_file

CITIES = ["Oslo", "Lima", "Rome", "Kyoto", "Quito"]
RULES = " ".join(f"Rule {number} is to be kind." for number in range(200))
PROMPT = "You book {what}. Today is {day}. " + RULES + " Keep answers {how}."
KEY = "sk-" + "a1" * 16
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


class Agent:
    """Makes a test's four calls: it books two tables at once, answers, cancels one, and answers."""

    def __init__(self, project, provider):
        project.settings('[match]\nvolatile = ["date"]')
        self._server = project.serve()
        self._provider = provider

    def record(self, cassette, city, *, api="responses", day="2031-05-01", what="tables", how="short", **model):
        self._system = PROMPT.format(what=what, day=day, how=how)
        self._path = f"/cassette/{cassette}/run/{uuid.uuid4().hex}"
        self._call = getattr(self, f"_{api}")
        self._history = [{"role": "user", "content": f"Book two tables in {city}."}]
        ids = [str(uuid.uuid4()), str(uuid.uuid4())]
        self._ask(Say(calls=[("book", json.dumps({"city": city, "day": day}))] * 2), ids)
        self._ask(Say(f"{model.get('word', 'Booked')} {ids[0]} and {ids[1]} in {city}."))
        self._history.append({"role": "user", "content": "Cancel the first."})
        self._ask(Say(calls=[("cancel", json.dumps({"id": ids[model.get("cancels", 0)]}))]), ["Gone."])
        self._ask(Say(f"{model.get('word', 'Cancelled')} it."))

    def _ask(self, reply, results=()):
        self._provider.queue(reply)
        self._call(results)

    def _post(self, route, **body):
        return self._server.request("POST", self._path + route, json={"model": "fake-model", **body}).json()

    def _responses(self, results):
        output = self._post("/openai/v1/responses", instructions=self._system, input=self._history)["output"]
        self._history += output
        for call, result in zip(output, results, strict=False):
            self._history.append({"type": "function_call_output", "call_id": call["call_id"], "output": result})

    def _chat(self, results):
        messages = [{"role": "system", "content": self._system}, *self._history]
        message = self._post("/openai/v1/chat/completions", messages=messages)["choices"][0]["message"]
        self._history.append(message)
        for call, result in zip(message.get("tool_calls", []), results, strict=True):
            self._history.append({"role": "tool", "tool_call_id": call["id"], "content": result})

    def _anthropic(self, results):
        blocks = self._post("/anthropic/v1/messages", system=self._system, messages=self._history)["content"]
        self._history.append({"role": "assistant", "content": blocks})
        answers = [
            {"type": "tool_result", "tool_use_id": call["id"], "content": result}
            for call, result in zip(blocks, results, strict=False)
        ]
        self._history += [{"role": "user", "content": answers}] if answers else []


@pytest.fixture(scope="module")
def agent(module_project, module_provider):
    return Agent(module_project, module_provider)


def diff(project, *arguments, code=1):
    return project.playhead("cassette", "diff", *arguments, code=code).stdout.splitlines()


def commit(project):
    script = "git init -q; git add .; git -c user.name=Test -c user.email=test@example.com commit -qm Record"
    project.run("bash", "-ec", script, code=0)


@pytest.mark.parametrize(
    ("api", "path"), [("responses", "instructions"), ("chat", "messages[0].content"), ("anthropic", "system")]
)
def test_a_shared_prompt_and_each_new_reply_are_shown_once(module_project, agent, api, path):
    for city in CITIES:
        agent.record(f"{api}%2Fold%2F{city}", city, api=api)
        agent.record(f"{api}%2Fnew%2F{city}", city, api=api, day="2031-05-02", what="seats", how="warm", word="Did")

    lines = diff(module_project, f"{api}/old", f"{api}/new")

    assert lines[:6] == [
        "changed in 20 takes",
        f"  {path}: You book [-tables-]{{+seats+}}.",
        f"  {path}: Keep answers [-short-]{{+warm+}}.",
        "Kyoto",
        "  take 2 reply: [-Booked-]{+Did+} <UUID_1> and <UUID_2> in Kyoto.",
        "  take 4 reply: [-Cancelled-]{+Did+} it.",
    ]
    assert (len(lines), lines[-1]) == (19, "20 takes changed, 0 added and 0 removed in 5 cassettes.")


def test_fresh_values_are_no_change_but_the_wrong_id_is(module_project, agent):
    agent.record("first", "Oslo")
    agent.record("again", "Oslo", day="2031-06-07")
    agent.record("wrong", "Oslo", cancels=1)

    assert diff(module_project, "first", "again", code=0) == ["The cassettes say the same."]
    assert diff(module_project, "first", "wrong")[1:] == ['  reply: [calls cancel {"id":"<[-UUID_1-]{+UUID_2+}>"}]']


def test_the_order_of_a_calls_arguments_is_no_change(module_project, module_provider):
    server = module_project.serve()
    for name, arguments in {"ab": '{"a": 1, "b": 2}', "ba": '{"b":2,"a":1}'}.items():
        module_provider.queue(Say(calls=[("add", arguments)]))
        server.chat(prefix=f"/cassette/{name}")

    assert diff(module_project, "ab", "ba", code=0) == ["The cassettes say the same."]


def test_a_changed_question_is_shown_once_however_often_it_is_sent(module_project, agent):
    agent.record("oslo", "Oslo")
    agent.record("bergen", "Bergen")

    lines = diff(module_project, "oslo", "bergen")

    assert [line for line in lines if "input[" in line] == [
        "  input[0].content: Book two tables in [-Oslo-]{+Bergen+}."
    ]
    assert len([line for line in lines if line.startswith("  reply")]) == 2


@needs_git
def test_git_compares_with_a_commit_and_leaves_the_checkout_alone(project, provider):
    agent = Agent(project, provider)
    for city in CITIES[:3]:
        agent.record(city, city)
    commit(project)
    assert diff(project, "--git", "HEAD", code=0) == ["The cassettes say the same."]
    agent.record("Oslo", "Oslo", how="warm")
    agent.record("Quito", "Quito")
    shutil.rmtree(project.folder / "cassettes/Rome")
    status = project.run("git", "status", "--porcelain").stdout

    lines = diff(project, "--git", "HEAD")

    assert lines[:3] == ["changed in 4 takes", "  instructions: Keep answers [-short-]{+warm+}.", "Quito"]
    assert lines[6:] == [
        "  take 4 added: tool: Gone. -> reply: Cancelled it.",
        "Rome",
        "  removed, with 4 takes",
        "4 takes changed, 4 added and 4 removed in 3 cassettes. The old version of 4 takes is still there.",
    ]
    assert diff(project, "--git", "HEAD", "Lima", code=0) == ["The cassettes say the same."]
    assert diff(project, "--git", "HEAD", "Rome")[1] == "  removed, with 4 takes"
    assert project.run("git", "status", "--porcelain").stdout == status


@needs_git
def test_damage_is_an_error_unless_the_change_mends_it(project):
    project.write("cassettes/tests/a.yaml", b"interactions: [")
    commit(project)
    project.write("cassettes/tests/a.yaml", vcr_file(interaction()))
    result = project.playhead("cassette", "diff", "--git", "HEAD", code=1)
    assert ("a.yaml is damaged at `HEAD`" in result.stderr, result.stdout.splitlines()[0]) == (True, "tests/a.yaml")

    project.write("cassettes/tests/b.yaml", b"interactions: [")
    assert "b.yaml cannot be replayed" in project.playhead("cassette", "diff", "--git", "HEAD", code=2).stderr


def test_markdown_keeps_text_as_text_and_holds_no_secret_or_personal_data(project):
    project.settings('[audit]\ntext = "full"')
    said = f"`` <img src=x> @team\n# [link](http://example.com) for ann@example.com with {KEY}"
    project.write("old/tests/a.yaml", vcr_file(interaction(reply="Hello")))
    project.write("new/tests/a.yaml", vcr_file(interaction(reply=said)))
    project.write("new/tests/@b`.yaml", vcr_file(interaction(said)))

    markdown = "\n".join(diff(project, "old", "new", "--markdown"))

    assert (markdown.count("<img src=x> @team"), markdown.count("<EMAIL_1>")) == (2, 2)
    assert not re.search("ann@|a1a1", markdown)
    outside_code = re.sub(r"(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)", "", markdown)
    assert outside_code.splitlines()[2:] == [
        "1 take changed, 1 added and 0 removed in 2 cassettes.",
        "",
        *["- ****", "  - "] * 2,
    ]


def test_long_markdown_fits_in_a_comment(project):
    project.write("old/tests/a.yaml", vcr_file(*(interaction(f"Ask {n}", reply="a " * 900) for n in range(30))))
    project.write("new/tests/a.yaml", vcr_file(*(interaction(f"Ask {n}", reply="b," * 900) for n in range(30))))

    lines = diff(project, "old", "new", "--markdown")

    assert len("\n".join(lines)) < 65_536
    assert re.match(r"And \d+ more lines", lines[-1])


@needs_git
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["one"], "Give OLD and NEW"),
        (["--git", "HEAD", "one", "one"], "Give OLD and NEW"),
        (["one", "none"], "There is no take in cassettes/none"),
        (["--git", "HEAD", "none"], "There is no take in cassettes/none"),
        (["--git", "nowhere"], "git knows no commit `nowhere`"),
        (["--git", "--all"], "git knows no commit `--all`"),
    ],
)
def test_bad_arguments_say_what_is_wrong(project, arguments, message):
    project.write("cassettes/one/a.yaml", vcr_file(interaction()))
    commit(project)

    assert message in project.playhead("cassette", "diff", *arguments, code=2).stderr


@needs_git
def test_git_needs_a_repository(project):
    result = project.playhead(
        "cassette", "diff", "--git", "HEAD", code=2, env={"GIT_CEILING_DIRECTORIES": str(project.folder.parent)}
    )

    assert "cassettes is not in a git repository" in result.stderr
