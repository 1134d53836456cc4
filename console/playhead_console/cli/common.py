"""The options and the printing that commands share."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, get_args

import click

from playhead import jsonio
from playhead.display import aligned, escape_controls
from playhead.settings import Settings, load_settings
from playhead.settings.tables import Mode

mode_option = click.option(
    "--mode",
    type=click.Choice(get_args(Mode)),
    help="auto replays what is recorded and records the rest; replay is offline; record asks again; live keeps none.",
)
upstream_option = click.option(
    "--upstream", "upstreams", multiple=True, metavar="NAME=URL", help="An upstream's address. May be repeated."
)
cassette_option = click.option("--cassette", metavar="NAME", help="The cassette for requests that name none.")
repeats_option = click.option(
    "--repeats",
    type=click.Choice(["reuse", "strict"]),
    help="Past a request's last take: repeat that take, or treat the request as not recorded.",
)
record_errors_option = click.option("--record-errors", is_flag=True, default=None, help="Record error replies too.")
pace_option = click.option(
    "--pace",
    type=click.FloatRange(min=0),
    is_flag=False,
    flag_value=1.0,
    metavar="[MULTIPLE]",
    help="Replay with the recorded timing, or a multiple of it.",
)
capture_option = click.option(
    "--capture/--no-capture", default=None, help="Also be the app's HTTP and HTTPS proxy, so that no call gets past."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def config_file() -> Path | None:
    file: Path | None = click.get_current_context().find_root().params["config"]
    return file


def read_settings(upstreams: Iterable[str] = (), **flags: Any) -> Settings:
    return load_settings(config_file(), upstreams, **flags)


def say(text: str, *, err: bool = False) -> None:
    """Print text that a user or a model may have written."""
    click.echo("\n".join(map(escape_controls, text.split("\n"))), err=err)


def say_json(value: object) -> None:
    click.echo(jsonio.dumps(value, indent=True))


def say_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    heading, *lines = aligned([headings, *rows])
    click.echo("\n".join([click.style(heading, bold=True), *lines]))
