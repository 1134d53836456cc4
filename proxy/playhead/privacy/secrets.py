"""The one scrubber that stands before every sink."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from urllib.parse import parse_qsl, quote, unquote_plus

from playhead import jsonio

REDACTED = "REDACTED"
# Shorter values are dummies such as `test`, and removing their echoes would spoil ordinary text.
MIN_SECRET_LENGTH = 16

_SECRET_HEADER = re.compile(r"auth|key|token|secret|cookie|password|credential|signature|organi[sz]ation|project")
_ACCOUNT_HEADER = re.compile(r"ratelimit|organi[sz]ation|project|tokens|token-count")
_STAND_IN = re.compile(r"(?i)redacted|filtered|dummy|placeholder|x{6}|\*{4}")
_SECRET_PARAMETER = re.compile(r"(?i)(?:.*[-_])?(?:(?:api)?key|secret|password|credential|sig(?:nature)?)|token|auth")
_SECRET_TOKEN_PARAMETER = re.compile(r"(?i).*(?:access|auth|api|id|refresh|security|session)[-_]?token")
_SECRET_FIELD = re.compile(
    rb'("(?:[\w-]{0,30}?api[-_]?key|x-[\w-]{0,40}(?:key|token|secret)|(?:proxy-)?authorization'
    rb"|(?:authorization|access|refresh|auth|api|session|bearer)_?token"
    rb'|client_?secret|secret_?key|(?:aws_)?secret_?access_?key|password|cookie)"\s*:\s*")(?:[^"\\]++|\\.)++',
    re.IGNORECASE,
)
_FIELD_HINTS = (b'key"', b'authorization"', b'token"', b'secret"', b'password"', b'cookie"')
# Each shape opens with a literal, which `re` finds far faster than an alternation.
_KEY_SHAPES = [
    re.compile(opening + rb"(?:(?<![A-Za-z0-9]" + opening + rb")|(?<=\\[nrt]" + opening + rb"))" + rest)
    for opening, rest in (
        (rb"sk-", rb"(?=[\w-]{0,200}\d)(?=[\w-]{0,200}?[A-Za-z0-9]{16})[\w-]{20,}"),
        (rb"AIza", rb"[\w-]{35}(?![\w+/=-])"),
        (rb"A[KS]IA", rb"[A-Z0-9]{16}(?![\w+/=-])"),
        (rb"gsk_", rb"[A-Za-z0-9]{30,}"),
        (rb"xai-", rb"[A-Za-z0-9]{30,}"),
        (rb"hf_", rb"[A-Za-z0-9]{30,}"),
        (rb"ek_", rb"[a-f0-9]{24,}"),
        (rb"gh[pousr]_", rb"[A-Za-z0-9]{30,}"),
        (rb"github_pat_", rb"\w{30,}"),
        (rb"sk_live_", rb"[A-Za-z0-9]{20,}"),
        (rb"xox[abprs]-", rb"[A-Za-z0-9-]{20,}"),
        (rb"-----BEGIN ", rb"[A-Z ]{0,20}PRIVATE KEY-----(?:[A-Za-z0-9+/= \r\n]|\\{1,2}[nr/]){40,}+"),
        (rb"ya29\.", rb"[\w.-]{30,}"),
        (rb"eyJ", rb"[\w-]{10,2000}+\.eyJ[\w-]{10,}+\.[\w-]{10,}"),
    )
]
# Prose has no word as long as the shortest key, and one pass shows that.
_KEY_CHARACTERS_AS_ONE = bytes(ord("k" if re.match(rb"[\w.-]", bytes([byte])) else " ") for byte in range(256))
_SHORTEST_KEY = b"k" * 20
_URL_PASSWORD = re.compile(rb"(://[\w.%+-]{0,64}+:)[\w.%+~!$*=-]{1,200}+(?=@)")
_URL_SECRET = re.compile(
    rb"(?i)([?&](?:api[-_]?key|key|access_token|sig|"
    rb"x-(?:amz|goog)-(?:signature|credential|security-token))=)[\w%.~+/=-]{16,}"
)


@lru_cache(maxsize=1024)
def is_secret_header(name: str) -> bool:
    return _SECRET_HEADER.search(name) is not None and name not in ("idempotency-key", "x-goog-user-project")


def holds_credential(name: str, value: str) -> bool:
    """Whether another recorder left a real value in a header, and not a mark such as `REDACTED`."""
    is_credential = is_secret_header(name) and not _ACCOUNT_HEADER.search(name)
    return is_credential and _looks_real(value.rpartition(" ")[2] if "cookie" not in name else value)


def _looks_real(value: str) -> bool:
    return len(value) >= MIN_SECRET_LENGTH and not _STAND_IN.search(value)


def is_secret_parameter(name: str) -> bool:
    return bool(_SECRET_PARAMETER.fullmatch(name) or _SECRET_TOKEN_PARAMETER.fullmatch(name))


def secrets_in_fields(body: bytes) -> list[str]:
    """The values of JSON fields that are named like credentials."""
    if not any(hint in body.lower() for hint in _FIELD_HINTS):
        return []
    values = (match[0][len(match[1]) :].decode(errors="replace") for match in _SECRET_FIELD.finditer(body))
    return [value.rpartition(" ")[2] for value in values]


class Scrubber:
    """Removes anything shaped like a key, and every echo of the credentials that it has been shown."""

    def __init__(self, secrets: Iterable[str] = ()) -> None:
        self._echoes: list[bytes] = []
        for secret in secrets:
            self.learn(secret)

    @property
    def echoes(self) -> tuple[bytes, ...]:
        return tuple(self._echoes)

    def learn_headers(self, headers: Mapping[str, str]) -> None:
        for name, value in headers.items():
            if len(value) < MIN_SECRET_LENGTH or not is_secret_header(name):
                continue
            if name == "cookie":
                for cookie in value.split(";"):
                    self.learn(cookie.partition("=")[2].strip())
            else:
                self.learn(value.rpartition(" ")[2])

    def query(self, query: str) -> str:
        """The query without its credentials. They are dropped, so that a replay with no key matches."""
        kept = []
        for pair in query.split("&") if query else ():
            name, _, value = pair.partition("=")
            if is_secret_parameter(unquote_plus(name)):
                self.learn(unquote_plus(value))
            else:
                kept.append(pair)
        return self.text("&".join(kept)) if kept else ""

    def finds_in_query(self, query: str) -> bool:
        return any(is_secret_parameter(name) and _looks_real(value) for name, value in parse_qsl(query))

    def finds_in(self, body: bytes) -> bool:
        values = (match[0][len(match[1]) :].decode(errors="replace") for match in _SECRET_FIELD.finditer(body))
        return self.data(body) != body or any(map(_looks_real, values))

    def fields(self, body: bytes) -> bytes:
        """As `data`, and also the values of JSON fields that are named like credentials."""
        lowered = body.lower()
        if any(hint in lowered for hint in _FIELD_HINTS):
            body = _SECRET_FIELD.sub(self._redact_field, body)
        return self.data(body)

    def data(self, data: bytes) -> bytes:
        for echo in self._echoes:
            data = data.replace(echo, REDACTED.encode())
        may_hold_a_key = _SHORTEST_KEY in data.translate(_KEY_CHARACTERS_AS_ONE) or b"PRIVATE KEY" in data
        for shape in _KEY_SHAPES if may_hold_a_key else ():
            data = shape.sub(REDACTED.encode(), data)
        if b"?" in data and b"=" in data:
            data = _URL_SECRET.sub(rb"\1" + REDACTED.encode(), data)
        return _URL_PASSWORD.sub(rb"\1" + REDACTED.encode(), data) if b"@" in data else data

    def text(self, text: str) -> str:
        return self.data(jsonio.encode(text)).decode("utf-8", "surrogatepass")

    def _redact_field(self, match: re.Match[bytes]) -> bytes:
        self.learn(match[0][len(match[1]) :].decode(errors="replace").rpartition(" ")[2])
        return match[1] + REDACTED.encode()

    def learn(self, secret: str) -> None:
        if len(secret) < MIN_SECRET_LENGTH or len(self._echoes) > 200:
            return
        self._echoes = sorted({*self._echoes, *_spellings(secret)}, key=len, reverse=True)


@lru_cache(maxsize=64)
def _spellings(secret: str) -> list[bytes]:
    return [jsonio.encode(each) for each in (secret, secret.replace("/", r"\/"), quote(jsonio.encode(secret), safe=""))]
