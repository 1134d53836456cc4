"""Clients that read other variables than the official SDKs do, or read them in another way."""

import shutil

import pytest

from tests.support.project import REPOSITORY, chat_body
from tests.support.suite import Tickets

PACKAGES = REPOSITORY / "tests/node_modules"
DEPLOYMENT = "/openai/deployments/m/chat/completions"
NODE_AZURE = """
import { AzureOpenAI } from "openai";
const client = new AzureOpenAI({ apiVersion: "2024-10-21" });
const reply = await client.chat.completions.create({ model: "m", messages: [{ role: "user", content: "Hi" }] });
console.log(reply.choices[0].message.content);
"""
PYTHON_AZURE = """
from openai import AzureOpenAI
client = AzureOpenAI(api_version="2024-10-21")
reply = client.chat.completions.create(model="m", messages=[{"role": "user", "content": "Hi"}])
print(reply.choices[0].message.content)
"""
needs_node = pytest.mark.skipif(not (shutil.which("node") and PACKAGES.exists()), reason="needs Node")


def variables(project, *flags, env=None):
    lines = project.playhead("run", *flags, "--", "env", env=env, code=0).stdout.splitlines()
    return dict(line.partition("=")[::2] for line in lines)


@pytest.mark.parametrize(
    "command",
    [pytest.param(("node", "app.mjs"), marks=needs_node, id="node"), pytest.param(("python", "app.py"), id="python")],
)
def test_an_azure_client_reaches_azure_and_replays_with_no_key(project, provider, command):
    (project.folder / "node_modules").symlink_to(PACKAGES)
    project.write("app.mjs", NODE_AZURE)
    project.write("app.py", PYTHON_AZURE)
    project.env |= {"AZURE_OPENAI_ENDPOINT": provider.url, "PLAYHEAD_UPSTREAM_OPENAI": f"{provider.url}/not-azure"}
    project.playhead("run", "--", *command, env={"AZURE_OPENAI_API_KEY": "azure-key"}, code=0)

    replayed = project.playhead("run", "--mode", "replay", "--", *command, code=0)

    (seen,) = provider.requests
    assert (seen.path, seen.query, seen.headers["api-key"]) == (DEPLOYMENT, "api-version=2024-10-21", "azure-key")
    assert replayed.stdout == "Hello.\n"
    assert "1 replayed" in replayed.stderr


def test_an_azure_call_is_refused_when_only_openai_could_get_it(project):
    server = project.serve("--mode", "replay", "--cassette", "c", env={"PLAYHEAD_UPSTREAM_OPENAI": None})

    response = server.request("POST", "/openai/v1/responses?api-version=1", json=chat_body())

    assert response.status_code == 400
    assert "[upstreams.azure]" in response.text


def test_an_azure_call_stays_with_an_openai_upstream_that_was_moved_for_it(project, provider):
    project.serve().request("POST", "/openai/v1/chat/completions?api-version=1", json=chat_body())

    assert [seen.path for seen in provider.requests] == ["/v1/chat/completions"]


def test_a_path_with_no_version_gets_the_providers(project, provider):
    response = project.serve().request("POST", "/anthropic/messages", json=chat_body())

    assert response.json()["content"][0]["text"] == "Hello."
    assert [seen.path for seen in provider.requests] == ["/v1/messages"]


def test_a_token_for_anthropic_is_sent_and_not_displaced_by_a_dummy_key(project, provider):
    app = "import anthropic; anthropic.Anthropic().messages.create(model='m', max_tokens=9, messages=[])"

    project.playhead("run", "--", "python", "-c", app, env={"ANTHROPIC_AUTH_TOKEN": "real-token"}, code=0)

    (seen,) = provider.requests
    assert (seen.headers["authorization"], seen.headers.get("x-api-key")) == ("Bearer real-token", None)


def test_a_profile_gives_way_to_a_dummy_key_only_in_replay(project):
    profile = {"ANTHROPIC_PROFILE": "work"}

    assert "ANTHROPIC_API_KEY" not in variables(project, "--mode", "auto", env=profile)
    assert variables(project, "--mode", "replay", env=profile)["ANTHROPIC_API_KEY"] == "playhead-replay"


def test_litellms_own_variables_lead_to_the_proxy(project):
    names = ["ANTHROPIC_API_BASE", "GEMINI_API_BASE", "OLLAMA_API_BASE", "AZURE_API_BASE"]

    found = variables(project, env=dict.fromkeys(names, "https://gateway.invalid"))

    paths = [found[name].removeprefix(found["PLAYHEAD_URL"]) for name in names]
    assert paths == ["/anthropic", "/gemini", "/ollama", "/azure"]


def test_a_registry_on_azure_uses_its_path_and_its_key(project, provider):
    tickets = Tickets(project, provider)
    tickets.settings(upstream='"azure"')

    project.playhead(
        "gate",
        "--save-baseline",
        env={"AZURE_OPENAI_ENDPOINT": provider.url, "AZURE_OPENAI_API_KEY": "azure-key"},
        code=0,
    )

    sent = {(seen.path, seen.headers["authorization"]) for seen in provider.requests}
    assert sent == {("/openai/v1/chat/completions", "Bearer azure-key")}


def test_a_registry_on_anthropic_sends_a_token(project, provider):
    tickets = Tickets(project, provider)
    tickets.settings(upstream='"anthropic"')

    project.playhead("gate", "--save-baseline", env={"ANTHROPIC_AUTH_TOKEN": "real-token"}, code=0)

    assert {seen.headers["authorization"] for seen in provider.requests} == {"Bearer real-token"}
