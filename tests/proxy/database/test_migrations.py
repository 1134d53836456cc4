"""The released log, in SQLite and as the release copied it into PostgreSQL, under today's code."""

import gzip
import json
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import psycopg
import pytest

from playhead.database.schema import FORMAT_VERSION
from tests.support.logs import Log
from tests.support.project import REPOSITORY, Server, said

TEAM = REPOSITORY / "tests/frozen/1/team"
EXPECTED = json.loads((TEAM / "expected.json").read_text())
QUESTIONS = ("verify", "exchanges --all", "refusals --all", "stats", "shadow", "sample 3", "turned-away")


@pytest.fixture
def released(log):
    if log.store.is_remote:
        with psycopg.connect(log.project.env["PLAYHEAD_AUDIT_DATABASE"]) as connection:
            connection.execute(gzip.decompress((TEAM / "audit.postgres.sql.gz").read_bytes()))
    else:
        log.project.write(".playhead/audit.db", gzip.decompress((TEAM / "audit.db.gz").read_bytes()))
    return log


def format_of(log):
    with log.store.open() as db:
        return db.format


def answers(log):
    return {question: log.json(*question.split()) for question in QUESTIONS}


def test_readers_leave_a_released_log_alone_and_a_migration_changes_no_answer(released):
    before = answers(released)
    first = released.json("show", before["exchanges --all"][0]["id"])
    assert format_of(released) == 1
    assert before["verify"]["head"] == EXPECTED["verify"]["head"]
    assert (first["token_name"], before["turned-away"]) == (None, [])

    with ThreadPoolExecutor(4) as replicas:
        list(replicas.map(released.execute, ["select 1"] * 4))

    assert format_of(released) == FORMAT_VERSION
    assert answers(released) == before


def test_a_migrated_log_takes_token_names_and_counts(released):
    released.playhead("token", "add", "auditor", "audit")
    token = released.playhead("token", "add", "app", "shop").stdout.strip()
    server = released.project.serve("--mode", "live")

    said(server.chat(headers={"x-playhead-token": token}))
    server.chat()
    server.stop()

    assert released.json("sql", "select token_name from exchanges where token_name > ''") == [{"token_name": "shop"}]
    assert released.json("sql", "select app, requests from turned_away") == [{"app": None, "requests": 1}]


def test_a_released_log_is_copied_as_it_is(released):
    before = answers(released)

    released.audit("copy", "copy.db")

    assert format_of(released) == 1
    assert answers(Log(released.project, "copy.db")) == before


@pytest.mark.parametrize("log", ["postgres"], indirect=True)
def test_a_console_that_cannot_write_shows_a_released_log(released):
    read_only = {"PGOPTIONS": "-c default_transaction_read_only=on"}
    console = Server(released.project.start("playhead", "audit", "console", "--port", "0", env=read_only))
    newest = released.json("exchanges", "--all")[0]["id"]

    for page in (
        "",
        "exchanges?all=1",
        "exchanges.csv?all=1",
        f"exchanges/{newest}",
        "inbox",
        "gate",
        "storage",
        "refusals?by=trace",
    ):
        assert console.request("GET", f"/_/{page}").status_code == 200
    assert "Sign-in is off" in console.output
    assert format_of(released) == 1


@pytest.mark.parametrize("log", ["postgres"], indirect=True)
def test_a_view_that_a_user_built_on_ours_survives(released):
    with psycopg.connect(released.project.env["PLAYHEAD_AUDIT_DATABASE"]) as connection:
        connection.execute("create view mine as select id from exchanges")

    assert released.execute("select count(*) from mine") == [(len(released.json("exchanges", "--all")),)]


def test_a_migration_that_fails_changes_nothing(released):
    before = answers(released)
    with patch("playhead.database.sqlite.FORMAT_VERSION", 1), patch("playhead.database.postgres.FORMAT_VERSION", 1):
        released.execute("create table turned_away (mine text)")

    assert "already exists" in released.audit("compact", code=2).stderr

    assert format_of(released) == 1
    assert answers(released) == before
    assert "token_name" in released.audit("sql", "select token_name from exchange_log", code=2).stderr


def test_a_log_from_a_newer_release_asks_for_an_upgrade(log):
    newer = "update log_version set version = {}" if log.store.is_remote else "pragma user_version = {}"
    log.execute(newer.format(FORMAT_VERSION + 1))

    assert "Upgrade Playhead" in log.audit("stats", code=2).stderr
    assert "Upgrade Playhead" in log.playhead("serve", "--port", "0", code=2).stderr


def test_a_log_outside_the_private_folder_is_private_with_its_copy_and_its_export(project):
    log = Log(project, "logs/audit.db")
    said(project.serve("--mode", "live").chat())

    log.audit("copy", "logs/copy.db")
    project.run("sh", "-c", "umask 022; playhead audit exchanges --csv > logs/export.csv", code=0)

    modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in (project.folder / "logs").iterdir()}
    assert modes.keys() >= {"audit.db", "audit.db-wal", "audit.db-shm", "copy.db", "export.csv"}
    assert set(modes.values()) == {0o600}


@pytest.mark.parametrize("log", ["sqlite"], indirect=True)
@pytest.mark.parametrize("accident", ["os.kill(os.getpid(), 9)", "db.execute('pragma max_page_count = 1')"])
def test_a_migration_that_is_killed_or_runs_out_of_room_leaves_the_log_whole(released, accident):
    before = answers(released)
    program = f"""
import os, sqlite_utils
from playhead_console.cli import main
execute = sqlite_utils.Database.execute
def until_the_accident(db, sql, *more):
    if "create table turn_log" in sql:
        {accident}
    return execute(db, sql, *more)
sqlite_utils.Database.execute = until_the_accident
main(["audit", "compact"])
"""

    assert released.project.run(sys.executable, "-c", program).returncode in (-9, 2)

    assert (format_of(released), answers(released)) == (1, before)
    released.audit("compact")
    assert (format_of(released), answers(released)) == (FORMAT_VERSION, before)
