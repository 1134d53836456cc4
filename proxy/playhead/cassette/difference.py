"""What differs between two requests or replies, in words that a person can act on."""

import difflib
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from playhead import jsonio
from playhead.display import escape_controls
from playhead.jsonio import ABSENT, Json
from playhead.privacy.masking import Hide

_CONTEXT_WORDS = 6
_MOST_WORDS = 400
_LONGEST_PIECE = 160


class Change(NamedTuple):
    path: str
    old: Json
    new: Json


def describe_changes(old: Json, new: Json, hide: Hide = str, most: int = 3) -> list[str]:
    """A line per change. `hide` masks each text before it is cut, since half a phone number would go unnoticed."""
    found = list(islice(changes(old, new), 100))
    lines = [f"{hide(change.path)}: {_describe(change, hide)}" for change in found[:most]]
    return lines + ([f"and {len(found) - most} more"] if len(found) > most else [])


def changes(old: Json, new: Json, path: str = "") -> Iterator[Change]:
    if isinstance(old, dict) and isinstance(new, dict):
        if old.keys() == new.keys() and list(old) != list(new):
            yield Change(f"{path} (order)", list(old), list(new))
        for name in {**old, **new}:
            yield from changes(old.get(name, ABSENT), new.get(name, ABSENT), f"{path}.{name}" if path else name)
    elif isinstance(old, list) and isinstance(new, list):
        for index, (before, after) in enumerate(_aligned(old, new)):
            yield from changes(before, after, f"{path}[{index}]")
    elif old != new or isinstance(old, bool) != isinstance(new, bool):
        yield Change(path, old, new)


def word_diff(old: str, new: str) -> str:
    """The changed words as `[-old-]{+new+}`, with a few words on each side."""
    before, after = re.findall(r"\w+|\s+|\S", old), re.findall(r"\w+|\s+|\S", new)
    # difflib is quadratic, so it only sees a window that starts just before the first change.
    same = next((index for index, pair in enumerate(zip(before, after, strict=False)) if pair[0] != pair[1]), None)
    start = max(0, (min(len(before), len(after)) if same is None else same) - 4 * _CONTEXT_WORDS)
    end = start + _MOST_WORDS
    matcher = difflib.SequenceMatcher(None, before[start:end], after[start:end], autojunk=False)
    hunk = next(iter(matcher.get_grouped_opcodes(2 * _CONTEXT_WORDS)), [])
    pieces = []
    for operation, old_from, old_to, new_from, new_to in hunk[:12]:
        removed, added = "".join(before[start:end][old_from:old_to]), "".join(after[start:end][new_from:new_to])
        if operation == "equal":
            pieces.append(_shortened(removed))
        else:
            was, now = _centred(removed, added)
            pieces.append((f"[-{was}-]" if was else "") + (f"{{+{now}+}}" if now else ""))
    is_cut_before, is_cut_after = hunk and start + hunk[0][1], hunk and start + hunk[:12][-1][2] < len(before)
    return ("..." if is_cut_before else "") + "".join(pieces) + ("..." if is_cut_after else "")


def _describe(change: Change, hide: Hide) -> str:
    if isinstance(change.old, str) and isinstance(change.new, str):
        return word_diff(hide(change.old), hide(change.new)) or "it differs in text that is not shown"
    old, new = ("absent" if value is ABSENT else _shortened(hide(jsonio.dumps_text(value))) for value in change[1:])
    return f"was {old}, now {new}"


def _aligned(old: list[Json], new: list[Json]) -> list[tuple[Json, Json]]:
    """Pairs of items. One that was put in or taken out does not make all those after it differ."""
    shared_end = 0
    while shared_end < min(len(old), len(new)) and old[-1 - shared_end] == new[-1 - shared_end]:
        shared_end += 1
    old, new = old[: len(old) - shared_end], new[: len(new) - shared_end]
    return list(zip(old + [ABSENT] * (len(new) - len(old)), new + [ABSENT] * (len(old) - len(new)), strict=True))


def _centred(old: str, new: str) -> tuple[str, str]:
    """Text without spaces, such as Chinese or base64, is one long word; show where it starts to differ."""
    first = next(
        (index for index, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), min(len(old), len(new))
    )
    if first < _LONGEST_PIECE // 2:
        return _shortened(old), _shortened(new)
    return "..." + _shortened(old[first - 20 : first + 60]), "..." + _shortened(new[first - 20 : first + 60])


def _shortened(text: str) -> str:
    text = text if len(text) <= _LONGEST_PIECE else f"{text[: _LONGEST_PIECE // 2]}...{text[-_LONGEST_PIECE // 2 :]}"
    return escape_controls(text)
