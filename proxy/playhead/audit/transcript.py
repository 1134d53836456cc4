"""A conversation as the one text that the log's `prompt` column holds."""

import re
from collections.abc import Iterable

from playhead.wire.conversation import Conversation
from playhead.wire.model import Message

_OPENING = r"(system|developer|user|assistant|tool): "
_FALSE_OPENING = re.compile(rf"\n\n(?={_OPENING})")
_QUESTION_LABEL = re.compile(r"(?im)^[^\w\n]{0,8}(?:customer |user )?question ?:")


def transcript(messages: Iterable[Message]) -> str:
    """The messages as one text. A space goes before what looks like a speaker, so nobody can speak for another."""
    return join_transcripts(f"{role}: " + _FALSE_OPENING.sub("\n\n ", text) for role, text in messages)


def transcript_of(conversation: Conversation) -> str:
    return join_transcripts(conversation.map("transcript", None, lambda turn: transcript(turn.messages)))


def join_transcripts(texts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, texts))


def messages_in(text: str | None) -> list[Message]:
    lead, *parts = re.split(rf"(?:\A|\n\n){_OPENING}", text or "")
    messages = list(map(Message, parts[::2], parts[1::2]))
    return [Message("request", lead), *messages] if lead else messages


def question_in(messages: list[Message]) -> str:
    """What the user said last. An app may put articles before it, and then labels it `Question:`."""
    said = next((message.text for message in reversed(messages) if message.role == "user"), "")
    *before, question = _QUESTION_LABEL.split(said)
    return (question.strip() or said) if before else said
