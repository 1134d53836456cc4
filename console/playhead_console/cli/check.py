import sys

import click

from playhead_console.cli.common import read_settings, say
from playhead_gate.checks import check_project


@click.command()
def check() -> None:
    """Check the settings, prompts, golden sets, baselines and cassettes, offline."""
    settings = read_settings()
    problems = list(check_project(settings))
    unread = "" if settings.file.exists() else f" There is no {settings.file} here, so only cassettes were checked."
    say("\n".join(map(str, problems)) or f"No problem found.{unread}")
    sys.exit(max((problem.exit_code for problem in problems), default=0))
