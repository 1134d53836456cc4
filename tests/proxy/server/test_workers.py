"""`serve --workers`: several processes on one port."""

import os
import signal
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.load import needs_linux
from tests.support.project import said, wait_until
from tests.support.recordings import miss_message

pytestmark = needs_linux


def workers_of(server):
    children = Path(f"/proc/{server.process.pid}/task/{server.process.pid}/children")
    return [int(pid) for pid in children.read_text().split()]


def is_running(pid):
    try:
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


def start(project, *arguments):
    server = project.serve("--workers", "2", *arguments)
    wait_until(lambda: len(workers_of(server)) == 2)
    return server


@contextmanager
def paused(pid):
    """So that the other worker must answer."""
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


def ask_each_worker(server, **options):
    answers = []
    for pid in workers_of(server):
        with paused(pid):
            answers.append(server.chat(**options))
    return answers


def test_workers_share_the_cassette_the_log_and_the_metrics(project):
    server = start(project, "--cassette", "tape")

    answers = ask_each_worker(server)

    assert [answer.headers["x-playhead-source"] for answer in answers] == ["live", "replay"]
    assert len({row["id"] for row in project.rows()}) == 2
    for pid in workers_of(server):
        with paused(pid):
            lines = server.request("GET", "/_/metrics").text.splitlines()
        assert [line[-3:] for line in lines if line.startswith("playhead_exchanges_total")] == ["1.0", "1.0"]
    server.stop()


def test_the_ids_of_two_workers_differ_by_more_than_their_time(project):
    server = start(project)

    first, second = (answer.headers["x-playhead-exchange"] for answer in ask_each_worker(server))

    # An id ends in six random digits, which are all that tells apart two calls in the same microsecond.
    assert first[-6:] != second[-6:]


def test_a_worker_that_dies_is_replaced_and_its_counts_are_kept(project):
    server = start(project)
    ask_each_worker(server)
    killed = workers_of(server)

    for pid in killed:
        os.kill(pid, signal.SIGKILL)

    assert said(server.chat()) == "Hello."
    assert 'verdict="accepted"} 3.0' in server.request("GET", "/_/metrics").text
    assert f"Worker {killed[0]} ended" in server.output
    server.stop()


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 0), (signal.SIGKILL, -signal.SIGKILL)])
def test_no_worker_outlives_its_supervisor(project, number, code):
    server = start(project)
    workers = workers_of(server)

    server.process.send_signal(number)

    assert server.process.wait(60) == code
    wait_until(lambda: not any(map(is_running, workers)))


@pytest.mark.parametrize("options", ["--repeats strict", "--mode record --cassette tape"])
def test_options_that_need_one_place_in_a_cassette_are_refused(project, options):
    assert "Leave out --workers" in project.playhead("serve", "--workers", "2", *options.split(), code=2).stderr


def test_requests_that_need_one_place_in_a_cassette_are_refused(project):
    alone = project.serve("--cassette", "tape")
    for _ in range(2):
        alone.chat("Asked twice", prefix="/run/first")
    server = start(project, "--cassette", "tape")

    assert "A run needs one place" in miss_message(server.chat(prefix="/run/second"))
    assert "several takes needs one place" in miss_message(server.chat("Asked twice"))
