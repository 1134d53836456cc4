import json
import re

import pytest

from tests.support.provider import Raw
from tests.support.suite import CONTRACT, category, ticket, why

POST = """
def post(path, body, **headers):
    connection = http.client.HTTPConnection(BASE.netloc)
    prefix = BASE.path.removesuffix("/openai/v1")
    connection.request("POST", prefix + path, json.dumps(body), {"content-type": "application/json", **headers})
    connection.getresponse().read()
"""
RIGHT = f"print({category('bug')!r})"
HI = [{"role": "user", "content": "Hi"}]


def test_every_model_runs_and_each_report_has_cases_against_candidates(saved, project, provider):
    provider.reply = lambda seen: category("other" if b"llama3" in seen.body and b"Ticket 3" in seen.body else "bug")
    models = ["--model", "llama3:8b", "--model", "anthropic:claude:1"]

    text = saved.playhead("gate", *models, "--markdown", "r.md", "--html", "r.html", code=1).stdout

    asked = {(seen.path, seen.json["model"]) for seen in provider.requests[4:]}
    assert asked == {("/v1/chat/completions", "llama3:8b"), ("/v1/messages", "claude:1")}
    assert "tickets v1 on llama3:8b: BLOCKED" in text
    assert re.search(r"case +v1 on llama3:8b +v1 on anthropic:claude:1\nt3 +fail: wrong_value +pass\nt1 +pass", text)
    assert "| `t3` | fail: wrong_value | pass |" in project.read("r.md")
    assert '>t3</th><td class="failed">fail: wrong_value</td><td class="passed">pass<' in project.read("r.html")
    assert "tickets v1 on small: 4 of 4" in saved.playhead("gate", "--plan", *models, "--model", "small").stdout


def test_an_apps_model_is_changed_wherever_its_api_has_it_but_not_for_embeddings(suite, provider):
    calls = {
        "/openai/v1/chat/completions": {"model": "old", "messages": HI},
        "/openai/deployments/old/chat/completions": {"messages": HI},
        "/openai/v1/responses": {"model": "old", "input": "Hi"},
        "/anthropic/v1/messages": {"model": "old", "messages": HI},
        "/gemini/v1beta/models/old:generateContent": {"contents": [{"parts": [{"text": "Hi"}]}]},
        "/ollama/api/chat": {"model": "old", "messages": HI},
        "/bedrock/model/old%3A0/converse": {"messages": [{"role": "user", "content": [{"text": "Hi"}]}]},
        "/openai/v1/embeddings": {"model": "old", "input": "Hi"},
    }
    provider.reply = lambda seen: Raw.json({"data": []}) if "embeddings" in seen.path else "Hello."
    suite.golden([ticket(1)])
    source = f"{POST}\nfor path, body in {calls!r}.items(): post(path, body)\n{RIGHT}"
    suite.command(source, '[upstreams.bedrock]\nurl = "http://127.0.0.1"')

    suite.save("--model", "new")

    *chats, embedding = [seen.path + seen.body.decode() for seen in provider.requests]
    assert [("new" in chat, "old" in chat) for chat in chats] == [(True, False)] * 7
    assert '"old"' in embedding


def test_another_upstream_gets_its_own_key_and_never_the_apps(suite, provider):
    suite.golden([ticket(1)])
    body = {"model": "old", "messages": HI}
    keys = "authorization='Bearer of-the-app', cookie='of-the-app'"
    suite.command(f"{POST}\npost('/openai/v1/chat/completions?key=of-the-app', {body}, {keys})\n{RIGHT}")
    env = {"OLLAMA_API_KEY": "of-the-other-upstream", "PLAYHEAD_UPSTREAM_OLLAMA": f"{provider.url}/other"}

    suite.save("--model", "ollama:llama3:8b", env=env)

    (seen,) = provider.requests
    assert (seen.path, seen.json["model"]) == ("/other/v1/chat/completions", "llama3:8b")
    assert seen.headers["authorization"] == "Bearer of-the-other-upstream"
    assert "of-the-app" not in json.dumps(seen.headers) + seen.query


@pytest.mark.parametrize(
    ("source", "reasons"),
    [("", {}), ("post('/openai/v1/completions', {'model': 'old', 'prompt': 'Hi'})", {"t1": ["not_sent"]})],
)
def test_a_model_that_was_never_asked_does_not_pass(suite, source, reasons):
    suite.golden([ticket(1)])
    suite.command(f"{POST}\n{source}\n{RIGHT}")

    summary = suite.gate("--model", "new", code=3)

    assert why(summary) == reasons
    assert "new was never asked" in summary["undecided"][-1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--model a --model b --save-baseline", "one version and one model"),
        ("--model a --prune", "the app's own model"),
        ("--model openai:", "names no model"),
    ],
)
def test_options_that_do_not_fit_are_refused(suite, arguments, message):
    suite.command(RIGHT)

    assert message in suite.playhead("gate", *arguments.split(), code=2).stderr


def test_a_contracts_retry_goes_to_the_new_model_and_the_judge_keeps_its_own(suite, provider):
    suite.golden([ticket(1)])
    provider.queue("Not JSON", category("bug"), '{"verdict": "pass"}')
    suite.command(
        "print(ask('Hi'))",
        f"{CONTRACT}retries = 1",
        contract='"ticket"',
        expect='{ category = "means" }',
        judge='{ model = "judge" }',
    )

    suite.save("--model", "new")

    assert [seen.json["model"] for seen in provider.requests] == ["new", "new", "judge"]
