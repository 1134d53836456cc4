"""What the first release would have stored for a request, so that its takes still replay.

It replaced secrets by `REDACTED`, under the rules below. They are part of its takes' format, and never change.
"""

import re
from collections.abc import Iterable, Mapping
from urllib.parse import quote, unquote_plus

from playhead import jsonio
from playhead.cassette.take import StoredRequest
from playhead.privacy.secrets import header_secrets, is_secret_parameter
from playhead.privacy.shapes import FIRST_RELEASE_SHAPES

_MARK = b"REDACTED"
_SHORTEST_ECHO = 16
_MOST_ECHOES = 200
_FIELD = re.compile(
    rb'("(?:[\w-]{0,30}?api[-_]?key|x-[\w-]{0,40}(?:key|token|secret)|(?:proxy-)?authorization'
    rb"|(?:authorization|access|refresh|auth|api|session|bearer)_?token"
    rb'|client_?secret|secret_?key|(?:aws_)?secret_?access_?key|password|cookie)"\s*:\s*")((?>[^"\\]++|\\.)++)',
    re.IGNORECASE,
)
_FIELD_ENDINGS = (b'key"', b'authorization"', b'token"', b'secret"', b'password"', b'cookie"')
_SHAPES = [re.compile(shape.encode()) for shape in FIRST_RELEASE_SHAPES]
_URL_SECRET = re.compile(
    rb"(?i)([?&](?:api[-_]?key|key|access_token|sig|"
    rb"x-(?:amz|goog)-(?:signature|credential|security-token))=)[\w%.~+/=-]{16,}"
)
_URL_PASSWORD = re.compile(rb"(://[\w.%+-]{0,64}+:)[\w.%+~!$*=-]{1,200}+(?=@)")


def as_first_release_stored(request: StoredRequest, headers: Mapping[str, str], keys: Iterable[str]) -> StoredRequest:
    """`request` still has its secrets. It came with these headers, and the proxy adds these keys."""
    secrets = [*keys, *header_secrets(headers)]
    kept = []
    for pair in filter(None, request.query.split("&")):
        name, _, value = pair.partition("=")
        if is_secret_parameter(unquote_plus(name)):
            secrets.append(unquote_plus(value))
        else:
            kept.append(pair)
    body = request.body
    lowered = body.lower()
    if any(ending in lowered for ending in _FIELD_ENDINGS):
        secrets += [value.decode(errors="replace").rpartition(" ")[2] for _, value in _FIELD.findall(body)]
        body = _FIELD.sub(rb"\1" + _MARK, body)
    echoes = _echoes(secrets)

    def redact(text: str) -> str:
        return _redacted(jsonio.encode(text), echoes).decode(errors="replace")

    query = redact("&".join(kept))
    body = _redacted(body, echoes)
    return StoredRequest(
        request.method, redact(request.url), query, request.headers, body, request.upstream, redact(request.path)
    )


def _echoes(secrets: list[str]) -> list[bytes]:
    long_ones = [secret for secret in secrets if len(secret) >= _SHORTEST_ECHO][:_MOST_ECHOES]
    spellings = ((each, each.replace("/", r"\/"), quote(jsonio.encode(each), safe="")) for each in long_ones)
    return sorted({jsonio.encode(spelling) for each in spellings for spelling in each}, key=len, reverse=True)


def _redacted(data: bytes, echoes: list[bytes]) -> bytes:
    for echo in echoes:
        data = data.replace(echo, _MARK)
    for shape in _SHAPES:
        data = shape.sub(_MARK, data)
    return _URL_PASSWORD.sub(rb"\1" + _MARK, _URL_SECRET.sub(rb"\1" + _MARK, data))


def with_first_release_fallbacks(body: bytes) -> bytes:
    """A request whose history has fallbacks as the first release wrote them: with one id, and no reasoning."""
    body = re.sub(rb'"msg_playhead[0-9a-f]{20}"', b'"msg_playhead"', body)
    return re.sub(rb', ?"reasoning_content": ?" "', b"", body)
