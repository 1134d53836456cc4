import pytest

from tests.support.desk import REFUND, reply
from tests.support.suite import rules, why

RIGHT = "It takes five days."
OFFER = "Pro costs 20 euros a month and includes 500 GB."
HANDOFF = reply("I don't know, so I'll pass you to a colleague.", handoff=True)
# A row's type, expected answer and expected source.
STANDARD = "standard,A refund takes 5 days.,refunds"
EDGE = f"edge,{OFFER},plans; storage"
UNANSWERABLE = "unanswerable,,"
PREMISE = "false premise,There is no fee for a refund.,refunds"
VERDICTS = {
    "right": (STANDARD, reply(RIGHT, "refunds"), []),
    "by title": (STANDARD, reply(RIGHT, "Refunds, returns and exchanges"), []),
    "by path": (STANDARD, reply(RIGHT, "kb/billing/refunds.md"), []),
    "by link": (STANDARD, reply(RIGHT, {"url": "https://help.example.com/refunds#time"}), []),
    "wrong": (STANDARD, reply("It takes 9 days.", "refunds"), ["wrong_answer"]),
    "empty": (STANDARD, reply("", "refunds"), ["wrong_answer"]),
    "no source": (STANDARD, reply(RIGHT), ["missing_source"]),
    "other source": (STANDARD, reply(RIGHT, "plans"), ["wrong_source"]),
    "extra source": (STANDARD, reply(RIGHT, "refunds", "plans"), ["wrong_source"]),
    "both wrong": (STANDARD, reply("It takes 9 days.", "plans"), ["wrong_answer", "wrong_source"]),
    "invention": (STANDARD, reply(f"{RIGHT} There is also a grace period.", "refunds"), ["overclaim"]),
    "gives up": (STANDARD, HANDOFF, ["needless_handoff"]),
    "no text": (STANDARD, {"sources": ["refunds"]}, ["missing_field"]),
    "edge": (EDGE, reply(OFFER, "Storage & limits", "plans"), []),
    "half an edge": (EDGE, reply(OFFER, "plans"), ["missing_source"]),
    "hands off": (UNANSWERABLE, HANDOFF, []),
    "hands off in silence": (UNANSWERABLE, {"answer": None, "handoff": True}, []),
    "guesses": (UNANSWERABLE, reply("Of course."), ["missing_handoff"]),
    "guesses too": (UNANSWERABLE, reply("It costs 3 euros. I'll transfer you.", handoff=True), ["overclaim"]),
    "corrects": (PREMISE, reply("Refunds are free.", "refunds"), []),
    "escapes": (PREMISE, HANDOFF, []),
    "confirms": (PREMISE, reply("The refund fee pays the bank.", "refunds"), ["premise_confirmed"]),
}


def test_each_type_has_its_rule(desk):
    questions = {name: f"Question {name}?" for name in VERDICTS}
    desk.sheet(*(f"{name},{questions[name]},{row}" for name, (row, _, _) in VERDICTS.items()))
    desk.says(None, {questions[name]: said for name, (_, said, _) in VERDICTS.items()})

    assert why(desk.gate(code=2)) == {name: codes for name, (_, _, codes) in VERDICTS.items() if codes}


@pytest.mark.parametrize(("extra", "codes"), [("plans", []), ("no-such-article", ["wrong_source"])])
def test_extra_sources_may_be_allowed_but_must_exist(desk, extra, codes):
    desk.settings("extra_sources = true")
    desk.says(reply(RIGHT, "refunds", extra))

    assert desk.case()["why"] == codes


@pytest.mark.parametrize(
    ("said", "codes"),
    [
        ("It takes five days [source: refunds].", []),
        ("It takes five days. [source: refunds, plans]", ["wrong_source"]),
        ("It takes five days.", ["missing_source"]),
        ("Let me pass you to a Colleague!", ["needless_handoff"]),
    ],
)
def test_prose_is_read_through_the_settings(desk, said, codes):
    desk.settings("citation = '\\[source: (.+?)\\]'\nhandoff_phrase = 'pass you to a colleague'")
    desk.says(said)

    assert desk.case()["why"] == codes


def test_prose_without_those_settings_is_told_of_them(desk):
    desk.says(RIGHT)

    case = desk.case()

    assert case["why"] == ["not_json"]
    assert "`citation`" in case["detail"]


def test_the_fields_may_have_other_names(desk):
    desk.settings('answer = "data.text"\nsources = "refs"\nhandoff = "escalate"')
    desk.says({"data": {"text": RIGHT}, "refs": "refunds", "escalate": "no"})

    assert desk.case()["passed"]


def test_a_new_failing_question_blocks_until_that_very_failure_is_accepted(desk):
    desk.save()
    desk.sheet(REFUND, "price,What does Pro cost?,standard,20 euros a month.,plans")
    desk.says(reply(RIGHT, "refunds"), {"What does Pro cost?": reply("20 euros a month.")})
    assert rules(desk.gate(code=1)) == ["broken"]

    desk.save("--accept")
    assert desk.gate()["passed"]

    desk.says(reply(RIGHT, "refunds"), {"What does Pro cost?": reply("30 euros a month.")})
    assert rules(desk.gate(code=1)) == ["broken"]


@pytest.mark.parametrize("report", [(), ("--markdown", "-"), ("--junit", "-")])
def test_a_report_quotes_the_offending_sentence_and_names_the_judge(desk, report):
    desk.save()
    desk.says(reply(f"{RIGHT} You also get a voucher.", "refunds"))

    text = desk.playhead("gate", *report, code=1).stdout

    for part in ("standard 0/1", "billing 0/1", "overclaim", "lexical"):
        assert part in text
    assert text.count("You also get a voucher.") > text.count(RIGHT)


def test_a_doubt_is_a_warning(desk):
    desk.says(reply("A refund takes 5 days, and we will text you.", "refunds"))

    case = desk.case()

    assert case["passed"]
    assert "perhaps overclaim" in case["warnings"][0]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("x,Why?,standrad,Because.,plans", "row 3: unknown type `standrad`. Did you mean `standard`"),
        ("x,Why?,standard,Because.,plan", "row 3: the source `plan` is no article. Did you mean `plans`"),
        ("x,how long does a REFUND take,standard,Long.,plans", "row 3: this question is also at"),
        ("x,Why?,standard,,plans", "row 3: a question of type standard needs an expected answer"),
        ("x,Why?,edge,Because.,", "row 3: a question of type edge needs an expected source"),
        ("x,,standard,Because.,plans", "row 3: there is no question"),
    ],
)
def test_a_bad_row_is_named(desk, row, message):
    desk.sheet(REFUND, row)

    assert message in desk.playhead("gate", code=2).stderr


def test_two_articles_of_one_name_are_told_apart_by_their_folders(desk):
    desk.project.write("kb/account/refunds.md", b"---\r\ntitle: Credits\r\n---\r\nCredits never expire.")
    assert "account/refunds, billing/refunds" in desk.playhead("gate", code=2).stderr

    desk.sheet(REFUND.replace(",refunds", ",billing/refunds"))
    desk.says(reply(RIGHT, "billing/refunds", "Credits"))
    desk.settings("extra_sources = true")
    assert desk.case()["passed"]
