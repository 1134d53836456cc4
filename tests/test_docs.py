"""The manual cannot drift: its links lead somewhere, its examples are valid, and its tutorial runs."""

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
from scripts.reference import reference
from tests.support.project import REPOSITORY

PAGES = [REPOSITORY / "README.md", REPOSITORY / "CONTRIBUTING.md", *sorted(REPOSITORY.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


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
    assert (REPOSITORY / "docs/reference.md").read_text() == reference(), "Run scripts/regenerate."


def test_the_readme_lists_every_page():
    readme = (REPOSITORY / "README.md").read_text()

    assert [page.name for page in PAGES[2:] if f"(docs/{page.name})" not in readme] == []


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


def test_the_tutorial_runs(project, provider):
    def model(seen):
        category = {"charged": "billing", "crashes": "bug", "hiring": "other"}
        word = next(word for word in category if word in seen.last_message)
        return (
            "Happy to help!"
            if b"Help the customer" in seen.body
            else json.dumps({"category": category[word], "priority": 2})
        )

    provider.reply, project.env["OPENAI_API_KEY"], output = model, "key", ""
    for language, directive, text in blocks(REPOSITORY / "docs/tutorial.md"):
        action, _, name = directive.partition("=")
        if action == "merge":
            registry = json.loads(project.read(name))
            project.write(name, registry | {"versions": registry["versions"] | json.loads(f"{{{text}}}")})
        elif action:
            project.write(name, (project.read(name) if action == "append" else "") + text)
        for line in text.splitlines() if language == "sh" else ():
            output += project.run("bash", "-c", line, code=int(line.partition("# exits ")[2] or 0)).output

    for promised in ("[-twice-]{+again+}", '{"category":"unknown"}', "not_allowed", "0 live calls, 3 replayed"):
        assert promised in output
    assert len(provider.requests) == 7
