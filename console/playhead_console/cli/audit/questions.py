"""The audit commands that only read."""

import re
import textwrap
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import click

from playhead import jsonio
from playhead.audit.read import queries, statistics
from playhead.audit.read.filters import Filter
from playhead.audit.transcript import question_in, turns_in
from playhead.database.store import Connection, LogError, Row
from playhead_console.cli import common
from playhead_console.cli.audit.options import counted, filters, formats, index_text, open_log, print_cells, print_rows
from playhead_console.cli.common import say
from playhead_console.shadow import PERIODS, readiness

_TABLE_ROWS = 50
_BRIEF = ("id", "at", "app", "model", "source", "outcome", "verdict", "action", "question", "reply")
_SPELLINGS = {"refusal_rate": "{:.1%}", "cost": "${:,.4f}", "cost_saved": "${:,.4f}", "unpriced_models": "{}"}
_limit = click.option("--limit", type=click.IntRange(min=1), help=f"The newest rows only; {_TABLE_ROWS} in a table.")


def _by(groups: tuple[str, ...]) -> Callable[[Any], Any]:
    return click.option("--by", multiple=True, metavar="NAME", help=f"Count by: {', '.join(groups)}. May be repeated.")


@click.command()
@filters("since", "until", "app", "model", "contract", "reason", "handoff", "all")
@_by(statistics.REFUSAL_GROUPS)
@_limit
@formats
def refusals(by: tuple[str, ...], limit: int | None, output: str | None, **given: Any) -> None:
    """List refused replies, a row for each reason, newest first."""
    chosen, limit = Filter.parse(given), _row_limit(limit, output, by)
    with open_log() as db:
        if groups := _names(by):
            print_rows(statistics.refusals_by(db, chosen, groups)[:limit], [*groups, "refusals"], output)
        else:
            print_rows(queries.refusals(db, chosen, limit), queries.REFUSAL_COLUMNS, output)
        _say_counts(db, chosen, "refusal", statistics.count_refusals, None if by else limit)


@click.command()
@filters()
@_by(statistics.EXCHANGE_GROUPS)
@_limit
@formats
def exchanges(by: tuple[str, ...], limit: int | None, output: str | None, **given: Any) -> None:
    """List exchanges, newest first."""
    chosen, limit = Filter.parse(given), _row_limit(limit, output, by)
    with open_log() as db:
        if groups := _names(by):
            columns = [*groups, "exchanges", "refused", "handoffs", "tokens_in", "tokens_out"]
            print_rows(statistics.exchanges_by(db, chosen, groups)[:limit], columns, output)
        else:
            _print_exchanges(queries.exchanges(db, chosen, limit), output)
        _say_counts(db, chosen, "exchange", statistics.count_exchanges, None if by else limit)


@click.command()
@click.argument("words", nargs=-1, required=True)
@filters()
@_limit
@formats
def search(words: tuple[str, ...], limit: int | None, output: str | None, **given: Any) -> None:
    """Find the exchanges whose prompt or reply has all the words. Double quotes make a phrase."""
    chosen, limit = Filter.parse(given | {"text": " ".join(words)}), _row_limit(limit, output)
    # A log that cannot be written is searched all the same, only more slowly.
    with suppress(LogError), open_log(write=True) as db:
        index_text(db)
    with open_log() as db:
        rows = list(queries.exchanges(db, chosen, limit))
        _print_exchanges(rows, output)
        if not rows and re.search(r"@|\d{4}", chosen.text or ""):
            say('Under text = "masked" the log holds no address or personal number, only their placeholders.', err=True)
        # Counting the matches of a common word would take longer than finding the newest.
        if len(rows) == limit:
            say(f"These are the newest {limit:,}; --limit changes that.", err=True)
        else:
            _say_counts(db, chosen, "exchange", statistics.count_exchanges, None)


@click.command()
@filters("since", "until", "app", "model", "contract", "all")
@formats
def stats(output: str | None, **given: Any) -> None:
    """Show the refusal rate, tokens, cost and the calls that replay saved."""
    chosen = Filter.parse(given)
    with open_log() as db:
        figures = asdict(statistics.stats(db, chosen))
        figures["unpriced_models"] = ", ".join(figures["unpriced_models"]) or None
        if output:
            print_rows([figures], list(figures), output)
        else:
            for name, value in figures.items():
                if value is not None:
                    say(f"{name.replace('_', ' '):<16} {_SPELLINGS.get(name, '{:,}').format(value)}")
        _say_counts(db, chosen, "exchange", statistics.count_exchanges, None)


@click.command()
@click.argument("exchange_id", metavar="ID")
@common.json_option
def show(exchange_id: str, as_json: bool) -> None:
    """Show one exchange in full."""
    with open_log() as db:
        row = queries.exchange(db, exchange_id)
    if as_json:
        common.say_json(row)
    else:
        _say_exchange(row)


@click.command()
@click.argument("size", metavar="N", type=click.IntRange(min=1))
@click.option("--seed", type=int, default=0, help="The same seed picks the same exchanges.")
@filters()
@formats
def sample(size: int, seed: int, output: str | None, **given: Any) -> None:
    """Pick N exchanges at random, to read through."""
    chosen = Filter.parse(given)
    with open_log() as db:
        rows = queries.sample(db, chosen, size, seed)
        if output:
            _print_exchanges(rows, output)
        for row in () if output else rows:
            _say_exchange(row)
        _say_counts(db, chosen, "matching exchange", statistics.count_exchanges, None)


@click.command()
@click.argument("query")
@formats
def sql(query: str, output: str | None) -> None:
    """Run one read-only query on the views `exchanges` and `refusals`."""
    with open_log() as db:
        columns, rows = db.users_query(jsonio.printable(query))
    print_cells(columns, rows, output)
    say(f"{counted(len(rows), 'row')}.", err=True)


@click.command()
@filters("since", "until", "app", "contract")
@click.option("--by", "period", type=click.Choice(list(PERIODS)), default="day", help="The length of a period.")
@formats
def shadow(period: str, output: str | None, **given: Any) -> None:
    """Show the share of drafts that reviewers sent unchanged, with its 95% interval."""
    with open_log() as db:
        rows = readiness(db, Filter.parse(given), period)
    for row in () if output else rows:
        row.update({name: f"{row[name]:.1%}" for name in ("unchanged", "low", "high") if row[name] is not None})
    print_rows(rows, list(rows[0]), output)


def _names(by: tuple[str, ...]) -> list[str]:
    return list(dict.fromkeys(" ".join(by).replace(",", " ").split()))


def _row_limit(limit: int | None, output: str | None, by: tuple[str, ...] = ()) -> int | None:
    return limit or (None if output or by else _TABLE_ROWS)


def _print_exchanges(rows: Iterable[Row], output: str | None) -> None:
    if output:
        print_rows(rows, queries.EXCHANGE_COLUMNS, output)
    else:
        print_rows(
            (row | {"question": question_in(turns_in(row["prompt"])) or row["prompt"]} for row in rows), _BRIEF, None
        )


def _say_counts(db: Connection, chosen: Filter, noun: str, count: statistics.Counter, limit: int | None) -> None:
    total, others = count(db, chosen), statistics.count_left_out(db, chosen, count)
    cut = f", of which the newest {limit} are shown; --limit changes that" if limit and total > limit else ""
    left_out = f" Replays and runs hold {others:,} more; --all includes them." if others else ""
    say(f"{counted(total, noun)}{cut}.{left_out}", err=True)


def _say_exchange(row: Row) -> None:
    reasons = ", ".join(
        f"{each['reason']} ({each['field']})" if each["field"] else each["reason"] for each in row["reasons"]
    )
    facts = row | {"reasons": reasons, "tool_calls": row["tool_calls"].strip("[]"), "prompt": None, "reply": None}
    entries = [*facts.items(), *turns_in(row["prompt"]), ("reply", row["reply"])]
    lines = (
        f"{name:>13}: {textwrap.indent(str(value), ' ' * 15).lstrip()}"
        for name, value in entries
        if value not in (None, "")
    )
    say("\n".join(lines) + "\n")


COMMANDS = (refusals, exchanges, search, stats, show, sample, sql, shadow)
