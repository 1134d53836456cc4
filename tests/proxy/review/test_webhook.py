import re
import threading

import pytest

from tests.support.logs import SHADOW, file_draft, only_sqlite
from tests.support.project import REPOSITORY, wait_until
from tests.support.provider import FakeProvider, Raw

SECRET = "a secret for tests only"


@pytest.fixture
def app(log, provider):
    """The app's side of the webhook."""
    app = FakeProvider()
    app.reply, provider.reply = Raw.json({}), '{"answer": "Mail shop@example.com"}'
    log.project.settings(f'{SHADOW}\n[review]\nwebhook = "{app.url}/hook"')
    log.project.env["PLAYHEAD_WEBHOOK_SECRET"] = SECRET
    yield app
    app.stop()


def is_from_playhead(*arguments):
    """The function in the manual."""
    names = {}
    exec(re.search(r"```python\n(.*?)```", (REPOSITORY / "docs/reference/review.md").read_text(), re.DOTALL)[1], names)
    return names["is_from_playhead"](*arguments)


def send(server):
    draft_id = file_draft(server)
    server.request("POST", f"/_/api/drafts/{draft_id}/decision", json={"action": "send"}).raise_for_status()
    return draft_id


def test_a_signed_decision_is_sent_until_it_is_taken_and_then_wiped(log, app):
    app.queue(Raw.json({}, 307, location=f"{app.url}/elsewhere"))
    server = log.project.serve("--mode", "live")
    draft_id = send(server)

    wait_until(lambda: server.request("GET", f"/_/api/drafts/{draft_id}").json()["taken"])

    assert [(seen.path, seen.json["reply"]) for seen in app.requests] == [("/hook", "Mail shop@example.com")] * 2
    headers, body = app.requests[1].headers, app.requests[1].body
    assert is_from_playhead(headers, body, SECRET)
    assert not is_from_playhead(headers, body.replace(b"Mail", b"Call"), SECRET)
    assert "it answered 307" in server.output
    wait_until(lambda: b"shop@example.com" not in log.bytes_on_disk())


@only_sqlite
def test_a_decision_outlives_a_restart(log, app):
    app.reply = Raw.json({}, 503)
    server = log.project.serve("--mode", "live")
    draft_id = send(server)
    wait_until(lambda: "did not take" in server.output)
    server.stop()

    app.reply = Raw.json({})
    server = log.project.serve("--mode", "live")

    wait_until(lambda: server.request("GET", f"/_/api/drafts/{draft_id}").json()["taken"])
    assert app.requests[-1].json["reply"] == "Mail shop@example.com"


def test_a_reply_that_is_erased_before_the_app_takes_it_shows_as_lost(log, app):
    log.project.settings(log.project.read("playhead.toml") + '\nexpire_after = "2s"')
    app.reply = Raw.json({}, 503)
    server = log.project.serve("--mode", "live")
    draft_id = send(server)
    wait_until(lambda: server.request("GET", f"/_/api/drafts/{draft_id}").json()["lost"])

    server.request("POST", f"/_/api/drafts/{draft_id}/taken", json={})

    assert "never arrived" in server.request("GET", "/_/inbox?undelivered=1").text
    assert "<dd>never</dd>" in server.request("GET", f"/_/inbox/{draft_id}").text


@only_sqlite
def test_a_stopping_server_waits_for_a_delivery_under_way(log, app):
    answer = threading.Event()
    app.reply = lambda seen: answer.wait(30) and Raw.json({})
    server = log.project.serve("--mode", "live")
    send(server)
    wait_until(lambda: app.requests)

    threading.Timer(0.5, answer.set).start()
    server.stop()

    assert log.execute("select count(*) from draft_log where taken_at is not null") == [(1,)]


@only_sqlite
@pytest.mark.parametrize("secret", ["", "short", "whsec_not base64 but long enough"])
def test_a_webhook_without_a_good_secret_stops_the_start(log, app, secret):
    result = log.playhead("serve", "--port", "0", env={"PLAYHEAD_WEBHOOK_SECRET": secret}, code=2)

    assert "signed with PLAYHEAD_WEBHOOK_SECRET" in result.stderr
