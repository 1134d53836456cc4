import json

import pytest

FULL = '[audit]\ntext = "full"'
ANN, BOB, EVE, JOE = (f"{name}@example.com" for name in ("ann", "bob", "eve", "joe"))


def ask(suite, answer, *, request=f"Ticket 1 from {ANN}, for {BOB}"):
    suite.golden([{"id": "t1", "request": request, "category": BOB}])
    suite.replies[1] = json.dumps({"category": answer})


def shown(suite):
    (case,) = suite.candidate(code=None)["results"]
    return case["input"], case["baseline_got"]["category"], case["got"]["category"]


@pytest.mark.parametrize("saved_under", ["", FULL])
@pytest.mark.parametrize(("before", "allowed"), [(BOB, [(2, 3)]), (JOE, [(3, 4), (4, 3)])])
def test_a_case_and_its_baseline_share_one_numbering(suite, saved_under, before, allowed):
    suite.settings(saved_under)
    ask(suite, before)
    suite.save("--accept")
    suite.settings()
    ask(suite, EVE)

    question, was, now = shown(suite)

    assert question == "Ticket 1 from <EMAIL_1>, for <EMAIL_2>"
    assert (was, now) in [(f"<EMAIL_{old}>", f"<EMAIL_{new}>") for old, new in allowed]


def test_a_baselines_placeholder_is_not_reused_once_the_input_has_changed(suite):
    ask(suite, BOB)
    suite.save()
    ask(suite, BOB, request=f"Ticket 1 from {ANN}, for {EVE}")

    assert shown(suite) == ("Ticket 1 from <EMAIL_1>, for <EMAIL_3>", "<EMAIL_2>", "<EMAIL_4>")


def test_a_released_baselines_placeholder_is_not_reused(suite):
    ask(suite, BOB)
    suite.save()
    baseline = json.loads(suite.project.read("baseline.json"))
    del baseline["cases"]["t1"]["numbering"]
    baseline["cases"]["t1"]["got"] = {"category": "<EMAIL_1>"}
    suite.project.write("baseline.json", baseline)

    assert shown(suite) == ("Ticket 1 from <EMAIL_2>, for <EMAIL_3>", "<EMAIL_1>", "<EMAIL_3>")


@pytest.mark.parametrize("answer", [JOE, "so " * 64 + JOE, "so " * 62 + "call 06 39 98 12 34"])
def test_a_baseline_saved_in_clear_is_masked_in_a_later_report_even_where_it_was_cut(suite, answer):
    suite.settings(FULL)
    ask(suite, answer)
    suite.save("--accept")
    suite.settings()
    ask(suite, BOB)

    output = suite.playhead("gate", "--version", "v2", "--json", "--html", "report.html", code=None).output

    for text in (output, suite.project.read("report.html")):
        assert "joe@" not in text
        assert "06 39" not in text
    assert any(value in suite.project.read("baseline.json") for value in ("joe@", "06 39"))
