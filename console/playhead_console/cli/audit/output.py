"""How the audit commands print. `output` is `json`, `csv`, or None for text that a person reads."""

import os
import stat
import sys
import textwrap
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict

from playhead import jsonio
from playhead.audit.read import queries, statistics
from playhead.audit.read.conversation import LoggedConversation, Step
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
    """Prints one exchange in full: its fields, its prompt and its reply."""
    _print_entries([*_fields(row), *messages_in(row["prompt"]), ("reply", row["reply"])])


def print_conversation(row: Row, conversation: LoggedConversation, contract: Row | None) -> None:
    """Prints an exchange's fields, and then each call of its conversation."""
    own = [(name, value) for name, value in _fields(row) if name not in ("calls", "delivered", "detail")]
    _print_entries([*own, ("definition", contract and contract["definition"])])
    for number, step in enumerate(conversation.steps, start=1):
        call = step.exchange
        retry = f", attempt {call['attempt']}" if call["first_attempt"] else ""
        say(f"Call {number}{retry}: {call['id']}{' (this one)' if call['id'] == row['id'] else ''}")
        turns = [("playhead" if call["first_attempt"] else role, text) for role, text in step.turns]
        calls = [("calls", _call_text(each)) for each in step.calls]
        outcome = [("refused", _reasons(call)), ("detail", call["detail"]), ("the app got", step.app_got)]
        spent = _spent(call["tokens_in"], call["tokens_out"], step.cost)
        _print_entries(
            [*turns, ("reply", call["reply"]), *calls, *outcome, ("as", call["delivered"]), ("spent", spent)]
        )
    spent = _spent(conversation.total("tokens_in"), conversation.total("tokens_out"), conversation.cost)
    more = " There are more; `playhead audit exchanges --conversation` lists them." if conversation.is_cut else ""
    say(f"{counted(len(conversation.steps), 'call')}: {spent}.{more}")


def step_as_json(step: Step) -> Row:
    turns = [turn._asdict() for turn in step.turns]
    return step.exchange | {"turns": turns, "calls": step.calls, "app_got": step.app_got, "cost": step.cost}


def _fields(row: Row) -> list[tuple[str, object]]:
    shown = row | {"reasons": _reasons(row), "tool_calls": row["tool_calls"].strip("[]")}
    return [(name, value) for name, value in shown.items() if name not in ("prompt", "reply", "tariff")]


def _reasons(row: Row) -> str:
    return ", ".join(
        f"{each['reason']} ({each['field']})" if each["field"] else each["reason"] for each in row["reasons"]
    )


def _call_text(call: Row) -> str:
    return call["name"] if call["arguments"] is None else f"{call['name']} {jsonio.to_text(call['arguments'])}"


def _spent(tokens_in: int | None, tokens_out: int | None, cost: float | None) -> str | None:
    price = "" if cost is None else f", ${cost:.6f}"
    return None if tokens_in is None else f"{tokens_in:,} tokens in, {tokens_out or 0:,} out{price}"


def _print_entries(entries: Iterable[tuple[str, object]]) -> None:
    lines = (
        f"{name:>16}: {textwrap.indent(str(value), ' ' * 18).lstrip()}"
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
    if row_filter.is_backwards:
        say("--since is later than --until, so nothing can match.", err=True)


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
