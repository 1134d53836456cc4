from pathlib import Path

import click

from playhead.settings import FILE_NAME
from playhead_console.cli.common import config_file, say
from playhead_console.new_project import write_starter

_NEXT = """
Next:
  playhead serve                  the proxy; it prints the base URLs for your app
  playhead gate --plan            what the starter suite would cost
  playhead gate --save-baseline   ask the model (set OPENAI_API_KEY) and freeze the result
  playhead gate                   from then on offline, until a prompt changes"""


@click.command()
def init() -> None:
    """Write a commented starter: settings, a prompt and a golden set."""
    written = write_starter(config_file() or Path(FILE_NAME))
    say(f"Wrote {', '.join(map(str, written))}.\n{_NEXT}")
