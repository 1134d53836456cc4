"""`playhead audit` and its subcommands."""

import click

from playhead_console.cli.audit import read, retention
from playhead_console.cli.audit.console import console


class _ExchangesByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        has_no_subcommand = not args or (args[0].startswith("-") and args[0] not in ctx.help_option_names)
        if has_no_subcommand and not ctx.resilient_parsing:
            args = ["exchanges", *args]
        return super().parse_args(ctx, args)


@click.group(cls=_ExchangesByDefault, commands=[*read.COMMANDS, *retention.COMMANDS, console])
def audit() -> None:
    """Query the log, verify it and apply retention. With no subcommand, this is `exchanges`."""
