"""Takes in vcrpy's layout. Our additions go under `response.playhead`, the one place that vcrpy leaves alone."""

import os
from http import HTTPStatus

from playhead import jsonio
from playhead.cassette import yamlio
from playhead.cassette.layout import indented, indented_pieces
from playhead.cassette.loading import FORMAT
from playhead.cassette.take import Take
from playhead.jsonio import Object
from playhead.wire.conversation import Conversation

_JSON_MARK = f"json-{os.urandom(16).hex()}"
_PHRASES = {status.value: status.phrase for status in HTTPStatus}


def dump_takes(takes: list[Take]) -> bytes:
    """A cassette file. libyaml writes a mark where each request's JSON then goes."""
    document = yamlio.dump({"version": 1, "interactions": [interaction(take) for take in takes]})
    first, *after_each = document.split(_JSON_MARK.encode())
    bodies = [take.request.conversation for take in takes if take.request.conversation.is_object]
    pieces = [first]
    for body, after in zip(bodies, after_each, strict=True):
        pieces += [*indented_pieces(body), after]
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
        return indented(conversation.body) + "\n"
    except ValueError:
        return _text_or_bytes(conversation.body)


def _text_or_bytes(body: bytes) -> str | bytes:
    try:
        return body.decode()
    except UnicodeDecodeError:
        return body
