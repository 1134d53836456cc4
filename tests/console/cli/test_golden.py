import json

import pytest

from tests.support.desk import HEADER, REFUND, Desk, reply
from tests.support.suite import Tickets, why

ADD_PRICE = ("--question", "What does Pro cost?", "--answer", "20 euros, monthly.", "--source", "plans")


@pytest.fixture
def desk(project, provider):
    return Desk(project, provider)


def test_add_appends_a_row(desk):
    desk.playhead("golden", "add", "desk", *ADD_PRICE, "--id", "price")

    row = 'price,What does Pro cost?,standard,"20 euros, monthly.",plans,,'
    assert desk.project.read("questions.csv").splitlines() == [HEADER, REFUND, row]


def test_a_french_sheet_gets_a_french_type(desk):
    desk.sheet(REFUND.replace("standard", "cas standard"))

    desk.playhead("golden", "add", "desk", "--question", "Bitcoin ?", "--type", "unanswerable")

    assert desk.project.read("questions.csv").endswith(",Bitcoin ?,sans réponse,,,,\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("add", "desk", *ADD_PRICE[:-1], "prices"), "the source `prices` is no article"),
        (("add", "desk", *ADD_PRICE[:2]), "needs an expected answer"),
        (("add", "desk", *ADD_PRICE, "--id", "refund"), "the id `refund` is also at"),
        (("add", "desk", "Why?"), "is not FIELD=VALUE"),
        (("update", "desk", "refnd", "--answer", "3 days."), "Did you mean `refund`"),
        (("update", "desk", "refund", "--answer", "A refund takes 5 days"), "the same as the expected one"),
    ],
)
def test_nothing_is_written_that_the_gate_would_refuse(desk, arguments, message):
    assert message in desk.playhead("golden", *arguments, code=2).stderr
    assert desk.project.read("questions.csv").splitlines() == [HEADER, REFUND]


@pytest.mark.parametrize("golden", ["golden.jsonl", "golden.csv"])
def test_a_case_of_fields_keeps_its_types(project, provider, golden):
    suite = Tickets(project, provider)
    project.write("golden.csv", "id,request,category\nt1,Ticket 1,bug\n")
    suite.settings(golden=f'"{golden}"')
    suite.replies[9] = json.dumps({"category": [1, {"a": True}]})

    suite.playhead("golden", "add", "tickets", "request=Ticket 9", 'category=[1, {"a": true}]', "critical=true")

    added = suite.save()["results"][-1]
    assert (added["input"], added["passed"], added["critical"]) == ("Ticket 9", True, True)


def test_after_an_update_the_old_answer_fails(desk):
    desk.save("--write-back")

    desk.playhead("golden", "update", "desk", "how long does a refund take", "--answer", "A refund takes 3 days.")

    assert desk.project.read("questions.csv").splitlines() == [
        f"{HEADER},outdated answer",
        "refund,How long does a refund take?,outdated,A refund takes 3 days.,refunds,,,A refund takes 5 days.",
    ]
    assert why(desk.gate(code=1)) == {"refund": ["stale_answer"]}
    desk.says(reply("Three days.", "refunds"))
    assert desk.gate()["passed"]


def test_the_log_gives_new_questions_and_the_articles_that_matter(desk, project, provider):
    desk.settings('[contracts.agent]\nhandoff = "handoff"')
    server = project.serve()
    for said in (reply("20 euros.", "plans"), reply("Still 20.", "Plans"), reply("One moment.", handoff=True)):
        provider.reply = json.dumps(said)
        server.chat("Articles: none\n\nQuestion: Do you take Bitcoin?", prefix="/contract/agent")
    server.stop()
    (handoff,) = project.rows("select id from exchanges where handoff")

    desk.playhead("golden", "add", "desk", "--from", str(handoff["id"]), "--type", "unanswerable", "--topic", "billing")
    missing = desk.playhead("golden", "coverage", "desk", "--min-citations", "2", "--json", code=1).json["missing"]

    assert project.read("questions.csv").endswith(",Do you take Bitcoin?,unanswerable,,,,,billing\n")
    assert [gap for gap in missing if "article" in gap] == [{"article": "plans", "citations": 2}]
    assert {"topic": "billing", "type": "unanswerable"} not in missing


def test_forty_articles_in_five_topics_want_fifty_five_questions(desk, project):
    for number in range(37):
        project.write(f"kb/{['billing', 'account', 'a', 'b', 'c'][number % 5]}/article-{number}.md", f"# Text {number}")

    lines = desk.playhead("golden", "coverage", "desk", code=1).stdout.splitlines()

    assert lines[0].startswith("1 of the 55 questions")
    assert {"  no question on article plans", "  no false premise question on billing"} < set(lines)
