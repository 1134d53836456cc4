import sys
import textwrap
from pathlib import Path

import click

from playhead import files
from playhead.cassette import inspection
from playhead.cassette.contents import messages_of, read_take
from playhead.cassette.loading import DamagedFileError
from playhead.cassette.redaction import scrubbed_take
from playhead.cassette.vcrpy.export import exported
from playhead.files import display_path
from playhead.proxy import Proxy
from playhead_console.cli import common
from playhead_console.cli.common import say


@click.group()
def cassette() -> None:
    """Look at cassettes, check them and export them."""


def _proxy() -> Proxy:
    return Proxy(common.read_settings(), logged=False)


@cassette.command("ls")
@common.json_option
def list_cassettes(as_json: bool) -> None:
    """List the cassettes."""
    store, rows = _proxy().cassettes, []
    for name in store.names():
        damaged: list[DamagedFileError] = []
        takes = inspection.takes_of(store.cassette(name), damaged)
        models = ", ".join(sorted({read[0].model for read in map(read_take, takes) if read and read[0].model}))
        size = sum(file.stat().st_size for file in store.cassette(name).files())
        rows.append({"cassette": name, "takes": len(takes), "damaged": len(damaged), "bytes": size, "models": models})
    if as_json:
        common.say_json(rows)
    elif rows:
        common.say_table(list(rows[0]), (list(row.values()) for row in rows))
    else:
        say(f"There is no cassette in {display_path(store.root)}. Record one with `playhead run -- COMMAND`.", err=True)


@cassette.command()
@click.argument("name")
def show(name: str) -> None:
    """Print a cassette's takes as conversations."""
    proxy = _proxy()
    damaged: list[DamagedFileError] = []
    for take in inspection.takes_of(proxy.cassettes.existing(name), damaged):
        take = scrubbed_take(take, proxy.secret_finder)
        hide, read = proxy.redactor.hider(), read_take(take)
        model = f"  {read[0].model}" if read and read[0].model else ""
        say(
            hide(f"{display_path(take.file)}  {take.request.method} {take.request.path}{model}  {take.response.status}")
        )
        for turn in messages_of(take):
            say(f"  {turn.role:>9}: {textwrap.indent(hide(turn.text), ' ' * 13).lstrip()}")
        say("")
    for error in damaged:
        say(f"playhead: {error}", err=True)


@cassette.command()
@click.argument("old")
@click.argument("new")
def diff(old: str, new: str) -> None:
    """Show the prompts and replies that differ between two cassettes. Exits 1 if any do."""
    proxy = _proxy()
    store = proxy.cassettes
    differences = list(
        inspection.describe_differences(store.existing(old), store.existing(new), proxy.redactor.hider())
    )
    say("\n".join("\n  ".join(lines) for lines in differences) or "The cassettes say the same.")
    sys.exit(bool(differences))


@cassette.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
def check(names: tuple[str, ...]) -> None:
    """Look for damaged takes, secrets and personal data. Exits 1 if there are any."""
    proxy = _proxy()
    cassettes = [proxy.cassettes.existing(name) for name in names or proxy.cassettes.names()]
    problems = [
        problem for each in cassettes for problem in inspection.problems_in(each, proxy.secret_finder, proxy.finder)
    ]
    say("\n".join(problems) or f"No problem found in {len(cassettes)} cassettes.")
    sys.exit(bool(problems))


@cassette.command()
@click.argument("name")
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
def export(name: str, file: Path | None) -> None:
    """Write a cassette as one file that stock vcrpy replays, or print it."""
    content = exported(_proxy().cassettes.existing(name))
    if file:
        files.save(file, content)
    else:
        click.echo(content, nl=False)
