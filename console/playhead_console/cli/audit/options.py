"""The options that the audit commands share, and the log that they open."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, TypeVar

import click

from playhead.audit.derived import search
from playhead.audit.read.filters import CHOICES
from playhead.database import store_for
from playhead.database.store import Connection
from playhead_console.cli import common

Command = TypeVar("Command", bound=Callable[..., Any])

_FILTERS = {
    "since": click.option(
        "--since", metavar="TIME", help="From so long ago (24h, 7d, 2w), or a month, date or time in UTC."
    ),
    "until": click.option("--until", metavar="TIME", help="Up to then. A month or a date is included."),
    "app": click.option("--app", metavar="NAME", help="Only this app."),
    "model": click.option("--model", metavar="NAME", help="Only this model."),
    "contract": click.option("--contract", metavar="NAME", help="Only this contract."),
    "conversation": click.option("--conversation", metavar="ID", help="Only this conversation."),
    "run": click.option("--run", metavar="ID", help="Only this run."),
    "trace_id": click.option("--trace", "trace_id", metavar="ID", help="Only this trace, from `traceparent`."),
    "reason": click.option("--reason", metavar="CODE", help="Only those refused for this reason."),
    "verdict": click.option("--verdict", type=click.Choice(CHOICES["verdict"]), help="Only this verdict."),
    "outcome": click.option("--outcome", type=click.Choice(CHOICES["outcome"]), help="Only this outcome."),
    "handoff": click.option("--handoff", is_flag=True, help="Only hand-offs."),
    "all": click.option("--all", is_flag=True, help="Include replays, tests and gate runs."),
}


def filters(*names: str) -> Callable[[Command], Command]:
    """A decorator that adds the named filter options, or all of them."""

    def add(command: Command) -> Command:
        for name in reversed(names or tuple(_FILTERS)):
            command = _FILTERS[name](command)
        return command

    return add


def formats(command: Command) -> Command:
    """A decorator that adds `--json` and `--csv`."""
    command = click.option("--csv", "output", flag_value="csv", help="Print CSV.")(command)
    return click.option("--json", "output", flag_value="json", help="Print a JSON array.")(command)


def open_log(*, write: bool = False) -> AbstractContextManager[Connection]:
    """A connection to the log. A log that is not there is an error, also for a command that writes."""
    store = store_for(common.read_settings())
    with store.open():
        return store.open(write=write)


def index_text(db: Connection) -> None:
    """Brings the search index up to date, with a notice if that will take a while."""
    if (backlog := search.backlog(db)) > 10_000:
        common.say(f"Indexing {backlog:,} texts first.", err=True)
    search.index_all(db)
