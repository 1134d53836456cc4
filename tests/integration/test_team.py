"""A team's setup: the log in PostgreSQL behind PgBouncer, and the console behind TLS."""

import asyncio
import os
import shutil
import socket
import ssl
import subprocess
import tempfile
import threading
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest
import trustme
from playwright.sync_api import expect

from tests.console.web.conftest import browser  # noqa: F401
from tests.support.dialects import Say
from tests.support.logs import SHADOW, Log, file_draft
from tests.support.postgres import PASSWORD
from tests.support.project import said, wait_until

PAGES = ("", "exchanges", "refusals", "exchanges?by=conversation", "exchanges?text=order", "gate", "inbox", "storage")
# One connection to the server, so that whatever a client leaves on it reaches every other.
PGBOUNCER = """
[databases]
* = host=127.0.0.1 port={server_port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users.txt
pool_mode = transaction
default_pool_size = 1
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def pooled_url(postgres):
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin") or pytest.skip("needs `pgbouncer`")
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        Path(folder, "users.txt").write_text(f'"playhead" "{PASSWORD}"')
        Path(folder, "pgbouncer.ini").write_text(PGBOUNCER.format(server_port=postgres.port, port=port))
        user = "nobody" if os.geteuid() == 0 else None
        with subprocess.Popen([program, "--quiet", "pgbouncer.ini"], cwd=folder, user=user) as pooler:
            wait_until(lambda: is_listening(port))
            yield postgres.new_database().replace(f":{postgres.port}/", f":{port}/")
            pooler.kill()


def test_calls_and_the_console_share_one_pooled_connection(project, provider, pooled_url):
    log = Log(project, pooled_url)
    project.settings(SHADOW)
    provider.reply = Say('{"answer": "Soon."}')
    server = project.serve("--mode", "live")

    for page in PAGES:
        draft_id = file_draft(server)
        for path in (page, f"exchanges/{draft_id}", f"inbox/{draft_id}"):
            assert server.request("GET", f"/_/{path}").status_code == 200, path
    server.request("POST", f"/_/api/drafts/{draft_id}/decision", json={"action": "send"}).raise_for_status()
    log.audit("forget", draft_id)
    said(server.chat())

    assert log.json("sql", "select count(*) as calls from exchanges") == [{"calls": len(PAGES) + 1}]
    with psycopg.connect(pooled_url) as other:
        left = other.execute("select current_setting('lock_timeout'), current_setting('transaction_read_only')")
        assert left.fetchall() == [("0", "off")]


@pytest.fixture
def behind_tls():
    """A function that puts a TLS terminator in front of a URL, and returns the new one."""
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("localhost").configure_cert(context)
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()

    async def copy(reader, writer):
        while data := await reader.read(65536):
            writer.write(data)
        writer.close()

    def terminate(url):
        async def connect(reader, writer):
            inner_reader, inner_writer = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
            await asyncio.gather(copy(reader, inner_writer), copy(inner_reader, writer), return_exceptions=True)

        started = asyncio.run_coroutine_threadsafe(asyncio.start_server(connect, "127.0.0.1", 0, ssl=context), loop)
        return f"https://localhost:{started.result().sockets[0].getsockname()[1]}"

    yield terminate
    loop.call_soon_threadsafe(loop.stop)


def test_a_reviewer_signs_in_behind_tls_decides_and_signs_out(project, postgres, browser, behind_tls):  # noqa: F811
    project.env["PLAYHEAD_AUDIT_DATABASE"] = postgres.new_database()
    project.settings(SHADOW)
    tokens = {role: project.playhead("token", "add", role, role).stdout.strip() for role in ("app", "reviewer")}
    server = project.serve("--mode", "live")
    draft_id = file_draft(server, **{"x-playhead-token": tokens["app"]})
    url = behind_tls(server.url)

    def signed_in_as(role):
        credentials = {"username": "any", "password": tokens[role]}
        return browser.new_context(base_url=url, ignore_https_errors=True, http_credentials=credentials).new_page()

    asked_again = signed_in_as("app").goto("/_/")
    assert (asked_again.status, asked_again.headers["www-authenticate"][:5]) == (401, "Basic")
    page = signed_in_as("reviewer")
    page.goto(f"/_/inbox/{draft_id}")
    page.get_by_label("Answer").fill("It left today.")
    page.get_by_role("button", name="Send").click()
    expect(page.locator("h1")).to_contain_text("edited")
    assert page.url.startswith("https://")
    page.get_by_role("link", name="Sign out").click()
    expect(page.get_by_text("You are signed out")).to_be_visible()
