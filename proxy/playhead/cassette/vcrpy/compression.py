"""Compressed files and bodies.

Recorders keep `Content-Encoding` over decoded bodies and drop it from compressed ones, so the bytes decide.
"""

import re
import zlib
from collections.abc import Callable

MAX_INFLATED_BYTES = 128 * 2**20
GZIP_MAGIC = b"\x1f\x8b"
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32
_OPENING = re.compile(rb'\s*(?:[{\[]\s*["{\]}]|data:|event:|: )')


def inflate_file(content: bytes) -> bytes:
    inflater = zlib.decompressobj(_GZIP_OR_ZLIB)
    inflated = _within_limit(inflater.decompress(content, MAX_INFLATED_BYTES))
    if not inflater.eof:
        raise ValueError("its compressed data is cut short")
    return inflated


def decoded_body(body: bytes, headers: dict[str, str]) -> bytes:
    """The body as the app saw it. A stream that its client left early has no trailer, and still counts."""
    if _is_text(body) or re.search("zip|zstd", headers.get("content-type", "")):
        return body
    if body.startswith((GZIP_MAGIC, _ZSTD_MAGIC)):
        if (inflated := _attempt(_zlib if body.startswith(GZIP_MAGIC) else _zstd, body)) is None:
            raise ValueError("a compressed body is corrupt")
        return inflated
    # These have no magic number, so the proof is that JSON or events come out, or any text if a header agrees.
    for codec in (_zlib, _brotli, _raw_deflate):
        text = _attempt(codec, body)
        if text and _is_text(text) and ("content-encoding" in headers or _OPENING.match(text)):
            return text
    return body


def _attempt(codec: Callable[[bytes], bytes], data: bytes) -> bytes | None:
    try:
        inflated = codec(data)
    except Exception:  # each codec has its own error class
        return None
    return _within_limit(inflated)


def _zlib(data: bytes) -> bytes:
    return zlib.decompressobj(_GZIP_OR_ZLIB).decompress(data, MAX_INFLATED_BYTES)


def _raw_deflate(data: bytes) -> bytes:
    return zlib.decompressobj(-zlib.MAX_WBITS).decompress(data, MAX_INFLATED_BYTES)


def _brotli(data: bytes) -> bytes:
    import brotli  # type: ignore[import-untyped]

    return bytes(brotli.Decompressor().process(data, output_buffer_limit=MAX_INFLATED_BYTES))


def _zstd(data: bytes) -> bytes:
    # aiohttp knows where this version of Python keeps zstd.
    from aiohttp.compression_utils import ZSTDDecompressor

    return ZSTDDecompressor().decompress_sync(data, MAX_INFLATED_BYTES)


def _within_limit(inflated: bytes) -> bytes:
    if len(inflated) >= MAX_INFLATED_BYTES:
        raise ValueError(f"its compressed data expands past {MAX_INFLATED_BYTES >> 20} MiB")
    return inflated


def _is_text(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return not re.search(rb"[\x00-\x08]", data[:16])
