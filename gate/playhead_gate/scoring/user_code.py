"""Calling a scorer or a judge that the user wrote, which may raise, hang or return anything."""

import asyncio
import copy
import inspect
import sys
import threading
from concurrent.futures import Future
from contextlib import redirect_stdout
from pathlib import Path

from playhead.errors import UndecidedError
from playhead.plugins import load_plugin
from playhead.testing.judging import Doubt


class UserCodeError(UndecidedError):
    """The user's function gave no verdict."""


class UserFunction:
    """A function, plain or async, that returns what is wrong as text, a `Doubt`, or None."""

    def __init__(self, name: str, folder: Path, location: str, timeout: float) -> None:
        self._name = name
        self._timeout = timeout
        with redirect_stdout(sys.stderr):
            self._function = load_plugin(name, folder, location)

    async def __call__(self, *arguments: object) -> str | Doubt | None:
        future: Future[object] = Future()
        future.set_running_or_notify_cancel()
        # A pool's thread would keep the process alive for as long as the function hangs.
        threading.Thread(target=self._run, args=(copy.deepcopy(arguments), future), daemon=True).start()
        try:
            returned = await asyncio.wait_for(asyncio.wrap_future(future), self._timeout)
        except TimeoutError:
            cure = "Correct it, or raise the suite's `timeout`."
            raise UserCodeError(f"`{self._name}` did not return in {self._timeout:g} s. {cure}") from None
        if returned is None or isinstance(returned, Doubt) or (isinstance(returned, str) and returned.strip()):
            return returned
        what = "an empty text" if isinstance(returned, str) else f"a value of type {type(returned).__name__}"
        raise UserCodeError(f"`{self._name}` returned {what}. Return None if all is right, or else say what is wrong.")

    def _run(self, arguments: tuple[object, ...], future: Future[object]) -> None:
        try:
            returned = self._function(*arguments)
            future.set_result(asyncio.run(returned) if inspect.iscoroutine(returned) else returned)
        except BaseException as error:
            future.set_exception(UserCodeError(f"`{self._name}` raised {type(error).__name__}: {error}"))
