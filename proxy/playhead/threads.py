"""Running code that may never return."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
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
