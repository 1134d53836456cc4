"""The audit commands that verify the log, delete from it or copy it."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from playhead import jsonio
from playhead.audit.derived import chain
from playhead.audit.read import queries
from playhead.audit.read.filters import Filter
from playhead.audit.retention import erasing
from playhead.audit.retention.copying import back_up, copy_log
from playhead.cassette.cassette import ScratchCassette
from playhead.database import store_for
from playhead.database.store import Connection
from playhead.display import counted
from playhead.proxy import Proxy
from playhead_console.cli import common
from playhead_console.cli.audit.options import filters, index_text, open_log
from playhead_console.cli.common import say

_MOST_PROBLEMS = 20
_MOST_ERASURES = 20
_NOT_SEARCHED = {
    "masked": "What the log has masked, such as names and addresses, could be searched only in drafts that still wait.",
    "none": "The log keeps no text, so only drafts that still wait could be searched.",
}


@click.command()
@click.option("--head", metavar="HASH", help="A head hash that you kept. It must still be in the chain.")
@common.json_option
def verify(head: str | None, as_json: bool) -> None:
    """Check that no refusal was edited or removed, and print the head hash. Exits 1 if one was."""
    with open_log() as db:
        result = chain.verify(db, head and jsonio.printable(head).strip().lower())
    if as_json:
        common.say_json({"intact": not result.problems} | asdict(result))
    elif result.problems:
        say("\n  ".join(["The log was tampered with:", *result.problems[:_MOST_PROBLEMS]]))
    else:
        say(f"The chain is intact: {counted(result.refusals, 'refusal')}, after {result.purged:,} that were purged.")
        if (earlier := len(result.erasures) - _MOST_ERASURES) > 0:
            say(f"  {counted(earlier, 'earlier erasure')}, which --json lists")
        for erasure in result.erasures[-_MOST_ERASURES:]:
            say(f"  {erasure['at']}  {erasure['command']}: {counted(erasure['exchanges'], 'exchange')}")
        if result.head:
            say(f"Head: {result.head}\nKeep it elsewhere, and pass it as --head next time.")
    sys.exit(bool(result.problems))


@click.command()
@click.option("--older-than", required=True, metavar="TIME", help="An age such as 90d, or a date.")
def purge(older_than: str) -> None:
    """Delete exchanges, refusals, drafts and gate reports past their retention."""
    before = erasing.parse_cutoff(older_than)
    with open_log(write=True) as db:
        purged = erasing.purge(db, before)
        say(f"Purged {counted(purged, 'exchange')} from before {before}.")
        if problem := erasing.why_not_purged(db, before):
            say(problem, err=True)
        _say_scratch(_scratch().erase_before(before))
        _wipe(db)


@click.command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--search", "text", metavar="WORDS", help="The exchanges that `audit search` finds for these words.")
@filters("since", "until", "app")
def forget(ids: tuple[str, ...], **given: Any) -> None:
    """Erase the text of exchanges, chosen by id or by filter, replays and runs included.

    That they happened, and why they were refused, stays.
    """
    if bool(ids) == any(given.values()):
        raise click.UsageError("Choose the exchanges either by their ids, or with --search, --app, --since or --until.")
    with open_log(write=True) as db:
        if given["text"]:
            index_text(db)
        if ids:
            exchange_ids = [queries.get_exchange(db, each)["id"] for each in dict.fromkeys(ids)]
        else:
            exchange_ids = erasing.matching_ids(db, Filter.parse(given | {"all": True}))
        erasing.forget(db, exchange_ids)
        say(f"Erased the text of {counted(len(exchange_ids), 'exchange')}.")
        _say_scratch(_scratch().erase(set(exchange_ids), given["text"]))
        if given["text"] and (gap := _NOT_SEARCHED.get(common.read_settings().audit.text)):
            say(f"{gap} Find those exchanges by other words, or by --app and time, and give their ids.", err=True)
        say("Named cassettes are not touched.", err=True)
        _wipe(db)


@click.command()
def compact() -> None:
    """Rewrite the log, so that no stray copy of erased text is left in it. Traffic waits meanwhile."""
    with open_log(write=True) as db:
        erasing.wipe(db, compact=True)
        say(f"Compacted the log to {db.size() / 1e6:,.1f} MB.")


@click.command()
@click.argument("target")
def copy(target: str) -> None:
    """Copy the whole log into TARGET, an empty postgresql:// database or a new file."""
    store = store_for(common.read_settings(), target if "://" in target else str(Path(target).absolute()))
    with open_log() as source, store.open(write=True) as destination:
        copied = copy_log(source, destination)
    say(f"Copied {counted(copied, 'exchange')} into {store.name}. Set `audit.database` to it.")


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Copy the log into FILE, a new SQLite file, while the proxy goes on serving."""
    with open_log() as source:
        say(f"Copied {counted(back_up(source, file), 'exchange')} into {file}.")


def _scratch() -> ScratchCassette:
    return Proxy(common.read_settings(), logged=False).cassettes.scratch


def _say_scratch(deleted: int) -> None:
    if deleted:
        say(f"Deleted {counted(deleted, 'take')} of the scratch cassette.")


def _wipe(db: Connection) -> None:
    is_small = erasing.is_quick_to_compact(db)
    erasing.wipe(db, compact=is_small)
    if not is_small:
        cure = "Run `playhead audit compact` when traffic can wait."
        say(f"A log this large is not rewritten unasked, so stray copies of some rows may be on disk. {cure}", err=True)


COMMANDS = (verify, purge, forget, compact, copy, backup)
