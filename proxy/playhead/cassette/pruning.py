"""Deleting unused takes."""

from collections.abc import Iterable
from pathlib import Path

from playhead.cassette.cassette import Cassette

_FEW = 5


def prune(cassettes: Iterable[Cassette], used: set[Path], *, is_forced: bool, force_flag: str = "--force") -> str:
    """Delete the takes that are not in `used`, unless that is most of them. Returns a note that says which."""
    cassettes = list(cassettes)
    unused = {file for cassette in cassettes for file in cassette.unused(used)}
    total = len({file for cassette in cassettes for file in cassette.files()})
    if is_most(len(unused), total) and not is_forced:
        return (
            f"Nothing was pruned: {len(unused)} of {total} takes are unused, as when only some of the tests run. "
            f"To delete them, add {force_flag}."
        )
    for file in unused:
        file.unlink(missing_ok=True)
    return f"Pruned {len(unused)} unused takes."


def is_most(unused: int, total: int) -> bool:
    """Whether so many unused takes more likely come of a partial run than of a change."""
    return unused > _FEW and unused > total / 2
