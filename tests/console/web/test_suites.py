"""A support team's weekly loop, in headless Chromium."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.desk import AGENT, DOUBTING, REFUND, Desk, reply
from tests.support.project import wait_until
from tests.support.suite import ASK

PRO = "How much is Pro?"
SETTINGS = DOUBTING + 'review = "doubts"\nconsole = true\nconcurrency = 1\n'
# It does not answer the second question until the file `go` exists.
WAITING_AGENT = f"""
import io, os, sys, time
case = sys.stdin.read()
while "Pro" in case and not os.path.exists("go"):
    time.sleep(0.02)
sys.stdin = io.StringIO(case)
{AGENT}"""


@pytest.fixture
def desk(project, provider):
    desk = Desk(project, provider)
    desk.settings(SETTINGS)
    desk.sheet(REFUND, f",{PRO},standard,Pro costs 20 euros a month.,plans,,")
    desk.says(
        reply("A refund takes maybe <b>5</b> days.", "refunds"), {PRO: reply("It is 20 euros a month.", "refunds")}
    )
    return desk


@pytest.fixture
def server(desk):
    return desk.project.serve()


@pytest.fixture
def page(browser, server):
    with browser.new_context(base_url=server.url, viewport={"width": 390, "height": 800}) as context:
        yield context.new_page()


def run_and_wait(server):
    assert server.request("POST", "/_/suites/desk/run").status_code == 303
    wait_until(lambda: "Last run" in server.request("GET", "/_/suites/desk").text)


def test_a_reviewer_runs_the_suite_rules_on_a_doubt_and_takes_the_sheet(page, server, desk):
    desk.project.write("agent.py", WAITING_AGENT)
    page.goto("/_/suites")
    page.get_by_role("link", name="desk").click()
    page.get_by_role("button", name="Run the suite").click()
    expect(page.get_by_role("status")).to_contain_text("1 of 2 questions", timeout=30_000)
    assert server.request("POST", "/_/suites/desk/run").status_code == 409
    second = desk.project.start("playhead", "gate")
    second.wait_for("Waiting for another run")
    second.process.kill()
    desk.project.write("go", "")

    doubt = page.get_by_role("article", name="Row 2")
    expect(doubt).to_contain_text("How long does a refund take?", timeout=30_000)
    for text in ("maybe <b>5</b> days", "A refund takes 5 days.", "There is no fee", "The answer hedges."):
        assert text in doubt.inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    doubt.get_by_label("Note").fill("Fine by billing")
    page.keyboard.press("Enter")
    doubt.get_by_role("button", name="It is right").click()
    expect(page.get_by_text("Nothing is left to review")).to_be_visible()

    page.get_by_role("link", name="Wrong (1)").click()
    expect(page.get_by_role("article", name="Row 3")).to_contain_text("The answer cites no expected article.")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the filled sheet").click()
    rows = download.value.path().read_text().splitlines()[1:]
    assert [row.split(",")[-2] for row in rows] == ["pass", "fail: wrong_source"]
    assert json.loads(desk.project.read("desk.verdicts.jsonl"))["note"] == "Fine by billing"
    (summary,) = desk.project.playhead("gate", "--json").json["suites"]
    assert summary["results"][0]["decided_by"] == "person"


def test_a_reviewer_overwrites_neither_a_verdict_nor_an_answer_that_they_have_not_seen(page, server, desk):
    run_and_wait(server)
    pages = [page, page.context.new_page(), page.context.new_page()]
    for each in pages:
        each.goto("/_/suites/desk")

    pages[0].get_by_role("button", name="It is right").click()
    pages[1].get_by_role("button", name="It is wrong").click()
    expect(pages[1].get_by_role("alert")).to_contain_text("approved this answer")

    desk.says(reply("A refund takes maybe 6 days.", "refunds"), {PRO: reply("20 euros.", "plans")})
    desk.project.playhead("gate")
    pages[2].get_by_role("button", name="It is right").click()
    expect(pages[2].get_by_role("alert")).to_contain_text("A newer run gave another answer")
    assert len(desk.project.read("desk.verdicts.jsonl").splitlines()) == 1


def test_a_run_obeys_its_cap_and_takes_nothing_from_the_browser(desk, provider):
    desk.project.write("agent.py", f"{ASK}\nprint(ask(sys.stdin.read()))")
    desk.settings(SETTINGS + "console_calls = 1")
    server = desk.project.serve()

    server.request("POST", "/_/suites/desk/run?max_calls=9", data={"command": "touch ran", "console_calls": "9"})
    wait_until(lambda: "Last run" in server.request("GET", "/_/suites/desk").text)

    assert len(provider.requests) == 1
    assert "used up its calls" in server.request("GET", "/_/suites/desk?tab=Not checked").text
    assert not (desk.project.folder / "ran").exists()


def test_only_a_reviewer_starts_a_suite_and_only_one_that_allows_it(desk):
    desk.settings()
    tokens = {role: desk.playhead("token", "add", role, role).stdout.split()[0] for role in ("auditor", "reviewer")}
    server = desk.project.serve()

    def start(role, name="desk"):
        return server.request("POST", f"/_/suites/{name}/run", headers={"x-playhead-token": tokens[role]})

    assert (start("auditor").status_code, start("reviewer", "other").status_code) == (403, 404)
    assert "console = true" in start("reviewer").text


def test_a_fault_in_the_sheet_and_a_row_edited_since_are_told(server, desk):
    run_and_wait(server)
    desk.sheet(REFUND.replace("How long", "How very long"))
    assert "has changed since the run" in server.request("GET", "/_/suites/desk").text

    desk.sheet(REFUND.replace("standard", "standrad"))
    assert "row 2: unknown type" in server.request("POST", "/_/suites/desk/run").text
