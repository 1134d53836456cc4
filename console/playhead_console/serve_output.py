"""What `playhead serve` prints: where it listens, and then a line for each exchange."""

import asyncio
import logging
import sys
from contextlib import suppress

from playhead import clock, jsonio
from playhead.audit.exchange import Exchange
from playhead.audit.read.queries import EXCHANGE_COLUMNS
from playhead.contract.verdict import describe
from playhead.display import escape_controls
from playhead.pipeline.runs import default_mode
from playhead.server.routes import base_url
from playhead.settings import Settings
from playhead.settings.upstreams import PROVIDERS

SIGN_IN_IS_OFF = "Sign-in is off: any program on this machine can use Playhead, until you run `playhead token add`."
_FLUSH_SECONDS = 0.02
# These lines go wherever output is collected, so they hold nothing that a user or a model wrote.
_JSON_FIELDS = [name for name in EXCHANGE_COLUMNS if name not in ("prompt", "reply", "calls", "delivered")]


class _JsonWarnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        entry = {"event": record.levelname.lower(), "at": clock.now(), "message": self.format(record)}
        print(jsonio.dumps_text(entry), file=sys.stderr, flush=True)


class ServeOutput:
    """Prints to standard output, as text or as JSON lines."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._is_json = settings.log_format == "json"
        self._lines: list[str] = []
        if self._is_json:
            logging.getLogger("playhead").handlers = [_JsonWarnings()]

    def announce(self, origin: str, *, is_sign_in_on: bool) -> None:
        if self._is_json:
            message = f"Playhead is listening on {origin}"
            entry = {"event": "start", "at": clock.now(), "message": message, "url": origin, "sign_in": is_sign_in_on}
            self._lines.append(jsonio.dumps_text(entry))
        else:
            self._lines.append(_banner(self._settings, origin))
            if not is_sign_in_on:
                self._lines.append(SIGN_IN_IS_OFF)
        self.flush()

    def print_exchange(self, row: Exchange) -> None:
        # Lines that come close together share a write.
        if not self._lines:
            asyncio.get_running_loop().call_later(_FLUSH_SECONDS, self.flush)
        self._lines.append(_json_line(row) if self._is_json else _text_line(row))

    def flush(self) -> None:
        lines = self._lines
        self._lines = []
        # A reader that has gone away is no reason to stop serving.
        with suppress(OSError):
            sys.stdout.buffer.write("".join(f"{line}\n" for line in lines).encode(errors="replace"))
            sys.stdout.flush()


def _banner(settings: Settings, origin: str) -> str:
    state = "calls go live unless they name a cassette"
    if settings.cassette or settings.mode:
        where = f"cassette `{settings.cassette}`" if settings.cassette else "the scratch cassette"
        mode = settings.mode or default_mode(settings.cassette)
        state = "mode live" if mode == "live" else f"mode {mode}, {where}"
    lines = [f"Playhead is listening on {origin} ({state}). Point your app at it:"]
    for name in settings.upstream_by_name:
        provider = PROVIDERS.get(name)
        url = base_url(origin, name)
        lines.append(
            f"  export {provider.base_url_variables[0]}={url}{provider.base_path}" if provider else f"  {name}: {url}"
        )
    return "\n".join([*lines, f"The console is at {origin}/_/"])


def _text_line(row: Exchange) -> str:
    outcome = row.verdict if row.outcome == "ok" else row.outcome
    reasons = f": {describe(row.reasons)} -> {row.action}" if row.reasons else ""
    tokens = "" if row.tokens_in is None else f"  {row.tokens_in}+{row.tokens_out or 0} tokens"
    took = f"  {row.latency_ms:.0f} ms"
    target = f"{row.upstream} {row.model}" if row.model else row.upstream
    line = escape_controls(
        f"{row.at[11:19]}  {row.source:<6}  {row.status or '---'}  {target}  {outcome}{reasons}{tokens}{took}"
    )
    return "\n  ".join([line, *map(escape_controls, row.detail.split("\n"))]) if row.detail else line


def _json_line(row: Exchange) -> str:
    return jsonio.dumps_text(
        {"event": "exchange", **{name: getattr(row, name) for name in _JSON_FIELDS}, "reasons": row.reasons}
    )
