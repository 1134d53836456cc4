"""Help while typing: the settings' JSON Schema, and the shell's completion."""

import json
import tomllib

import jsonschema_rs
import pytest

from tests.support.project import REPOSITORY

SCHEMA = json.loads((REPOSITORY / "docs/playhead.schema.json").read_text())
SUITE = '[suites.a]\ngolden = "golden.jsonl"\n'
COMPLETE = """
eval "$(_PLAYHEAD_COMPLETE=bash_source playhead)"
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
_playhead_completion playhead
echo "${COMPREPLY[@]}"
"""


def is_valid(toml):
    return jsonschema_rs.is_valid(SCHEMA, tomllib.loads(toml))


def test_the_schema_in_the_docs_is_current(project):
    assert project.playhead("schema", code=0).json == SCHEMA, "Run `playhead schema > docs/playhead.schema.json`."


def test_the_schema_accepts_every_settings_file_that_we_ship():
    files = [
        *REPOSITORY.glob("examples/*/playhead.toml"),
        REPOSITORY / "console/playhead_console/starter/playhead.toml",
    ]

    assert [file for file in files if not is_valid(file.read_text())] == []


def test_the_schema_accepts_dotted_keys_for_nested_fields():
    assert is_valid(SUITE + 'expect = { order.state = "exact", order.sum.net = { margin = 1 } }')


@pytest.mark.parametrize(
    "toml", ["prot = 1", '[audit]\ntext = "all"', "[suites.a]", SUITE + "tolerence = 0", SUITE + 'expect.a.b = "same"']
)
def test_the_schema_refuses_what_playhead_refuses(toml):
    assert not is_valid(toml)


@pytest.mark.parametrize(
    ("typed", "offered"), [("s", "serve schema"), ("serve --mode re", "replay record"), ("audit ver", "verify")]
)
def test_bash_completes_commands_and_values(project, typed, offered):
    assert project.run("bash", "-c", COMPLETE, "bash", "playhead", *typed.split(), code=0).stdout.strip() == offered
