import json

import pytest

from tests.support.dialects import Say
from tests.support.suite import rules, why

TOOLS = [{"type": "function", "function": {"name": name}} for name in ("search", "book", "refund")]
SEARCH = ("search", {})
OSLO = ("book", {"city": "Oslo", "seat": {"row": 4, "side": "left"}})
ROME = ("book", {"city": "Rome"})


def calling(*calls):
    return Say(calls=[(name, json.dumps(arguments)) for name, arguments in calls])


def agent(suite, matcher, cases, more="", **keys):
    """A suite with a case for each pair of expected calls and calls made."""
    suite.prompts(v1={"system": "Help.", "params": {"tools": TOOLS}})
    suite.settings(more, expect=f'{{ tools = "{matcher}" }}', **keys)
    suite.golden([{"id": f"t{n}", "request": f"Ticket {n}", "tools": case[0]} for n, case in enumerate(cases, 1)])
    suite.replies = {n: calling(*case[1]) if case[1] else "Done." for n, case in enumerate(cases, 1)}


CASES = {
    "calls": [
        (["book", "search"], [SEARCH, ROME, OSLO], []),
        ("search", [SEARCH], []),
        ([{"book": {"seat": {"row": 4.0}}}], [OSLO], []),
        (["book", {"book": {"city": "Oslo"}}], [OSLO, ROME], []),
        (["book", "book", {"book": {"city": "Oslo"}}], [OSLO, ROME, ROME], []),
        ([{"book": {"city": "Oslo"}}], [ROME], ["wrong_arguments"]),
        ([{"book": {"seat": {"row": "4"}}}], [OSLO], ["wrong_arguments"]),
        ([{"book": {"seat": None}}], [ROME], ["wrong_arguments"]),
        (["book", "book"], [OSLO], ["missing_call"]),
        (["search"], [], ["missing_call"]),
    ],
    "calls_in_order": [
        (["search", "book"], [ROME, SEARCH, SEARCH, OSLO], []),
        (["search", "book"], [OSLO, SEARCH], ["wrong_order"]),
        (["search", "book"], [SEARCH], ["missing_call"]),
    ],
    "calls_exactly": [
        (["search", "book"], [SEARCH, OSLO], []),
        ([], [], []),
        ([], [SEARCH], ["extra_call"]),
        (["search", "book"], [SEARCH, SEARCH, OSLO], ["extra_call"]),
        (["search", "book"], [OSLO, SEARCH], ["wrong_order"]),
    ],
    "never_calls": [
        (["refund"], [SEARCH], []),
        ([{"book": {"city": "Rome"}}], [OSLO], []),
        (["refund", {"book": {"city": "Rome"}}], [OSLO, ROME], ["forbidden_call"]),
    ],
}


@pytest.mark.parametrize("matcher", CASES)
def test_calls_are_compared_by_their_matcher_and_need_no_json(suite, matcher):
    agent(suite, matcher, CASES[matcher])

    live, replayed = suite.save(), suite.gate("--mode", "replay")

    assert [case["why"] for case in live["results"]] == [codes for _, _, codes in CASES[matcher]]
    assert (why(replayed), replayed["valid_json"]) == (why(live), None)


def test_cells_list_calls_by_name_or_as_json(suite, project):
    agent(suite, "calls", [(None, [SEARCH, OSLO])] * 4, golden='"golden.tsv"')
    cells = ["search | book", 'search | {"book": {"city": "Oslo"}}', '[{"book": {"city": "Rome"}}]', "refund"]
    project.write(
        "golden.tsv", "id\trequest\ttools\n" + "".join(f"t{n}\tTicket {n}\t{c}\n" for n, c in enumerate(cells, 1))
    )

    assert why(suite.save()) == {"t3": ["wrong_arguments"], "t4": ["missing_call"]}


@pytest.mark.parametrize("value", [[], [3], [""], [{"name": "book", "arguments": {}}], [{"book": "Oslo"}], '["book"'])
def test_a_list_that_is_not_of_calls_is_refused(suite, value):
    agent(suite, "never_calls", [(value, [])])

    assert "line 1, field `tools`" in suite.playhead("gate", code=2).stderr


def test_every_report_shows_the_calls_without_their_secrets(suite, project):
    made = ("book", {"city": "Rome", "email": "ada.byron@gmail.com", "password": "hunter2hunter2"})
    agent(suite, "calls", [([{"book": {"city": "Oslo"}}], [made])])

    terminal = suite.playhead("gate", "--markdown", "r.md", "--html", "r.html", "--junit", "r.xml", code=2).stdout
    (case,) = suite.gate("--mode", "record", code=None)["results"]

    assert case["tool_calls"][0]["arguments"]["city"] == "Rome"
    for report in (terminal, json.dumps(case), *map(project.read, ("r.md", "r.html", "r.xml"))):
        assert "Oslo" in report
        assert "Rome" in report
        assert "ada.byron" not in report
        assert "hunter2" not in report


def test_a_refused_attempt_s_calls_do_not_count(suite):
    contract = '[contracts.safe]\ntools = ["search"]\nretries = 1'
    agent(suite, "calls_exactly", [(["search"], [])], contract, contract='"safe"')
    suite.replies[1] = [calling(("refund", {})), calling(SEARCH)]

    (case,) = suite.save()["results"]

    assert (case["passed"], case["tool_calls"]) == (True, [{"name": "search", "arguments": {}}])


@pytest.mark.parametrize(("matcher", "expected"), [("never_calls", ["refund"]), ("calls_exactly", [])])
def test_an_app_that_goes_around_the_proxy_cannot_be_said_to_call_nothing(suite, matcher, expected):
    agent(suite, matcher, [(expected, [])], command='"echo Done"')

    assert why(suite.save(code=3)) == {"t1": ["no_model_call"]}


@pytest.mark.parametrize(("matcher", "code"), [("never_calls", "tool_not_offered"), ("calls", "missing_call")])
def test_a_misspelt_tool_is_reported_and_cannot_be_saved(suite, matcher, code):
    agent(suite, matcher, [(["refnud"], [("refund", {})]), (["search"], [SEARCH] if matcher == "calls" else [])])

    summary = suite.save("--accept", code=3)

    assert why(summary) == {"t1": [code]}
    assert "no request offers a tool named `refnud`. Did you mean `refund`?" in summary["undecided"][0]


def test_a_tool_need_only_be_offered_to_some_case_and_a_forbidden_call_blocks(suite):
    agent(suite, "never_calls", [(["refund"], []), (["refund"], [])])
    source = f"ask(case['request'], tools={TOOLS}[:1 if case['request'] == 'Ticket 1' else 3])"
    suite.command(source, expect='{ tools = "never_calls" }')
    suite.save()

    suite.replies[2] = calling(("refund", {}))
    summary = suite.gate("--mode", "record", code=1)

    assert (why(summary), rules(summary)) == ({"t2": ["forbidden_call"]}, ["accuracy"])
