"""A run never passes, prunes or replaces takes on the strength of something that did not happen."""

import shutil

import pytest

from tests.support.project import said
from tests.support.provider import Raw
from tests.support.suite import Tickets, category

APP = """
import json, os, sys, urllib.request

for text in sys.argv[1:]:
    url, body = os.environ["OPENAI_BASE_URL"] + "/embeddings", json.dumps({"input": text}).encode()
    try:
        urllib.request.urlopen(url, body, float(os.environ.get("WAIT", 30)))
    except OSError:
        pass
"""


@pytest.fixture
def run(project, provider):
    provider.reply = Raw.json({"data": []})
    project.write("app.py", APP)
    return lambda *texts, flags=(), **options: project.playhead("run", *flags, "python", "app.py", *texts, **options)


def test_a_take_that_cannot_be_used_fails_the_run_though_the_app_swallows_it(run, project):
    run("one", code=0)
    (take,) = project.takes()
    take.write_text(take.read_text().replace("format: 1", "format: 99"))

    assert "Upgrade Playhead" in run("one", flags=["--mode", "replay"], code=3).stderr
    assert project.rows()[-1]["source"] == "replay"


def test_a_miss_counts_when_the_app_leaves_before_hearing_of_it(run, project):
    run("one", code=0)
    (take,) = project.takes()
    for number in range(3000):
        shutil.copy(take, take.with_name(f"copy-{number}.yaml"))

    result = run("two", flags=["--mode", "replay"], env={"WAIT": "0.1"}, code=3)

    assert "1 missed" in result.stderr
    assert "Task was destroyed" not in result.stderr


def test_nothing_is_pruned_after_an_injected_fault(run, project):
    run("one", "two", code=0)
    project.settings("faults.status = 500")

    run("one", "two", flags=["--prune"], code=0)

    assert len(project.takes()) == 2


def test_one_requests_success_does_not_hide_anothers_failure(run, project, provider):
    run("one", "two", "spare", code=0)
    provider.queue(Raw.json({}, 500))

    assert "Nothing was pruned" in run("one", "two", flags=["--mode", "record", "--prune"], code=0).stderr


def test_a_run_that_asks_less_often_leaves_what_another_has_just_recorded(project, provider):
    server = project.serve("--mode", "record", "--cassette", "c")
    for run in "aaab":
        server.chat(prefix=f"/run/{run}")
    server.stop()

    assert len(project.takes()) == 3


def test_a_take_added_by_a_run_ends_the_repeating_of_the_first(project, provider):
    provider.queue("One.", "Two.")
    server = project.serve("--cassette", "c")
    assert [said(server.chat()) for _ in range(3)] == ["One."] * 3

    for _ in range(2):
        server.chat(prefix="/run/r")

    assert said(server.chat()) == "Two."


def test_rows_go_to_a_new_log_once_the_old_one_is_deleted(project):
    server = project.serve("--mode", "live")
    server.chat()
    shutil.rmtree(project.folder / ".playhead")

    server.chat("Again")

    assert [row["prompt"] for row in project.rows()] == ["user: Again"]
    assert (project.folder / ".playhead").stat().st_mode & 0o777 == 0o700


def test_taking_the_contract_off_a_suite_changes_its_scoring(project, provider):
    tickets = Tickets(project, provider)
    tickets.settings(f"[contracts.c]\nfallback = '{category('bug')}'", contract='"c"')
    tickets.save()

    tickets.settings()

    assert [reason["rule"] for reason in tickets.gate(code=1)["reasons"]] == ["scoring_changed"]
