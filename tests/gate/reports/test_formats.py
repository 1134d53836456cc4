import os
import pty
import re
import subprocess
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from tests.support.suite import category, ticket

MARKUP = "<img src=x> | \\| ``` ` [a](http://example.com) ]]> \x1b[2J\x00\n::error::no\n# Heading"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, _):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def report(saved):
    """Prints a report in which a case's id, its input and the model's reply are all full of markup."""
    saved.golden([*map(ticket, range(1, 5)), ticket(5, id=MARKUP, request=f"Ticket 5 {MARKUP}")])
    saved.replies[5] = MARKUP
    return lambda *arguments: saved.playhead("gate", *arguments, code=1).stdout


def test_two_offline_runs_print_the_same_json(saved, project):
    saved.replies = {1: "Sure!", 3: category("other")}
    saved.candidate(code=1)

    command = ("gate", "--version", "v1", "--version", "v2", "--mode", "replay", "--json")
    first, second = (project.playhead(*command, code=1, env={"PYTHONHASHSEED": seed}) for seed in "12")

    assert first.stdout == second.stdout
    expected = {"suite": "tickets", "version": "v2", "passed": False, "cases": 4, "accuracy": 0.5, "valid_json": 0.75}
    assert (
        first.json["suites"][1].items() >= (expected | {"tokens_in_mean": 100, "live_calls": 0, "replayed": 4}).items()
    )


def test_versions_share_a_table_with_cost_beside_quality(suite):
    suite.settings(model='"gpt-4o-mini"')
    suite.save()
    suite.replies[1], suite.tokens = category("other"), 20

    text = suite.playhead("gate", "--version", "v1", "--version", "v2", code=1).stdout

    assert re.search(r'expected +{"category": "bug"}\n +got +{"category": "other"}', text)
    assert re.search(r"\nv1 +passed +100.0% +100.0% +100.0 +7.0 +[\d,]+ ms +\$0.000077\n", text)
    assert re.search(r"\nv2 +blocked +75.0% +100.0% +20.0 +7.0 +[\d,]+ ms +\$0.000029\n", text)


def test_cases_that_were_not_checked_are_not_shown_as_a_score(saved):
    text = saved.playhead("gate", "--version", "v2", "--mode", "replay", "-v", code=3).stdout

    assert "4 not checked" in text
    assert re.search(r"\nv2 +undecided +- ", text)


def test_text_stays_text_in_a_terminal(report):
    text = report()

    assert "<img src=x>" in text
    assert not re.search(r"[\x00\x1b]|^\s*::", text, re.MULTILINE)


def test_an_apps_stderr_cannot_start_a_ci_command(suite):
    suite.golden([ticket(1)])
    suite.command("sys.exit('::error::no')")

    assert re.search(r"^ +\| +::error::no", suite.playhead("gate", code=2).stdout, re.MULTILINE)


def test_text_stays_text_in_markdown(report):
    page = Page(MarkdownIt("commonmark").enable("table").render(report("--markdown", "-")))

    assert not {"img", "a", "h1", "pre"} & set(page.tags)
    assert "# Heading" in page.text


def test_text_stays_text_in_a_page_that_needs_nothing_else(report):
    html = report("--html", "-")
    page = Page(html)

    assert not {"img", "script", "link"} & set(page.tags)
    assert all(link.startswith("#") for link in re.findall(r'<a href="(.*?)"', html))
    assert "<img src=x>" in page.text


def test_the_page_marks_how_a_long_reply_differs_from_the_baseline_s(suite, project):
    long = "word " * 60
    suite.golden([ticket(1, category=f"{long}bug"), ticket(2)])
    suite.replies[1] = category(f"{long}bug")
    suite.save()
    suite.replies[1] = category(f"{long}other")

    suite.candidate("--html", "out/report.html", code=1)

    assert re.findall(r"<(del|ins)>(.*?)<", project.read("out/report.html")) == [("del", "bug"), ("ins", "other")]


def test_the_terminal_leads_with_what_broke_and_only_names_known_failures(suite):
    suite.replies = {1: category("old"), 2: category("old")}
    first = suite.playhead("gate", "--save-baseline").stdout
    suite.replies[3] = category("new")

    report = suite.playhead("gate", "--version", "v2", code=1).stdout

    assert first.startswith("tickets v1: SAVED  2/4 right")
    assert report.splitlines()[1] == "  broke (1): t3"
    assert "failed in the baseline too (2): t1, t2" in report
    assert ("new" in report, '"old"' in report, "interval" in report) == (True, False, False)
    assert '"old"' in suite.playhead("gate", "--version", "v2", "--verbose", code=1).stdout


def test_text_stays_text_in_junit(report):
    root = ElementTree.fromstring(report("--junit", "-"))

    assert (root.get("tests"), root.get("failures")) == ("6", "2")
    assert "]]>" in root.findall(".//failure")[1].text


@pytest.mark.parametrize(
    ("rows", "mode", "code", "counts"),
    [(5, "auto", 0, ["0", "0", "1"]), (3, "auto", 1, ["1", "0", "0"]), (5, "replay", 3, ["0", "2", "0"])],
)
def test_junit_is_red_exactly_when_the_gate_is(saved, rows, mode, code, counts):
    saved.golden([ticket(number) for number in range(1, rows + 1)])
    saved.replies[5] = category("other")

    root = ElementTree.fromstring(saved.playhead("gate", "--mode", mode, "--junit", "-", code=code).stdout)

    assert [root.get(name) for name in ("failures", "errors", "skipped")] == counts


def test_the_step_summary_is_added_to(saved, project):
    project.write("summary.md", "Earlier\n")
    saved.gate(env={"GITHUB_STEP_SUMMARY": "summary.md"})

    assert project.read("summary.md").startswith("Earlier\n## Playhead: `tickets`")
    assert "cannot be written" in saved.playhead("gate", env={"GITHUB_STEP_SUMMARY": "absent/summary.md"}).stderr


def test_personal_data_in_a_reply_is_masked_in_the_baseline(suite, project):
    suite.replies[1] = category("someone@example.com")
    suite.save()

    assert "someone@example.com" not in project.read("baseline.json")


def test_a_terminal_gets_a_progress_bar_on_stderr(saved, project):
    ours, theirs = pty.openpty()
    with os.fdopen(ours, "rb", 0) as screen, os.fdopen(theirs, "wb") as stderr:
        env = os.environ | project.env | {"TERM": "xterm"}
        done = subprocess.run(
            [sys.executable, "-m", "playhead_console", "gate", "--json"],
            cwd=project.folder,
            env=env,
            stdout=subprocess.PIPE,
            stderr=stderr,
            check=True,
        )

        assert b"cases" in screen.read(65536)
    assert done.stdout.startswith(b"{")
