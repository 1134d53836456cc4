"""How two recordings differ, with each change said once, as text or as Markdown."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import zip_longest

from playhead import jsonio
from playhead.cassette.comparable import ComparableTake, ComparableTurn, TakeReader
from playhead.cassette.difference import describe_fully, shortened
from playhead.cassette.pairing import Pair, pair_takes
from playhead.cassette.take import Take
from playhead.display import code_span, counted
from playhead.files import display_path
from playhead.jsonio import ABSENT, Json
from playhead.privacy.masking import Hide

_SAME = "The cassettes say the same."
_MOST_NAMED_FILES = 10
# GitHub refuses a comment of more than 65,536 characters.
_LONGEST_MARKDOWN = 60_000


@dataclass
class _Difference:
    """What differs in one pair of takes."""

    cassette: str
    pair: Pair
    # Changes that other takes may share, such as the instructions' or the model's.
    common: list[str] = field(default_factory=list)
    own: list[str] = field(default_factory=list)
    is_request_changed: bool = False


class Comparison:
    """The differences between two sets of cassettes, each given as its takes by its name."""

    def __init__(self, old: dict[str, list[Take]], new: dict[str, list[Take]], reader: TakeReader, hide: Hide) -> None:
        self._hide = hide
        self._differences: list[_Difference] = []
        self._removed = {name: len(old[name]) for name in sorted(old.keys() - new.keys())}
        for name in sorted(new):
            before = [reader.read(take, number) for number, take in enumerate(old.get(name, []), start=1)]
            after = [reader.read(take, number) for number, take in enumerate(new[name], start=1)]
            describer = _Describer(name, hide)
            self._differences += filter(None, map(describer.difference, pair_takes(before, after)))
        counts = Counter(line for each in self._differences for line in dict.fromkeys(each.common))
        self._shared = {line: count for line, count in counts.items() if count > 1}

    def __bool__(self) -> bool:
        return bool(self._differences or self._removed)

    def text(self) -> str:
        """A few changes within one cassette are listed by their files, and any others a line to a take."""
        is_small = len(self._differences) <= _MOST_NAMED_FILES and not self._removed
        if is_small and all(each.cassette == "" for each in self._differences):
            sections = [*self._shared_sections(), *self._file_sections()]
            notes = []
        else:
            sections = [*self._shared_sections(), *self._cassette_sections()]
            notes = [self._summary()]
        return "\n".join(["\n  ".join([heading, *lines]) for heading, lines in sections] + notes) or _SAME

    def markdown(self) -> str:
        """All that a user or a model wrote is inside code spans."""
        lines = ["### Playhead: recordings", "", self._summary() if self else _SAME, ""]
        for heading, items in self._shared_sections():
            lines += [f"- **{heading}**", *(f"  - {code_span(item)}" for item in items)]
        for heading, items in self._cassette_sections():
            lines += [f"- **{code_span(heading)}**", *(f"  - {code_span(item)}" for item in items)]
        size = 0
        for count, line in enumerate(lines):
            size += len(line) + 1
            if size > _LONGEST_MARKDOWN:
                rest = f"And {counted(len(lines) - count, 'more line')}. Leave out `--markdown` to see them all."
                return "\n".join([*lines[:count], "", rest])
        return "\n".join(lines).rstrip()

    def _summary(self) -> str:
        pairs = [each.pair for each in self._differences]
        added = sum(pair.old is None for pair in pairs)
        removed = sum(pair.new is None for pair in pairs)
        changed = counted(len(pairs) - added - removed, "take")
        cassettes = counted(len({each.cassette for each in self._differences}) + len(self._removed), "cassette")
        removed += sum(self._removed.values())
        summary = f"{changed} changed, {added} added and {removed} removed in {cassettes}."
        kept = sum(pair.is_old_kept for pair in pairs)
        return f"{summary} The old version of {counted(kept, 'take')} is still there." if kept else summary

    def _shared_sections(self) -> Iterator[tuple[str, list[str]]]:
        """The shared changes, under how many takes have them."""
        for count in sorted(set(self._shared.values()), reverse=True):
            yield f"changed in {count} takes", [line for line in self._shared if self._shared[line] == count]

    def _lines(self, difference: _Difference) -> list[str]:
        return [line for line in difference.common if line not in self._shared] + difference.own

    def _file_sections(self) -> Iterator[tuple[str, list[str]]]:
        for each in self._differences:
            files = " -> ".join(self._hide(display_path(side.take.file)) for side in each.pair[:2] if side)
            if each.pair.old is None or each.pair.new is None:
                yield f"{'removed' if each.pair.old else 'added'}: {files}", []
            elif lines := self._lines(each):
                yield f"{'prompt' if each.is_request_changed else 'reply'} changed: {files}", lines

    def _cassette_sections(self) -> Iterator[tuple[str, list[str]]]:
        sections: dict[str, list[str]] = {}
        for each in self._differences:
            side = each.pair.new or each.pair.old
            if side and (lines := self._lines(each)):
                sections.setdefault(each.cassette, []).extend(f"take {side.number} {line}" for line in lines)
        for name, count in self._removed.items():
            sections[name] = [f"removed, with {counted(count, 'take')}"]
        return ((self._hide(name) if name not in ("", ".") else "takes", lines) for name, lines in sections.items())


class _Describer:
    """Describes one cassette's pairs in order. A turn that it has shown is left out when a later request repeats it."""

    def __init__(self, cassette: str, hide: Hide) -> None:
        self._cassette = cassette
        self._hide = hide
        self._shown_old: set[str] = set()
        self._shown_new: set[str] = set()

    def difference(self, pair: Pair) -> _Difference | None:
        old, new, _ = pair
        if old and new and (difference := self._changed(pair, old, new)):
            return difference
        if new and (old is None or pair.is_old_kept):
            return _Difference(self._cassette, Pair(None, new), own=[f"added: {self._whole(new, self._shown_new)}"])
        if old and new is None:
            return _Difference(self._cassette, pair, own=[f"removed: {self._whole(old, self._shown_old)}"])
        return None

    def _changed(self, pair: Pair, old: ComparableTake, new: ComparableTake) -> _Difference | None:
        difference = _Difference(self._cassette, pair)
        for name in {**old.fields, **new.fields}:
            values = old.fields.get(name, ABSENT), new.fields.get(name, ABSENT)
            difference.common += self._describe(name.removeprefix("body."), *values)
        difference.is_request_changed = bool(difference.common)
        for before, after in _differing_turns(old.turns, new.turns):
            difference.is_request_changed = True
            difference.common += self._turn_lines(before, after)
        difference.common += self._describe("reply's model", old.reply.get("model"), new.reply.get("model"))
        difference.own += self._describe("status", old.reply["status"], new.reply["status"])
        reply = self._describe("reply", old.reply["reply"], new.reply["reply"], one_line=True)
        if reply:
            self._shown_old.update(old.parts)
            self._shown_new.update(new.parts)
        # A reply that differs mostly has another finish and other counts too, which would say nothing more.
        difference.own += reply or self._describe("finish", old.reply.get("finish"), new.reply.get("finish"))
        if old.digest == new.digest and not difference.own:
            difference.own += self._describe("tokens", old.tokens, new.tokens)
        return difference if difference.is_request_changed or difference.common or difference.own else None

    def _turn_lines(self, old: ComparableTurn | None, new: ComparableTurn | None) -> list[str]:
        old_parts = old.parts if old else ()
        new_parts = new.parts if new else ()
        if self._shown_old.issuperset(old_parts) and self._shown_new.issuperset(new_parts):
            return []
        # Instructions are described for every take, so that the count of those that share a change is right.
        if any(turn and turn.speaker != "system" for turn in (old, new)):
            self._shown_old.update(old_parts)
            self._shown_new.update(new_parts)
        if old and new:
            return self._describe(new.path, old.value, new.value)
        sides = (("removed", old), ("added", new))
        return [f"{turn.path} {verb}: {self._said(turn.speaker, turn.text)}" for verb, turn in sides if turn]

    def _whole(self, each: ComparableTake, shown: set[str]) -> str:
        """A take that has no partner, as its newest turn and its reply."""
        shown.update(each.parts)
        for turn in reversed(each.turns):
            if turn.speaker in ("model", "system"):
                break
            shown.update(turn.parts)
        asked = self._said(each.turns[-1].speaker, each.turns[-1].text) if each.turns else self._hide(each.route)
        reply = each.reply["reply"]
        return f"{asked} -> {self._said('reply', reply if isinstance(reply, str) else jsonio.dumps_text(reply))}"

    def _said(self, speaker: str, text: str) -> str:
        return f"{speaker}: {shortened(self._hide(text))}"

    def _describe(self, path: str, old: Json, new: Json, *, one_line: bool = False) -> list[str]:
        return describe_fully(old, new, path, self._hide, one_line=one_line)


def _differing_turns(
    old: list[ComparableTurn], new: list[ComparableTurn]
) -> Iterator[tuple[ComparableTurn | None, ComparableTurn | None]]:
    """Where two histories differ, each speaker's old turns beside that speaker's new ones."""
    matcher = SequenceMatcher(None, [turn.parts for turn in old], [turn.parts for turn in new], autojunk=False)
    for operation, old_from, old_to, new_from, new_to in matcher.get_opcodes():
        if operation == "equal":
            continue
        before = old[old_from:old_to]
        after = new[new_from:new_to]
        for speaker in dict.fromkeys(turn.speaker for turn in after + before):
            yield from zip_longest(*([turn for turn in side if turn.speaker == speaker] for side in (before, after)))
