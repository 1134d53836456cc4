import sys
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from playhead import jsonio
from playhead.errors import PlayheadError
from playhead_console.cli import common
from playhead_console.cli.common import say
from playhead_console.golden_from_log import check_coverage, proposed_inputs
from playhead_console.verdicts import rule_on_last_run
from playhead_gate import baseline
from playhead_gate.golden import edit
from playhead_gate.reports.figures import counted, display_value
from playhead_gate.suite import Suite, load_suites
from playhead_gate.support.verdicts import Judgement


@click.group()
def golden() -> None:
    """Keep a golden set up to date."""


@golden.command()
@click.argument("suite")
@click.argument("pairs", nargs=-1, metavar="[FIELD=VALUE]...")
@click.option(
    "--from",
    "exchange_ids",
    multiple=True,
    metavar="ID",
    help="Take the input from a logged exchange. Each adds a case.",
)
@click.option("--dry-run", is_flag=True, help="Show the case, and save nothing.")
@click.option("--question", help="Support: the question.")
@click.option("--type", help="Support: its type; standard by default.")
@click.option("--answer", help="Support: the expected answer, in one sentence.")
@click.option("--source", help="Support: the expected sources, split by |.")
@click.option("--topic", help="Support: its topic.")
@click.option("--id", help="The case's id.")
def add(
    suite: str, pairs: tuple[str, ...], exchange_ids: tuple[str, ...], dry_run: bool, **options: str | None
) -> None:
    """Add a case. What is expected always comes from you, since the logged reply may be the mistake."""
    loaded = _suite(suite)
    for pair in pairs:
        if "=" not in pair:
            raise click.UsageError(f"`{pair}` is not FIELD=VALUE.")
    given = {name: value for name, value in options.items() if value} | dict(pair.split("=", 1) for pair in pairs)
    proposed = proposed_inputs(loaded, exchange_ids) if exchange_ids else []
    cases = edit.add_cases(loaded, [each.inputs | given for each in proposed] or [given], is_preview=dry_run)
    for case in cases:
        say(f"{'Would add' if dry_run else 'Added'} case {case.id} to {loaded.golden_file}.")
        say(f"  input     {display_value(case.display_input)}\n  expected  {display_value(case.expected)}")
    for note in dict.fromkeys(note for each in proposed for note in each.notes):
        say(note, err=True)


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
    result = check_coverage(_support_suite(suite), min_citations)
    if as_json:
        common.say_json(asdict(result))
    else:
        say(f"{result.wanted - len(result.missing)} of the {result.wanted} questions that it should have are there.")
        for gap in result.missing:
            say(f"  {_describe_gap(gap)}")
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


def _verdict_command(function: Callable[..., None]) -> click.Command:
    """A command that takes a suite, some of its cases, and who rules on them and why."""
    for decorate in (
        click.option("--overrule", is_flag=True, help="Reverse another person's verdict."),
        click.option("--note", metavar="TEXT", help="Why. The verdict keeps it."),
        click.option("--by", metavar="NAME", help="Who rules; by default git's user.name, or your login."),
        click.argument("ids", nargs=-1, required=True, metavar="ID..."),
        click.argument("suite"),
    ):
        function = decorate(function)
    return golden.command()(function)


@_verdict_command
def approve(suite: str, ids: tuple[str, ...], **options: Any) -> None:
    """Say that the answers which these cases got in the last run are right, whatever the judge says."""
    _rule(suite, ids, "right", **options)


@_verdict_command
def reject(suite: str, ids: tuple[str, ...], **options: Any) -> None:
    """Say that the answers which these cases got in the last run are wrong, whatever the judge says."""
    _rule(suite, ids, "wrong", **options)


def _rule(
    name: str, ids: tuple[str, ...], judgement: Judgement, by: str | None, note: str | None, overrule: bool
) -> None:
    suite = _support_suite(name)
    verdicts = rule_on_last_run(suite, ids, judgement, by, note, overrule=overrule)
    for verdict in verdicts:
        answer = jsonio.dig(verdict.answer, "answer")
        say(f"{'Approved' if judgement == 'right' else 'Rejected'} {verdict.id}" + (f": {answer}" if answer else "."))
    say(f"Commit {suite.verdicts_file}, and run the gate again.")


@golden.command("import")
@click.argument("config", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--suite", "name", default="promptfoo", metavar="NAME", help="The new suite's name; promptfoo by default."
)
def import_(config: Path, name: str) -> None:
    """Make a suite of a promptfoo configuration, and list what could not be brought."""
    from playhead_gate.promptfoo.importing import import_config

    imported = import_config(config, common.read_settings(), name)
    say(f"Brought {counted(imported.prompts, 'prompt')} and {counted(imported.cases, 'case')} into the suite {name}.")
    say(f"Wrote to {', '.join(map(str, imported.written))}.")
    if imported.omissions:
        say("\n  ".join([f"Not brought ({len(imported.omissions)}):", *imported.omissions]))
    say(f"Next: playhead gate {name} --save-baseline")


def _suite(name: str) -> Suite:
    return load_suites(common.read_settings(), (name,))[0]


def _support_suite(name: str) -> Suite:
    if not (suite := _suite(name)).is_support:
        raise PlayheadError(f'{suite.location}: this command is for suites of kind = "support". Name one of those.')
    return suite


def _describe_gap(gap: dict[str, Any]) -> str:
    if "article" not in gap:
        return f"no {gap['type']} question on {gap['topic'] or 'any topic'}"
    cited = f" (cited {gap['citations']} times)" if gap.get("citations") else ""
    return f"no question on article {gap['article']}{cited}"
