"""Reading cassette files: our own takes, and every layout that vcrpy and its plug-ins have written."""

import zlib
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playhead import jsonio
from playhead.cassette import yamlio
from playhead.cassette.take import Response, StoredRequest, Take
from playhead.errors import PlayheadError

FORMAT = 1
MAX_FILE_BYTES = 512 * 2**20
MAX_INFLATED_BYTES = 128 * 2**20
SUFFIXES = (".yaml", ".yml", ".json", ".gz")
_GZIP_MAGIC = b"\x1f\x8b"


class DamagedFileError(PlayheadError):
    def __init__(
        self, file: Path, problem: str, cure: str = "Restore it from git, or delete it and record again."
    ) -> None:
        super().__init__(f"{file} cannot be replayed: {problem}. {cure}")
        self.file = file


class NewerFormatError(DamagedFileError):
    """Not damage, so it is never recorded over."""


def load_takes(file: Path) -> list[Take]:
    """Raises FileNotFoundError or DamagedFileError."""
    try:
        if file.stat().st_size > MAX_FILE_BYTES:
            raise DamagedFileError(file, f"it is larger than {MAX_FILE_BYTES >> 20} MiB", "Split it.")
        content = file.read_bytes()
        content = _inflate(content) if content.startswith(_GZIP_MAGIC) else content
        data = jsonio.loads(content) if content.lstrip()[:1] == b"{" else yamlio.load(content)
        return [
            _take(_mapping(request, "request"), _mapping(response, "response"), file)
            for request, response in _pairs(data)
        ]
    except (FileNotFoundError, NotADirectoryError):
        raise FileNotFoundError(file) from None
    except OSError as error:
        raise DamagedFileError(file, str(error.strerror), "Check its permissions.") from None
    except KeyError as error:
        raise DamagedFileError(file, f"a take has no {error}") from None
    except (ValueError, TypeError, OverflowError, zlib.error) as error:
        raise DamagedFileError(file, str(error)) from None


def _pairs(data: Any) -> list[tuple[Any, Any]]:
    if isinstance(data, dict) and "requests" in data:
        return list(zip(data["requests"], data["responses"], strict=True))
    interactions = data.get("interactions") if isinstance(data, dict) else data
    if not isinstance(interactions, list):
        raise ValueError("it has no list of `interactions`")
    return [(_mapping(item, "interaction")["request"], item["response"]) for item in interactions]


def _take(request: dict[str, Any], response: dict[str, Any], file: Path) -> Take:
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
        url=f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path}",
        query=url.query,
        headers=_headers(request.get("headers")),
        body=_body(request, as_sent=bool(ours)),
        upstream=_text(ours["upstream"]) if ours else None,
        path=_text(ours["path"]) if ours else url.path,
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
    return Take(stored, reply, sample, place, order, file)


def _body(message: dict[str, Any], as_sent: bool) -> bytes:
    if "parsed_body" in message:
        return jsonio.dumps(message["parsed_body"])
    body = message.get("body", message.get("content"))
    if isinstance(body, dict) and "string" in body:
        body = body["string"]
    if isinstance(body, list) and all(isinstance(chunk, bytes) for chunk in body):
        body = b"".join(body)
    if not isinstance(body, bytes):
        body = b"" if body is None else jsonio.encode(body) if isinstance(body, str) else jsonio.dumps(body)
    return body if as_sent else _decoded(body, _headers(message.get("headers")))


def _decoded(body: bytes, headers: dict[str, str]) -> bytes:
    """Recorders keep `Content-Encoding` over decoded bodies and drop it from compressed ones."""
    encoding = headers.get("content-encoding", "")
    if body.startswith(_GZIP_MAGIC) and "gzip" not in headers.get("content-type", ""):
        return _inflate(body)
    if encoding == "deflate" and body[:1] == b"x":
        return _inflate(body)
    if encoding in ("br", "zstd"):
        try:
            body.decode()
        except UnicodeDecodeError:
            return _inflate_with_aiohttp(body, encoding)
    return body


def _inflate(data: bytes) -> bytes:
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
    inflated = inflater.decompress(data, MAX_INFLATED_BYTES)
    if not inflater.eof:
        raise ValueError(f"its compressed data is cut short or expands past {MAX_INFLATED_BYTES >> 20} MiB")
    return inflated


def _inflate_with_aiohttp(data: bytes, encoding: str) -> bytes:
    from aiohttp.compression_utils import BrotliDecompressor, ZSTDDecompressor

    try:
        inflater = BrotliDecompressor() if encoding == "br" else ZSTDDecompressor()
        inflated = inflater.decompress_sync(data, MAX_INFLATED_BYTES)
    except Exception:  # each codec has its own error class
        raise ValueError(f"a body is not valid {encoding}") from None
    if len(inflated) >= MAX_INFLATED_BYTES:
        raise ValueError(f"a body expands past {MAX_INFLATED_BYTES >> 20} MiB")
    return inflated


def _headers(headers: Any) -> dict[str, str]:
    pairs = headers.items() if isinstance(headers, dict) else headers or ()
    values = ((name, value if isinstance(value, list) else [value]) for name, value in pairs)
    return {_text(name).lower(): " ".join(", ".join(map(_text, value)).split()) for name, value in values}


def _mapping(value: Any, name: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"`{name}` is not a mapping")
    return value


def _text(value: Any) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
