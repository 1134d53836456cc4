"""Takes in vcrpy's layout. Our additions go under `response.playhead`, the one place that vcrpy leaves alone."""

import json
import re
from http import HTTPStatus

from playhead import jsonio
from playhead.cassette import yamlio
from playhead.cassette.loading import FORMAT
from playhead.cassette.take import Take
from playhead.jsonio import Object

# libyaml gives up block style for a text that holds any of these, so request JSON spells them as escapes.
_NOT_FOR_A_BLOCK = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff\U00010000-\U0010ffff]")
_PHRASES = {status.value: status.phrase for status in HTTPStatus}


def dump_takes(takes: list[Take]) -> bytes:
    return yamlio.dump({"version": 1, "interactions": [interaction(take) for take in takes]})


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
            "body": _readable(request.body) if request.body else None,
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
    return additions | ({"cut": True} if take.response.cut else {})


def _listed(headers: dict[str, str]) -> dict[str, list[str]]:
    return {name.title(): [jsonio.printable(value)] for name, value in headers.items()}


def _readable(body: bytes) -> str | bytes:
    try:
        indented = jsonio.dumps_text(jsonio.loads(body), indent=True)
    except ValueError:
        return _text_or_bytes(body)
    return _NOT_FOR_A_BLOCK.sub(lambda match: json.dumps(match[0])[1:-1], indented) + "\n"


def _text_or_bytes(body: bytes) -> str | bytes:
    try:
        return body.decode()
    except UnicodeDecodeError:
        return body
