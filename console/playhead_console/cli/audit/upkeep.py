"""The audit commands that check the log or change it."""

import sys
from dataclasses import asdict
from typing import Any

import click

from playhead import clock
from playhead.audit import chain, erasing, queries
from playhead.audit.copying import copy_log
from playhead.audit.filters import Filter
from playhead.database import store_for
from playhead.review import inbox
from playhead_console.cli import common
from playhead_console.cli.audit.options import filters, open_log
from playhead_console.cli.common import say

_MOST_PROBLEMS = 20


@click.command()
@click.option("--head", metavar="HASH", help="A head hash that you kept. It must still be in the chain.")
@common.json_option
def verify(head: str | None, as_json: bool) -> None:
    """Check that no refusal was edited or removed, and print the head hash. Exits 1 if one was."""
    with open_log() as db:
        result = chain.verify(db, head)
    if as_json:
        common.say_json({"intact": not result.problems} | asdict(result))
    elif result.problems:
        say(
            "\n".join([f"The log was tampered with ({len(result.problems)} signs):", *result.problems[:_MOST_PROBLEMS]])
        )
    else:
        say(f"The chain is intact: {result.refusals:,} refusals, and {result.purged:,} purged before them.")
        for erasure in result.erasures:
            say(f"  {erasure['at']}  {erasure['command']}: {erasure['exchanges']:,} exchanges")
        say(
            f"Head: {result.head}\nKeep it elsewhere, and pass it as --head next time."
            if result.head
            else "No head yet."
        )
    sys.exit(bool(result.problems))


@click.command()
@click.option("--older-than", required=True, metavar="TIME", help="An age such as 90d, or a date.")
def purge(older_than: str) -> None:
    """Delete exchanges, refusals, drafts and gate reports past their retention."""
    before = clock.moment(older_than, "--older-than")
    with open_log(write=True) as db:
        inbox.expire(db)
        say(f"Purged {erasing.purge(db, before):,} exchanges from before {before}.")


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
        chosen = named or [row["id"] for row in queries.exchanges(db, Filter.parse(given | {"all": True}))]
        erasing.forget(db, chosen)
    say(f"Erased the text of {len(chosen):,} exchanges. Cassettes, also the one in .playhead/scratch, are not touched.")


@click.command()
@click.argument("target")
def copy(target: str) -> None:
    """Copy the whole log into TARGET, an empty postgresql:// database or a new file."""
    store = store_for(common.read_settings(), target)
    with open_log() as source, store.open(write=True) as destination:
        copied = copy_log(source, destination)
    say(f"Copied {copied:,} exchanges into {store.name}. Set `audit.database` to it.")


COMMANDS = (verify, purge, forget, copy)
