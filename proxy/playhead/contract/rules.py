"""The user's own code in a contract: a `check` function, or the validators of a Pydantic `model`."""

import asyncio
import copy
import inspect
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any, NamedTuple

from playhead import jsonio
from playhead.contract.verdict import Checked, Reason
from playhead.errors import PlayheadError
from playhead.jsonio import Json, Object
from playhead.plugins import load_plugin
from playhead.threads import in_daemon_thread

_LONGEST_COMPLAINT = 2000
# A thread cannot be stopped, so a rule that always hangs would use up the process's threads.
_MOST_HUNG_CALLS = 100
_SECONDS_UNTIL_BLOCKED = 0.5


class Rule:
    """A function that says what is wrong with a value, or returns None."""

    def __init__(self, name: str, function: Callable[[Json], object], seconds: float, source: str | None) -> None:
        self.name = name
        self.source = source
        self._function = function
        self._seconds = seconds
        self._hung: set[Future[object]] = set()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._loop_lock = threading.Lock()

    def apply(self, checked: Checked) -> Checked:
        """The verdict on a text that has come this far. It blocks until the function answers or its time is up."""
        if not checked.accepted:
            return checked
        if len(self._hung) >= _MOST_HUNG_CALLS:
            return self._failed(f"was not called, as {_MOST_HUNG_CALLS} earlier calls have not returned")
        call = in_daemon_thread(lambda: self._call(copy.deepcopy(checked.value)))
        if not wait([call], self._seconds).done:
            self._hung.add(call)
            call.add_done_callback(self._hung.discard)
            return self._failed(f"did not return within {self._seconds:g} s (`check_timeout`)")
        if (error := call.exception()) is not None:
            given = "text" if isinstance(checked.value, str) else "JSON value"
            return self._failed(f"was given the {given} and raised {type(error).__name__}: {error}")
        complaint = call.result()
        if complaint is None:
            return checked
        if not isinstance(complaint, str) or not complaint.strip():
            return self._failed(f"returned a {type(complaint).__name__}, and not what is wrong in words, or None")
        return Checked((Reason("rule"),), complaint=_shortened(complaint.strip()))

    def _failed(self, problem: str) -> Checked:
        return Checked((Reason("check_failed"),), complaint=_shortened(f"{self.name} {problem}"))

    def _call(self, value: Json) -> object:
        result = self._function(value)
        if not inspect.isawaitable(result):
            return result
        return asyncio.run_coroutine_threadsafe(self._awaited(result), self._responsive_loop()).result()

    async def _awaited(self, result: Awaitable[object]) -> object:
        # Later than `apply` gives up, so that a hang is always reported in the same words.
        async with asyncio.timeout(self._seconds + 1):
            try:
                return await result
            except SystemExit as error:
                raise RuntimeError("it called exit()") from error

    def _responsive_loop(self) -> asyncio.AbstractEventLoop:
        """The loop for an async function. Calls share one, as a client's connections belong to a loop.

        A loop that a call is blocking is left to finish what it has, and a new one takes over.
        """
        with self._loop_lock:
            if self._loop is not None:
                probe = asyncio.run_coroutine_threadsafe(asyncio.sleep(0), self._loop)
                if wait([probe], _SECONDS_UNTIL_BLOCKED).done:
                    return self._loop
                asyncio.run_coroutine_threadsafe(_stop_after(self._seconds + 1), self._loop)
            self._loop = asyncio.new_event_loop()
            in_daemon_thread(self._loop.run_forever)
            return self._loop


class RuleLoader(NamedTuple):
    """Imports a contract's code from `folder`, and gives each call of it `seconds`."""

    folder: Path
    seconds: float

    def check(self, name: str, location: str) -> Rule:
        function = load_plugin(name, self.folder, location)
        return Rule(name, function, self.seconds, _source_of(function))

    def model(self, name: str, location: str) -> tuple[Object, Rule]:
        """A Pydantic model's JSON Schema, and its validators as a rule."""
        model: Any = load_plugin(name, self.folder, location)
        if not (inspect.isclass(model) and hasattr(model, "model_validate_json")):
            raise PlayheadError(f"{location}: {name} is not a Pydantic 2 model. Name a subclass of `BaseModel`.")
        validators = Rule(name, lambda value: _validation_errors(model, value), self.seconds, _source_of(model))
        return _schema_of(model, location), validators


def _source_of(code: Any) -> str | None:
    """The text of a function or a class, unless it was made at run time."""
    try:
        return inspect.getsource(code)
    except (OSError, TypeError):
        return None


def _schema_of(model: Any, location: str) -> Object:
    try:
        return jsonio.as_object(model.model_json_schema())
    except Exception as error:
        problem = str(error).partition("\n")[0]
        raise PlayheadError(f"{location}: it has no JSON Schema ({problem}). Give its fields JSON types.") from error


def _validation_errors(model: Any, value: Json) -> str | None:
    from pydantic import ValidationError

    try:
        model.model_validate_json(jsonio.dumps(value))
    except ValidationError as error:
        # Pydantic's own text has a link with its version, so an upgrade would turn recorded retries into misses.
        errors = [(".".join(map(str, each["loc"])), each["msg"]) for each in error.errors()]
        return "; ".join(f"{field}: {message}" if field else message for field, message in errors)
    return None


async def _stop_after(seconds: float) -> None:
    await asyncio.sleep(seconds)
    asyncio.get_running_loop().stop()


def _shortened(complaint: str) -> str:
    if len(complaint) > _LONGEST_COMPLAINT:
        # A cut inside a word could leave half an address that masking no longer knows.
        complaint = complaint[:_LONGEST_COMPLAINT].rpartition(" ")[0] + " ..."
    return jsonio.printable(complaint)
