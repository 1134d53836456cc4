import json

import pytest
import yaml

from tests.support.dialects import Say
from tests.support.project import chat_body
from tests.support.recordings import CHAT_URL, chat_events, interaction, vcr_file

KEY = "sk-" + "a1" * 16
PROBLEMS = {
    "damaged": (b"interactions: [", "cannot be replayed: line 2"),
    "header": (
        vcr_file(interaction(request={"headers": {"Authorization": [f"Bearer {KEY}"]}})),
        "a secret in the header `authorization`",
    ),
    "url": (vcr_file(interaction(request={"uri": f"{CHAT_URL}?key={KEY}"})), "a secret in the URL"),
    "prompt": (vcr_file(interaction(), interaction(f"Use {KEY}")), "take 2: a secret in the request"),
    "reply": (vcr_file(interaction(reply=KEY)), "a secret in the reply"),
    "personal": (vcr_file(interaction("I am someone@example.com")), "personal data (email)"),
    "cut": (vcr_file(interaction(response={"body": {"string": b"".join(chat_events()[:2])}})), "is not whole"),
}


@pytest.fixture(scope="module")
def cassette(module_project, module_provider):
    """Runs `playhead cassette`, in a project with two recordings of one app."""
    server = module_project.serve()
    recordings = {
        "old": {"Same question": "Same.", "Capital of Australia?": "Sydney.", "Name a red fruit": "Cherry."},
        "new": {"Same question": "Same.", "Capital of Australia?": "Canberra.", "Name a green fruit": "Lime."},
    }
    for name, replies in recordings.items():
        module_provider.queue(*replies.values())
        for prompt in replies:
            server.chat(prompt, prefix=f"/cassette/{name}")
    module_provider.queue(Say("Looking\x1b[2J", calls=[("weather", '{"city": "Oslo"}')]))
    body = chat_body("Weather?", model="other-model", system="Be brief.", max_tokens=9, stream=True)
    server.request("POST", "/cassette/new/anthropic/v1/messages", json=body)
    for name, (content, _) in PROBLEMS.items():
        module_project.write(f"cassettes/bad/{name}.yaml", content)
    return lambda *arguments, code=0: module_project.playhead("cassette", *arguments, code=code)


def test_ls_counts_takes_and_damage(cassette):
    rows = [(row["cassette"], row["takes"], row["damaged"], row["models"]) for row in cassette("ls", "--json").json]

    assert rows == [("bad", 7, 1, "fake-model"), ("new", 4, 0, "fake-model, other-model"), ("old", 3, 0, "fake-model")]
    assert cassette("ls").stdout.splitlines()[0].split() == ["cassette", "takes", "damaged", "bytes", "models"]


def test_ls_says_how_to_begin(project):
    assert "Record one with" in project.playhead("cassette", "ls", code=0).stderr


def test_show_prints_conversations_in_the_order_asked(cassette):
    lines = [line.strip() for line in cassette("show", "new").stdout.strip().splitlines()]

    assert lines[1:3] == ["user: Same question", "reply: Same."]
    assert lines[-5].endswith("POST /v1/messages  other-model  200")
    assert lines[-4:] == [
        "system: Be brief.",
        "user: Weather?",
        r"reply: Looking\x1b[2J",
        '[calls weather {"city":"Oslo"}]',
    ]


def test_show_prints_no_secret_and_reports_damage(cassette):
    result = cassette("show", "bad")

    assert KEY not in result.output
    assert "damaged.yaml cannot be replayed" in result.stderr


def test_diff_shows_changed_prompts_and_replies_and_nothing_else(cassette):
    lines = cassette("diff", "old", "new", code=1).stdout.splitlines()

    assert [line if line.startswith(" ") else line.partition(":")[0] for line in lines] == [
        "reply changed",
        "  reply: [-Sydney-]{+Canberra+}.",
        "prompt changed",
        "  messages[0].content: Name a [-red-]{+green+} fruit",
        "  reply: [-Cherry-]{+Lime+}.",
        "added",
    ]


def test_an_export_says_the_same_as_its_cassette(cassette, module_project):
    exported = module_project.write("elsewhere/new.yaml", cassette("export", "new").stdout.encode())

    assert "say the same" in cassette("diff", "new", "elsewhere/new.yaml").stdout
    first = yaml.safe_load(exported.read_text())["interactions"][0]
    assert json.loads(first["request"]["body"]) == chat_body("Same question")


def test_a_damaged_cassette_is_not_exported(cassette, module_project):
    assert "damaged.yaml" in cassette("export", "bad", "out.yaml", code=2).stderr
    assert not (module_project.folder / "out.yaml").exists()


def test_check_passes_clean_cassettes(cassette):
    assert cassette("check", "old", "new").stdout == "No problem found in 2 cassettes.\n"


def test_check_names_each_problem_without_quoting_it(cassette):
    output = cassette("check", code=1).stdout

    assert len(output.splitlines()) == len(PROBLEMS)
    for name, (_, problem) in PROBLEMS.items():
        assert problem in next(line for line in output.splitlines() if f"{name}.yaml" in line)
    assert KEY not in output
    assert "someone@" not in output


def test_check_reads_an_embeddings_input_but_not_its_numbers(project):
    request = {"uri": "https://api.openai.com/v1/embeddings", "body": '{"input": ["someone@example.com"]}'}
    like_a_card = {"body": {"string": '{"embedding": [4111111111111111]}'}}
    project.write("cassettes/vectors.yaml", vcr_file(interaction(request=request, response=like_a_card)))

    assert "personal data (email)." in project.playhead("cassette", "check", code=1).stdout


def test_an_unknown_cassette_suggests_the_nearest(cassette):
    assert "Did you mean `new`?" in cassette("show", "neww", code=2).stderr
