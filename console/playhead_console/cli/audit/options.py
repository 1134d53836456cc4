"""The filters and the output formats that the audit commands share."""

import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any, TypeVar

import click

from playhead.audit.read import search
from playhead.audit.read.filters import CHOICES
from playhead.database import store_for
from playhead.database.store import Connection, Row
from playhead_console import tables
from playhead_console.cli import common

Command = TypeVar("Command", bound=Callable[..., Any])

_WIDEST_CELL = 60
_FILTERS = {
    "since": click.option(
        "--since", metavar="TIME", help="From so long ago (24h, 7d, 2w), or a month, date or time in UTC."
    ),
    "until": click.option("--until", metavar="TIME", help="Up to then. A month or a date is included."),
    "app": click.option("--app", metavar="NAME", help="Only this app."),
    "model": click.option("--model", metavar="NAME", help="Only this model."),
    "contract": click.option("--contract", metavar="NAME", help="Only this contract."),
    "reason": click.option("--reason", metavar="CODE", help="Only those refused for this reason."),
    "verdict": click.option("--verdict", type=click.Choice(CHOICES["verdict"]), help="Only this verdict."),
    "outcome": click.option("--outcome", type=click.Choice(CHOICES["outcome"]), help="Only this outcome."),
    "handoff": click.option("--handoff", is_flag=True, help="Only hand-offs."),
    "all": click.option("--all", is_flag=True, help="Include replays, tests and gate runs."),
}


def filters(*names: str) -> Callable[[Command], Command]:
    """The named filters, or all of them."""

    def add(command: Command) -> Command:
        for name in reversed(names or tuple(_FILTERS)):
            command = _FILTERS[name](command)
        return command

    return add


def formats(command: Command) -> Command:
    command = click.option("--csv", "output", flag_value="csv", help="Print CSV.")(command)
    return click.option("--json", "output", flag_value="json", help="Print a JSON array.")(command)


def open_log(*, write: bool = False) -> AbstractContextManager[Connection]:
    """A log that is not there is an error, also for a command that writes."""
    store = store_for(common.read_settings())
    with store.open():
        return store.open(write=write)


def index_text(db: Connection) -> None:
    if (backlog := search.backlog(db)) > 10_000:
        common.say(f"Indexing {backlog:,} exchanges first.", err=True)
    search.index_all(db)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def print_rows(rows: Iterable[Row], columns: Sequence[str], output: str | None) -> None:
    print_cells(columns, ([row[name] for name in columns] for row in rows), output)


def print_cells(columns: Sequence[str], rows: tables.Rows, output: str | None) -> None:
    if output:
        lines = (tables.csv_lines if output == "csv" else tables.json_lines)(columns, rows)
        sys.stdout.buffer.writelines(line.encode() for line in lines)
    elif shortened := [[_shortened(cell) for cell in row] for row in rows]:
        common.say_table(columns, shortened)


def _shortened(cell: object) -> object:
    text = " ".join(cell.split()) if isinstance(cell, str) else cell
    return f"{text[: _WIDEST_CELL - 3]}..." if isinstance(text, str) and len(text) > _WIDEST_CELL else text
