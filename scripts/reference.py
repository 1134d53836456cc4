"""Writes the reference's pages of commands and settings, from the commands' help and the settings' descriptions."""

import json
from pathlib import Path
from typing import get_args

import click
import msgspec

from playhead.audit.exchange import Action, Outcome, Verdict
from playhead.cassette.stubs import Stub
from playhead.contract.verdict import ReasonCode
from playhead.settings.tables import SettingsTable
from playhead_console.cli import main
from playhead_gate.run.results import Rule
from playhead_gate.suite import SuiteTable

FOLDER = Path(__file__).parents[1] / "docs/reference"
OPENING = """# Commands

`scripts/regenerate` writes this page from the code.

## Exit codes

| Code | Meaning |
| --- | --- |
| 0 | Fine |
| 1 | A regression, or a check that failed |
| 2 | Bad usage, settings or input |
| 3 | It could not decide: a miss in replay, a failing upstream or judge, the call cap |

Across suites, 2 beats 1, which beats 3. Results go to stdout; progress and warnings go to stderr.
"""
SETTINGS = """# Settings

`scripts/regenerate` writes this page from the code.

`playhead.toml` is found in the working folder, or by `playhead --config FILE` or `PLAYHEAD_CONFIG`. It is optional, and
paths are relative to it. A flag beats a variable, which beats the file. A top-level key's variable is `PLAYHEAD_KEY`;
those of `[audit]`, `[access]` and `[review]` are `PLAYHEAD_TABLE_KEY`; an upstream's address is
`PLAYHEAD_UPSTREAM_NAME`.
"""
CODES = {
    "`outcome`": (Outcome, "audit.md"),
    "`verdict`": (Verdict, "audit.md"),
    "`reason`": (ReasonCode, "contracts.md#reasons"),
    "`action`": (Action, "contracts.md#actions"),
    "The gate's rules": (Rule, "gate.md#rules"),
}


def table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines)


def commands(context):
    command = context.command
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            yield from commands(click.Context(command.get_command(context, name), context, name))
        return
    usage = [piece for piece in command.collect_usage_pieces(context) if piece != "[OPTIONS]"]
    options = [option.get_help_record(context) for option in command.params if isinstance(option, click.Option)]
    yield f"\n### `{' '.join([context.command_path, *usage])}`\n\n{' '.join(command.help.split())}\n"
    yield "\n" + table(["Option", "Meaning"], [[f"`{name}`", meaning] for name, meaning in options]) if options else ""


def settings(heading, struct):
    rows, inner = [], []
    for field in struct.fields:
        kinds = list(kinds_in(field.type))
        description = next((each.extra_json_schema["description"] for each in kinds if describes(each)), None)
        choices = [json.dumps(value) for each in kinds for value in getattr(each, "values", ())]
        default = "" if field.default in (None, msgspec.NODEFAULT, msgspec.UNSET) else f"`{json.dumps(field.default)}`"
        if description:
            meaning = description + (f" One of `{'`, `'.join(choices)}`." if choices else "")
            rows.append([f"`{field.name}`", "required" if field.required else default, meaning])
        is_named = any(isinstance(each, msgspec.inspect.DictType) for each in kinds)
        name = ".".join(filter(None, [heading, field.name, "NAME" * is_named]))
        inner += [(name, each) for each in kinds if isinstance(each, msgspec.inspect.StructType)]
    yield f"\n## {f'`[{heading}]`' if heading else 'Top level'}\n\n{table(['Key', 'Default', 'Meaning'], rows)}"
    for name, each in inner:
        yield from settings(name, each)


def describes(kind):
    return "description" in (getattr(kind, "extra_json_schema", None) or {})


def kinds_in(kind):
    yield kind
    for inner in (getattr(kind, "type", None), getattr(kind, "value_type", None), *getattr(kind, "types", ())):
        yield from kinds_in(inner) if inner else ()


def pages():
    """The text of each page, by its path."""
    codes = [[f"[{name}]({page})", f"`{'`, `'.join(get_args(kind))}`"] for name, (kind, page) in CODES.items()]
    command_parts = [
        OPENING,
        f"\n## Codes\n\n{table(['Of', 'Values'], codes)}\n## Each command\n",
        *commands(click.Context(main, info_name="playhead", **main.context_settings)),
    ]
    setting_parts = [
        SETTINGS,
        *settings("", msgspec.inspect.type_info(SettingsTable)),
        *settings("suites.NAME", msgspec.inspect.type_info(SuiteTable)),
        *settings("[stub]", msgspec.inspect.type_info(Stub)),
    ]
    return {FOLDER / "commands.md": "".join(command_parts), FOLDER / "settings.md": "".join(setting_parts)}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text)
