import sys
import textwrap
from pathlib import Path

import click

from playhead import files
from playhead.cassette import inspection
from playhead.cassette.contents import conversation, read_take
from playhead.cassette.loading import DamagedFileError
from playhead.cassette.vcrpy.export import exported
from playhead.files import display_path
from playhead.pipeline.pipeline import Pipeline
from playhead_console.cli import common
from playhead_console.cli.common import say


@click.group()
def cassette() -> None:
    """Look at cassettes, check them and export them."""


def _pipeline() -> Pipeline:
    return Pipeline(common.read_settings(), logged=False)


@cassette.command("ls")
@common.json_option
def list_cassettes(as_json: bool) -> None:
    """List the cassettes."""
    shelf, rows = _pipeline().shelf, []
    for name in inspection.cassette_names(shelf.root):
        damaged: list[DamagedFileError] = []
        takes = inspection.takes_of(shelf.cassette(name), damaged)
        models = ", ".join(sorted({read[0].model for read in map(read_take, takes) if read and read[0].model}))
        size = sum(file.stat().st_size for file in shelf.cassette(name).files())
        rows.append({"cassette": name, "takes": len(takes), "damaged": len(damaged), "bytes": size, "models": models})
    if as_json:
        common.say_json(rows)
    elif rows:
        common.say_table(list(rows[0]), (list(row.values()) for row in rows))
    else:
        say(f"There is no cassette in {display_path(shelf.root)}. Record one with `playhead run -- COMMAND`.", err=True)


@cassette.command()
@click.argument("name")
def show(name: str) -> None:
    """Print a cassette's takes as conversations."""
    pipeline = _pipeline()
    damaged: list[DamagedFileError] = []
    for take in inspection.takes_of(pipeline.shelf.existing(name), damaged):
        hide, read = pipeline.text.hider(), read_take(take)
        model = f"  {read[0].model}" if read and read[0].model else ""
        say(
            hide(f"{display_path(take.file)}  {take.request.method} {take.request.path}{model}  {take.response.status}")
        )
        for turn in conversation(take):
            say(f"  {turn.role:>9}: {textwrap.indent(hide(turn.text), ' ' * 13).lstrip()}")
        say("")
    for error in damaged:
        say(f"playhead: {error}", err=True)


@cassette.command()
@click.argument("old")
@click.argument("new")
def diff(old: str, new: str) -> None:
    """Show the prompts and replies that differ between two cassettes. Exits 1 if any do."""
    pipeline = _pipeline()
    shelf = pipeline.shelf
    differences = list(inspection.describe_differences(shelf.existing(old), shelf.existing(new), pipeline.text.hider()))
    say("\n".join("\n  ".join(lines) for lines in differences) or "The cassettes say the same.")
    sys.exit(bool(differences))


@cassette.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
def check(names: tuple[str, ...]) -> None:
    """Look for damaged takes, secrets and personal data. Exits 1 if there are any."""
    pipeline = _pipeline()
    cassettes = [pipeline.shelf.existing(name) for name in names or inspection.cassette_names(pipeline.shelf.root)]
    problems = [problem for each in cassettes for problem in inspection.problems_in(each, pipeline.intake.finder)]
    say("\n".join(problems) or f"No problem found in {len(cassettes)} cassettes.")
    sys.exit(bool(problems))


@cassette.command()
@click.argument("name")
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
def export(name: str, file: Path | None) -> None:
    """Write a cassette as one file that stock vcrpy replays, or print it."""
    content = exported(_pipeline().shelf.existing(name))
    if file:
        files.save(file, content)
    else:
        click.echo(content, nl=False)
