"""The manual cannot drift: its links lead somewhere, its examples are valid, and its guides can be followed."""

import json
import re
import shlex
import tomllib

import click
import msgspec
import pytest

import playhead
from playhead.cassette.stubs import Stub
from playhead.settings.tables import SettingsTable
from playhead_console.cli import main
from playhead_gate.suite import SuiteTable
from scripts.reference import pages
from tests.support.project import REPOSITORY

DOCS = REPOSITORY / "docs"
MANUAL = sorted(DOCS.rglob("*.md"))
PAGES = [REPOSITORY / "README.md", REPOSITORY / "CONTRIBUTING.md", *MANUAL, *REPOSITORY.glob("examples/*/README.md")]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(REPOSITORY)))
# The guides that bring all of their own files, with the number of live calls that each makes.
WHOLE_GUIDES = {"tutorial": 7, "pytest": 1, "contracts": 0, "privacy": 1, "support": 0, "extending": 0}


def blocks(page):
    """The language, the rest of the opening line and the text of each code block."""
    return re.findall(r"(?ms)^ *```(\w+) ?([^\n]*)\n(.*?)^ *```", page.read_text())


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def parse(command, arguments, parent=None):
    """As click would, stopping short of running anything."""
    if not isinstance(command, click.Group):
        return command.make_context("playhead", arguments, parent)
    context = click.Context(command, parent)
    name, *rest = arguments[2:] if arguments[0] == "--config" else arguments
    assert name in command.list_commands(context)
    return parse(command.get_command(context, name), rest, context)


def test_the_reference_is_what_the_code_says():
    for path, text in pages().items():
        assert path.read_text() == text, "Run scripts/regenerate."


def test_the_contents_list_every_page():
    contents = (DOCS / "README.md").read_text()

    assert [page for page in MANUAL if f"({page.relative_to(DOCS)})" not in contents] == [DOCS / "README.md"]


def test_the_public_names_are_the_promised_ones():
    table = (REPOSITORY / "docs/compatibility.md").read_text().partition("| Python name")[2].partition("\n\n")[0]

    assert sorted(re.findall(r"`(\w+)`", table)) == playhead.__all__


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@each_page
def test_settings_examples_are_valid(page):
    for text in (text for language, _, text in blocks(page) if language == "toml"):
        tables = tomllib.loads(text)
        msgspec.convert(tables.pop("stub", []), list[Stub])
        for suite in msgspec.convert(tables, SettingsTable).suites.values():
            assert suite.keys() <= set(SuiteTable.__struct_fields__)


@each_page
def test_commands_exist_with_the_options_shown(page):
    shell = "\n".join(text for language, _, text in blocks(page) if language in ("sh", "console")).replace("\\\n", " ")
    for line in re.findall(r"(?m)^(?:\$ )?(?:\w+=\S* )*playhead ((?:[^\n'\"|>#]|'[^']*'|\"[^\"]*\")*)", shell):
        assert parse(main, shlex.split(line))


def sort_ticket(seen):
    category = {"charged": "billing", "crashes": "bug", "hiring": "other"}
    word = next(word for word in category if word in seen.last_message)
    if b"Help the customer" in seen.body:
        return "Happy to help!"
    return json.dumps({"category": category[word], "priority": 2})


@pytest.mark.parametrize(("guide", "live_calls"), WHOLE_GUIDES.items())
def test_a_guide_can_be_followed(project, provider, guide, live_calls):
    """A block's opening line says what to do with it. In an `output` block, `...` stands for what was left out."""
    provider.reply = sort_ticket
    project.env["OPENAI_API_KEY"] = "key"
    output = ""
    for language, directive, text in blocks(DOCS / f"guides/{guide}.md"):
        action, _, name = directive.partition("=")
        if language == "sh":
            runs = [(line, int(line.partition("# exits ")[2] or 0)) for line in text.splitlines()]
            output = "".join(project.run("bash", "-c", line, code=code).output for line, code in runs)
        elif action == "output":
            for line in text.splitlines():
                assert line.removesuffix("...") in output, output
        elif action == "merge":
            registry = json.loads(project.read(name))
            project.write(name, registry | {"versions": registry["versions"] | json.loads(f"{{{text}}}")})
        elif action:
            project.write(name, (project.read(name) if action == "append" else "") + text)

    assert len(provider.requests) == live_calls
