from importlib.resources import files as package_files
from pathlib import Path

import click

from playhead import files
from playhead.errors import PlayheadError
from playhead.settings import FILE_NAME
from playhead_console.cli.common import config_file, say

_NEXT = """
Next:
  playhead serve                  the proxy; it prints the base URLs for your app
  playhead gate --plan            what the starter suite would cost
  playhead gate --save-baseline   ask the model (set OPENAI_API_KEY) and freeze the result
  playhead gate                   from then on offline, until a prompt changes"""


@click.command()
def init() -> None:
    """Write a commented starter: settings, a prompt and a golden set."""
    settings = config_file() or Path(FILE_NAME)
    targets = {FILE_NAME: settings} | {name: settings.with_name(name) for name in ("prompts.json", "golden.jsonl")}
    if taken := [str(target) for target in targets.values() if target.exists()]:
        raise PlayheadError(f"{', '.join(taken)}: already there, so nothing was written. Use an empty folder.")
    for name, target in targets.items():
        files.save(target, (package_files("playhead_console") / "starter" / name).read_bytes())
    say(f"Wrote {', '.join(map(str, targets.values()))}.\n{_NEXT}")
