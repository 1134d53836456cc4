import click

from playhead_console.cli.audit import questions, upkeep
from playhead_console.cli.audit.console import console


@click.group(commands=[*questions.COMMANDS, *upkeep.COMMANDS, console])
def audit() -> None:
    """Query the log, verify it and apply retention."""
