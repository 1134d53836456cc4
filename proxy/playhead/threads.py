"""Running code that takes long, or may never return."""

import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import TypeVar

Result = TypeVar("Result")


def in_daemon_thread(function: Callable[[], Result]) -> Future[Result]:
    """The future result of a function that runs on a thread of its own.

    An executor would not do: its workers can all be taken, and the process waits for them when it exits.
    """
    future: Future[Result] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def in_low_priority_thread(function: Callable[[], Result]) -> Future[Result]:
    """The same, for long work in Python. On one core, it would otherwise keep the event loop from the interpreter."""

    def run() -> Result:
        # Only Linux gives each thread a priority of its own.
        if sys.platform == "linux":
            with suppress(OSError):
                os.nice(19)
        return function()

    return in_daemon_thread(run)
