import click

from playhead_console.cli import common
from playhead_console.settings_schema import settings_schema


@click.command()
def schema() -> None:
    """Print the JSON Schema of playhead.toml, for editors."""
    common.say_json(settings_schema())
