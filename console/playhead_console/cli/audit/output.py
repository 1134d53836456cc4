"""How the audit commands print. `output` is `json`, `csv`, or None for text that a person reads."""

import os
import stat
import sys
import textwrap
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict

from playhead.audit.read import queries, statistics
from playhead.audit.read.filters import Filter
from playhead.audit.transcript import messages_in, question_in
from playhead.database.store import Connection, Row
from playhead.display import counted
from playhead_console import export
from playhead_console.cli.common import say, say_table
from playhead_console.readiness import ALONE, UNCHANGED

_WIDEST_CELL = 60
_TABLE_COLUMNS = ("id", "at", "app", "model", "source", "outcome", "verdict", "action", "question", "reply")
_STATS_FORMATS = {"refusal_rate": "{:.1%}", "cost": "${:,.4f}", "cost_saved": "${:,.4f}", "unpriced_models": "{}"}


def print_rows(rows: Iterable[Row], columns: Sequence[str], output: str | None) -> None:
    print_cells(columns, ([row[name] for name in columns] for row in rows), output)


def print_cells(columns: Sequence[str], rows: export.Rows, output: str | None) -> None:
    if output:
        _make_new_export_private()
        to_lines = export.csv_lines if output == "csv" else export.json_lines
        sys.stdout.buffer.writelines(line.encode() for line in to_lines(columns, rows))
        return
    shortened = [[_shortened(cell) for cell in row] for row in rows]
    if shortened:
        say_table(columns, shortened)


def print_exchanges(rows: Iterable[Row], output: str | None) -> None:
    """Prints a list of exchanges. A table has fewer columns, and the last question in place of the prompt."""
    if output:
        print_rows(rows, queries.EXCHANGE_COLUMNS, output)
        return
    with_questions = (row | {"question": question_in(messages_in(row["prompt"])) or row["prompt"]} for row in rows)
    print_rows(with_questions, _TABLE_COLUMNS, None)


def print_exchange(row: Row) -> None:
    """Prints one exchange in full: its fields, its conversation and its reply."""
    reasons = ", ".join(
        f"{each['reason']} ({each['field']})" if each["field"] else each["reason"] for each in row["reasons"]
    )
    fields = row | {"reasons": reasons, "tool_calls": row["tool_calls"].strip("[]"), "prompt": None, "reply": None}
    entries = [*fields.items(), *messages_in(row["prompt"]), ("reply", row["reply"])]
    lines = (
        f"{name:>13}: {textwrap.indent(str(value), ' ' * 15).lstrip()}"
        for name, value in entries
        if value not in (None, "")
    )
    say("\n".join(lines) + "\n")


def print_stats(stats: statistics.Stats, output: str | None) -> None:
    figures = asdict(stats)
    figures["unpriced_models"] = ", ".join(stats.unpriced_models) or None
    if output:
        print_rows([figures], list(figures), output)
        return
    for name, value in figures.items():
        if value is not None:
            say(f"{name.replace('_', ' '):<16} {_STATS_FORMATS.get(name, '{:,}').format(value)}")


def print_readiness(rows: list[Row], output: str | None) -> None:
    """Prints what became of drafts. A table shows the shares as percentages."""
    if not output:
        shares = (*UNCHANGED, *ALONE)
        rows = [row | {name: f"{row[name]:.1%}" for name in shares if row[name] is not None} for row in rows]
    print_rows(rows, list(rows[0]), output)


def print_counts(
    db: Connection, row_filter: Filter, noun: str, count: statistics.CountQuery, limit: int | None
) -> None:
    """Prints to standard error how many rows match, and how many of them were not shown."""
    total = count(db, row_filter)
    others = statistics.count_left_out(db, row_filter, count)
    cut = f", of which the newest {limit} are shown; --limit changes that" if limit and total > limit else ""
    left_out = f" Replays and runs hold {others:,} more; --all includes them." if others else ""
    say(f"{counted(total, noun)}{cut}.{left_out}", err=True)


def _make_new_export_private() -> None:
    """Keeps other users from an export, as from the log, if standard output is a file that is still empty."""
    with suppress(OSError):
        status = os.fstat(sys.stdout.fileno())
        if stat.S_ISREG(status.st_mode) and status.st_size == 0:
            os.fchmod(sys.stdout.fileno(), status.st_mode & 0o700)


def _shortened(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    text = " ".join(cell.split())
    return f"{text[: _WIDEST_CELL - 3]}..." if len(text) > _WIDEST_CELL else text
