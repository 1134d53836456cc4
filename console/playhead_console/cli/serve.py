import asyncio
import signal
from typing import Any

import click

from playhead.audit.exchange import Exchange
from playhead.contract.verdict import describe
from playhead.pipeline.pipeline import Pipeline
from playhead.pipeline.shelf import default_mode
from playhead.server.routes import base_url
from playhead.server.server import DRAIN_SECONDS, listening
from playhead.settings import Settings
from playhead.settings.upstreams import PROVIDERS
from playhead_console.cli import common
from playhead_console.cli.common import say


@click.command()
@click.option("--host", help="The address to bind; 127.0.0.1 by default.")
@click.option("--port", type=int, help="The port; 8484 by default, and 0 picks a free one.")
@common.mode_option
@common.cassette_option
@common.repeats_option
@common.upstream_option
@common.record_errors_option
@common.pace_option
def serve(upstreams: tuple[str, ...], **flags: Any) -> None:
    """Start the proxy."""
    asyncio.run(_serve(common.read_settings(upstreams, **flags)))


async def _serve(settings: Settings) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with Pipeline(settings) as pipeline:
        await pipeline.check_log()
        pipeline.on_exchange = _print_exchange
        async with listening(pipeline, settings.host, settings.port, DRAIN_SECONDS) as origin:
            say(_banner(settings, origin))
            await stop.wait()
        pipeline.end_unmanaged_runs()


def _banner(settings: Settings, origin: str) -> str:
    state = "calls go live unless they name a cassette"
    if settings.cassette or settings.mode:
        where = f"cassette `{settings.cassette}`" if settings.cassette else "the scratch cassette"
        mode = settings.mode or default_mode(settings.cassette)
        state = "mode live" if mode == "live" else f"mode {mode}, {where}"
    lines = [f"Playhead is listening on {origin} ({state}). Point your app at it:"]
    for name in settings.routes:
        provider, url = PROVIDERS.get(name), base_url(origin, name)
        lines.append(
            f"  export {provider.base_url_variables[0]}={url}{provider.base_path}" if provider else f"  {name}: {url}"
        )
    return "\n".join(lines)


def _print_exchange(row: Exchange) -> None:
    outcome = row.verdict if row.outcome == "ok" else row.outcome
    reasons = f": {describe(row.reasons)} -> {row.action}" if row.reasons else ""
    tokens = "" if row.tokens_in is None else f"  {row.tokens_in}+{row.tokens_out or 0} tokens"
    target = f"{row.upstream} {row.model}" if row.model else row.upstream
    line = f"{row.at[11:19]}  {row.source:<6}  {row.status or '---'}  {target}  {outcome}{reasons}{tokens}"
    say(f"{line}  {row.latency_ms:.0f} ms" + (f"\n  {row.detail}" if row.detail else ""))
