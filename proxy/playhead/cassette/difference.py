"""What differs between two requests or replies, in words that a person can act on."""

import difflib
import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from playhead import jsonio
from playhead.display import escape_controls
from playhead.jsonio import ABSENT, Json
from playhead.privacy.masking import Hide

_CONTEXT_WORDS = 6
_MOST_WORDS = 400
_LONGEST_PIECE = 160
_LONGEST_PASSAGE = 2000
_MOST_LINES = 20
_WORD = re.compile(r"\w+|\s+|\S")
_SENTENCE_END = re.compile(r"(?<=[.!?] )|(?<=[\n\u3002])")
_NOT_SHOWN = "it differs in text that is not shown"


class Change(NamedTuple):
    path: str
    old: Json
    new: Json


def describe_changes(old: Json, new: Json, hide: Hide = str, most: int = 3) -> list[str]:
    """A line per change. `hide` masks each text before it is cut, since half a phone number would go unnoticed."""
    found = list(islice(changes(old, new), 100))
    lines = [f"{hide(change.path)}: {_describe(change, hide)}" for change in found[:most]]
    return lines + ([f"and {len(found) - most} more"] if len(found) > most else [])


def describe_fully(old: Json, new: Json, path: str, hide: Hide, *, one_line: bool = False) -> list[str]:
    """A line for each changed passage of each text, or with `one_line` for each text. A miss shows only the first."""
    lines: list[str] = []
    for change in changes(old, new, path):
        if len(lines) >= _MOST_LINES:
            return [*lines, f"{hide(path)}: and more"]
        if isinstance(change.old, str) and isinstance(change.new, str):
            passages = _changed_passages(hide(change.old), hide(change.new)) or [_NOT_SHOWN]
        else:
            passages = [_describe(change, hide)]
        lines += [f"{hide(change.path)}: {text}" for text in ([" ... ".join(passages)] if one_line else passages)]
    return lines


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
    before, after = _WORD.findall(old), _WORD.findall(new)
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
            pieces.append(shortened(removed))
        else:
            pieces.append(_replacement(*_centred(removed, added)))
    is_cut_before, is_cut_after = hunk and start + hunk[0][1], hunk and start + hunk[:12][-1][2] < len(before)
    return ("..." if is_cut_before else "") + "".join(pieces) + ("..." if is_cut_after else "")


def _changed_passages(old: str, new: str) -> list[str]:
    """Each run of changed sentences, with its changes marked."""
    before = _SENTENCE_END.split(old)
    after = _SENTENCE_END.split(new)
    return [
        _marked("".join(before[old_from:old_to]), "".join(after[new_from:new_to]))
        for operation, old_from, old_to, new_from, new_to in difflib.SequenceMatcher(None, before, after).get_opcodes()
        if operation != "equal"
    ]


def _marked(old: str, new: str) -> str:
    """A passage word by word. One that was mostly rewritten is easier to read as the old and then the new."""
    before = _WORD.findall(old)
    after = _WORD.findall(new)
    start = _shared_length(before, after)
    end = _shared_length(before[start:][::-1], after[start:][::-1])
    removed = before[start : len(before) - end]
    added = after[start : len(after) - end]
    pieces = [("".join(removed), "".join(added))]
    if max(len(removed), len(added)) <= _MOST_WORDS:
        opcodes = difflib.SequenceMatcher(str.isspace, removed, added, autojunk=False).get_opcodes()
        by_word = [("".join(removed[each[1] : each[2]]), "".join(added[each[3] : each[4]])) for each in opcodes]
        if 2 * sum(len(was) for was, now in by_word if was == now) >= min(map(len, pieces[0])):
            pieces = by_word
    middle = "".join(shortened(was) if was == now else _replacement(was, now) for was, now in pieces)
    ending = "".join(before[len(before) - end :]).rstrip()
    return shortened("".join(before[:start])) + middle + shortened(ending)


def _replacement(old: str, new: str) -> str:
    was = shortened(old, _LONGEST_PASSAGE)
    now = shortened(new, _LONGEST_PASSAGE)
    return (f"[-{was}-]" if was else "") + (f"{{+{now}+}}" if now else "")


def _shared_length(old: list[str], new: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, old, new)))


def _describe(change: Change, hide: Hide) -> str:
    if isinstance(change.old, str) and isinstance(change.new, str):
        return word_diff(hide(change.old), hide(change.new)) or _NOT_SHOWN
    old, new = ("absent" if value is ABSENT else shortened(hide(jsonio.dumps_text(value))) for value in change[1:])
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
        return shortened(old), shortened(new)
    return "..." + shortened(old[first - 20 : first + 60]), "..." + shortened(new[first - 20 : first + 60])


def shortened(text: str, longest: int = _LONGEST_PIECE) -> str:
    """The text on one line, without its middle if it is long."""
    text = text if len(text) <= longest else f"{text[: longest // 2]}...{text[-longest // 2 :]}"
    return escape_controls(text)
