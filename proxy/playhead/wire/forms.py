"""Bodies that are not JSON: multipart forms, text and bytes."""

import hashlib
import re

from playhead.jsonio import Object

_BOUNDARY = re.compile(rb"\s*(--[\w'()+,./:=?-]{1,72})\r?\n(?i:content-)")
_DIGEST = re.compile(r"<\d+ bytes, sha256 \w+>")


def form_fields(body: bytes) -> Object | None:
    """A multipart body by its fields. The boundary is read off the body, since recorders drop or redact the header."""
    if not (opening := _BOUNDARY.match(body)):
        return None
    fields: Object = {}
    for part in body.split(opening[1])[1:-1]:
        head, *content = re.split(rb"\r?\n\r?\n", part.lstrip(b"\r\n"), maxsplit=1)
        headers = head.decode(errors="replace")
        name, filename = (re.search(rf'\b{word}=("[^"]*"|[^;\s]*)', headers) for word in ("name", "filename"))
        entry = {"content": text_or_digest(b"".join(content).removesuffix(b"\n").removesuffix(b"\r"))}
        if filename:
            kind = re.search(r"(?im)^content-type:\s*(\S+)", headers)
            entry |= {"filename": filename[1].strip('"'), "type": kind[1] if kind else ""}
        fields.setdefault(name[1].strip('"') if name else "", []).append(entry)
    return fields


def texts_in(body: bytes) -> list[str]:
    """The body, or each field of a form, if it is text."""
    fields = form_fields(body)
    contents = [entry["content"] for entries in fields.values() for entry in entries] if fields else None
    return [text for text in contents or [text_or_digest(body)] if not _DIGEST.fullmatch(text)]


def text_or_digest(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return f"<{len(data)} bytes, sha256 {hashlib.sha256(data).hexdigest()}>"
