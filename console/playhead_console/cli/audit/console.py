from typing import Any

import click

from playhead_console.cli.common import read_settings


@click.command()
@click.option("--host", help="The address to bind; 127.0.0.1 by default.")
@click.option("--port", type=int, default=8485, show_default=True, help="The port; 0 picks a free one.")
def console(**flags: Any) -> None:
    """Serve the console alone, with no proxy."""
    from playhead_console.serving import serve_console

    serve_console(read_settings(**flags))
