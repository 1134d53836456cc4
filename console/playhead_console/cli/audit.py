import click

from playhead.audit import queries
from playhead_console.cli import common
from playhead_console.cli.common import say


@click.group()
def audit() -> None:
    """Query the log."""


@audit.command()
@click.option("--all", "everything", is_flag=True, help="Include replays, tests and gate runs.")
@click.option("--limit", type=click.IntRange(min=1), help="Show only the newest rows.")
@common.json_option
def refusals(everything: bool, limit: int | None, as_json: bool) -> None:
    """List refused replies, a row for each reason, newest first."""
    settings = common.read_settings()
    listing = queries.refusals(settings.path(settings.audit.database), everything=everything, limit=limit)
    if as_json:
        common.say_json(listing.rows)
    elif listing.rows:
        common.say_table(list(listing.rows[0]), (list(row.values()) for row in listing.rows))
    others = f" {listing.others} more are from replays and runs; --all shows them." if listing.others else ""
    say(f"{listing.matching} refusals.{others}", err=True)
