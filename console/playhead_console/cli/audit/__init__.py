import click

from playhead_console.cli.audit import questions, upkeep
from playhead_console.cli.audit.console import console


class _ExchangesByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        names_none = not args or (args[0].startswith("-") and args[0] not in ctx.help_option_names)
        return super().parse_args(ctx, ["exchanges", *args] if names_none and not ctx.resilient_parsing else args)


@click.group(cls=_ExchangesByDefault, commands=[*questions.COMMANDS, *upkeep.COMMANDS, console])
def audit() -> None:
    """Query the log, verify it and apply retention. With no subcommand, this is `exchanges`."""
