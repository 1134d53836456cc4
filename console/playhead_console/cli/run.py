import sys
from typing import Any

import click

from playhead.testing.command import run_command
from playhead_console.cli import common
from playhead_console.cli.common import say

_MOST_MISSES = 20


@click.command(context_settings={"allow_interspersed_args": False})
@common.mode_option
@common.cassette_option
@common.repeats_option
@common.upstream_option
@common.record_errors_option
@common.pace_option
@common.capture_option
@click.option("--contract", metavar="NAME", help="The contract for calls that name none.")
@click.option("--prune", is_flag=True, help="After a whole and successful run, delete the takes that it did not use.")
@click.option("--force", is_flag=True, help="Prune even more than half of the takes.")
@click.argument("command", nargs=-1, required=True)
def run(
    command: tuple[str, ...], upstreams: tuple[str, ...], prune: bool, force: bool, contract: str | None, **flags: Any
) -> None:
    """Run a command with its model calls going through a cassette.

    The cassette is `default` unless named. The exit code is the command's, or 3 after a miss.
    """
    if force and not prune:
        raise click.UsageError("--force only has a meaning with --prune. Add that.")
    result = run_command(common.read_settings(upstreams, **flags), command, prune=prune, force=force, contract=contract)
    exchanges = [row for row in result.run.exchanges if row.is_model_call]
    unanswered = list(dict.fromkeys(result.run.unanswered))
    counts = {
        "replayed": sum(row.was_replayed for row in exchanges),
        "live": sum(row.went_live for row in exchanges),
        **({"stubbed": stubbed} if (stubbed := sum(row.source == "stub" for row in exchanges)) else {}),
        "refused": sum(row.verdict == "refused" for row in exchanges),
        "missed": len(result.run.unanswered),
        "unused": result.unused,
    }
    if tool_calls := len(result.run.exchanges) - len(exchanges):
        counts["to other hosts"] = tool_calls
    more = [f"and {len(unanswered) - _MOST_MISSES} more misses."] if len(unanswered) > _MOST_MISSES else []
    summary = ", ".join(f"{count} {name}" for name, count in counts.items())
    for message in (*unanswered[:_MOST_MISSES], *more, *result.notes, summary):
        say(f"playhead: {message}", err=True)
    sys.exit(result.exit_code)
