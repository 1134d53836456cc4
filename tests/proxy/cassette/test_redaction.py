"""What takes hold in place of secrets, and what the scratch cassette holds in place of personal data."""

import json
from urllib.parse import quote

import pytest

from tests.support.conversations import Step, Talk
from tests.support.project import said
from tests.support.provider import Raw
from tests.support.recordings import interaction, vcr_file

KEY, OTHER_KEY = (f"sk-{start}Lm2Zp9Rt4Vw8Ab3Cd5Ef" for start in ("Qx7", "Yh3"))


def with_result(server, result, prefix="", api="anthropic", arguments=None):
    path, body = Talk(steps=[Step([("c1", "read", arguments or {}, result)])]).request(api)
    return server.request("POST", prefix + path, json=body)


def sources(*responses):
    return [response.headers["x-playhead-source"] for response in responses]


def test_what_only_looks_like_a_secret_is_stored_and_another_value_is_another_request(project, provider):
    project.settings("privacy.not_secret = ['postgres:postgres@']")
    server = project.serve("--cassette", "c")
    kept = ["oatmeal", "ginger", "reports/q1.pdf", "reports/q2.pdf", "user:password@", "postgres:postgres@"]

    answers = [with_result(server, "ok", arguments={"cookie": cookie}) for cookie in kept[:2]]
    answers += [server.chat(f"postgresql://{login}localhost/db") for login in kept[4:]]
    provider.reply = Raw.json({})
    answers += [server.request("GET", f"/openai/v1/files?key={name}") for name in kept[2:4]]

    assert sources(*answers) == ["live"] * 6
    stored = "".join(take.read_text() for take in project.takes())
    assert [value for value in kept if value not in stored] == []


def test_a_run_that_uses_two_secrets_gets_a_take_for_each_and_replays_both_with_new_ones(project, provider):
    provider.queue("Valid.", "Revoked.")
    server = project.serve("--cassette", "c")

    def answers(run, *keys):
        return [said(server.chat(f"Check {key}", prefix=f"/run/{run}")) for key in keys]

    assert answers("first", KEY, OTHER_KEY) == ["Valid.", "Revoked."]
    assert answers("swapped", OTHER_KEY, KEY) == ["Revoked.", "Valid."]
    assert answers("new", f"{KEY}1", f"{KEY}2") == ["Valid.", "Revoked."]
    assert len(provider.requests) == 2


@pytest.mark.parametrize(
    "result",
    [
        lambda password: {"password": password},
        lambda password: {"Authorization": f"Bearer {password}"},
        lambda password: {"body": json.dumps({"password": password})},
        lambda password: f"postgresql://shop:{quote(password, safe='')}@localhost/shop",
    ],
)
def test_a_replay_spells_a_password_as_the_model_did(project, provider, result):
    def reply(password):
        nested = json.dumps({"body": json.dumps({"password": password})})
        return f"[1] {password} or {quote(password, safe='')} or {nested} or Authorization: Bearer {password}"

    recorded, rotated = 'Qx7"é\\&Lm2', 'Yh3€"+Zp9'
    provider.reply = reply(recorded)
    server = project.serve("--cassette", "c")

    for run, password in enumerate([recorded, recorded, rotated]):
        assert said(with_result(server, result(password), f"/run/{run}", "chat")) == reply(password)
    assert len(provider.requests) == 1
    assert [part for part in ("Qx7", "Lm2") if part in project.takes()[0].read_text()] == []


def test_a_password_s_hint_is_shared_by_many_others(project):
    server = project.serve("--mode", "live", env={"PLAYHEAD_AUDIT_TEXT": "full"})
    for number in range(60):
        server.chat(f"DB_PASSWORD=hunter{number}")

    prompts = {row["prompt"] for row in project.rows()}
    assert 1 < len(prompts) < 60
    assert {len(prompt) for prompt in prompts} == {len("user: DB_PASSWORD=<SECRET_1:00>")}


def test_a_secret_that_the_model_wrote_is_not_stored_and_leaves_a_rule_on_it_undecided(project, provider):
    project.settings("contracts.key.pattern = 'sk-\\w+'\ncontracts.any.tools = []")
    provider.reply = KEY
    server = project.serve("--cassette", "c")

    assert said(server.chat(prefix="/contract/key")) == KEY
    assert "may depend on it" in server.chat(prefix="/contract/key").text
    assert said(server.chat(prefix="/contract/any")).startswith("<SECRET_1:")
    assert KEY not in project.takes()[0].read_text()


@pytest.mark.parametrize("result", ['{"password": "hunter2-Qx7"}', "DB_PASSWORD=hunter2-Qx7"])
def test_check_finds_a_password_in_an_older_take_and_nothing_shows_it(project, result):
    project.write("cassettes/old.yaml", vcr_file(interaction(result, reply="It is hunter2-Qx7.")))

    found = project.playhead("cassette", "check", code=1).output
    shown = project.playhead("cassette", "show", "old.yaml", code=0).output
    missed = project.serve("--cassette", "old.yaml", "--mode", "replay").chat(f"Now {result}").text

    assert "a secret in the request and the reply" in found
    assert "Now" in missed
    assert "hunter2" not in found + shown + missed


def test_a_secret_is_not_stored_when_a_later_call_of_the_run_repeats_it_bare(project, provider):
    project.write(
        "app.py",
        """
        import httpx, os
        for text in ("DB_PASSWORD=hunter2-Qx7", "Summarise: we used hunter2-Qx7"):
            body = {"model": "m", "messages": [{"role": "user", "content": text}]}
            httpx.post(os.environ["OPENAI_BASE_URL"] + "/chat/completions", json=body).raise_for_status()
        """,
    )

    project.playhead("run", "python", "app.py", code=0)
    project.playhead("run", "--mode", "replay", "python", "app.py", code=0)

    assert ["hunter2" in take.read_text() for take in project.takes()] == [False, False]


def scratch(project):
    return "".join(path.read_text() for path in (project.folder / ".playhead/scratch").glob("*.yaml"))


@pytest.mark.parametrize(("text", "is_kept"), [("none", False), ("masked", False), ("full", True)])
def test_the_scratch_cassette_keeps_personal_data_only_if_the_log_does(project, provider, text, is_kept):
    project.settings(f'audit.text = "{text}"')
    provider.reply = "Sent to a@example.com."
    project.serve().chat("Mail a@example.com")

    assert ("a@example.com" in scratch(project)) == is_kept
    assert said(project.serve("--mode", "replay").chat("Mail a@example.com")) == "Sent to a@example.com."


def test_the_scratch_cassette_is_erased_with_the_log(project):
    project.settings('audit.text = "none"')
    server = project.serve()
    ids = [server.chat(text).headers["x-playhead-exchange"] for text in ("Apples", "Pears", "Plums")]

    project.playhead("audit", "forget", ids[0], code=0)
    assert ("Apples" in scratch(project), "Pears" in scratch(project)) == (False, True)
    project.playhead("audit", "forget", "--search", "pears", code=0)
    assert ("Pears" in scratch(project), "Plums" in scratch(project)) == (False, True)
    project.playhead("audit", "purge", "--older-than", "0s", code=0)
    assert scratch(project) == ""


def test_a_card_that_is_a_number_is_masked_and_the_arguments_stay_json(project, provider):
    project.settings('privacy.mask = ["card"]')
    server = project.serve()

    with_result(server, "ok", api="chat", arguments={"card": 4111111111111111, "total": 12})
    with_result(server, "ok", api="anthropic", arguments={"card": 4111111111111111, "total": 12})

    as_text = provider.requests[0].json["messages"][2]["tool_calls"][0]["function"]["arguments"]
    as_object = provider.requests[1].json["messages"][1]["content"][0]["input"]
    assert json.loads(as_text) == as_object == {"card": "<CARD_1>", "total": 12}


def test_what_cannot_be_masked_safely_is_refused_with_its_cause(project, provider):
    project.settings('privacy.mask = ["email"]')
    server = project.serve()
    image = {"type": "image_url", "image_url": {"url": "https://example.com/a@example.com/photo.png"}}
    batch = "".join(json.dumps({"body": {"input": f"Hi,\n{name}@example.com"}}) + "\n" for name in "ab")

    refused = [
        server.chat(messages=[{"role": "user", "content": [image]}]),
        server.request("POST", "/openai/v1/files", data={"purpose": "batch"}, files={"file": ("a.jsonl", batch)}),
        server.request("POST", "/openai/v1/uploads", content=batch),
    ]

    assert [(each.status_code, "personal data" in each.text) for each in refused] == [(400, True)] * 3
    assert provider.requests == []
