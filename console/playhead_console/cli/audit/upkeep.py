"""The audit commands that check the log or change it."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from playhead import clock, jsonio
from playhead.audit import chain
from playhead.audit.read import queries
from playhead.audit.read.filters import Filter
from playhead.audit.retention import erasing
from playhead.audit.retention.copying import copy_log
from playhead.database import store_for
from playhead.database.store import Connection
from playhead.errors import PlayheadError
from playhead.review import inbox
from playhead_console.cli import common
from playhead_console.cli.audit.options import counted, filters, index_text, open_log
from playhead_console.cli.common import say

_MOST_PROBLEMS = 20
# In bytes. Rewriting so much takes less time than a reply will wait for its row.
_COMPACTED_UNASKED = 100_000_000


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
        for erasure in result.erasures:
            say(f"  {erasure['at']}  {erasure['command']}: {counted(erasure['exchanges'], 'exchange')}")
        if result.head:
            say(f"Head: {result.head}\nKeep it elsewhere, and pass it as --head next time.")
    sys.exit(bool(result.problems))


@click.command()
@click.option("--older-than", required=True, metavar="TIME", help="An age such as 90d, or a date.")
def purge(older_than: str) -> None:
    """Delete exchanges, refusals, drafts and gate reports past their retention."""
    before = clock.moment(older_than, "--older-than")
    if older_than.strip().lower().endswith("m"):
        raise PlayheadError("--older-than: `m` could be minutes or months. Write days, as in 180d, or hours.")
    if before > clock.now():
        raise PlayheadError(f"--older-than: {before} is in the future. To purge everything, write 0s.")
    with open_log(write=True) as db:
        inbox.expire(db)
        say(f"Purged {counted(erasing.purge(db, before), 'exchange')} from before {before}.")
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
        named = [queries.exchange(db, each)["id"] for each in dict.fromkeys(ids)]
        if given["text"]:
            index_text(db)
        chosen = named or queries.exchange_ids(db, Filter.parse(given | {"all": True}))
        erasing.forget(db, chosen)
        say(f"Erased the text of {counted(len(chosen), 'exchange')}.")
        say("Cassettes are not touched, and that includes the one in .playhead/scratch.", err=True)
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


def _wipe(db: Connection) -> None:
    is_small = db.size() <= _COMPACTED_UNASKED
    erasing.wipe(db, compact=is_small)
    if not is_small:
        cure = "Run `playhead audit compact` when traffic can wait."
        say(f"A log this large is not rewritten unasked, so stray copies of some rows may be on disk. {cure}", err=True)


COMMANDS = (verify, purge, forget, compact, copy)
