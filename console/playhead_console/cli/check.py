import sys

import click

from playhead_console.cli.common import read_settings, say
from playhead_gate.checks import check_project


@click.command()
def check() -> None:
    """Check the settings, prompts, golden sets, baselines and cassettes, offline."""
    problems = list(check_project(read_settings()))
    say("\n".join(map(str, problems)) or "No problem found.")
    sys.exit(max((problem.exit_code for problem in problems), default=0))
