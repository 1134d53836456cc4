"""The layout of the takes that Playhead writes, which lets it write and read them without all of YAML's cost.

Most of a take is its request's JSON, in one literal block. libyaml is slow over a long text, so that block is put in
and taken out as bytes. What lies around it is YAML, and the parts that most takes share are parsed once.
"""

import json
import re
from functools import lru_cache
from typing import Any, NamedTuple

from playhead import jsonio
from playhead.cassette import yamlio
from playhead.wire.conversation import Conversation, Turn, separated

# A YAML block cannot hold these, so request JSON spells them as escapes.
_NOT_FOR_A_BLOCK = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff\U00010000-\U0010ffff]")
# How a line of a request's body starts, at each depth.
_BODY_LINE = b"\n      "
_FIELD_LINE = _BODY_LINE + b"  "
_ITEM_LINE = _FIELD_LINE + b"  "
_OPENING = b"version: 1\ninteractions:\n- request:\n"
_BEFORE_BLOCK = b"\n    body: |" + _BODY_LINE
_AFTER_BLOCK = b"\n  response:\n"
_REPLY_BODY = b"\n    body:\n"
_LONGEST_HEAD = 4096


class SplitTake(NamedTuple):
    """A file's one interaction as data, without its request's body."""

    interaction: dict[str, Any]
    # None if it is the body that was expected.
    body: bytes | None


def split_take(content: bytes, expected: Conversation | None) -> SplitTake | None:
    """The parts of a file in our own layout, or None for one that must be read as any YAML is."""
    head_end = content.find(_BEFORE_BLOCK, 0, _LONGEST_HEAD)
    block_end = content.rfind(_AFTER_BLOCK)
    reply_start = block_end + len(_AFTER_BLOCK)
    reply_body = content.find(_REPLY_BODY, reply_start, reply_start + _LONGEST_HEAD)
    if not (content.startswith(_OPENING) and 0 < head_end < block_end < reply_body):
        return None
    try:
        request = _shared_part(content[len(_OPENING) : head_end + 1])
        response = _shared_part(content[reply_start : reply_body + 1]) | yamlio.load(content[reply_body + 1 :])
    except (ValueError, TypeError):
        return None
    if "playhead" not in response:
        return None
    interaction = {"request": request, "response": response}
    block_start = head_end + len(_BEFORE_BLOCK)
    if expected and expected.is_object:
        block = b"".join(indented_pieces(expected))
        if len(block) == block_end - block_start and content.startswith(block, block_start):
            return SplitTake(interaction, None)
    block = content[block_start:block_end]
    body = block.replace(_BODY_LINE, b"\n")
    is_one_block = len(block) - len(body) == body.count(b"\n") * (len(_BODY_LINE) - 1) and b"\r" not in body
    return SplitTake(interaction, body + b"\n") if is_one_block and body.startswith(b"{") else None


def indented_pieces(conversation: Conversation) -> list[bytes]:
    """A request's JSON as lines of a YAML block."""
    turns = conversation.map("indented", None, _indented_turn)
    pieces = [b"{"]
    for name, value in conversation.by_field(turns).items():
        pieces.append(_field_opening(name, is_first=len(pieces) == 1))
        if isinstance(value, list):
            pieces += [b"[", _ITEM_LINE, *separated(value, b"," + _ITEM_LINE), _FIELD_LINE, b"]"] if value else [b"[]"]
        else:
            pieces.append(
                value.replace(_ITEM_LINE, _FIELD_LINE) if name in conversation.reader.history_fields else value
            )
    pieces += [_BODY_LINE, b"}"]
    return pieces


def _indented_turn(turn: Turn) -> bytes:
    line = _ITEM_LINE if turn.field in turn.reader.history_fields else _FIELD_LINE
    return indented(turn.data).encode().replace(b"\n", line)


def indented(data: bytes) -> str:
    text = jsonio.dumps_text(jsonio.loads(data), indent=True)
    is_plain = text.isascii() and "\x7f" not in text
    return text if is_plain else _NOT_FOR_A_BLOCK.sub(lambda match: json.dumps(match[0])[1:-1], text)


@lru_cache(maxsize=256)
def _field_opening(name: str | None, *, is_first: bool) -> bytes:
    return (b"" if is_first else b",") + _FIELD_LINE + indented(jsonio.dumps(name)).encode() + b": "


@lru_cache(maxsize=256)
def _shared_part(content: bytes) -> dict[str, Any]:
    """Nobody may change the result."""
    part = yamlio.load(content)
    if not isinstance(part, dict) or "body" in part:
        raise ValueError("it is not a part of a take")
    return part
