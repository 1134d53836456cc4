"""The auditor's and the reviewer's paths, in headless Chromium. `test_pages` covers both databases."""

import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.logs import SHADOW, file_draft
from tests.support.suite import CONTRACT, ticket

OFFLINE = "disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync"
MARKUP = "</textarea></title><b id=injected>\"'><script>document.title = 'ran'</script>"
SUITES = """
[suites.tickets]
golden = "golden.jsonl"
expect = ["category"]
baseline = "baseline.json"
command = "unused"

[suites.helpdesk]
kind = "support"
golden = "questions.csv"
knowledge = "kb"
baseline = "helpdesk.json"
command = "unused"
"""


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("needs `chromium` on PATH, such as Debian's package")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[f"--{flag}" for flag in OFFLINE.split()])


@pytest.fixture(scope="module")
def server(browser, module_project):
    project = module_project
    project.settings(CONTRACT + SHADOW + SUITES)
    project.write("golden.jsonl", [ticket(1)])
    project.write("kb/returns.md", "# Returns\nGoods may be returned within 30 days.")
    project.write(
        "questions.csv", "question,type,expected answer,expected source\nHow long?,standard,30 days,returns\n"
    )
    return project.serve()


@pytest.fixture
def page(browser, server, module_provider):
    module_provider.reset()
    module_provider.reply = '{"answer": "Within 60 days.", "sources": ["returns"], "handoff": true}'
    with browser.new_context(base_url=server.url) as context:
        requested = []
        context.on("request", lambda request: requested.append(request.url))
        yield context.new_page()
    assert all(url.startswith(server.url) for url in requested)


def tab_to(page, name):
    """Presses Tab until the focus is on something with this text or field name."""
    for _ in range(40):
        if name in page.evaluate("[document.activeElement.innerText, document.activeElement.name]"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"the keyboard cannot reach {name}")


def follow(page, name):
    tab_to(page, name)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_an_auditor_goes_from_a_reason_to_its_exchange_and_an_export(page, server, module_provider, module_project):
    module_provider.queue('{"category": "legal"}', "Sure!")
    for question in ("My lamp broke", "My chair broke"):
        server.chat(question, prefix="/contract/ticket")

    page.goto("/")
    follow(page, "not_allowed")
    with page.expect_download() as download:
        page.get_by_role("link", name="JSON").click()
    assert [row["field"] for row in json.loads(download.value.path().read_text())] == ["category"]

    follow(page, "Exchanges")
    tab_to(page, "text")
    page.keyboard.type("lamp")
    follow(page, "text")
    assert "text=lamp" in page.url
    page.locator("tbody tr").click()
    expect(page.get_by_text("not_allowed: category")).to_be_visible()

    page.locator("summary", has_text="tickets").click()
    page.get_by_label("category").fill("bug")
    page.get_by_role("button", name="Add to tickets").click()
    expect(page.get_by_role("status")).to_contain_text("tickets")
    added = json.loads(module_project.read("golden.jsonl").splitlines()[-1])
    assert (added["request"], added["category"]) == ("My lamp broke", "bug")


def test_a_reviewer_works_through_the_inbox_by_keyboard(page, server, module_project):
    drafts = [file_draft(server, question) for question in ("Can me@example.com return it?", "Second", "Third")]

    page.goto(f"/_/inbox/{drafts[0]}")
    expect(page.get_by_text("would have handed")).to_be_visible()
    tab_to(page, "reply")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("Within 30 days.")
    follow(page, "Send")
    follow(page, "Add to helpdesk")
    assert "Can <EMAIL_1> return it?,standard,Within 30 days.,returns" in module_project.read("questions.csv")
    for button in ("Send", "Reject"):
        follow(page, "Next waiting draft")
        follow(page, button)

    statuses = [server.request("GET", f"/_/api/drafts/{each}").json()["status"] for each in drafts]
    assert statuses == ["edited", "sent", "rejected"]
    follow(page, "Inbox")
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()


def test_the_slower_of_two_reviewers_is_told_and_keeps_their_text(page, server):
    draft_id = file_draft(server)
    page.goto(f"/_/inbox/{draft_id}")
    server.request("POST", f"/_/api/drafts/{draft_id}/decision", json={"action": "reject"})

    page.get_by_label("Answer").fill("My careful answer")
    page.get_by_role("button", name="Send").click()

    expect(page.get_by_role("alert")).to_contain_text("already rejected")
    expect(page.get_by_text("My careful answer")).to_be_visible()


def test_a_miss_shows_its_diff(page, server, module_project):
    server.chat("Name a red fruit", prefix="/cassette/fruit")
    miss = module_project.serve("--mode", "replay").chat("Name a green fruit", prefix="/cassette/fruit")

    page.goto(f"/_/exchanges/{miss.headers['x-playhead-exchange']}")

    assert (page.inner_text("del"), page.inner_text("ins")) == ("red", "green")


def test_markup_stays_text_and_long_words_fit_a_phone(page, server, module_provider):
    text = MARKUP + "w" * 300
    module_provider.reply = json.dumps({"answer": text, "sources": [text]})
    headers = {"x-playhead-app": text}
    draft_id = server.chat(text, prefix="/contract/support", model=text, headers=headers).headers["x-playhead-draft"]
    server.chat(text, prefix="/contract/ticket", model=text, headers=headers)
    page.set_viewport_size({"width": 360, "height": 700})
    paths = ["", "refusals", "exchanges", f"exchanges/{draft_id}", "inbox", f"inbox/{draft_id}", f"?since={MARKUP}"]

    for path in paths:
        policy = page.goto(f"/_/{path}").headers["content-security-policy"]
        assert policy.startswith("default-src 'none'")
        assert "unsafe" not in policy
        assert "&lt;b id=inj" in page.content()
        assert page.locator("#injected, script").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path

    page.goto(f"/_/inbox/{draft_id}")
    page.get_by_role("button", name="Send").click()
    expect(page.locator("h1")).to_contain_text("sent")


def test_the_console_follows_the_systems_colours(page):
    page.goto("/_/gate")
    colours = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        colours.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))

    assert len(colours) == 2
