"""A full disk, folders that cannot be written, and a log that is locked or damaged."""

import os
import resource
import shutil
import sqlite3
from contextlib import closing, contextmanager

import httpx
import pytest

from tests.support.load import needs_linux
from tests.support.project import REPOSITORY, Server, said

# Root writes wherever it likes, until it gives that right up.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []


@contextmanager
def full_disk(server, room):
    """No file can grow past `room` bytes."""
    _, most = before = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (room, most))
    yield
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, before)


def health(server):
    return server.request("GET", "/_/health").status_code


@needs_linux
def test_a_take_that_does_not_fit_is_an_error_and_leaves_no_file(project):
    project.settings('audit.text = "none"')
    server = project.serve("--cassette", "tape")

    with full_disk(server, room=2**20):
        answer = server.chat("long " * 2**18)

    assert (answer.status_code, "cannot be written in cassettes/tape" in answer.text) == (507, True)
    assert list((project.folder / "cassettes/tape").iterdir()) == []
    assert said(server.chat("long " * 2**18)) == "Hello."


@needs_linux
def test_no_reply_leaves_without_its_row_on_a_full_disk_and_room_mends_it(project, provider):
    server = project.serve("--mode", "live")

    with full_disk(server, room=4096):
        with pytest.raises(httpx.RemoteProtocolError):
            server.chat(stream=True)
        answer = server.chat()
        assert (answer.status_code, health(server)) == (503, 503)

    assert "audit.db" in answer.text
    assert len(provider.requests) == 1, "a reply that would be withheld is not paid for"
    assert (said(server.chat()), health(server), len(project.rows())) == ("Hello.", 200, 1)


@needs_linux
def test_the_health_check_fails_while_there_is_room_only_for_a_smaller_write(project):
    server = project.serve("--mode", "live")
    server.chat()

    with full_disk(server, room=(project.folder / ".playhead/audit.db-wal").stat().st_size + 20_000):
        assert (server.chat().status_code, health(server)) == (503, 503)

    assert health(server) == 200


@needs_linux
def test_on_failure_warn_lets_replies_through_and_counts_the_lost_rows(project):
    server = project.serve(env={"PLAYHEAD_AUDIT_ON_FAILURE": "warn"})

    with full_disk(server, room=4096):
        assert [said(server.chat()) for _ in range(2)] == ["Hello."] * 2

    assert "audit.db" in server.output
    assert "playhead_log_failures_total 2.0" in server.request("GET", "/_/metrics").text


def test_a_locked_log_withholds_replies_until_the_lock_goes(project):
    server = project.serve()

    with closing(sqlite3.connect(project.folder / ".playhead/audit.db")) as other:
        other.execute("begin immediate")
        answer = server.chat()

    assert (answer.status_code, "locked" in answer.text) == (503, True)
    assert (said(server.chat()), len(project.rows())) == ("Hello.", 1)


def test_a_damaged_log_stops_a_start_but_not_a_replay_and_is_left_alone(project):
    log = project.write(".playhead/audit.db", "Not a database. " * 100)

    assert "move a damaged file aside" in project.playhead("serve", "--port", "0", code=2).stderr
    assert health(project.serve("--mode", "replay")) == 200
    assert log.read_text() == "Not a database. " * 100


def test_a_read_only_cassette_folder_is_a_clear_error(project):
    (project.folder / "cassettes").mkdir(mode=0o555)

    answer = Server(project.start(*UNPRIVILEGED, "playhead", "serve", "--port", "0", "--cassette", "tape")).chat()

    assert (answer.status_code, "Permission denied" in answer.text) == (507, True)
    assert [row["status"] for row in project.rows()] == [507]


def test_the_gate_replays_from_a_read_only_checkout(project):
    for part in ("examples/triage", "cassettes/triage"):
        shutil.copytree(REPOSITORY / part, project.folder / part, ignore=shutil.ignore_patterns(".playhead"))
    for path in [project.folder, *project.folder.rglob("*")]:
        path.chmod(0o555)

    result = project.run(
        *UNPRIVILEGED,
        "playhead",
        "--config",
        "examples/triage/playhead.toml",
        "gate",
        "--mode",
        "replay",
        "--json",
        code=0,
    )

    assert result.json["suites"][0]["replayed"] == 12
    assert "audit.db" in result.stderr
