import json
import ssl
import threading
from datetime import UTC, date, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest

import playhead
from tests.support.project import chat_body, said
from tests.support.recordings import chat_reply, interaction, vcr_file

CLOCK = "cassettes/tests/test_app/test_it/clock.txt"
SOURCE = """
    import datetime, time

    def test_it(playhead):
        now = datetime.datetime.now(datetime.UTC)
        assert os.environ["PLAYHEAD_NOW"].startswith(str(now.date()))
        assert ask(f"Book {now.date() + datetime.timedelta(days=1)}") == "Hello."
        assert ask(os.environ.get("MORE", "Thanks")) == "Hello."
        assert time.time() > now.timestamp()

    def test_without():
        assert datetime.date.today().year > 2024 and "PLAYHEAD_NOW" not in os.environ
"""


@pytest.fixture(autouse=True)
def pin_clock(project):
    project.settings("[match]\npin_clock = true")


def test_a_recording_replays_on_a_later_day_and_added_takes_share_its_time(run_tests, project, provider):
    project.write("tests/conftest.py", "import time_machine\ntime_machine.travel(1709114400).start()")
    run_tests("--playhead-mode=auto", "-k", "test_it", source=SOURCE)
    project.write("tests/conftest.py", "")
    project.env["MORE"] = "And a hotel"
    run_tests("--playhead-mode=auto", "--playhead-prune")

    assert "2 passed" in run_tests()
    assert [seen.last_message for seen in provider.requests] == ["Book 2024-02-29", "Thanks", "And a hotel"]
    assert [row["at"] > "2025" for row in project.rows()] == [False] * 2 + [True] * 4


def test_record_moves_the_time_only_when_it_succeeds(run_tests, project, provider):
    project.write(CLOCK, "2024-02-28T10:00:00Z")
    run_tests("--playhead-mode=auto", source=SOURCE)
    provider.reply = "Worse."
    run_tests("--playhead-mode=record", code=1)
    assert "2 passed" in run_tests()

    provider.reply = "Hello."
    run_tests("--playhead-mode=record")

    day = date.fromisoformat(project.read(CLOCK)[:10])
    assert day.year > 2024
    assert provider.requests[-2].last_message == f"Book {day + timedelta(days=1)}"
    assert "2 passed" in run_tests()


@pytest.mark.parametrize(
    "response",
    [
        {"headers": {"Date": ["Wed, 28 Feb 2024 10:00:00 GMT"]}},
        {"body": {"string": json.dumps(json.loads(chat_reply()) | {"created": 1709114400})}},
    ],
)
def test_another_recorders_file_gets_the_time_of_its_replies(project, response):
    project.write("cassettes/old.yaml", vcr_file(interaction(response=response)))

    with playhead.use_cassette("old.yaml", mode="replay", config=project.folder / "playhead.toml"):
        assert datetime.now(UTC).date() == date(2024, 2, 28)

    assert date.today().year > 2024
    assert [file.name for file in (project.folder / "cassettes").iterdir()] == ["old.yaml"]


def test_a_command_gets_the_same_time_again_though_its_takes_are_in_other_cassettes(project):
    ask = """curl -s -d '{"model": "m", "messages": [{"role": "user", "content": "'$PLAYHEAD_NOW'"}]}'"""
    script = f"echo $PLAYHEAD_NOW; {ask} -o /dev/null $PLAYHEAD_URL/run/1/cassette/own/openai/v1/chat/completions"

    first = project.playhead("run", "sh", "-c", script, code=0).stdout

    assert first == project.read("cassettes/default/clock.txt")
    assert project.playhead("run", "--mode", "replay", "sh", "-c", script, code=0).stdout == first


def test_a_certificate_that_is_newer_than_the_pinned_time_is_trusted(project):
    class Provider(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["content-length"]))
            self.wfile.write(b"HTTP/1.0 200 OK\r\ncontent-type: application/json\r\n\r\n" + chat_reply())

    new_certificate = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out ca.pem -subj /CN=test"
    project.run(*new_certificate.split(), "-addext", "subjectAltName=IP:127.0.0.1", code=0)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(project.folder / "ca.pem", project.folder / "key.pem")
    project.write("cassettes/old/clock.txt", "2024-02-28T10:00:00Z")
    with HTTPServer(("127.0.0.1", 0), Provider) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.handle_request, daemon=True).start()
        upstream = f'[upstreams.openai]\nurl = "https://127.0.0.1:{server.server_port}"\nca_file = "ca.pem"'
        config = project.settings(f"[match]\npin_clock = true\n{upstream}")

        with playhead.use_cassette("old", mode="auto", config=config) as recording:
            assert date.today().year == 2024
            assert said(httpx.post(f"{recording.base_url()}/chat/completions", json=chat_body())) == "Hello."


def test_aws_and_google_sign_with_the_real_time(project):
    from botocore.auth import SigV4Auth
    from botocore.awsrequest import AWSRequest
    from botocore.credentials import Credentials
    from google.auth import jwt

    class Signer:
        key_id = None

        def sign(self, message):
            return b"signature"

    project.write("cassettes/old/clock.txt", "2024-02-28T10:00:00Z")
    request = AWSRequest("GET", "http://127.0.0.1/")
    google = jwt.Credentials(Signer(), "issuer", "subject", "audience")

    with playhead.use_cassette("old", config=project.folder / "playhead.toml"):
        assert date.today().year == 2024
        SigV4Auth(Credentials("id", "secret"), "s3", "eu-west-1").add_auth(request)
        google.refresh(None)

    assert request.headers["X-Amz-Date"] > "2025"
    assert google.expiry.year > 2024


def test_a_damaged_time_is_named(project):
    project.write("cassettes/default/clock.txt", "<<<<<<< HEAD")

    assert "clock.txt: it does not hold a time" in project.playhead("run", "true", code=2).stderr
