"""Following a conversation, reading a blocked gate and adding cases, in Chromium on a wide screen and a phone's."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.conversations import Step, Talk
from tests.support.dialects import Say
from tests.support.project import Project
from tests.support.suite import Tickets, ticket

CONTRACTS = """
[contracts.ticket]
allow = { category = ["billing", "bug", "other"], level = ["low", "high"] }
retries = 1
fallback = { category = "other", level = "low" }
"""
GOOD = json.dumps({"category": "bug", "level": "low"})
BAD = json.dumps({"category": "legal", "level": "none"})


@pytest.fixture(scope="module")
def world(browser, tmp_path_factory, module_provider):
    """A project with traffic and with three runs of the gate, and its server."""
    project = Project(tmp_path_factory.mktemp("project"), module_provider)
    tickets = Tickets(project, module_provider)
    tickets.settings(CONTRACTS, contract='"ticket"')
    tickets.prompts(v1={"system": "Sort.", "user": "Sort this: {{request}}\nBe brief."})
    tickets.golden([ticket(number) for number in range(60)])
    tickets.replies = {number: GOOD.replace("bug", "other") if number < 20 else GOOD for number in range(60)}
    project.run(
        "sh", "-c", "git init -q && git -c user.name=t -c user.email=t@example.com commit -q --allow-empty -m a"
    )
    project.playhead("gate", "--save-baseline", code=0)
    project.playhead("gate", "--version", "v2", "--mode", "replay", code=3)
    tickets.replies |= {55: GOOD.replace("bug", "billing"), 56: BAD} | dict.fromkeys(
        (57, 58), GOOD.replace("bug", "other")
    )
    project.playhead("gate", "--version", "v2", code=1)
    module_provider.reset()
    server = project.serve()
    module_provider.reply = BAD
    project.retried = server.chat("Sort this: My lamp\nBe brief.", prefix="/contract/ticket").headers[
        "x-playhead-exchange"
    ]
    module_provider.queue(Say(calls=[("mark_as_read", '{"max": "Oslo"}')]), "All done.")
    for steps in ([], [Step([("c1", "mark_as_read", {"max": "Oslo"}, "3 unread " * 400)])]):
        path, body = Talk(steps=steps).request("anthropic")
        project.agent = server.request("POST", path, json=body).headers["x-playhead-exchange"]
    project.url = server.url
    yield project
    project.close()


@pytest.fixture(params=[1280, 390])
def page(request, browser, world):
    with browser.new_context(base_url=world.url, viewport={"width": request.param, "height": 800}) as context:
        page = context.new_page()
        yield page
        assert page.evaluate("document.documentElement.scrollWidth") <= request.param


def test_one_page_has_each_attempt_what_the_app_got_and_the_rule(page, world):
    page.goto(f"/_/exchanges/{world.retried}")

    first, second = page.get_by_role("region").all()
    expect(first).to_contain_text("My lamp")
    expect(first).to_contain_text("asked again")
    expect(second).to_contain_text("not_allowed: level")
    expect(second.locator(".got")).to_contain_text('{"category":"other","level":"low"}')
    second.get_by_role("link", name="as it stood").click()
    expect(page.locator("main")).to_contain_text('"billing"')


def test_a_tool_call_and_its_result_are_the_tool_s(page, world):
    page.goto(f"/_/exchanges?text={world.agent}")
    page.locator("tbody td a").click()

    expect(page.get_by_role("region", name="Call 1").locator(".turn.reply")).to_contain_text('"max": "Oslo"')
    expect(page.locator(".turn.tool")).to_contain_text("3 unread")
    expect(page.locator("main")).to_contain_text("Its conversation has 2 calls")


def test_counts_agree_from_the_overview_to_the_list(page):
    page.goto("/_/")
    expect(page.get_by_role("row", name="not_allowed")).to_contain_text("2")
    page.get_by_role("link", name="2 refused").click()

    expect(page.locator(".bar").first).to_contain_text("2 found")
    expect(page.locator("tbody tr")).to_have_count(2)


def test_a_list_groups_by_conversation(page):
    page.goto("/_/exchanges")
    page.get_by_label("Group by").select_option("conversation")
    page.get_by_role("button", name="Filter").click()
    expect(page.locator("tbody tr")).to_have_count(2)

    page.locator("tbody td a").first.click()
    expect(page.locator(".bar").first).to_contain_text("2 found")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("exchanges?text=%22Ticket+55%22", "more from replays and tests"),
        ("exchanges?page=9", "The list ends before this page"),
        ("?since=2026-02&until=2026-01", "ends before it begins"),
        ("?reason=not_json", "only of reason not_json"),
        ("storage", "Until someone deletes it"),
    ],
)
def test_a_page_says_what_is_true(page, path, text):
    page.goto(f"/_/{path}")

    expect(page.locator("main")).to_contain_text(text)


def test_the_gate_s_history_has_a_gap_and_its_report_leads_with_what_broke(page, world):
    page.goto("/_/gate")
    expect(page.locator(".chart .dot")).to_have_count(2)
    expect(page.locator(".chart polyline")).to_have_count(2)
    expect(page.locator("tbody tr").first).to_contain_text(
        world.run("git", "rev-parse", "--short", "HEAD").stdout.strip()
    )
    page.locator("tbody td a").first.click()

    expect(page.locator("h1")).to_contain_text("blocked")
    expect(page.locator("article:visible")).to_have_count(4)
    expect(page.locator("article:visible").first).to_be_in_viewport()
    assert page.locator("article:visible").first.locator("del, ins").all_inner_texts() == ["bug", "billing"]
    page.get_by_role("link", name="t56").click()
    expect(page.locator("article:target")).to_contain_text("The reply was refused")


def test_picked_exchanges_become_cases_after_a_preview(page, world):
    before = world.read("golden.jsonl")
    page.goto(f"/_/exchanges/{world.retried}?added=tickets&case0=nothing")
    expect(page.get_by_role("status")).to_have_count(0)
    page.goto("/_/exchanges")
    for row in (0, 2):
        page.get_by_role("checkbox", name="Pick").nth(row).check()
    page.get_by_role("button", name="Make golden cases").click()

    retried = page.get_by_role("group", name="Case 2")
    expect(retried.get_by_label("request")).to_have_value("My lamp")
    page.get_by_role("group", name="Case 1").get_by_label("category").fill("other")
    retried.get_by_label("category").fill("legal")
    page.get_by_role("button", name="Add to tickets").click()
    expect(page.get_by_role("alert")).to_contain_text("could never pass")
    retried.get_by_label("category").fill("bug ")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_label("Preview")).to_contain_text('"category": "bug"')
    assert world.read("golden.jsonl") == before
    page.get_by_role("button", name="Add to tickets").click()

    expect(page.get_by_role("status")).to_contain_text("asks all 2")
    assert json.loads(world.read("golden.jsonl").splitlines()[-1]) == {"request": "My lamp", "category": "bug"}
    world.write("golden.jsonl", before)
