"""The `playhead` command. Each subcommand is a module that parses, calls and prints, loaded only when it is run."""

import gc
import logging
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from playhead.errors import PlayheadError
from playhead_console.cli.common import say

COMMANDS = (
    "init",
    "serve",
    "run",
    "gate",
    "check",
    "golden",
    "cassette",
    "contract",
    "judge",
    "audit",
    "token",
    "schema",
)
_INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        # Playhead makes many small objects and almost no cycles, so the default of 700 wastes a tenth of a gate.
        # Set here, it also holds while the subcommand is imported.
        gc.set_threshold(50_000)
        try:
            return super().invoke(ctx)
        except PlayheadError as error:
            say(f"playhead: {error}", err=True)
            ctx.exit(error.exit_code)
        except click.NoSuchOption as error:
            if error.option_name == "--config":
                raise click.UsageError("--config goes before the command: playhead --config FILE ...") from None
            raise
        except KeyboardInterrupt:
            say("playhead: interrupted. The takes recorded so far are kept.", err=True)
            ctx.exit(_INTERRUPTED)


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(f"playhead: {self.format(record)}", err=True)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.option("--config", type=click.Path(path_type=Path), help="The settings file; playhead.toml by default.")
@click.version_option(package_name="playhead")
def main(config: Path | None) -> None:
    """Record, replay and check an app's calls to its model provider."""
    # Beside a busy thread, the event loop waits this long after each of its system calls. The default is 5 ms.
    sys.setswitchinterval(0.0005)
    logging.getLogger("playhead").handlers = [_Warnings()]
