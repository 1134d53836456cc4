"""Reading cassette files: our own takes, and every layout that vcrpy and its plug-ins have written."""

import base64
import os
import zlib
from io import FileIO
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playhead import jsonio
from playhead.cassette import yamlio
from playhead.cassette.layout import split_take
from playhead.cassette.take import Response, StoredRequest, Take
from playhead.cassette.vcrpy.compression import GZIP_MAGIC, decoded_body, inflate_file
from playhead.errors import PlayheadError
from playhead.wire.conversation import Conversation

FORMAT = 1
MAX_FILE_BYTES = 512 * 2**20
SUFFIXES = (".yaml", ".yml", ".json", ".gz")
_GZIP_IN_BASE64 = b"H4sI"
_LFS_POINTER = b"version https://git-lfs"
_RESTORE = "Restore it from git, or delete it and record again."
# Optional texts under `playhead`, and the field of `Take` for each.
_NOTES = {"token_name": "token_name", "recorded_at": "recorded_at", "exchange": "exchange_id", "case": "case"}
_MALFORMED = (KeyError, ValueError, TypeError, OverflowError, zlib.error)


class DamagedFileError(PlayheadError):
    def __init__(self, file: Path, problem: str, cure: str = _RESTORE, number: int | None = None) -> None:
        super().__init__(f"{file}{f', take {number},' if number else ''} cannot be replayed: {problem}. {cure}")
        self.file = file


class NewerFormatError(DamagedFileError):
    """Not damage, so it is never recorded over."""


def load_takes(
    file: Path, damaged: list[DamagedFileError] | None = None, expected: Conversation | None = None
) -> list[Take]:
    """Raises FileNotFoundError or DamagedFileError. With a list to note it in, a bad take spares its neighbours.

    A take whose request's body is the `expected` one gets that very conversation, with all that is known of it.
    """
    try:
        content = _read(file)
        split = split_take(content, expected)
        interactions = [split.interaction] if split else _interactions(_parse(content))
    except (FileNotFoundError, NotADirectoryError):
        raise FileNotFoundError(file) from None
    except OSError as error:
        raise DamagedFileError(file, str(error.strerror), "Check its permissions.") from None
    except _MALFORMED as error:
        raise DamagedFileError(file, _problem(error)) from None
    takes = []
    for number, interaction in enumerate(interactions, start=1):
        try:
            takes.append(_take(_mapping(interaction, "interaction"), file, number - 1))
        except _MALFORMED as error:
            damage = DamagedFileError(file, _problem(error), number=number if len(interactions) > 1 else None)
            if damaged is None:
                raise damage from None
            damaged.append(damage)
    if split and takes:
        request = takes[0].request
        request.body = split.body or b""
        if expected and split.body is None:
            request.body = expected.body
            request.conversation = expected
    return takes


def _problem(error: Exception) -> str:
    return f"it has no {error}" if isinstance(error, KeyError) else str(error)


def _read(file: Path) -> bytes:
    with FileIO(file) as opened:
        if os.fstat(opened.fileno()).st_size > MAX_FILE_BYTES:
            raise DamagedFileError(file, f"it is larger than {MAX_FILE_BYTES >> 20} MiB", "Split it.")
        content = opened.readall()
    if content.startswith(_LFS_POINTER):
        raise DamagedFileError(file, "it is a Git LFS pointer", "Run `git lfs pull`.")
    return content


def _parse(content: bytes) -> Any:
    if content.startswith(_GZIP_IN_BASE64):
        content = base64.b64decode(content)
    if content.startswith(GZIP_MAGIC):
        content = inflate_file(content)
    return jsonio.loads(content) if content.lstrip(b"\xef\xbb\xbf \t\r\n")[:1] == b"{" else yamlio.load(content)


def _interactions(data: Any) -> list[Any]:
    if isinstance(data, dict) and "requests" in data:
        pairs = zip(data["requests"], data["responses"], strict=True)
        return [{"request": request, "response": response} for request, response in pairs]
    # Betamax and Ruby's VCR say `http_interactions`. Before 1.0, vcrpy wrote the bare list.
    interactions = data.get("interactions", data.get("http_interactions")) if isinstance(data, dict) else data
    if not isinstance(interactions, list):
        raise ValueError("it has no list of `interactions`")
    return interactions


def _take(interaction: dict[str, Any], file: Path, number: int) -> Take:
    request, response = (_mapping(interaction[side], side) for side in ("request", "response"))
    ours = _mapping(response.get("playhead", {}), "playhead")
    if ours and int(ours["format"]) > FORMAT:
        raise NewerFormatError(file, f"it is in format {ours['format']}, from a newer release", "Upgrade Playhead.")
    # Before 1.0, vcrpy kept the address in pieces.
    uri = (
        "{protocol}://{host}{path}".format(**request) if "host" in request and "uri" not in request else request["uri"]
    )
    url = urlsplit(_text(uri))
    stored = StoredRequest(
        method=_text(request["method"]).upper(),
        url=f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path}" if url.netloc else "",
        query=url.query,
        headers=_headers(request.get("headers")),
        body=_body(request, as_sent=bool(ours)),
        upstream=_text(ours["upstream"]) if ours else None,
        path=_text(ours["path"]) if ours else url.path,
        is_reordered="parsed_body" in request or isinstance(_stored_body(request), dict),
    )
    status = response["status_code"] if "status_code" in response else response["status"]
    status = int(status["code"] if isinstance(status, dict) else status)
    if not 100 <= status <= 599:
        raise ValueError(f"{status} is not an HTTP status")
    timing = [(int(ms), int(size)) for ms, size in (mark.split(":") for mark in str(ours.get("timing", "")).split())]
    reply = Response(
        status, _headers(response.get("headers")), _body(response, as_sent=bool(ours)), timing, ours.get("cut") is True
    )
    sample, place, order = (int(ours.get(name, 0)) for name in ("sample", "place", "order"))
    notes = {field: _text(ours[name]) for name, field in _NOTES.items() if name in ours}
    return Take(stored, reply, sample, place, order, file, number=number, **notes)


def _body(message: dict[str, Any], as_sent: bool) -> bytes:
    body = _stored_body(message)
    if not isinstance(body, bytes):
        body = b"" if body is None else jsonio.encode(body) if isinstance(body, str) else jsonio.dumps(body)
    return body if as_sent else decoded_body(body, _headers(message.get("headers")))


def _stored_body(message: dict[str, Any]) -> Any:
    """Bytes, text, or the data that the body's JSON held."""
    if "parsed_body" in message:
        return message["parsed_body"]
    body = message.get("body", message.get("content"))
    if isinstance(body, dict) and body.keys() <= {"string", "base64_string", "encoding"}:
        body = base64.b64decode(body["base64_string"]) if body.get("base64_string") else body.get("string", body)
    if isinstance(body, list) and body and all(isinstance(chunk, bytes) for chunk in body):
        return b"".join(body)
    return body


def _headers(headers: Any) -> dict[str, str]:
    pairs = headers.items() if isinstance(headers, dict) else headers or ()
    values = ((name, value if isinstance(value, list) else [value]) for name, value in pairs)
    return {_text(name).lower(): " ".join(", ".join(map(_text, value)).split()) for name, value in values}


def _mapping(value: Any, name: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"`{name}` is not a mapping")
    return value


def _text(value: Any) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else jsonio.printable(str(value))
