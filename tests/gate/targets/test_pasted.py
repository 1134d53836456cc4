import pytest

from tests.support.suite import why

HEADER = "id,question,type,expected answer,expected source,Agent's Answer"
REFUND = "refund,How long does a refund take?,standard,A refund takes 5 days.,refunds,"
MOON = "moon,Do you ship to the moon?,unanswerable,,,"


def paste(desk, refund, moon="I don't know. I will pass you to a colleague.", more="", column="agent's answer"):
    desk.project.settings(
        f'[suites.desk]\nkind = "support"\ngolden = "questions.csv"\nknowledge = "kb"\nanswers = "{column}"\n{more}'
    )
    desk.sheet(REFUND + refund, MOON + moon, header=HEADER)


def test_pasted_answers_are_scored_with_nothing_to_run(desk, provider):
    paste(desk, "It takes five days.")
    assert "sources of answers in prose were not checked" in desk.save()["notes"][0]

    paste(desk, "It takes nine days.", "Yes: we ship there daily.")

    assert why(desk.gate("--write-back", code=1)) == {"refund": ["wrong_answer"], "moon": ["missing_handoff"]}
    assert "It takes nine days.,fail: wrong_answer" in desk.project.read("questions.csv")
    assert provider.requests == []


def test_an_answer_that_was_not_pasted_never_passes(desk):
    paste(desk, "It takes five days.")
    desk.save()
    paste(desk, " ")

    summary = desk.gate(code=3)

    assert why(summary) == {"refund": ["not_pasted"]}
    assert "row 2" in summary["results"][0]["detail"]


def test_sources_are_checked_once_the_suite_says_how_they_are_cited(desk):
    paste(desk, "It takes five days. [plans]", more="citation = '\\[(\\w+)\\]'")

    assert desk.case()["why"] == ["wrong_source"]


@pytest.mark.parametrize(
    ("column", "message"), [("agents answr", "Did you mean `Agent's Answer`"), ("réponse", "stands for the column")]
)
def test_a_column_that_cannot_hold_the_answers_is_named(desk, column, message):
    paste(desk, "Five days.", column=column)

    assert message in desk.playhead("gate", code=2).stderr
