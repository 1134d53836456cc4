import pytest

from tests.support.clients import anthropic_client, gemini_client, openai_client
from tests.support.logs import SHADOW, Log, file_draft
from tests.support.project import Project, chat_body, said, wait_until

PAGE = "http://localhost:5173"
CHAT = "/openai/v1/chat/completions"
ROLES = ("app", "auditor", "reviewer")


def command(project, *arguments, **options):
    return Log(project, ".playhead/audit.db").playhead(*arguments, **options)


def bearer(token):
    return {"authorization": f"Bearer {token}"}


@pytest.fixture(scope="module")
def local(tmp_path_factory, module_provider):
    project = Project(tmp_path_factory.mktemp("local"), module_provider)
    project.settings(f'[access]\nhosts = ["Playhead.example.com:8484"]\norigins = ["{PAGE}/"]')
    yield project.serve("--mode", "live")
    project.close()


@pytest.fixture(scope="module")
def tokens(module_project):
    module_project.settings(SHADOW)
    return {role: command(module_project, "token", "add", role, f"our-{role}").stdout.strip() for role in ROLES}


@pytest.fixture(scope="module")
def shared(module_project, tokens):
    return module_project.serve()


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "other.example.com"},
        {"host": "localhost.example.com"},
        {"origin": "https://other.example.com"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site", "sec-fetch-dest": "iframe"},
    ],
)
def test_a_foreign_page_can_neither_spend_nor_read_nor_decide(local, module_provider, headers):
    module_provider.reset()
    attempts = [("POST", CHAT), ("GET", "/openai/v1/models"), ("GET", "/_/exchanges.json"), ("POST", "/_/inbox/1")]

    assert {local.request(method, path, headers=headers).status_code for method, path in attempts} == {403}
    assert module_provider.requests == []


@pytest.mark.parametrize("host", ["localhost:1", "[::1]:8484", "app.localhost", "playhead.example.com"])
def test_own_names_are_accepted(local, host):
    assert local.request("GET", "/_/", headers={"host": host}).status_code == 200


def test_a_listed_page_may_call_models_but_not_the_console(local):
    origin = {"origin": PAGE}
    preflight = local.request("OPTIONS", CHAT, headers=origin | {"access-control-request-headers": "authorization"})

    assert (preflight.status_code, preflight.headers["access-control-allow-headers"]) == (204, "authorization")
    assert local.chat(headers=origin).headers["access-control-allow-origin"] == PAGE
    assert local.request("GET", "/_/api/drafts", headers=origin).status_code == 403


def test_a_link_from_elsewhere_opens_the_console_but_calls_no_model(local):
    link = {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}

    assert local.request("GET", "/_/refusals", headers=link).status_code == 200
    assert local.request("GET", "/openai/v1/models", headers=link).status_code == 403


@pytest.mark.parametrize("origin", ["*", "localhost:5173", "https://example.com/app", "null"])
def test_an_origin_that_could_never_match_stops_the_start(project, origin):
    project.settings(f'[access]\norigins = ["{origin}"]')

    assert "is not one origin" in command(project, "serve", "--port", "0", code=2).stderr


def test_binding_beyond_loopback_needs_a_token(project):
    assert "playhead token add" in command(project, "serve", "--host", "0.0.0.0", "--port", "0", code=2).stderr


@pytest.mark.parametrize(
    ("method", "path", "admitted"),
    [
        ("POST", CHAT, "app"),
        ("GET", "/_/api/decisions", "app"),
        ("POST", "/_/api/drafts/1/taken", "app"),
        ("GET", "/_/", "auditor reviewer"),
        ("GET", "/_/exchanges.csv", "auditor reviewer"),
        ("GET", "/_/api/drafts", "reviewer"),
        ("POST", "/_/api/drafts/1/decision", "reviewer"),
        ("POST", "/_/inbox/1", "reviewer"),
        ("POST", "/_/exchanges/1/golden", "reviewer"),
    ],
)
def test_each_role_gets_only_its_own_routes(shared, tokens, method, path, admitted):
    def status(headers):
        return shared.request(method, path, headers=headers, json=chat_body()).status_code

    assert status({}) == status(bearer(tokens["app"] + "0")) == 401
    assert [role for role in ROLES if status(bearer(tokens[role])) not in (401, 403)] == admitted.split()


def test_health_needs_no_token(shared):
    assert shared.request("GET", "/_/health").status_code == 200


def test_a_token_serves_as_any_sdks_key_and_goes_no_further(shared, tokens, module_project, module_provider):
    module_provider.reset()
    token = tokens["app"]

    openai_client(shared.url, token).chat.completions.create(**chat_body("Token?"))
    anthropic_client(shared.url, token).messages.create(**chat_body("Token?", max_tokens=9))
    gemini_client(shared.url, token).models.generate_content(model="fake-model", contents="Token?")
    said(shared.chat("Token?", headers={"x-playhead-token": token} | bearer("own-key")))

    assert token not in str(module_provider.requests) + shared.output
    assert module_provider.requests[-1].headers["authorization"] == "Bearer own-key"
    assert module_project.rows("select app from exchanges where prompt = 'user: Token?'") == [{"app": "our-app"}] * 4
    assert not any(token.encode() in file.read_bytes() for file in module_project.folder.rglob("*") if file.is_file())


def test_only_a_reviewer_sees_a_draft_unmasked_and_is_named_in_its_decision(shared, tokens):
    path = f"/_/inbox/{file_draft(shared, 'I am me@example.com', **bearer(tokens['app']))}"

    for page in (path, "/_/inbox"):
        assert "me@example.com" not in shared.request("GET", page, auth=("", tokens["auditor"])).text
        assert "me@example.com" in shared.request("GET", page, auth=("", tokens["reviewer"])).text
    shared.request("POST", path, data={"action": "reject"}, auth=("", tokens["reviewer"]))
    assert "our-reviewer" in shared.request("GET", path, auth=("", tokens["auditor"])).text


def test_a_running_proxy_follows_tokens_as_they_come_and_go(shared, module_project):
    token = command(module_project, "token", "add", "auditor", "visitor").stdout.strip()
    wait_until(lambda: shared.request("GET", "/_/gate", headers=bearer(token)).status_code == 200)
    assert "visitor" in command(module_project, "token", "ls").stdout

    command(module_project, "token", "remove", "visitor")

    wait_until(lambda: shared.request("GET", "/_/gate", headers=bearer(token)).status_code == 401)


def test_a_first_start_makes_private_tokens_once(project):
    project.playhead("token", "init", "first", code=0)
    made = {file: file.read_text() for file in (project.folder / "first").iterdir()}
    project.playhead("token", "init", "first", code=0)

    assert sorted(file.stem for file in made) == list(ROLES)
    assert all(file.stat().st_mode & 0o77 == 0 and file.read_text() == token for file, token in made.items())


def test_the_first_token_counts_at_once_and_an_open_server_says_so(project):
    server = project.serve("--mode", "live")
    said(server.chat())
    assert "Sign-in is off" in server.output
    assert "sign-in is off" in server.request("GET", "/_/").text

    token = command(project, "token", "add", "auditor", "first").stdout.strip()

    assert server.chat().status_code == server.request("GET", "/_/").status_code == 401
    assert "sign-in is off" not in server.request("GET", "/_/", headers=bearer(token)).text
    assert "after a restart sign-in is off" in command(project, "token", "remove", "first").stderr
    assert server.chat().status_code == server.request("GET", "/_/", headers=bearer(token)).status_code == 401
    assert '"sign_in":false' in project.serve("--log-format", "json").output.replace(" ", "")


def test_a_server_with_tokens_does_not_say_that_sign_in_is_off(shared):
    assert "Sign-in is off" not in shared.output


def test_a_damaged_tokens_file_lets_nobody_in(project):
    server = project.serve("--mode", "live")

    project.write(".playhead/tokens.json", "{")

    assert [server.chat().status_code for _ in range(2)] == [401, 401]
    assert server.output.count("No token is accepted") == 1
