"""Takes in vcrpy's layout. Our additions go under `response.playhead`, the one place that vcrpy leaves alone."""

import json
import os
import re
from http import HTTPStatus

from playhead import jsonio
from playhead.cassette import yamlio
from playhead.cassette.loading import FORMAT
from playhead.cassette.take import Take
from playhead.jsonio import Object
from playhead.wire.conversation import Conversation, separated

# A YAML block cannot hold these, so request JSON spells them as escapes.
_NOT_FOR_A_BLOCK = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff\U00010000-\U0010ffff]")
_JSON_MARK = f"json-{os.urandom(16).hex()}"
# How a line of a request's body starts, at each depth.
_BODY_LINE = b"\n      "
_FIELD_LINE = _BODY_LINE + b"  "
_ITEM_LINE = _FIELD_LINE + b"  "
_PHRASES = {status.value: status.phrase for status in HTTPStatus}


def dump_takes(takes: list[Take]) -> bytes:
    """A cassette file. libyaml is slow over a long text, so it writes a mark where each request's JSON then goes."""
    document = yamlio.dump({"version": 1, "interactions": [interaction(take) for take in takes]})
    first, *after_each = document.split(_JSON_MARK.encode())
    bodies = [take.request.conversation for take in takes if take.request.conversation.is_object]
    pieces = [first]
    for body, after in zip(bodies, after_each, strict=True):
        pieces += [*_indented_pieces(body), after]
    return b"".join(pieces)


def interaction(take: Take) -> Object:
    request, response = take.request, take.response
    reply = {
        "status": {"code": response.status, "message": _PHRASES.get(response.status, "Unknown")},
        "headers": _listed(response.headers),
        "body": {"string": _text_or_bytes(response.body)},
    }
    return {
        "request": {
            "method": request.method,
            "uri": f"{request.url}?{request.query}" if request.query else request.url,
            "headers": _listed(request.headers),
            "body": _readable(request.conversation) if request.body else None,
        },
        "response": reply if take.is_foreign else reply | {"playhead": _additions(take)},
    }


def _additions(take: Take) -> Object:
    additions = {
        "format": FORMAT,
        "upstream": take.request.upstream,
        "path": take.request.path,
        "sample": take.sample,
        "place": take.place,
        "order": take.order,
        "timing": " ".join(f"{ms}:{size}" for ms, size in take.response.timing),
    }
    optional = {
        "cut": take.response.cut,
        "recorded_at": take.recorded_at,
        "exchange": take.exchange_id,
        "case": take.case,
        "token_name": take.token_name,
    }
    return additions | {name: value for name, value in optional.items() if value}


def _listed(headers: dict[str, str]) -> dict[str, list[str]]:
    return {name.title(): [jsonio.printable(value)] for name, value in headers.items()}


def _readable(conversation: Conversation) -> str | bytes:
    if conversation.is_object:
        return f"{_JSON_MARK}\n"
    try:
        return _indented(conversation.body) + "\n"
    except ValueError:
        return _text_or_bytes(conversation.body)


def _indented_pieces(conversation: Conversation) -> list[bytes]:
    """A request's JSON as lines of a YAML block. Each turn is indented as an item of a list."""
    turns = conversation.map("indented", None, lambda turn: _indented(turn.data).encode().replace(b"\n", _ITEM_LINE))
    pieces = [b"{"]
    for number, (name, value) in enumerate(conversation.by_field(turns).items()):
        pieces += [b"," if number else b"", _FIELD_LINE, _indented(jsonio.dumps(name)).encode(), b": "]
        if isinstance(value, bytes):
            pieces.append(value.replace(_ITEM_LINE, _FIELD_LINE))
        else:
            pieces += [b"[", _ITEM_LINE, *separated(value, b"," + _ITEM_LINE), _FIELD_LINE, b"]"] if value else [b"[]"]
    return [*pieces, _BODY_LINE, b"}"]


def _indented(data: bytes) -> str:
    text = jsonio.dumps_text(jsonio.loads(data), indent=True)
    return _NOT_FOR_A_BLOCK.sub(lambda match: json.dumps(match[0])[1:-1], text)


def _text_or_bytes(body: bytes) -> str | bytes:
    try:
        return body.decode()
    except UnicodeDecodeError:
        return body
