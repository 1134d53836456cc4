"""What a release stored must open in every later one. The files in `frozen/` are never edited."""

import gzip
import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.support.project import REPOSITORY, said

FROZEN = REPOSITORY / "tests/frozen/1"
# Each call as the app made it. `replayed` is what the release replayed, and `live` what it got, where that differs.
CALLS = [json.loads(line) for line in (FROZEN / "takes/calls.jsonl").read_text().splitlines()]
# What the release answered about the team's log. The tokens open nothing but the tokens file beside them.
EXPECTED = json.loads((FROZEN / "team/expected.json").read_text())


@pytest.fixture
def stored(project):
    """Format 1: a suite with its takes and baseline, a contract's retry and stream, and the log of all that."""
    shutil.copytree(FROZEN, project.folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("takes", "team"))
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


def contents(folder, pattern="*.yaml"):
    return {file: file.read_bytes() for file in folder.rglob(pattern)}


@pytest.fixture(scope="module")
def takes(module_project):
    """Takes with credentials, masked values and parallel tool calls, and a scratch cassette."""
    shutil.copytree(FROZEN / "takes", module_project.folder, dirs_exist_ok=True)
    shutil.move(module_project.folder / "scratch", module_project.folder / ".playhead/scratch")
    return module_project


@pytest.fixture(scope="module")
def servers(takes):
    """For each cassette, a proxy. All but the scratch cassette's may go live and write, and must find no need to."""
    recording = takes.serve("--mode", "auto")
    return {
        "secrets": recording,
        "agents": recording,
        "masked": takes.serve("--mode", "auto", env={"PLAYHEAD_CONFIG": "masked.toml"}),
        None: takes.serve("--mode", "replay"),
    }


@pytest.mark.parametrize("name", dict.fromkeys(call["name"] for call in CALLS))
def test_a_take_replays_whole_with_no_live_call_and_no_rewrite(takes, servers, module_provider, name):
    module_provider.reset()
    before = contents(takes.folder)

    for call in [call for call in CALLS if call["name"] == name]:
        prefix = f"/run/{name}/cassette/{call['cassette']}" if call["cassette"] else ""
        server = servers[call["cassette"]]
        response = server.request("POST", prefix + call["path"], json=call["body"], headers=call["headers"])

        assert response.text in (call["replayed"], call.get("live"))
        assert response.headers["x-playhead-source"] == "replay"
    assert module_provider.requests == []
    assert contents(takes.folder) == before


def copy_team(project):
    """A support suite with a model as its judge, a suite with personal data, and a log with drafts and reports."""
    shutil.copytree(FROZEN / "team", project.folder, dirs_exist_ok=True)
    project.write(".playhead/audit.db", gzip.decompress((project.folder / "audit.db.gz").read_bytes()))


@pytest.fixture
def team(project):
    copy_team(project)
    return project


def as_released(found, released):
    """`found` without the fields that were added after the release."""
    if isinstance(found, dict) and isinstance(released, dict):
        return {name: as_released(found[name], released[name]) for name in released if name in found}
    if isinstance(found, list) and isinstance(released, list) and len(found) == len(released):
        return list(map(as_released, found, released))
    return found


def test_baselines_with_a_known_failure_and_masked_values_still_pass(team, provider):
    before = contents(team.folder) | contents(team.folder, "*.baseline.json")

    suites = team.playhead("gate", "--mode", "auto", "--json", code=0).json["suites"]

    cases = [case for suite in suites for case in suite["results"]]
    assert {case["id"]: case["why"] for case in cases if case["why"]} == {"known": ["missing_source"]}
    assert [case["id"] for case in cases if case["change"] in ("new", "broke", "fixed")] == []
    assert [case["id"] for case in cases if case["input_changed"] or case["expectation_changed"]] == []
    assert len(cases) == 7
    assert provider.requests == []
    assert contents(team.folder) | contents(team.folder, "*.baseline.json") == before


def test_a_support_baseline_still_blocks(team):
    team.write("questions.csv", team.read("questions.csv").replace("unanswerable,,", "standard,We do.,refunds"))

    (suite,) = team.playhead("gate", "desk", "--mode", "replay", "--json", code=1).json["suites"]

    assert "broken" in [reason["rule"] for reason in suite["reasons"]]


def test_a_log_keeps_every_row_draft_and_gate_report(team):
    queries = ["select * from exchanges order by id", "select * from refusals"]
    rows = [team.rows(query) for query in queries]
    server = team.serve("--mode", "live")

    answers = {path: server.request("GET", path).json() for path in EXPECTED["api"]}
    reports = {suite: server.request("GET", f"/_/gate/{run}").text for suite, run in EXPECTED["gate_reports"].items()}
    chain = team.playhead("audit", "verify", "--json", code=0).json

    assert as_released(answers, EXPECTED["api"]) == EXPECTED["api"]
    assert "Are refunds free?" in reports["desk"]
    assert "contacts" in reports["contacts"]
    assert as_released(chain, EXPECTED["verify"]) == EXPECTED["verify"]
    assert as_released([team.rows(query) for query in queries], rows) == rows


def test_a_waiting_draft_can_still_be_sent(team):
    draft = EXPECTED["api"]["/_/api/drafts"][0]
    server = team.serve("--mode", "live")

    decision = server.request("POST", f"/_/api/drafts/{draft['id']}/decision", json={"action": "send"}).json()

    assert (decision["status"], decision["reply"]) == ("sent", "Write to shop@example.com.")


def test_each_token_keeps_its_name_and_role(team):
    before = team.read("tokens.json")
    server = team.serve("--mode", "live", env={"PLAYHEAD_ACCESS_TOKENS": "tokens.json"})
    headers = {role: {"authorization": f"Bearer {token}"} for role, token in EXPECTED["test_tokens"].items()}

    def admitted(path):
        return [role for role in headers if server.request("GET", path, headers=headers[role]).status_code == 200]

    assert server.chat().status_code == 401
    assert said(server.chat("With a token", headers=headers["app"])) == "Hello."
    assert team.rows("select app from exchanges where prompt like '%With a token'") == [{"app": "frozen-app"}]
    assert admitted("/_/metrics") == ["auditor", "reviewer"]
    assert admitted("/_/api/drafts") == ["reviewer"]
    assert team.read("tokens.json") == before
