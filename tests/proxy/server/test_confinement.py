import http.client
import json

import openai
import pytest

from tests.support.clients import openai_client
from tests.support.logs import SHADOW, Log
from tests.support.project import chat_body, said

FALLBACK = {"answer": "A colleague will answer."}
# `lenient` comes first in the file, so it would win wherever both match.
SETTINGS = f"""
[contracts.lenient]
match = {{ app = "billing" }}
{SHADOW}
match = {{ app = "matched" }}

[apps.helpdesk]
contract = "support"
upstreams = ["openai", "gemini"]
routes = ["*/files*", "GET */batches/*"]
cassettes = ["helpdesk/*"]

[apps.billing]
"""


def command(project, *arguments, **options):
    return Log(project, ".playhead/audit.db").playhead(*arguments, **options)


def add_tokens(project, *names):
    """Each app's headers."""
    return {name: {"x-playhead-token": command(project, "token", "add", "app", name).stdout.strip()} for name in names}


@pytest.fixture(scope="module")
def apps(module_project):
    module_project.settings(SETTINGS)
    return add_tokens(module_project, "helpdesk", "billing", "matched", "free")


@pytest.fixture(scope="module")
def running(module_project, apps):
    return module_project.serve()


@pytest.fixture
def server(running, module_provider):
    module_provider.reset()
    module_provider.reply = '{"answer": "The raw answer."}'
    return running


def logged(project, response):
    sql = "select app, token_name, contract from exchanges where id = ?"
    return tuple(project.rows(sql, response.headers["x-playhead-exchange"])[0].values())


@pytest.mark.parametrize(("token", "app"), [("helpdesk", "helpdesk"), ("matched", "billing")])
def test_a_label_does_not_lift_the_tokens_contract(server, apps, module_project, token, app):
    response = server.chat(headers=apps[token] | {"x-playhead-app": "billing"})

    assert json.loads(said(response)) == FALLBACK
    assert logged(module_project, response) == (app, token, "support")


def test_a_token_with_no_table_keeps_its_labels_runs_cassettes_and_routes(
    server, apps, module_project, module_provider
):
    labelled = server.chat(prefix="/run/x/cassette/any", headers=apps["free"] | {"x-playhead-app": "billing"})
    server.request("DELETE", "/anthropic/v1/files/1", headers=apps["free"])

    assert logged(module_project, labelled) == ("billing", "free", "lenient")
    assert len(module_provider.requests) == 2


@pytest.mark.parametrize(
    "route",
    [
        "POST /openai/v1/responses",
        "POST /openai/v1/embeddings",
        "POST /openai/v1/completions",
        "POST /openai/v1/messages/count_tokens",
        "POST /gemini/v1beta/models/fake-model:countTokens",
        "POST /gemini/v1beta/models/fake-model%3AgenerateContent",
        "GET /openai/v1/models",
        "GET /openai/v1/models/fake-model",
        "DELETE /openai/v1/files/file-1",
        "GET /openai/v1/batches/1?limit=1",
        "POST /cassette/helpdesk%2Frefunds/contract/support/openai/v1/chat/completions",
    ],
)
def test_model_routes_and_listed_ones_reach_the_provider(server, apps, module_provider, route):
    server.request(*route.split(), headers=apps["helpdesk"], json=chat_body(route))

    assert len(module_provider.requests) == 1


@pytest.mark.parametrize(
    ("route", "headers", "code"),
    [
        ("DELETE /openai/v1/vector_stores/vs_1", {}, "forbidden_route"),
        ("DELETE /openai/v1/models/ft-1", {}, "forbidden_route"),
        ("GET /openai/v1/responses/resp_1", {}, "forbidden_route"),
        ("GET /openai/v1/chat/completions", {}, "forbidden_route"),
        ("POST /openai/v1/messages/batches", {}, "forbidden_route"),
        ("POST /openai/v1/threads/1/messages", {}, "forbidden_route"),
        ("POST /openai/v1/batches/1/cancel", {}, "forbidden_route"),
        ("POST /openai/v1/batches?next=/files", {}, "forbidden_route"),
        ("POST /openai/v1/batches#/responses", {}, "forbidden_route"),
        ("POST /openai/v1/batches;/responses", {}, "forbidden_route"),
        ("POST /openai/v1/batches%253F/responses", {}, "forbidden_route"),
        ("POST /openai/v1/files/../batches", {}, "forbidden_route"),
        ("POST /ollama/v1/chat/completions", {}, "forbidden_upstream"),
        ("POST /cassette/billing/openai/v1/responses", {}, "forbidden_cassette"),
        ("POST /openai/v1/responses", {"x-playhead-cassette": "helpdesk/"}, "forbidden_cassette"),
        ("POST /openai/v1/responses", {"x-playhead-cassette": "helpdesk/../billing"}, "bad_cassette_name"),
        ("POST /contract/lenient/openai/v1/responses", {}, "forbidden_contract"),
        ("POST /run/x/openai/v1/responses", {}, "forbidden_run"),
        ("POST /openai/v1/responses", {"x-playhead-run": "x"}, "forbidden_run"),
        ("POST /openai/v1/responses", {"x-playhead-fault": "cut"}, "forbidden_fault"),
    ],
)
def test_anything_else_is_refused_with_its_cause(server, apps, module_provider, route, headers, code):
    # httpx would tidy some of these paths before it sent them.
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"))
    connection.request(*route.split(), json.dumps(chat_body()), apps["helpdesk"] | headers)
    response = connection.getresponse()
    body = response.read().decode()
    connection.close()

    assert response.status == (400 if code == "bad_cassette_name" else 403)
    assert code in body
    assert module_provider.requests == []


def test_an_sdk_shows_the_cure(server, apps):
    client = openai_client(server.url, apps["billing"]["x-playhead-token"])

    with pytest.raises(openai.PermissionDeniedError, match=r"add it to `routes` in \[apps.billing\]"):
        client.vector_stores.delete("vs_1")


def test_a_confined_app_has_only_its_own_drafts(server, apps, module_project):
    reviewer = {"x-playhead-token": command(module_project, "token", "add", "reviewer", "ann").stdout.strip()}
    drafts = {}
    for app in ("helpdesk", "matched"):
        drafts[app] = server.chat(headers=apps[app]).headers["x-playhead-draft"]
        server.request("POST", f"/_/api/drafts/{drafts[app]}/decision", json={"action": "send"}, headers=reviewer)

    def ask(method, path, app="helpdesk"):
        return server.request(method, f"/_/api/{path}", headers=apps[app])

    assert ask("GET", f"drafts/{drafts['matched']}").status_code == 403
    assert ask("POST", f"drafts/{drafts['matched']}/taken").status_code == 403
    assert ask("GET", "decisions?app=matched").status_code == 403
    assert [each["id"] for each in ask("GET", "decisions").json()] == [drafts["helpdesk"]]
    assert ask("GET", "decisions", "billing").json() == []
    assert [each["id"] for each in ask("GET", "decisions", "free").json()] == list(drafts.values())
    assert ask("POST", f"drafts/{drafts['helpdesk']}/taken").json()["taken"] is True


@pytest.mark.parametrize("cassette", [(), ("--cassette", "shared")], ids=["scratch", "named"])
def test_a_miss_quotes_only_the_apps_own_takes(project, cassette):
    project.settings("[apps.confined]")
    recorder = project.serve("--mode", "auto", *cassette)
    said(recorder.chat("The plan is unsigned"))
    apps = add_tokens(project, "billing", "confined", "free")
    said(recorder.chat("The plan is merger", headers=apps["billing"]))
    player = project.serve("--mode", "replay", *cassette)

    misses = {app: player.chat("The plan is", headers=headers) for app, headers in apps.items()}
    own = player.chat("The plan is merger now", headers=apps["billing"])

    assert {miss.json()["error"]["code"] for miss in misses.values()} == {"cassette_miss"}
    assert "merger" not in misses["confined"].text + misses["free"].text
    assert "no take of this app" in misses["confined"].text
    assert ("unsigned" in misses["free"].text) == bool(cassette)
    assert "merger{+ now+}" in own.text


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('contract = "suport"', "apps.desk.contract: no contract is named `suport`. Did you mean `support`?"),
        ('upstreams = ["opnai"]', "apps.desk.upstreams: no upstream is named `opnai`. Did you mean `openai`?"),
        ('routes = ["files"]', "apps.desk.routes: `files` is not a route."),
        ("route = []", "apps.desk: unknown key `route`. Did you mean `routes`?"),
        ('[apps."help desk"]', "no token can have this name"),
    ],
)
def test_a_bad_table_stops_the_start(project, table, message):
    project.settings(f"{SHADOW}\n[apps.desk]\n{table}")

    assert message in command(project, "serve", "--port", "0", code=2).stderr


def test_a_table_that_is_no_tokens_gets_a_warning(project):
    project.settings("[apps.helpdsk]")
    add_tokens(project, "helpdesk")

    assert "confines nobody: no app's token has this name. Did you mean `helpdesk`?" in project.serve().output
