"""What a release stored must open in every later one. The files in `frozen/` are never edited."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.support.project import REPOSITORY, said


@pytest.fixture
def stored(project):
    """Format 1: a suite with its takes and baseline, a contract's retry and stream, and the log of all that."""
    shutil.copytree(REPOSITORY / "tests/frozen/1", project.folder, dirs_exist_ok=True)
    (project.folder / ".playhead").mkdir()
    (project.folder / "audit.db").rename(project.folder / ".playhead/audit.db")
    return project


def test_a_cassette_replays_without_being_indexed(stored, provider):
    stored.write("cassettes/app/damaged.yaml", "[")
    server = stored.serve("--mode", "replay", "--cassette", "app")

    assert said(server.chat("Sort it", prefix="/contract/ticket")) == '{"category": "bug"}'
    assert "data: [DONE]" in server.chat("Stream it", stream=True).text
    assert "damaged" not in server.output
    assert provider.requests == []


def test_a_baseline_still_passes_and_still_blocks(stored):
    stored.playhead("gate", "--mode", "replay", code=0)
    stored.write("golden.jsonl", stored.read("golden.jsonl").splitlines()[0])

    assert "shrunk" in stored.playhead("gate", "--mode", "replay", code=1).stdout


def test_a_log_opens_whole_and_takes_new_rows(stored):
    before = stored.playhead("audit", "verify", "--json", code=0).json
    server = stored.serve("--mode", "replay", "--cassette", "app")
    server.chat("Sort it", prefix="/contract/ticket")

    stored.playhead("audit", "verify", "--head", before["head"], code=0)
    assert before["refusals"] == 1
    assert len(stored.playhead("audit", "search", "sort", "--all", "--json").json) > 2
    assert [row["reason"] for row in stored.rows("select * from refusals")] == ["not_json", "not_json"]
    with closing(sqlite3.connect(stored.folder / ".playhead/audit.db")) as db:
        (run,), (draft,) = (
            db.execute("select id from gate_log").fetchone(),
            db.execute("select id from draft_log").fetchone(),
        )
    assert "t2" in server.request("GET", f"/_/gate/{run}").text
    assert server.request("GET", f"/_/api/drafts/{draft}").json()["status"] == "edited"
