"""The auditor's and the reviewer's paths, in headless Chromium. `test_pages` covers both databases."""

import json
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support.dialects import Say
from tests.support.logs import SHADOW, file_draft
from tests.support.suite import CONTRACT, ticket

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


def test_a_double_click_on_send_is_no_failure(page, server):
    draft_id = file_draft(server)
    page.goto(f"/_/inbox/{draft_id}")
    form = dict(page.evaluate("[...new FormData(document.querySelector('form.stack'))]"), action="edit")

    answers = [server.request("POST", f"/_/inbox/{draft_id}", data=form).status_code for _ in range(2)]
    changed = server.request("POST", f"/_/inbox/{draft_id}", data=form | {"reply": "Later"})

    assert (answers, changed.status_code) == ([303, 303], 409)


def test_reject_asks_before_it_discards_typing(page, server):
    page.goto(f"/_/inbox/{file_draft(server)}")
    page.get_by_label("Answer").fill("My careful answer")

    page.get_by_role("button", name="Reject").click()
    expect(page.get_by_role("alert")).to_contain_text("would discard")
    expect(page.get_by_label("Answer")).to_have_value("My careful answer")

    page.get_by_role("button", name="Reject").click()
    expect(page.locator("h1")).to_contain_text("rejected")


def test_typing_outlives_an_outage_of_the_log(page, server, module_project):
    draft_id = file_draft(server)
    page.goto(f"/_/inbox/{draft_id}")
    page.get_by_label("Answer").fill("My careful answer")
    page.get_by_label("Sources").fill("faq\nterms")
    page.get_by_label("follow up").uncheck()
    with closing(sqlite3.connect(module_project.folder / ".playhead/audit.db")) as other:
        other.execute("begin immediate")
        page.get_by_role("button", name="Send").click()
        expect(page.get_by_role("alert")).to_contain_text("locked")

    page.get_by_role("button", name="Try again").click()

    expect(page.locator("h1")).to_contain_text("edited")
    decision = server.request("GET", f"/_/api/drafts/{draft_id}").json()
    assert (decision["reply"], decision["sources"], decision["handoff"]) == (
        "My careful answer",
        ["faq", "terms"],
        False,
    )


def test_two_reviewers_get_different_drafts_of_the_app_that_they_chose(page, server):
    file_draft(server, "Of another app", **{"x-playhead-app": "other"})
    drafts = [file_draft(server, **{"x-playhead-app": "mine"}) for _ in range(3)]
    pages = [page, page.context.new_page()]

    for each in pages:
        each.goto("/_/inbox?app=mine")
    for each in pages:
        follow(each, "Next waiting draft")
    assert [each.url.partition("/inbox/")[2] for each in pages] == [f"{each}?app=mine" for each in drafts[:2]]
    follow(page, "Send")
    follow(page, "Next waiting draft")

    assert page.url.endswith(f"{drafts[2]}?app=mine")


def test_a_draft_shows_its_question_after_the_earlier_turns(page, server):
    messages = [
        {"role": "user", "content": "Is my lamp returnable?"},
        {"role": "assistant", "content": "Shall I start a return?"},
        {"role": "user", "content": "Articles: Goods may be returned.\n\nQuestion: Yes please"},
    ]
    server.chat(prefix="/contract/support", messages=messages, headers={"x-playhead-app": "chatty"})

    page.goto("/_/inbox?app=chatty")
    expect(page.locator("td.clip").first).to_have_text("Yes please")
    page.locator("tbody tr").click()

    turns = page.locator(".turn:visible .prose").all_inner_texts()
    assert turns == ["Is my lamp returnable?", "Shall I start a return?", "Yes please"]


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        (json.dumps({"answer": "Download https://files.example/a?X-Amz-Signature=" + "5f3a9c1e" * 8}), "REDACTED"),
        (Say('{"answer": "Within 6', stop="length"), "Write one"),
    ],
)
def test_one_click_sends_no_broken_link_and_no_raw_json(page, server, module_provider, reply, problem):
    module_provider.reply = reply
    page.goto(f"/_/inbox/{file_draft(server, problem)}")

    page.get_by_role("button", name="Send").click()

    expect(page.get_by_role("alert")).to_contain_text(problem)
    expect(page.locator("h1")).to_contain_text("pending")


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
