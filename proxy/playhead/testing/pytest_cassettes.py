"""Which cassette belongs to which test."""

import hashlib
import re
from fnmatch import fnmatch
from pathlib import Path

import pytest

from playhead import jsonio
from playhead.cassette.inspection import cassette_names

_LONGEST_SEGMENT = 80


def cassette_name(item: pytest.Item) -> str:
    """The marker's, or else the test's id as a path: `tests/test_shop/TestCart/test_refund`."""
    if named := name_in_marker(item):
        return named
    root = item.config.rootpath
    module = item.path.relative_to(root) if item.path.is_relative_to(root) else Path(item.path.name)
    classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
    return "/".join([*module.with_suffix("").parts, *map(_portable, [*classes, item.name])])


def name_in_marker(item: pytest.Item) -> str | None:
    marker = item.get_closest_marker("playhead")
    named = marker and (marker.args[0] if marker.args else marker.kwargs.get("cassette"))
    return str(named) if named else None


def unused_cassettes(config: pytest.Config, root: Path, modules: set[str], used: set[str]) -> set[str]:
    """Those of a test that is gone from a module that was collected whole, and those of a module that is gone."""
    if any("::" in argument for argument in config.args) or config.getoption("lf", False):
        return set()

    def is_unused(name: str) -> bool:
        parents = [parent.as_posix() for parent in Path(name).parents[:-1]]
        if any((config.rootpath / f"{parent}.py").exists() for parent in parents):
            return not modules.isdisjoint(parents)
        patterns = config.getini("python_files")
        is_a_test = Path(name).name.startswith(tuple(config.getini("python_functions")))
        return is_a_test and any(
            fnmatch(f"{Path(parent).name}.py", pattern) for parent in parents for pattern in patterns
        )

    return set(filter(is_unused, set(cassette_names(root)) - used))


def _portable(name: str) -> str:
    """A name that every file system keeps apart from the others, whatever its parameters and their letter case."""
    if re.fullmatch(r"\w+(\[[a-z0-9_.-]+\])?", name, re.ASCII) and len(name) <= _LONGEST_SEGMENT:
        return name
    readable = re.sub(r"[^A-Za-z0-9_]+", "-", name)[:_LONGEST_SEGMENT].strip("-")
    return f"{readable}-{hashlib.sha256(jsonio.encode(name)).hexdigest()[:8]}"
