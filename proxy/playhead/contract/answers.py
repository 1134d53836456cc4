"""A support agent's reply, taken apart: what it says, what it cites, and whether it hands off to a person."""

import re
from dataclasses import dataclass

from playhead import jsonio
from playhead.jsonio import Json
from playhead.patterns import Pattern
from playhead.settings.tables import ReplyTable
from playhead.words import folded, yes_or_no

_SOURCE_NAMES = ("source", "id", "name", "title", "file", "path", "url")


@dataclass(frozen=True, slots=True)
class AgentAnswer:
    text: str
    sources: tuple[str, ...] = ()
    # None when nothing in the reply could mark one.
    handoff: bool | None = None


class AnswerReader:
    def __init__(self, table: ReplyTable, location: str) -> None:
        self._table = table
        self._citation = Pattern(table.citation, f"{location}.citation") if table.citation else None
        phrases = [table.handoff_phrase] if isinstance(table.handoff_phrase, str) else table.handoff_phrase
        self._phrases = [phrase for phrase in map(folded, phrases) if phrase]

    def read(self, written: str, value: Json) -> AgentAnswer:
        """The parts of a reply. `value` is its JSON, if any. Without an answer field, all of it is the answer."""
        table = self._table
        answer, listed, mark = (jsonio.field_at(value, name) for name in (table.answer, table.sources, table.handoff))
        text = answer if isinstance(answer, str) else written
        sources = list(map(_source_name, listed if isinstance(listed, list) else [listed]))
        if self._citation:
            sources += [text[start:end] for start, end in self._citation.spans(text, 1)]
        handoff = None if mark is jsonio.ABSENT else _marks_handoff(mark)
        if self._phrases:
            handoff = handoff or any(f" {phrase} " in f" {folded(text)} " for phrase in self._phrases)
        return AgentAnswer(text, tuple(dict.fromkeys(filter(None, map(str.strip, sources)))), handoff)

    def without_citations(self, text: str) -> str:
        return re.sub(r" +([.,])", r"\1", self._citation.replace(text, "")) if self._citation else text


def _marks_handoff(mark: Json) -> bool:
    """Whether the hand-off field asks for one. Any value but an empty one or a no does, such as a team's name."""
    text = str(mark).strip().lower()
    return bool(mark) and text not in ("", "none", "null") and yes_or_no(text) is not False


def _source_name(source: Json) -> str:
    if isinstance(source, dict):
        source = next((source[name] for name in _SOURCE_NAMES if source.get(name)), jsonio.dumps_text(source))
    return "" if source is None or source is jsonio.ABSENT else str(source)
