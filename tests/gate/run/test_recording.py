"""What the gate records and replays when cases share calls, hold fresh values or meet a stub."""

import gc
import threading

import pytest

from playhead.cassette.take import StoredRequest
from tests.support.project import wait_until
from tests.support.provider import Raw
from tests.support.suite import category, ticket

SHARED_FIRST_CALL = 'print(ask(ask("Plan") + " " + case["request"]))'
WITH_A_TOOL = """
import urllib.request
assert os.environ["https_proxy"]
urllib.request.urlopen("https://weather.invalid/oslo").read()
print(ask(case["request"]))
"""


@pytest.fixture
def sharing(suite):
    """Each case's second request quotes the reply to a first one that all share."""
    suite.command(SHARED_FIRST_CALL, concurrency=1)
    suite.provider.reply = lambda seen: "Old." if seen.last_message == "Plan" else category("bug")
    suite.save()
    return suite


def new_plan(third_case):
    return lambda seen: {"Plan": "New.", "New. Ticket 3": third_case}.get(seen.last_message, category("bug"))


def test_an_interrupted_recording_leaves_the_old_takes_replaying(sharing):
    sharing.provider.reply = new_plan(Raw([threading.Event()]))
    gate = sharing.project.start("playhead", "gate", "--mode", "record")
    wait_until(lambda: sharing.provider.requests[-1].last_message == "New. Ticket 3")
    gate.process.terminate()
    gate.process.wait(30)

    assert sharing.gate("--mode", "replay")["accuracy"] == 1


def test_so_does_one_in_which_a_case_fails(sharing):
    sharing.provider.reply = new_plan(Raw.json({"error": "No."}, 400))
    sharing.gate("--mode", "record", code=3)

    assert sharing.gate("--mode", "replay")["accuracy"] == 1


def test_a_date_in_a_case_s_input_is_never_matched_loosely(suite):
    suite.settings('[match]\nvolatile = ["date"]')
    suite.golden([ticket(1, request="Ticket 1 of 2027-01-15")])
    suite.save()
    suite.golden([ticket(1, request="Ticket 1 of 2027-01-16")])

    (case,) = suite.gate("--mode", "replay", code=3)["results"]

    assert case["why"] == ["miss"]
    assert "To match it" not in case["detail"]


def test_cases_whose_first_calls_differ_only_in_an_id_each_replay_their_own(suite):
    source = 'import uuid\nprint(ask(ask(f"Plan {uuid.uuid4()}") + " " + case["request"]))'
    suite.command(source, '[match]\nvolatile = ["uuid"]')
    plans = iter("ABCD")
    suite.provider.reply = lambda seen: next(plans) if seen.last_message.startswith("Plan") else category("bug")
    suite.save()

    assert suite.gate("--mode", "replay")["replayed"] == 8


def test_the_report_names_each_case_that_used_a_stub(suite):
    suite.project.write("cassettes/tickets/stubs.toml", f"[[stub]]\nwhen = 'Ticket 2'\ntext = '{category('bug')}'")

    assert "Answered by a stub, and not by the model: t2." in suite.save()["notes"]


def test_the_gate_keeps_each_case_s_tool_calls_apart_and_does_not_count_them(suite):
    more = f'[capture]\nenabled = true\n[upstreams.weather]\nurl = "{suite.provider.url}"\nhosts = ["weather.invalid"]'
    suite.command(WITH_A_TOOL, more)
    suite.provider.reply = lambda seen: Raw.json({}) if seen.method == "GET" else category("bug")

    assert suite.save("--max-calls", "4")["live_calls"] == 4
    assert [case["calls"] for case in suite.gate("--mode", "replay")["results"]] == [1] * 4


@pytest.mark.parametrize("mode", ["record", "replay"])
def test_the_prompts_of_finished_cases_are_not_kept_in_memory(suite, project, monkeypatch, mode):
    # Many times a few words, as a cassette's index keeps a sample of the different ones.
    suite.prompts(v1={"system": "Sort the ticket. " * 5000})
    suite.golden([ticket(number) for number in range(12)])
    suite.save()
    held = []

    def count_long_texts(result):
        holders = [each for each in gc.get_objects() if isinstance(each, StoredRequest)]
        held.append(sum(b"Sort the ticket. Sort" in each.body for each in holders))
        held.append(sum(row.prompt is not None for row in result.exchanges))

    monkeypatch.setattr("playhead_gate.run.runner.apply_rules", count_long_texts)
    gc.collect()
    suite.gate("--mode", mode)

    # A connection may still hold its last request.
    assert held[0] <= 4
    assert held[1] == 0
    assert all(take.read_text().count("Sort the ticket.") == 5000 for take in project.takes())


def test_the_plan_counts_calls_that_differ_only_in_an_image(suite):
    part = "{'type': 'image_url', 'image_url': {'url': 'data:image/png;base64,AAA' + case['request'][-1]}}"
    suite.command(f"print(ask([{{'type': 'text', 'text': 'Sort it.'}}, {part}]))")

    assert '"live_calls": 4' in suite.playhead("gate", "--plan", "--json").stdout
    assert suite.save()["live_calls"] == 4
