"""A conversation as the one text that the log's `prompt` column holds."""

import re

from playhead.wire.model import Message

_OPENING = r"(system|developer|user|assistant|tool): "
_FALSE_OPENING = re.compile(rf"\n\n(?={_OPENING})")


def transcript(turns: list[Message]) -> str:
    """A space goes before text that looks like the start of a turn, so nobody can put words in another's mouth."""
    return "\n\n".join(f"{turn.role}: " + _FALSE_OPENING.sub("\n\n ", turn.text) for turn in turns)


def turns_in(text: str | None) -> list[Message]:
    lead, *parts = re.split(rf"(?:\A|\n\n){_OPENING}", text or "")
    turns = list(map(Message, parts[::2], parts[1::2]))
    return [Message("request", lead), *turns] if lead else turns


def preamble_in(text: str | None) -> str:
    """The text before the last user turn, exactly as it stands."""
    return (text or "").rpartition("\n\nuser: ")[0]


def question_in(turns: list[Message]) -> str:
    return next((turn.text for turn in reversed(turns) if turn.role == "user"), "")
