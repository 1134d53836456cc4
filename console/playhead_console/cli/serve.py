from typing import Any

import click

from playhead_console.cli import common
from playhead_console.serving import serve_proxy


@click.command()
@click.option("--host", help="The address to bind; 127.0.0.1 by default. Any other needs tokens.")
@click.option("--port", type=int, help="The port; 8484 by default, and 0 picks a free one.")
@common.mode_option
@common.cassette_option
@common.repeats_option
@common.upstream_option
@common.record_errors_option
@common.pace_option
@click.option("--workers", type=int, metavar="N", help="Serve the port from N processes.")
@click.option("--log-format", type=click.Choice(["text", "json"]), help="How exchanges and warnings are printed.")
def serve(upstreams: tuple[str, ...], **flags: Any) -> None:
    """Start the proxy, with the console at /_/."""
    serve_proxy(common.read_settings(upstreams, **flags))
