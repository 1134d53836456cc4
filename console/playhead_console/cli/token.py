from pathlib import Path
from typing import get_args

import click

from playhead.server.tokens import Role, Tokens
from playhead_console.cli import common
from playhead_console.cli.common import say


@click.group()
def token() -> None:
    """Manage the tokens that a shared proxy asks for."""


def _tokens() -> Tokens:
    settings = common.read_settings()
    return Tokens(settings.path(settings.access.tokens))


@token.command()
@click.argument("role", type=click.Choice(get_args(Role)))
@click.argument("name")
def add(role: Role, name: str) -> None:
    """Make a token and print it, this once. The log shows NAME as the app or the reviewer."""
    click.echo(_tokens().add(role, name))


@token.command("ls")
def list_tokens() -> None:
    """List the tokens' names and roles."""
    common.say_table(["name", "role"], ([principal.name, principal.role] for principal in _tokens().principals))


@token.command()
@click.argument("name")
def remove(name: str) -> None:
    """Revoke a token. A running proxy follows at once."""
    tokens = _tokens()
    tokens.remove(name)
    if not tokens.principals:
        say("That was the last token. A running proxy lets nobody in, and after a restart sign-in is off.", err=True)


@token.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """For a first start with nobody watching: make a token for each role, in FOLDER/ROLE.token.

    It does nothing if tokens have been made before. Collect the files, then delete them.
    """
    tokens = _tokens()
    if tokens.file.exists():
        say(f"{tokens.file} exists, so no token was made.")
        return
    tokens.add_for_each_role(folder)
    say(f"Wrote a token for each role in {folder}. Collect them, then delete the files.")
