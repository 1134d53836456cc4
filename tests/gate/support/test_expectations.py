from tests.support.desk import reply
from tests.support.suite import why


def test_a_fact_that_its_article_no_longer_holds_blocks(desk):
    desk.save()
    desk.project.write("kb/billing/refunds.md", "# Refunds\n\nA refund takes 3 days.")

    assert why(desk.gate(code=1)) == {"refund": ["stale_expectation"]}
    assert "row 2: the sheet expects 5 days, which refunds does not say" in desk.playhead("check", code=1).output


def test_a_fact_that_its_article_only_lacks_is_a_doubt(desk):
    desk.save()
    desk.project.write("kb/billing/refunds.md", "# Refunds\n\nRefunds are quick.")

    assert "perhaps stale_expectation" in desk.gate()["results"][0]["warnings"][0]
    assert "the sheet expects 5 days" in desk.playhead("check").stderr


def test_a_figure_that_is_worked_out_from_the_article_is_not_stale(desk):
    desk.sheet("pro,How much is Pro for 3 months?,standard,Pro costs 60 euros.,plans,,")
    desk.says(None, {"How much is Pro for 3 months?": reply("It costs 60 euros.", "plans")})

    case = desk.case()

    assert (case["why"], case["warnings"]) == ([], [])
