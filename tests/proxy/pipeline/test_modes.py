"""Modes, runs, repeats and the scratch cassette, through `playhead serve`."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.project import said, wait_until
from tests.support.provider import RESET, Raw
from tests.support.recordings import chat_reply, miss_message

LIMITED = Raw.json({"error": {"message": "Slow down."}}, 429, retry_after="7")


@pytest.fixture(autouse=True)
def _fresh_provider(module_provider):
    module_provider.reset()


@pytest.fixture(scope="module")
def auto(module_project):
    return module_project.serve()


@pytest.fixture(scope="module")
def recorder(module_project):
    return module_project.serve("--mode", "record")


@pytest.fixture(scope="module")
def player(module_project):
    return module_project.serve("--mode", "replay")


def ask(server, prefix, times=1, **options):
    return [said(server.chat(prefix=prefix, **options)) for _ in range(times)]


def test_auto_records_once_and_then_replays(auto, module_provider):
    answers = [auto.chat(prefix="/cassette/auto") for _ in range(3)]

    assert [answer.headers["x-playhead-source"] for answer in answers] == ["live", "replay", "replay"]
    assert len({answer.content for answer in answers}) == len(module_provider.requests) == 1


def test_a_named_cassette_only_replays_in_ci(project, provider):
    assert "no take" in miss_message(project.serve("--cassette", "c", env={"CI": "true"}).chat())
    assert provider.requests == []


def test_record_replaces_the_take(module_project, auto, recorder, player, module_provider):
    module_provider.queue("Old.", "New.")
    ask(auto, "/cassette/replaced")

    assert ask(recorder, "/cassette/replaced") == ask(player, "/cassette/replaced") == ["New."]
    assert len(module_project.takes("replaced")) == 1


def test_live_neither_reads_nor_writes(module_project, auto, module_provider):
    module_provider.queue("Recorded.", "Live.")
    ask(auto, "/cassette/live")
    before = {file: file.read_bytes() for file in module_project.takes("live")}

    assert ask(module_project.serve("--mode", "live"), "/cassette/live") == ["Live."]
    assert {file: file.read_bytes() for file in module_project.takes("live")} == before


def test_unnamed_traffic_is_never_cached_but_can_be_played_back(module_project, auto, player, module_provider):
    module_provider.queue("A", "B")

    assert ask(auto, "", 2) == ask(player, "", 2) == ["A", "B"]
    assert module_project.read(".playhead/.gitignore") == "*\n"


def test_the_scratch_cassette_drops_its_oldest_takes_and_keeps_no_refused_reply(project, provider):
    project.settings('scratch_megabytes = 0.004\n[contracts.yes]\none_of = ["yes"]')
    server = project.serve()
    for number in range(10):
        server.chat(f"Question {number}")
    assert server.chat("Refused", prefix="/contract/yes").status_code == 422

    kept = "".join(file.read_text() for file in (project.folder / ".playhead/scratch").iterdir())

    assert len(kept) <= 0.004 * 2**20
    assert ("Question 9" in kept, "Question 0" in kept, "Refused" in kept) == (True, False, False)


def test_one_request_three_times_replays_its_three_answers_in_order(auto, player, module_provider):
    module_provider.queue("A", "B", "C")

    assert ask(auto, "/run/one/cassette/abc", 3) == ask(player, "/run/one/cassette/abc", 3) == ["A", "B", "C"]
    assert ask(player, "/cassette/abc", 5) == ["A", "B", "C", "C", "C"]


def test_two_runs_that_interleave_each_keep_their_place(auto, player, module_provider):
    module_provider.queue("A", "B")
    ask(auto, "/run/one/cassette/two-runs", 2)

    assert [said(player.chat(prefix=f"/run/{run}/cassette/two-runs")) for run in "xyxy"] == ["A", "A", "B", "B"]


def test_different_requests_replay_in_any_order(auto, player, module_provider):
    module_provider.reply = lambda seen: seen.last_message
    for text in "abc":
        auto.chat(text, prefix="/run/one/cassette/order")

    assert [said(player.chat(text, prefix="/run/one/cassette/order")) for text in "cab"] == list("cab")


def test_a_marked_retry_gets_the_same_take_again(auto, player, module_provider):
    module_provider.queue("A", "B")
    ask(auto, prefix := "/run/one/cassette/retry", 2)

    counts = ({"x-stainless-retry-count": count} for count in "010")
    assert [said(player.chat(prefix=prefix, headers=headers)) for headers in counts] == ["A", "A", "B"]


@pytest.mark.parametrize("run", ["", "/run/{}"])
def test_callers_that_want_one_empty_slot_share_one_live_call(auto, module_provider, run):
    module_provider.reply = Raw([release := threading.Event(), chat_reply("Shared.")])
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda n: auto.chat(prefix=f"{run.format(n)}/cassette/shared{len(run)}"), range(8))
        wait_until(lambda: module_provider.requests)
        release.set()

        assert list(map(said, answers)) == ["Shared."] * 8
    assert len(module_provider.requests) == 1


def test_a_429_and_then_a_200_are_both_logged_and_only_the_200_is_kept(module_project, auto, player, module_provider):
    module_provider.queue(LIMITED)

    limited, _ = (auto.chat(prefix="/run/one/cassette/limited") for _ in range(2))

    assert (limited.status_code, limited.headers["retry-after"]) == (429, "7")
    rows = module_project.rows("select outcome, status from exchanges where cassette = 'limited' order by id")
    assert rows == [{"outcome": "upstream_error", "status": 429}, {"outcome": "ok", "status": 200}]
    assert ask(player, "/run/one/cassette/limited") == ["Hello."]
    assert len(module_project.takes("limited")) == 1


@pytest.mark.parametrize("failure", [LIMITED, Raw([b'{"choi', RESET]), Raw([b"<html>"], content_type="text/html")])
def test_a_new_recording_that_fails_leaves_the_old_take(module_project, auto, recorder, module_provider, failure):
    ask(auto, "/cassette/intact")
    before = [file.read_bytes() for file in module_project.takes("intact")]
    module_provider.reply = failure

    recorder.chat(prefix="/run/failing/cassette/intact")

    assert module_project.rows()[-1]["outcome"] == "upstream_error"
    assert [file.read_bytes() for file in module_project.takes("intact")] == before


def test_record_errors_keeps_an_error_and_a_retry_moves_past_it(module_project, player, module_provider):
    module_provider.queue(LIMITED)
    prefix, retry = "/run/one/cassette/errors", {"x-stainless-retry-count": "1"}

    for server in (module_project.serve("--record-errors"), player):
        assert server.chat(prefix=prefix).headers["retry-after"] == "7"
        assert ask(server, prefix, headers=retry) == ["Hello."]


def test_surplus_takes_go_when_a_recording_ends(module_project, auto):
    ask(auto, "/run/one/cassette/surplus", 3)
    server = module_project.serve("--mode", "record")
    ask(server, "/cassette/surplus")

    server.stop()

    assert len(module_project.takes("surplus")) == 1


def test_polling_goes_on_until_the_job_is_done_and_replays_step_by_step(auto, player, module_provider):
    states = ["queued", "in_progress", "completed"]
    module_provider.queue(*(Raw.json({"status": state}) for state in states))

    for server in (auto, player):
        polls = [server.request("GET", "/cassette/poll/openai/v1/responses/resp_1") for _ in range(4)]
        assert [poll.json()["status"] for poll in polls] == [*states, "completed"]
    assert len(module_provider.requests) == 3


def test_our_takes_replay_when_their_upstream_moves_and_no_key_is_set(module_project, auto):
    ask(auto, "/cassette/moved")
    moved = module_project.write("moved.toml", '[upstreams.openai]\napi_key_env = "UNSET_KEY"')
    env = {"PLAYHEAD_CONFIG": str(moved), "PLAYHEAD_UPSTREAM_OPENAI": "http://127.0.0.1:9/v1"}

    assert ask(module_project.serve("--mode", "replay", env=env), "/cassette/moved") == ["Hello."]


def test_serve_prints_the_base_urls_and_a_line_per_exchange(auto):
    auto.chat(model="printed-model")

    assert f"OPENAI_BASE_URL={auto.url}/openai/v1" in auto.output
    wait_until(lambda: "live    200  openai printed-model  accepted" in auto.output)
