"""Binding a port and serving it."""

import logging
import os
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from playhead.errors import PlayheadError
from playhead.pipeline.pipeline import Pipeline
from playhead.server.access import Access
from playhead.server.front import Front

_BACKLOG = 2048
_LONGEST_HEADER = 65536


class _WithoutRequestText(logging.Filter):
    """aiohttp's report of a request that it could not parse quotes the request, keys and all."""

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if type(error).__module__.startswith("aiohttp"):
            record.msg, record.args, record.exc_info = (
                f"A request was not valid HTTP ({type(error).__name__}).",
                (),
                None,
            )
        return True


_logger = logging.getLogger("playhead.http")
_logger.addFilter(_WithoutRequestText())


def bind(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=_BACKLOG
        )
    except OSError as error:
        problem = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise PlayheadError(f"Cannot listen on {host}:{port} ({problem}). Choose another --port or --host.") from None


def origin_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


@asynccontextmanager
async def serving(front: Front, listener: socket.socket, drain: float) -> AsyncIterator[None]:
    """On the way out, open replies get `drain` seconds."""
    server = web.Server(
        front.handle,
        handler_cancellation=True,
        access_log=None,
        logger=_logger,
        max_field_size=_LONGEST_HEADER,
        max_line_size=_LONGEST_HEADER,
    )
    runner = web.ServerRunner(server, shutdown_timeout=drain)
    await runner.setup()
    try:
        await web.SockSite(runner, listener, backlog=_BACKLOG).start()
        yield
    finally:
        await runner.cleanup()


@asynccontextmanager
async def listening(pipeline: Pipeline, host: str = "127.0.0.1", port: int = 0) -> AsyncIterator[str]:
    """A proxy with no console, for the length of a test or a gate. Yields its origin."""
    front = Front(Access(pipeline.settings, host), pipeline, [])
    listener = bind(host, port)
    async with serving(front, listener, drain=1):
        yield origin_of(listener)
