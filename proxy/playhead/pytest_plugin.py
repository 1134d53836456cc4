"""The pytest plugin's entry. It loads the proxy only for a test suite that uses it."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from playhead.testing.pytest_runs import PytestRuns
    from playhead.testing.recording import Recording

_RUNS = "playhead-runs"
_USE = re.compile(rb"""mark\.playhead\b|def \w+\([^)]*\bplayhead\s*[,:)]|fixture\w*\([^)]*["']playhead["']""")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("playhead")
    modes = ("auto", "replay", "record", "live")
    group.addoption("--playhead-mode", choices=modes, help="How tests use their cassettes; `replay` by default.")
    group.addoption("--playhead-config", type=Path, help="The settings file; playhead.toml in the rootdir by default.")
    group.addoption(
        "--playhead-upstream", action="append", default=[], metavar="NAME=URL", help="An upstream's address."
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    # A client made at import time reads its base URL then, which may be as early as in a conftest.py.
    named = "playhead" in early_config.getini("usefixtures")
    if named or any(map(_uses_playhead, _test_files(early_config))):
        _runs(early_config).start_importing()


def pytest_configure(config: pytest.Config) -> None:
    usage = "playhead(cassette=None, *, mode=None, contract=None): send the test's model calls through a cassette"
    config.addinivalue_line("markers", usage)


def pytest_itemcollected(item: pytest.Item) -> None:
    if item.get_closest_marker("playhead") or "playhead" in getattr(item, "fixturenames", ()):
        _runs(item.config).add(item)


@pytest.fixture
def playhead(request: pytest.FixtureRequest) -> "Recording":
    """This test's model calls, replayed from a cassette of its own."""
    return _runs(request.config).recording_for(request.node)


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


def _uses_playhead(file: Path) -> bool:
    try:
        source = file.read_bytes()
    except OSError:
        return False
    return b"playhead" in source and _USE.search(source) is not None


def _is_any(name: str, patterns: list[str]) -> bool:
    return any(fnmatch(name, pattern) for pattern in patterns)
