import sys
import textwrap
from pathlib import Path

import click

from playhead import files
from playhead.cassette import inspection
from playhead.cassette.comparable import TakeReader
from playhead.cassette.comparison import Comparison
from playhead.cassette.contents import messages_of, read_take
from playhead.cassette.loading import DamagedFileError
from playhead.cassette.redaction import scrubbed_take
from playhead.cassette.take import Take
from playhead.cassette.trees import Tree, committed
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
@click.argument("old", required=False)
@click.argument("new", required=False)
@click.option("--git", "ref", metavar="REF", help="Compare all cassettes, or those that OLD names, with this commit's.")
@click.option("--markdown", is_flag=True, help="Write Markdown, for a pull request.")
def diff(old: str | None, new: str | None, ref: str | None, markdown: bool) -> None:
    """Show the prompts and replies that differ between two cassettes, or two folders of them. Exits 1 if any do."""
    proxy = _proxy()
    store = proxy.cassettes
    if ref is not None and new is None:
        location = store.find(old) if old else store.root
        with committed(location, ref) as copy:
            before, after = Tree(copy), Tree(location)
            if old and not before and not after:
                raise store.no_take_error(old)
            comparison = _compare(proxy, before, after, as_one=location.is_file(), markdown=markdown)
        for error in before.damaged:
            say(f"playhead: {error.file.name} is damaged at `{ref}`, and was left out.", err=True)
    elif ref is None and old and new:
        before, after = Tree(store.find(old)), Tree(store.find(new))
        if not (before and after):
            raise store.no_take_error(new if before else old)
        as_one = before.is_one_cassette and after.is_one_cassette
        comparison = _compare(proxy, before, after, as_one=as_one, markdown=markdown)
        if before.damaged:
            raise before.damaged[0]
    else:
        raise click.UsageError("Give OLD and NEW, or --git REF and at most one cassette or folder.")
    say(comparison.markdown() if markdown else comparison.text())
    sys.exit(bool(comparison))


def _compare(proxy: Proxy, old: Tree, new: Tree, *, as_one: bool, markdown: bool) -> Comparison:
    def scrubbed(tree: Tree) -> dict[str, list[Take]]:
        cassettes = tree.cassettes(as_one=as_one).items()
        return {name: [scrubbed_take(take, proxy.secret_finder) for take in takes] for name, takes in cassettes}

    if not as_one:
        old.forget_what_is_also_in(new)
    before, after = scrubbed(old), scrubbed(new)
    if new.damaged:
        raise new.damaged[0]
    # A pull request has more readers than the log, so it is masked even where the log is not.
    hide = proxy.redactor.hider(always_masks=markdown)
    return Comparison(before, after, TakeReader(proxy.cassettes.keyer), hide)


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
