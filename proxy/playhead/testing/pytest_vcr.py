"""`--playhead-vcr`: tests marked `vcr` run on the files that pytest-recording or pytest-vcr made for them."""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from playhead.cassette.cassette import Cassette
from playhead.cassette.key import Keyer
from playhead.testing.pytest_runs import PytestRuns


class VcrCassette(Cassette):
    """A test's file, which may be missing, and the further files that its markers name."""

    def __init__(self, name: str, file: Path, further_files: list[Path], keyer: Keyer) -> None:
        super().__init__(name, file, keyer)
        self._further_files = further_files

    @cached_property
    def folder(self) -> Path:
        return self.location.with_name(f"{self.location.name}.d")

    def files(self) -> list[Path]:
        return [file for file in dict.fromkeys([*super().files(), *self._further_files]) if file.is_file()]


class VcrTests:
    """Begins a run for each marked test, and keeps those two plugins from starting vcrpy for it."""

    def __init__(self, config: pytest.Config, runs: PytestRuns) -> None:
        self._runs = runs
        config.addinivalue_line("markers", "vcr: replay the test's vcrpy cassette through Playhead")
        config.addinivalue_line("markers", "default_cassette(name): the name of the test's vcrpy cassette")
        config.option.disable_recording = True  # pytest-recording's own switch

    @pytest.fixture(autouse=True)
    def _playhead_vcr(self, request: pytest.FixtureRequest) -> None:
        markers = list(request.node.iter_markers("vcr"))
        if not markers:
            return
        options = dict(_fixture_value(request, "vcr_config") or {})
        for marker in reversed(markers):
            options |= marker.kwargs
        candidates = _candidate_files(request, options)
        file = next(filter(_is_recorded, candidates), candidates[0])
        further_files = [file.parent / path for marker in markers for path in marker.args]
        name = os.path.relpath(file, request.config.rootpath)
        self._runs.use_files(request.node, VcrCassette(name, file, further_files, self._runs.keyer))

    @pytest.fixture
    def vcr_cassette(self, request: pytest.FixtureRequest) -> Any:
        """Replaces the fixture in which pytest-vcr starts vcrpy."""
        return None if request.node.get_closest_marker("vcr") else request.getfixturevalue("vcr_cassette")

    @pytest.fixture
    def allowed_hosts(self, request: pytest.FixtureRequest) -> list[str]:
        """Lets the proxy through pytest-recording's `--block-network`."""
        return [*(_fixture_value(request, "allowed_hosts") or []), r"127\.0\.0\.1"]


def _candidate_files(request: pytest.FixtureRequest, options: dict[str, Any]) -> list[Path]:
    """Where the test's file may be: first where the suite's own fixtures say, then in each plugin's usual place."""
    usual_folder = request.path.parent / "cassettes"
    chosen_folder = options.get("cassette_library_dir") or _fixture_value(request, "vcr_cassette_dir")
    folders = [Path(chosen_folder).absolute()] if chosen_folder else []
    folders += [usual_folder / request.path.stem, usual_folder]

    marker = request.node.get_closest_marker("default_cassette")
    test_name = f"{request.cls.__name__}.{request.node.name}" if request.cls else request.node.name
    chosen_name = _fixture_value(request, "default_cassette_name") or _fixture_value(request, "vcr_cassette_name")
    if chosen_name or (marker and marker.args):
        names = [str(chosen_name or marker.args[0])]
    else:
        names = [re.sub(r"""[<>?%*:|"'/\\]""", "-", test_name), test_name]

    suffixes = dict.fromkeys([f".{options.get('serializer', 'yaml')}", ".yaml"])
    return [folder / (name.removesuffix(end) + end) for folder in folders for name in names for end in suffixes]


def _is_recorded(file: Path) -> bool:
    # Unlike pathlib's, this check takes a name that is too long for a missing file.
    return any(map(os.path.exists, [str(file), f"{file}.d"]))


def _fixture_value(request: pytest.FixtureRequest, name: str) -> Any:
    try:
        return request.getfixturevalue(name)
    except pytest.FixtureLookupError:
        return None
