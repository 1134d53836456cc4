"""The pytest plugin's entry. It loads the proxy only for a test suite that uses it.

Pytest's own markers and fixtures say whether a test uses Playhead, and are asked again until the test is called.
The look at the test files beforehand only serves clients that are made at import time. Where it finds nothing, such a
client fails its test: see `testing/direct_calls.py`.
"""

import ast
import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from playhead.testing.pytest_runs import PytestRuns
    from playhead.testing.recording import Recording

_RUNS = "playhead-runs"
_CALLS_THAT_TAKE_A_NAME = ("add_marker", "applymarker", "getfixturevalue", "usefixtures")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("playhead")
    modes = ("auto", "replay", "record", "live")
    group.addoption("--playhead-mode", choices=modes, help="How tests use their cassettes; `replay` by default.")
    group.addoption("--playhead-config", type=Path, help="The settings file; playhead.toml in the rootdir by default.")
    group.addoption(
        "--playhead-upstream", action="append", default=[], metavar="NAME=URL", help="An upstream's address."
    )
    group.addoption(
        "--playhead-capture", action="store_true", default=None, help="Record and replay all of a test's HTTP calls."
    )
    group.addoption("--playhead-prune", action="store_true", help="Delete the unused takes of tests that passed.")
    group.addoption("--playhead-force", action="store_true", help="Prune even most of a cassette.")
    group.addoption("--playhead-vcr", action="store_true", help="Run tests marked `vcr` on their existing files.")
    parser.addini("playhead", "Start Playhead before any test file is imported.", type="bool", default=False)


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    # A client made at import time reads its base URL then, which may be as early as in a conftest.py.
    options = early_config.known_args_namespace
    is_asked_for = (
        options.playhead_prune
        or options.playhead_vcr
        or options.playhead_capture
        or early_config.getini("playhead")
        or "playhead" in early_config.getini("usefixtures")
    )
    if is_asked_for or any(map(_names_playhead, _test_files(early_config))):
        _runs(early_config).start_importing()


def pytest_configure(config: pytest.Config) -> None:
    usage = "playhead(cassette=None, *, mode=None, contract=None): send the test's model calls through a cassette"
    config.addinivalue_line("markers", usage)
    if config.getoption("playhead_force") and not config.getoption("playhead_prune"):
        raise pytest.UsageError("--playhead-force only has a meaning with --playhead-prune. Add that.")
    if config.getoption("playhead_vcr"):
        from playhead.testing.pytest_vcr import VcrTests

        config.pluginmanager.register(VcrTests(config, _runs(config)), "playhead-vcr")


def pytest_itemcollected(item: pytest.Item) -> None:
    if _uses_playhead(item):
        _runs(item.config).add(item)


def pytest_deselected(items: Sequence[pytest.Item]) -> None:
    for item in items:
        pytest_itemcollected(item)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_finish(session: pytest.Session) -> None:
    for item in session.items:
        pytest_itemcollected(item)


def pytest_runtest_setup(item: pytest.Item) -> None:
    if _uses_playhead(item):
        _runs(item.config).recording_for(item)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_call(item: pytest.Item) -> None:
    # A fixture may have added the marker.
    pytest_runtest_setup(item)


@pytest.fixture
def playhead(request: pytest.FixtureRequest) -> "Recording":
    """This test's model calls, replayed from a cassette of its own."""
    return _runs(request.config).recording_for(request.node)


def _uses_playhead(item: pytest.Item) -> bool:
    return item.get_closest_marker("playhead") is not None or "playhead" in getattr(item, "fixturenames", ())


def _runs(config: pytest.Config) -> "PytestRuns":
    from playhead.testing.pytest_runs import PytestRuns

    runs: PytestRuns | None = config.pluginmanager.get_plugin(_RUNS)
    if runs is None:
        config.pluginmanager.register(runs := PytestRuns(config), _RUNS)
    return runs


def _test_files(config: pytest.Config) -> Iterator[Path]:
    """The files that pytest is about to import, found without importing any."""
    start = config.invocation_params.dir
    named = [start / argument.partition("::")[0] for argument in config.known_args_namespace.file_or_dir]
    usual = [config.rootpath / path for path in config.getini("testpaths")]
    patterns, skipped = ["conftest.py", *config.getini("python_files")], config.getini("norecursedirs")
    for path in list(filter(os.path.exists, named)) or list(filter(os.path.exists, usual)) or [start]:
        yield from filter(os.path.isfile, [path, *(parent / "conftest.py" for parent in path.parents)])
        for folder, folders, names in os.walk(path):
            is_virtualenv = "pyvenv.cfg" in names
            folders[:] = [name for name in folders if not is_virtualenv and not _is_any(name, skipped)]
            yield from (Path(folder, name) for name in names if name.endswith(".py") and _is_any(name, patterns))


def _names_playhead(file: Path) -> bool:
    try:
        source = file.read_bytes()
        return b"playhead" in source and any(map(_is_fixture_or_marker, ast.walk(ast.parse(source))))
    except (OSError, SyntaxError, ValueError):
        return False


def _is_fixture_or_marker(node: ast.AST) -> bool:
    match node:
        case ast.arg(arg="playhead") | ast.Attribute(attr="playhead", value=ast.Attribute(attr="mark")):
            return True
        case ast.Attribute(attr="playhead", value=ast.Name(id="mark")):
            return True
        case ast.Call(func=ast.Attribute(attr=name), args=arguments) if name in _CALLS_THAT_TAKE_A_NAME:
            return any(isinstance(each, ast.Constant) and each.value == "playhead" for each in arguments)
    return False


def _is_any(name: str, patterns: list[str]) -> bool:
    return any(fnmatch(name, pattern) for pattern in patterns)
