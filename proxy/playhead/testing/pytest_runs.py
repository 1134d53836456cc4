"""A run for each test that uses Playhead. One proxy serves the whole session."""

import os
import shlex
from collections.abc import Generator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from typing import Any, get_args

import pytest

from playhead.cassette.cassette import Cassette
from playhead.cassette.index import readable_takes
from playhead.errors import PlayheadError
from playhead.files import display_path
from playhead.pipeline.runs import Run, RunGroup
from playhead.settings import load_settings
from playhead.settings.tables import Mode
from playhead.settings.upstreams import PROVIDERS
from playhead.testing.background import BackgroundProxy
from playhead.testing.direct_calls import DirectCallGuard
from playhead.testing.pytest_cassettes import cassette_name, name_in_marker, unused_cassettes
from playhead.testing.pytest_usage import Usage
from playhead.testing.recording import Recording, environment_with, new_run, running_here

_UNUSED = "playhead_unused"
_USAGE = "playhead_usage"


@dataclass
class _Test:
    run: Run
    test_id: str
    # Ends the run, and takes its variables away.
    stack: ExitStack = field(default_factory=ExitStack)
    misses_reported: int = 0
    # Under `--setup-only` a test is not.
    was_called: bool = False


class PytestRuns:
    """The variables are set while code is imported and while a test that uses Playhead runs, and at no other time."""

    def __init__(self, config: pytest.Config) -> None:
        options = config.known_args_namespace
        self._config = config
        self._importing = ExitStack()
        self._cassettes: dict[pytest.Item, str] = {}
        self._modules: set[str] = set()
        self._group = RunGroup()
        self._runless_calls = 0
        self._test: _Test | None = None
        self._unused: set[str] | None = None
        self._usage = Usage()
        self._unused_takes: list[str] = []
        self._is_started_late = True
        variables = [name for provider in PROVIDERS.values() for name in provider.base_url_variables]
        urls_in_variables = list(filter(None, map(os.environ.get, variables)))
        try:
            settings = load_settings(
                options.playhead_config,
                options.playhead_upstream,
                folder=config.rootpath,
                mode=options.playhead_mode,
                capture=options.playhead_capture,
            )
            self._background = BackgroundProxy(settings).__enter__()
        except PlayheadError as error:
            raise pytest.UsageError(f"playhead: {error}") from None
        self._mode: Mode = settings.mode or "replay"
        if self._mode == "live" and options.playhead_prune:
            self._background.__exit__()
            raise pytest.UsageError("--playhead-prune cannot tell which takes are used in `live` mode. Choose another.")
        self._store = self._background.proxy.cassettes
        self.keyer = self._store.keyer
        urls = [settings.upstream_by_name[name].url for name in PROVIDERS]
        urls += [provider.url for provider in PROVIDERS.values()]
        self._guard = DirectCallGuard([*urls, *urls_in_variables])
        config.add_cleanup(self._background.__exit__)
        config.add_cleanup(self._end_test)
        config.add_cleanup(self._importing.close)

    def start_importing(self) -> None:
        self._is_started_late = False
        self._importing.enter_context(environment_with(self._background.variables(self._mode)))

    def add(self, item: pytest.Item) -> None:
        self._cassettes[item] = cassette_name(item)

    def recording_for(self, item: pytest.Item) -> Recording:
        if self._test is None:
            self.add(item)
            self._test = self._begin(item, self._cassettes[item])
        return Recording(self._background, self._test.run)

    def use_files(self, item: pytest.Item, cassette: Cassette) -> None:
        """Run the test on another recorder's files, in place of a cassette of its own."""
        assert cassette.name is not None
        self._end_test()
        self._cassettes.pop(item, None)
        self._store.add(cassette.name, cassette)
        # vcrpy also answered the test's other HTTP calls, and those must not go live now.
        recorded_urls = [take.request.url for take in readable_takes(cassette.files(), [])]
        self._test = self._begin(item, cassette.name, recorded_urls)

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self) -> None:
        # xdist's workers inherit the environment, and each starts a proxy of its own.
        if self._config.pluginmanager.has_plugin("dsession"):
            self._importing.close()

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.passed and report.nodeid.endswith(".py") and report.result:
            self._modules.add(report.nodeid.removesuffix(".py"))
        if not report.passed:
            self._usage.uncollected.add(report.nodeid)

    def pytest_collection_finish(self) -> None:
        self._importing.close()
        if message := self._new_runless_calls():
            self._config.issue_config_time_warning(pytest.PytestWarning(message), stacklevel=2)

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: pytest.FixtureDef[object]) -> Generator[None, object, object]:
        # A shared client may be made for a test that does not use Playhead, and then serve one that does.
        is_shared = fixturedef.scope != "function" and self._test is None
        with environment_with(self._background.variables(self._mode) if is_shared else {}):
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Generator[None]:
        if item in self._cassettes:
            self.recording_for(item)
        yield from self._watch(item, "setup")

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None]:
        yield from self._watch(item, "call")
        if self._test:
            self._test.was_called = True

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_teardown(self, item: pytest.Item) -> Generator[None]:
        try:
            yield from self._watch(item, "teardown")
        finally:
            if message := self._new_runless_calls():
                item.warn(pytest.PytestWarning(message))
            self._end_test()

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # unittest's cases and subtests fail without raising.
        if self._test and not report.passed:
            self._test.run.has_failed = True

    def pytest_keyboard_interrupt(self) -> None:
        if self._test:
            self._test.run.has_failed = True

    def pytest_sessionfinish(self) -> None:
        self._note_users()
        if hasattr(self._config, "workeroutput"):
            self._config.workeroutput[_USAGE] = vars(self._usage)
        else:
            self._unused_takes = self._usage.review(self._config, self.keyer)
        if not self._config.pluginmanager.has_plugin("dsession"):
            root = self._store.root
            self._unused = unused_cassettes(self._config, root, self._modules, set(self._cassettes.values()))
            getattr(self._config, "workeroutput", {})[_UNUSED] = sorted(self._unused)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        output = getattr(node, "workeroutput", {})
        self._usage.add(Usage(**output.get(_USAGE, {})))
        unused = set(output.get(_UNUSED, ()))
        self._unused = unused if self._unused is None else self._unused & unused

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._unused:
            terminalreporter.section("cassettes that no test used")
            for name in sorted(self._unused):
                terminalreporter.line(str(self._store.root / name))
        if self._unused_takes:
            terminalreporter.section("unused takes")
            for line in self._unused_takes:
                terminalreporter.line(line)

    def _begin(self, item: pytest.Item, cassette: str, recorded_urls: Sequence[str] = ()) -> _Test:
        marker = item.get_closest_marker("playhead")
        chosen = marker.kwargs if marker else {}
        mode = self._config.getoption("playhead_mode") or chosen.get("mode") or self._mode
        if chosen.keys() - {"cassette", "mode", "contract"} or mode not in get_args(Mode):
            usage = f"The playhead marker takes `cassette`, `contract` and a `mode` of: {', '.join(get_args(Mode))}."
            pytest.fail(usage, pytrace=False)
        test_id = f"{display_path(item.path)}::{item.nodeid.partition('::')[2]}"
        flags = "--playhead-vcr " if self._config.getoption("playhead_vcr") else ""
        command = f"pytest {flags}--playhead-mode=auto {shlex.quote(test_id)}"
        command = self._background.proxy.redactor.hider()(command)
        test = _Test(new_run("test", cassette, mode, command, chosen.get("contract")), item.nodeid)
        # Tests that share a cassette must get the same new replies, or one's later requests would not match.
        test.run.group = self._group
        test.stack.enter_context(running_here(self._background, test.run))
        is_late = self._is_started_late
        if mode == "replay" or (is_late and mode != "live"):
            test.stack.enter_context(self._guard.guarding(test.run, recorded_urls, has_unpointed_clients=is_late))
        return test

    def _end_test(self) -> None:
        test, self._test = self._test, None
        if test is None:
            return
        test.stack.close()
        run = test.run
        usage = self._usage
        usage.used_files.update(map(str, run.used_files))
        is_whole = run.succeeded and run.mode != "live" and not (run.failures or run.abandoned)
        (usage.passed if is_whole and test.was_called else usage.failed).add(test.test_id)
        usage.called.update(str(cassette.folder) for cassette in run.used_cassettes)

    def _note_users(self) -> None:
        for item, name in self._cassettes.items():
            with suppress(PlayheadError):  # a name that is not allowed has failed its test
                folder = str(self._store.cassette(name).folder)
                self._usage.users.add((folder, item.nodeid))
                if name_in_marker(item):
                    self._usage.shared.add(folder)

    def _watch(self, item: pytest.Item, phase: str) -> Generator[None]:
        """Fail a phase in which a request went unanswered, even if the app swallowed the error."""
        try:
            yield
        except BaseException:
            if self._test:
                self._test.run.has_failed = True
                item.add_report_section(phase, "playhead", self._new_misses(self._test))
            raise
        if self._test and (misses := self._new_misses(self._test)):
            self._test.run.has_failed = True
            pytest.fail(misses, pytrace=False)

    def _new_runless_calls(self) -> str | None:
        before, self._runless_calls = self._runless_calls, self._background.proxy.runless_calls
        message = "Playhead turned away a model call made outside any test that has the `playhead` fixture or marker."
        return message if self._runless_calls > before else None

    def _new_misses(self, test: _Test) -> str:
        self._background.settle(test.run)
        new, test.misses_reported = test.run.unanswered[test.misses_reported :], len(test.run.unanswered)
        return "\n\n".join(f"Playhead: {message}" for message in new)
