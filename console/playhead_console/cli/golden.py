import sys
from dataclasses import asdict

import click

from playhead.audit.read import queries
from playhead.audit.read.filters import Filter
from playhead.audit.transcript import question_in, turns_in
from playhead.database import store_for
from playhead.database.store import LogError
from playhead.errors import PlayheadError
from playhead_console.cli import common
from playhead_console.cli.common import say
from playhead_gate import baseline
from playhead_gate.golden import edit
from playhead_gate.suite import Suite, load_suites
from playhead_gate.support import coverage as support_coverage
from playhead_gate.support.grading import SupportScorer

_REPLIES_READ = 20_000


@click.group()
def golden() -> None:
    """Keep a golden set up to date."""


@golden.command()
@click.argument("suite")
@click.argument("pairs", nargs=-1, metavar="[FIELD=VALUE]...")
@click.option("--from", "exchange_id", metavar="ID", help="Take the input from this logged exchange.")
@click.option("--question", help="Support: the question.")
@click.option("--type", help="Support: its type; standard by default.")
@click.option("--answer", help="Support: the expected answer, in one sentence.")
@click.option("--source", help="Support: the expected sources, split by |.")
@click.option("--topic", help="Support: its topic.")
@click.option("--id", help="The case's id.")
def add(suite: str, pairs: tuple[str, ...], exchange_id: str | None, **options: str | None) -> None:
    """Add a case. What is expected always comes from you, since the logged reply may be the mistake."""
    loaded = _suite(suite)
    if bare := next((pair for pair in pairs if "=" not in pair), None):
        raise click.UsageError(f"`{bare}` is not FIELD=VALUE.")
    fields = _logged_input(loaded, exchange_id) if exchange_id else {}
    fields |= {name: value for name, value in options.items() if value} | dict(pair.split("=", 1) for pair in pairs)
    say(f"Added case {edit.add_case(loaded, fields).id} to {loaded.golden_file}.")


@golden.command()
@click.argument("suite")
@click.argument("question", metavar="ID_OR_QUESTION")
@click.option("--answer", required=True, help="Today's answer.")
@click.option("--source", help="Its sources, if they changed too.")
def update(suite: str, question: str, answer: str, source: str | None) -> None:
    """A fact has changed: the question stays, and its old answer becomes the one that fails."""
    old = edit.update_fact(_support_suite(suite), question, answer, source)
    say(f"Updated {old.location}. From now on this fails: {old.expected['answer']}")


@golden.command()
@click.argument("suite")
@click.option(
    "--min-citations",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="Only articles cited N times in the log.",
)
@common.json_option
def coverage(suite: str, min_citations: int, as_json: bool) -> None:
    """List the questions that a support sheet lacks. Exits 1 if it lacks any."""
    kind = SupportScorer(_support_suite(suite))
    citations = support_coverage.citations_in(_logged_replies(kind.suite, is_needed=min_citations > 0), kind)
    result = support_coverage.coverage(kind, kind.cases(kind.open().rows), citations, min_citations)
    if as_json:
        common.say_json(asdict(result))
    else:
        say(f"{result.wanted - len(result.missing)} of the {result.wanted} questions that it should have are there.")
        for gap in result.missing:
            cited = f" (cited {gap['citations']} times)" if gap.get("citations") else ""
            say(
                f"  no question on article {gap['article']}{cited}"
                if "article" in gap
                else f"  no {gap['type']} question on {gap['topic'] or 'any topic'}"
            )
    sys.exit(bool(result.missing))


@golden.command()
@click.argument("suite")
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@click.option("--reason", required=True, help="Why the cases no longer count. The baseline keeps it.")
def retire(suite: str, ids: tuple[str, ...], reason: str) -> None:
    """Take cases out of a suite, for a recorded reason."""
    loaded = _suite(suite)
    baseline.retire(loaded.baseline_file, ids, reason)
    say(f"Retired {', '.join(ids)} in {loaded.baseline_file}.")


def _suite(name: str) -> Suite:
    return load_suites(common.read_settings(), (name,))[0]


def _support_suite(name: str) -> Suite:
    if not (suite := _suite(name)).is_support:
        raise PlayheadError(f'{suite.location}: this command is for suites of kind = "support". Name one of those.')
    return suite


def _logged_replies(suite: Suite, *, is_needed: bool) -> list[str]:
    try:
        with store_for(suite.settings).open() as db:
            return [row["reply"] or "" for row in queries.list_exchanges(db, Filter(), _REPLIES_READ)]
    except LogError:
        if is_needed:
            raise
        return []


def _logged_input(suite: Suite, exchange_id: str) -> dict[str, str]:
    with store_for(suite.settings).open() as db:
        question = question_in(turns_in(queries.get_exchange(db, exchange_id)["prompt"]))
    if not question:
        raise PlayheadError(f"The log holds no question for exchange {exchange_id}. Give the input yourself.")
    proposed = edit.proposed_case(suite, question, "")
    return {name: text for name, text in proposed.items() if text and text in question and name != "type"}
