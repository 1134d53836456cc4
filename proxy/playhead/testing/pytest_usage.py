"""Which takes a pytest session left unused, and deleting them."""

from dataclasses import dataclass, field
from pathlib import Path

import pytest

from playhead.cassette.cassette import Cassette
from playhead.cassette.key import Keyer
from playhead.cassette.pruning import is_most
from playhead.files import display_path


@dataclass
class Usage:
    """What tests did with cassettes. It holds only sets of text, which xdist's workers can send and which add up."""

    # The folder and the id of each test that uses Playhead, whether or not it ran.
    users: set[tuple[str, str]] = field(default_factory=set)
    passed: set[str] = field(default_factory=set)
    failed: set[str] = field(default_factory=set)
    used_files: set[str] = field(default_factory=set)
    # Folders that a marker names, which tests in any file may share.
    shared: set[str] = field(default_factory=set)
    # Folders whose tests made a model call.
    called: set[str] = field(default_factory=set)
    # Files that were skipped whole, or could not be imported.
    uncollected: set[str] = field(default_factory=set)

    def add(self, other: "Usage") -> None:
        for name, values in vars(other).items():
            getattr(self, name).update(values)

    def review(self, config: pytest.Config, keyer: Keyer) -> list[str]:
        """A line for each cassette with unused takes, which `--playhead-prune` deletes."""
        used = set(map(Path, self.used_files))
        may_prune = config.getoption("playhead_prune")
        lines = []
        for folder in self._fully_run(config):
            cassette = Cassette(folder, Path(folder), keyer)
            unused = cassette.unused(used)
            if not unused:
                continue
            total = len(cassette.files())
            line = f"{display_path(cassette.location)}: {len(unused)} of {total}"
            # A test that passed and called the model has shown what its own cassette needs.
            is_doubtful = (folder in self.shared or folder not in self.called) and is_most(len(unused), total)
            if not may_prune:
                lines.append(line)
            elif is_doubtful and not config.getoption("playhead_force"):
                lines.append(f"{line} kept, since that is most of them. To delete them, add --playhead-force.")
            else:
                for file in unused:
                    cassette.remove(file)
                lines.append(f"{line} pruned")
        if lines and not may_prune:
            lines.append("To delete them, add --playhead-prune.")
        if may_prune and self.shared and not self._is_whole_suite(config):
            lines.append("Shared cassettes were not pruned: that needs a run of the whole suite.")
        return lines

    def _fully_run(self, config: pytest.Config) -> list[str]:
        """The folders all of whose tests ran and passed."""
        unfinished = {folder for folder, test in self.users if test not in self.passed or test in self.failed}
        if not self._is_whole_suite(config):
            unfinished |= self.shared
        return sorted({folder for folder, _ in self.users} - unfinished)

    def _is_whole_suite(self, config: pytest.Config) -> bool:
        """Whether every test was collected, so that all who share a cassette are known."""
        if self.uncollected or any(config.getoption(name, None) for name in ("lf", "ignore", "ignore_glob")):
            return False
        root = config.rootpath
        given = [(config.invocation_params.dir / argument).resolve() for argument in config.args]
        usual = [path for pattern in config.getini("testpaths") if pattern != "." for path in root.glob(pattern)]
        return all(any(map(path.resolve().is_relative_to, given)) for path in usual or [root])
