"""Planted keys and personal details reach no file and no output, whatever becomes of the exchange."""

import gzip
import json

import pytest

from tests.support.dialects import Say
from tests.support.project import chat_body
from tests.support.provider import RESET, Raw

BEARER, IN_QUERY, IN_BODY, COOKIE, CONFIGURED, SET_COOKIE = (f"planted{n}Qx7Lm2Zp9Rt4Vw" for n in range(6))
PASTED = "sk-" + "planted6" * 4
KEYS = [BEARER, IN_QUERY, IN_BODY, COOKIE, CONFIGURED, SET_COOKIE, PASTED]
PERSONAL = [
    "planted.user@example.com",
    "+33 6 39 98 12 34",
    "DE89370400440532013000",
    "4111 1111 1111 1111",
    "536-90-4399",
    "2 95 10 99 126 111 93",
    "Sample Customer",
    "EMP-48213",
]
DETAILS = ", ".join(PERSONAL)
ECHO = f"{BEARER} {IN_QUERY} {IN_BODY} {COOKIE} {CONFIGURED} {PASTED}"
SETTINGS = """
    [upstreams.openai]
    api_key_env = "PROVIDER_KEY"

    [contracts.strict]
    allow = { a = [1] }
    retries = 1

    [privacy]
    names = ["Sample Customer"]
    patterns = { employee = 'EMP-\\d+' }
"""
MASK = 'mask = ["email", "phone", "iban", "card", "ssn", "nir", "name", "employee"]'


def send(server, label, prefix="", route="chat/completions", **fields):
    tools = [{"type": "mcp", "headers": {"X-Service-Token": IN_BODY}}]
    body = chat_body(f"{label}: {DETAILS}. Use {PASTED} or {BEARER}.", tools=tools, **fields)
    headers = {"authorization": f"Bearer {BEARER}", "cookie": f"sid={COOKIE}", "content-encoding": "gzip"}
    path = f"{prefix}/openai/v1/{route}?key={IN_QUERY}"
    return server.request("POST", path, content=gzip.compress(json.dumps(body).encode()), headers=headers)


def everything_that_can_happen(project, provider, *options):
    """Returns all that was printed, and Playhead's own error messages."""
    env = {"PROVIDER_KEY": CONFIGURED}
    server = project.serve("--record-errors", *options, env=env)

    def echo(seen):
        return Say(f"{seen.last_message} {ECHO}")

    def compressed(seen):
        headers = {"content-encoding": "gzip", "set-cookie": f"sid={SET_COOKIE}", "x-request-id": BEARER}
        return Raw([gzip.compress(seen.rendered(echo(seen)).chunks[0])], headers=headers)

    provider.reply = echo
    provider.queue(compressed)
    assert send(server, "recorded").status_code == 200
    assert send(server, "streamed", stream=True).status_code == 200
    errors = [send(server, "refused", "/contract/strict"), send(server, "misnamed", f"/contract/{PERSONAL[0]}")]
    provider.reply = lambda seen: Raw.json({"error": {"message": echo(seen).text}}, 401)
    assert send(server, "rejected").status_code == send(server, "unread", route="embeddings").status_code == 401
    provider.reply = lambda seen: Raw([*seen.rendered(echo(seen)).chunks[:-3], RESET], content_type="text/event-stream")
    errors.append(send(server, "broken", "/contract/strict", stream=True))
    provider.stop()
    errors.append(send(server, "unreachable"))
    player = project.serve("--mode", "replay", *options, env=env)
    errors.append(send(player, "missed"))
    assert [error.status_code for error in errors] == [422, 400, 502, 502, 400]

    # The servers are still up, so the write-ahead log has not been folded away.
    assert (project.folder / ".playhead/audit.db-wal").stat().st_size
    commands = [("audit", "refusals", "--all"), ("contract", "try", "strict")]
    printed = [project.playhead(*command).output for command in commands]
    return "\n".join([server.output, player.output, *printed, *(error.text for error in errors)])


def leaks(project, printed, planted, pattern="**/*"):
    files = [path for path in project.folder.glob(pattern) if path.is_file() and path.name != "playhead.toml"]
    places = {str(path): str(path).encode() + path.read_bytes() for path in files} | {"output": printed.encode()}
    assert len(places) > 2
    return [(place, value) for place, content in places.items() for value in planted if value.encode() in content]


def test_with_masking_on_nothing_planted_is_kept_shown_or_sent(project, provider):
    project.settings(SETTINGS + MASK)

    printed = everything_that_can_happen(project, provider, "--cassette", "leaks")

    assert leaks(project, printed, KEYS + PERSONAL) == []
    assert not [value for seen in provider.requests for value in PERSONAL if value.encode() in seen.body]
    assert "Personal data" not in printed
    # A key that is streamed five characters at a time would hide from a search of the bytes.
    assert "Qx7" not in "".join(take.read_text() for take in project.takes())


def test_by_default_keys_are_kept_nowhere_and_nor_is_personal_data(project, provider):
    project.settings(SETTINGS)

    printed = everything_that_can_happen(project, provider)

    assert leaks(project, printed, KEYS + PERSONAL) == []


def test_a_named_cassette_keeps_personal_data_and_says_so(project, provider):
    project.settings(SETTINGS)

    printed = everything_that_can_happen(project, provider, "--cassette", "leaks")

    assert leaks(project, printed, KEYS) == []
    assert leaks(project, printed, PERSONAL, ".playhead/audit.db*") == []
    assert printed.count("Personal data is being recorded in a cassette. To keep it out, set [privacy] mask") == 1


def test_the_full_log_keeps_personal_data_but_no_key(project, provider):
    project.settings(SETTINGS + '[audit]\ntext = "full"')

    printed = everything_that_can_happen(project, provider, "--cassette", "leaks")

    assert leaks(project, printed, KEYS) == []
    assert all(DETAILS in row["reply"] for row in project.rows("select * from exchanges where action = 'retry'"))


@pytest.mark.parametrize(
    ("text", "accepted", "refused"),
    [
        ("none", (None, None), (None, None)),
        ("masked", ("user: I am <EMAIL_1>", "<EMAIL_2> or <EMAIL_1>"), ("user: I am <EMAIL_1>", None)),
        ("full", *[("user: I am a@example.com", "b@example.com or a@example.com")] * 2),
    ],
)
def test_what_each_text_setting_keeps(project, provider, text, accepted, refused):
    project.settings(f'audit.text = "{text}"\ncontracts.short.max_chars = 3')
    provider.reply = "b@example.com or a@example.com"
    server = project.serve("--mode", "live")

    server.chat("I am a@example.com")
    server.chat("I am a@example.com", prefix="/contract/short")

    assert [(row["prompt"], row["reply"]) for row in project.rows()] == [accepted, refused]


def test_a_pattern_that_times_out_costs_the_log_its_text_but_not_its_row(project):
    project.settings("privacy.patterns.slow = '(a|aa)+$'")

    assert project.serve("--mode", "live").chat("a" * 80 + "!").status_code == 200
    assert project.rows()[0]["prompt"].startswith("[not shown: playhead.toml: privacy.patterns.slow")
