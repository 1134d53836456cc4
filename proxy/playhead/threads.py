"""Running code that takes long, or may never return."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Result = TypeVar("Result")

_gives_way = ContextVar("gives_way", default=False)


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


@contextmanager
def giving_way() -> Iterator[None]:
    """Within this block, `give_way` pauses. It is for long work in Python on a thread beside the event loop."""
    token = _gives_way.set(True)
    try:
        yield
    finally:
        _gives_way.reset(token)


def give_way() -> None:
    """Lets other threads run. On one core, a thread that often drops and retakes the interpreter starves them."""
    if _gives_way.get():
        time.sleep(1e-5)
