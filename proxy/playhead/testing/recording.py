"""One run of someone's tests against one cassette."""

import inspect
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, cast

from playhead import clock
from playhead.audit.exchange import CalledTool, Exchange
from playhead.cassette.stubs import make_stub
from playhead.errors import CassetteMissError, PlayheadError, suggest
from playhead.pipeline.runs import Run, default_mode
from playhead.server.environment import clock_variables
from playhead.server.routes import base_url
from playhead.settings import Settings, load_settings
from playhead.settings.tables import Mode
from playhead.settings.upstreams import PROVIDERS
from playhead.testing.background import BackgroundProxy

Function = TypeVar("Function", bound=Callable[..., Any])


class Recording:
    """What a test sees of its model calls."""

    def __init__(self, background: BackgroundProxy, run: Run) -> None:
        self._background = background
        self._run = run

    @property
    def cassette(self) -> str:
        return self._run.cassette or ""

    @property
    def exchanges(self) -> list[Exchange]:
        """In the order in which they ended."""
        return list(self._run.exchanges)

    @property
    def refusals(self) -> list[Exchange]:
        return [exchange for exchange in self._run.exchanges if exchange.verdict == "refused"]

    @property
    def calls(self) -> list[CalledTool]:
        """Each tool call that the app received, with its `name` and its `arguments`."""
        return [call for exchange in self._run.exchanges if exchange.reached_app for call in exchange.calls]

    def stub(self, **keys: Any) -> None:
        """Answer requests with a hand-written reply. It takes the keys of a table in `stubs.toml`."""
        self._run.stubs.append(make_stub(keys, "stub()"))

    def base_url(self, upstream: str = "openai") -> str:
        """For a client that does not read the base-URL variables."""
        if upstream not in (upstreams := self._background.settings.upstream_by_name):
            raise PlayheadError(f"No upstream is named `{upstream}`. {suggest(upstream, upstreams)}")
        return base_url(self._background.origin, upstream) + (
            PROVIDERS[upstream].base_path if upstream in PROVIDERS else ""
        )


class CassetteBlock:
    """For `with`, for `async with`, and as a decorator of a function or a coroutine function."""

    def __init__(self, open_block: Callable[[], AbstractContextManager[Recording]]) -> None:
        self._open_block = open_block
        self._entered: list[AbstractContextManager[Recording]] = []

    def __enter__(self) -> Recording:
        block = self._open_block()
        recording = block.__enter__()
        self._entered.append(block)
        return recording

    def __exit__(self, *failure: Any) -> None:
        self._entered.pop().__exit__(*failure)

    async def __aenter__(self) -> Recording:
        return self.__enter__()

    async def __aexit__(self, *failure: Any) -> None:
        self.__exit__(*failure)

    def __call__(self, function: Function) -> Function:
        if (
            not inspect.isroutine(function)
            or inspect.isgeneratorfunction(function)
            or inspect.isasyncgenfunction(function)
        ):
            raise PlayheadError("use_cassette cannot decorate a class or a generator. Use it in a `with` block inside.")

        def plain(*arguments: Any, **keywords: Any) -> Any:
            with self:
                return function(*arguments, **keywords)

        async def awaiting(*arguments: Any, **keywords: Any) -> Any:
            with self:
                return await function(*arguments, **keywords)

        return cast(Function, wraps(function)(awaiting if inspect.iscoroutinefunction(function) else plain))


def use_cassette(
    name: str | os.PathLike[str],
    *,
    mode: Mode | None = None,
    contract: str | None = None,
    upstreams: Mapping[str, str] | None = None,
    config: str | os.PathLike[str] | None = None,
    capture: bool | None = None,
) -> CassetteBlock:
    """Send the model calls of clients made in this block through the cassette `name`.

    A request that it does not hold raises `CassetteMissError` at the end, even if the app swallowed the error.
    With `capture`, their other HTTP calls go through it too.
    """
    addresses = [f"{upstream}={url}" for upstream, url in (upstreams or {}).items()]
    file = Path(config) if config else None
    return CassetteBlock(
        lambda: _recording(os.fspath(name), load_settings(file, addresses, mode=mode, capture=capture), contract)
    )


@contextmanager
def _recording(name: str, settings: Settings, contract: str | None) -> Iterator[Recording]:
    mode = settings.mode or default_mode(name)
    run = new_run("block", name, mode, 'pass mode="auto" to use_cassette', contract)
    with BackgroundProxy(settings) as background, running_here(background, run):
        yield Recording(background, run)
    if run.unanswered:
        raise CassetteMissError("\n\n".join(run.unanswered))


@contextmanager
def running_here(background: BackgroundProxy, run: Run) -> Iterator[None]:
    """A run whose app is this process, which gets its variables and its clock."""
    with (
        background.run(run),
        environment_with(background.variables(run.mode or "auto") | clock_variables(run)),
        nullcontext() if run.pinned_time is None else clock.pinned(run.pinned_time),
    ):
        yield


def stub(**keys: Any) -> None:
    """`Recording.stub` for the test or the `use_cassette` block that is under way."""
    if not BackgroundProxy.open_runs:
        raise PlayheadError("stub() needs a cassette. Use the `playhead` fixture or marker, or use_cassette.")
    BackgroundProxy.open_runs[-1].stubs.append(make_stub(keys, "stub()"))


def new_run(kind: str, cassette: str, mode: Mode, record_command: str, contract: str | None = None) -> Run:
    return Run(f"{kind}-{os.urandom(4).hex()}", cassette, mode, contract=contract, record_command=record_command)


@contextmanager
def environment_with(variables: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ.get(name) for name in variables}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name, value in before.items():
            if os.environ.get(name) != variables[name]:
                continue  # the code in between has set its own
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value
