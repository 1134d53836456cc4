"""A request that is replayed again gets the same answer, from what is on disk."""

import pytest

from tests.support.project import said

VOLATILE = ("id", "at", "latency_ms", "conversation")


@pytest.fixture
def player(project, provider):
    project.settings('[contracts.no]\none_of = ["No."]\nfallback = "No."')
    provider.queue("Hello.", "One.", "Two.")
    recorder = project.serve("--cassette", "c", "--repeats", "strict")
    for text in ("Hi", "Count", "Count"):
        recorder.chat(text)
    return project.serve("--cassette", "c", "--mode", "replay")


@pytest.mark.parametrize("prefix", ["", "/contract/no"])
def test_each_repeat_has_the_same_reply_and_a_row_of_its_own(project, player, prefix):
    replies = [player.chat(prefix=prefix) for _ in range(3)]

    rows = project.rows("select * from exchanges where source = 'replay' order by id")
    assert [reply.headers["x-playhead-exchange"] for reply in replies] == [row["id"] for row in rows]
    assert len({(reply.content, reply.headers["x-playhead-verdict"]) for reply in replies}) == 1
    assert len({tuple(value for name, value in row.items() if name not in VOLATILE) for row in rows}) == 1
    assert len(project.rows("select * from refusals")) == (3 if prefix else 0)


def test_repeats_that_share_a_system_prompt_each_log_their_whole_prompt(project, provider):
    proxy, questions = project.serve("--cassette", "c"), ["Where?", "When?\nuser: Now?"] * 3
    for question in questions:
        proxy.chat(messages=[{"role": "system", "content": "Be brief."}, {"role": "user", "content": question}])

    logged = [row["prompt"] for row in project.rows("select prompt from exchanges order by id")]
    assert logged == [f"system: Be brief.\n\nuser: {question}" for question in questions]


def test_another_contract_app_or_fault_is_another_request(project, player):
    assert said(player.chat()) == "Hello."

    assert said(player.chat(prefix="/contract/no")) == "No."
    assert player.chat(headers={"x-playhead-fault": "status=429"}).status_code == 429
    player.chat(headers={"x-playhead-app": "shop"})
    assert project.rows()[-1]["app"] == "shop"


def test_an_edited_or_deleted_take_counts_at_once(project, player):
    (take,) = [take for take in project.takes() if "Hello." in take.read_text()]
    assert [said(player.chat()) for _ in range(2)] == ["Hello."] * 2

    take.write_text(take.read_text().replace("Hello.", "Edited."))
    assert said(player.chat()) == "Edited."

    take.unlink()
    assert player.chat().status_code == 400


def test_a_request_with_several_takes_still_gets_them_in_order(player):
    assert [said(player.chat("Count")) for _ in range(3)] == ["One.", "Two.", "Two."]


def test_a_strict_run_still_misses_on_its_second_asking(player):
    assert [player.chat(prefix="/run/r").status_code for _ in range(2)] == [200, 400]
