"""The audit commands that only read."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import click

from playhead import jsonio
from playhead.audit.read import queries, statistics
from playhead.audit.read.conversation import conversation_of
from playhead.audit.read.filters import Filter
from playhead.database.store import LogError
from playhead.display import counted
from playhead_console.cli import common
from playhead_console.cli.audit.options import filters, formats, index_text, open_log
from playhead_console.cli.audit.output import (
    print_cells,
    print_conversation,
    print_counts,
    print_exchange,
    print_exchanges,
    print_readiness,
    print_rows,
    print_stats,
    step_as_json,
)
from playhead_console.cli.common import say
from playhead_console.readiness import PERIODS, readiness

_TABLE_ROWS = 50
_limit_option = click.option(
    "--limit", type=click.IntRange(min=1), help=f"The newest rows only; {_TABLE_ROWS} in a table."
)


def _by_option(groups: tuple[str, ...]) -> Callable[[Any], Any]:
    return click.option("--by", multiple=True, metavar="NAME", help=f"Count by: {', '.join(groups)}. May be repeated.")


@click.command()
@filters("since", "until", "app", "model", "contract", "conversation", "run", "trace_id", "reason", "handoff", "all")
@_by_option((*statistics.REFUSAL_GROUPS, *statistics.ID_GROUPS))
@_limit_option
@formats
def refusals(by: tuple[str, ...], limit: int | None, output: str | None, **given: Any) -> None:
    """List refused replies, a row for each reason, newest first."""
    row_filter = Filter.parse(given)
    limit = _row_limit(limit, output, by)
    with open_log() as db:
        if groups := _group_names(by):
            print_rows(statistics.refusals_by(db, row_filter, groups)[:limit], [*groups, "refusals"], output)
        else:
            print_rows(queries.list_refusals(db, row_filter, limit), queries.REFUSAL_COLUMNS, output)
        print_counts(db, row_filter, "refusal", statistics.count_refusals, None if by else limit)


@click.command()
@filters()
@_by_option((*statistics.EXCHANGE_GROUPS, *statistics.ID_GROUPS))
@_limit_option
@formats
def exchanges(by: tuple[str, ...], limit: int | None, output: str | None, **given: Any) -> None:
    """List exchanges, newest first."""
    # Ordinary traffic belongs to no run.
    row_filter = Filter.parse(given | ({"all": True} if "run" in _group_names(by) else {}))
    limit = _row_limit(limit, output, by)
    with open_log() as db:
        if groups := _group_names(by):
            columns = [*groups, "exchanges", "refused", "handoffs", "tokens_in", "tokens_out"]
            print_rows(statistics.exchanges_by(db, row_filter, groups)[:limit], columns, output)
        else:
            print_exchanges(queries.list_exchanges(db, row_filter, limit), output)
        print_counts(db, row_filter, "exchange", statistics.count_exchanges, None if by else limit)


@click.command()
@click.argument("words", nargs=-1, required=True)
@filters()
@_limit_option
@formats
def search(words: tuple[str, ...], limit: int | None, output: str | None, **given: Any) -> None:
    """Find the exchanges whose prompt or reply has all the words. Double quotes make a phrase."""
    row_filter = Filter.parse(given | {"text": " ".join(words)})
    limit = _row_limit(limit, output)
    # A log that cannot be written is searched all the same, only more slowly.
    with suppress(LogError), open_log(write=True) as db:
        index_text(db)
    with open_log() as db:
        rows = list(queries.list_exchanges(db, row_filter, limit))
        print_exchanges(rows, output)
        if not rows and re.search(r"@|\d{4}", row_filter.text or ""):
            say('Under text = "masked" the log holds no address or personal number, only their placeholders.', err=True)
        # Counting the matches of a common word would take longer than finding the newest.
        if len(rows) == limit:
            say(f"These are the newest {limit:,}; --limit changes that.", err=True)
        else:
            print_counts(db, row_filter, "exchange", statistics.count_exchanges, None)


@click.command()
@filters("since", "until", "app", "model", "contract", "all")
@formats
def stats(output: str | None, **given: Any) -> None:
    """Show the refusal rate, tokens, cost and the calls that replay saved."""
    row_filter = Filter.parse(given)
    with open_log() as db:
        print_stats(statistics.stats(db, row_filter), output)
        print_counts(db, row_filter, "exchange", statistics.count_exchanges, None)


@click.command()
@click.argument("exchange_id", metavar="ID")
@common.json_option
def show(exchange_id: str, as_json: bool) -> None:
    """Show an exchange, and its conversation from end to end. ID may also be a conversation's."""
    with open_log() as db:
        row = queries.get_exchange(db, queries.first_of_conversation(db, exchange_id) or exchange_id)
        conversation = conversation_of(db, row)
        contract = queries.get_contract(db, row["contract_version"])
    if as_json:
        definition = contract and jsonio.loads(contract["definition"].encode())
        common.say_json(row | {"contract_definition": definition, "steps": list(map(step_as_json, conversation.steps))})
    else:
        print_conversation(row, conversation, contract)


@click.command()
@click.argument("size", metavar="N", type=click.IntRange(min=1))
@click.option("--seed", type=int, default=0, help="The same seed picks the same exchanges.")
@filters()
@formats
def sample(size: int, seed: int, output: str | None, **given: Any) -> None:
    """Pick N exchanges at random, to read through."""
    row_filter = Filter.parse(given)
    with open_log() as db:
        rows = queries.sample(db, row_filter, size, seed)
        if output:
            print_exchanges(rows, output)
        else:
            for row in rows:
                print_exchange(row)
        print_counts(db, row_filter, "matching exchange", statistics.count_exchanges, None)


@click.command()
@click.argument("query")
@formats
def sql(query: str, output: str | None) -> None:
    """Run one read-only query on the views `exchanges`, `refusals`, `contracts` and `turned_away`."""
    with open_log() as db:
        columns, rows = db.run_user_query(jsonio.printable(query))
    print_cells(columns, rows, output)
    say(f"{counted(len(rows), 'row')}.", err=True)


@click.command()
@filters("since", "until", "app", "contract")
@click.option("--by", "period", type=click.Choice(list(PERIODS)), default="day", help="The length of a period.")
@formats
def shadow(period: str, output: str | None, **given: Any) -> None:
    """Show the shares of drafts that were sent unchanged, and that needed nobody, with their 95% intervals."""
    with open_log() as db:
        rows = readiness(db, Filter.parse(given), period)
    print_readiness(rows, output)


@click.command("turned-away")
@filters("since", "until", "app")
@_by_option(statistics.TURNED_AWAY_GROUPS)
@formats
def turned_away(by: tuple[str, ...], output: str | None, **given: Any) -> None:
    """Count the requests that were turned away with 401, 403 or 413, by default by status, code and app."""
    groups = _group_names(by) or ["status", "code", "app"]
    with open_log() as db:
        rows = statistics.turned_away_by(db, Filter.parse(given), groups)
    print_rows(rows, [*groups, "requests"], output)
    say(f"{counted(sum(row['requests'] for row in rows), 'request')} turned away.", err=True)


def _group_names(by: tuple[str, ...]) -> list[str]:
    """The distinct names in the `--by` options, each of which may list several."""
    return list(dict.fromkeys(" ".join(by).replace(",", " ").split()))


def _row_limit(limit: int | None, output: str | None, by: tuple[str, ...] = ()) -> int | None:
    """The most rows to print. Only a table of single rows has a limit by default."""
    return limit or (None if output or by else _TABLE_ROWS)


COMMANDS = (refusals, exchanges, search, stats, show, sample, sql, shadow, turned_away)
