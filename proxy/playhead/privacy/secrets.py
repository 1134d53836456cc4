"""Finding credentials: by their shape, or by the name that stands before them."""

import re
import string
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from playhead.patterns import Pattern
from playhead.privacy.placeholders import placeholders_in
from playhead.privacy.recent import remembering
from playhead.privacy.shapes import find_keys

Span = tuple[int, int]

# Shorter keys in a header are dummies such as `test`, and removing their echoes would spoil ordinary text.
MIN_KEY_LENGTH = 16

_SECRET_HEADER = re.compile(r"auth|key|token|secret|cookie|password|credential|signature|organi[sz]ation|project")
_ACCOUNT_HEADER = re.compile(r"ratelimit|organi[sz]ation|project|tokens|token-count")
_SECRET_PARAMETER = re.compile(
    r"(?i)(?:.*[-_])?(?:(?:api)?key|secret|password|credential|sig(?:nature)?)|token|auth"
    r"|.*(?:access|auth|api|id|refresh|security|session)[-_]?token"
)
# What else says who signed a request, and when.
_SIGNING_PARAMETER = re.compile(r"(?i)x-(?:amz|goog)-date|awsaccesskeyid|appid|oauth_(?:nonce|timestamp|token)")

# These match a name whose words are in lower case and joined by `_`.
_CREDENTIAL_NAME = re.compile(
    r".*(?:pass_?(?:word|wd|phrase)|api_?key|authorization)|.+_(?:pwd|pass|secret)|x_.+_(?:key|token)"
    r"|(?:.+_)?(?:secret|secret_access|private|account|signing|encryption)_?key"
    r"|(?:.+_)?(?:access|refresh|auth|authorization|api|id|session|bearer|security|private|bot)_?token"
)
# These also name harmless things, so only a value that looks random counts.
_DOUBTFUL_NAME = re.compile(r"(?:.+_)?(?:token|cookie|credentials?|access_key|subscription_key)|secret|pwd|pass")
_DOUBTFUL_IN_URL = re.compile(r"key|sig|(?:.+_)?signature")
_HARMLESS_NAME = re.compile(r".*(?:page|next|continuation|cursor|sync|idempotency|request|eos|bos|pad)_?token")
_WORD_BREAK = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|[-. ]")
# How such names end. A search for each is far faster than one for a name.
_NAME_ENDINGS = {
    ending: re.compile(rf"""{ending}{rest}(?=\\*+["']?\]?[ \t]*+[:=])""")
    for ending, rest in {
        **dict.fromkeys(("pwd", "secret", "token", "key", "authorization", "cookie"), ""),
        "pass": "(?:word|wd|phrase)?",
        "credential": "s?",
        "sig": "(?:nature)?",
    }.items()
}
_NAME_BACKWARDS = re.compile(r"(?:(?![nrt]\\)[A-Za-z0-9_-]){1,80}")
_ASSIGNMENT = re.compile(
    r"""\\*+["']?\]?(?P<sign>[ \t]*+(?:=>|:=|[:=])[ \t]*+)"""
    r"""(?:[bfru]?(?P<quote>\\*+["'`])(?P<quoted>[^\n]{0,4096}?)(?<!\\)(?P=quote)"""
    r"""|(?P<scheme>(?i:bearer|basic|token)[ ]+)?"""
    # A quote or a backslash ends a bare value only where it may be JSON's own.
    r"""(?P<bare>(?>[^\s"'`\\]|\\*+["'](?=\w)|\\++(?![nrt"'`\s])){1,4096}+))"""
)
# A bare value that is longer is not searched again for names, which would take quadratic time.
_LONG_VALUE = 200
_SCHEME = re.compile(r"^(?i:bearer|basic|token) +")
_BEARER = re.compile(r"Bearer[ ]+([\w.~+/=-]{16,})")
_URL_PASSWORD = re.compile(r"""://[\w.%+-]{0,64}+:([^\s/@"\\]{1,200}+(?:@[^\s/@"'\\,;?]{0,200}+(?=@)){0,9})(?=@)""")
_PASSWORD_OPTION = re.compile(r"""--(?:password|token|api-key)[ ]+\\*+["']?([^\s"'\\-][^\s"'\\]*+)""")
_USER_OPTION = re.compile(r"""[ ](?:-u|--user)[ ]+\\*+["']?[\w.@+-]{1,64}+:([^\s"'\\]++)""")
# A name that no sign joins to its value: an XML element, a label in Markdown, or a pair as Kubernetes writes it.
_ELEMENT = re.compile(r"<(?P<name>[\w:.-]{3,80}+)>(?P<value>[^<\n]{1,4096}+)<\\*+/")
_BOLD_LABEL = re.compile(r"\*\*(?P<name>[\w -]{3,80}+)(?::\*\*|\*\*:)[ ]++`?(?P<value>[^\s\"`\\]{1,4096}+)")
_PAIR = re.compile(
    r"""name[\\"]*+:[ \\"']*+(?P<name>[\w.-]{3,80}+)(?>\\+[nr]|[\s\\"',]){1,80}+"""
    r"""value[\\"]*+:[ \\"']*+(?P<value>[^\s"'\\]{1,4096}+)"""
)
_COOKIES = re.compile(r"""ookie:[ ]([^\n"'\\]{1,4096}+)""")
_COOKIE_VALUE = re.compile(r"=([^;\s]+)")
_CODE = re.compile(r"[A-Za-z_|]+|[\w.]*[(\[{].*|[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+|[=>].*")
_WORD_AT_LINE_END = re.compile(r'[a-z]{6,}(?:$|[\r\n"]|\\+[rn"])')
_PATH = re.compile(r"(?:[/~.].*|.*\.[a-z]\w{1,4})|[\w.-]{1,15}(?:(?:/|%2[Ff])[\w.-]{0,15})+")
_LOCATION = re.compile(r"[~.]/|/[A-Za-z][a-z._-]*(?:/|$)|https?://")
_VARIABLE = re.compile(r"\$[{(].*|\$[A-Z][A-Z0-9_]*(?:\W.*)?|%.*%|%s|[A-Z]+(?:_[A-Z]+)+")
_TEMPLATE = re.compile(r"<.*>|\[.*\]|\{.*\}|.*(?:x{4}|X{4}|\*{3}|\.{3}|…).*|\W*")
_MARK = re.compile(r"(?i)redacted|filtered|dummy|placeholder")
_STAND_IN_WORDS = frozenset(
    "a access an anthropic api auth basic bearer change changeme client db empty enter example fake false goes here "  # noqa: SIM905
    "hidden insert is key me my mypassword name new nil none null old ollama openai optional pass passwd password "
    "playhead please pw pwd replace replay required sample secret sk str string test the todo token true undefined "
    "unset user value with your yourpassword "
    "authorization bad hashed incorrect invalid missing private refresh varchar wrong".split()
)
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


class SecretFinder:
    """Finds credentials in text, save where one of the patterns `not_secret` matches."""

    def __init__(self, not_secret: Iterable[str] = (), location: str = "privacy") -> None:
        self._exemptions = [Pattern(source, f"{location}.not_secret") for source in not_secret]
        self._search = remembering(self._find)

    def find(self, text: str) -> list[Span]:
        """Where the secrets lie. They may overlap."""
        return list(self._search(text))

    def _find(self, text: str) -> list[Span]:
        found = [*find_keys(text), *_named_secrets(text), *_labelled_secrets(text), *_secrets_in_commands(text)]
        exempt = [span for pattern in self._exemptions for span in pattern.spans(text)] if found else []
        return [span for span in found if not any(start < span[1] and span[0] < end for start, end in exempt)]

    def is_secret_field(self, name: str, value: str) -> bool:
        """Whether a JSON field holds a credential."""
        if not _is_secret(name, value):
            return False
        return not any(pattern.is_in(f'"{name}": "{value}"') for pattern in self._exemptions)


@lru_cache(maxsize=1024)
def is_secret_header(name: str) -> bool:
    return _SECRET_HEADER.search(name) is not None and name not in ("idempotency-key", "x-goog-user-project")


def header_secrets(headers: Mapping[str, str]) -> Iterator[str]:
    """The credentials in a request's headers, each without its scheme or its cookie's name."""
    for name, value in headers.items():
        if name == "cookie":
            yield from (cookie.partition("=")[2].strip() for cookie in value.split(";"))
        elif is_secret_header(name):
            yield value.rpartition(" ")[2]


def holds_credential(name: str, value: str) -> bool:
    """Whether another recorder left a real value in a header, and not a mark such as `REDACTED`."""
    if not is_secret_header(name) or _ACCOUNT_HEADER.search(name):
        return False
    return is_real_key(value if "cookie" in name else value.rpartition(" ")[2])


def is_real_key(value: str) -> bool:
    return len(value) >= MIN_KEY_LENGTH and not is_stand_in(value)


def is_secret_parameter(name: str) -> bool:
    """Whether a query's parameter is named like a credential."""
    return _SECRET_PARAMETER.fullmatch(name) is not None


def is_credential_parameter(name: str, value: str, *, is_model_route: bool) -> bool:
    """Whether a query's parameter carries the caller's key, real or dummy. `key` also names files and records."""
    if not is_secret_parameter(name):
        return _SIGNING_PARAMETER.fullmatch(name) is not None
    if not name.lower().endswith("key") or _CREDENTIAL_NAME.fullmatch(_words_of(name)):
        return True
    return not _PATH.fullmatch(value) and (is_model_route or len(value) >= MIN_KEY_LENGTH or is_stand_in(value))


def is_stand_in(value: str) -> bool:
    """Whether a value only marks a credential's place, as `password`, `YOUR_API_KEY` and `${TOKEN}` do."""
    value = without_scheme(value)
    if _VARIABLE.fullmatch(value) or _TEMPLATE.fullmatch(value) or _MARK.search(value) or placeholders_in(value):
        return True
    return _STAND_IN_WORDS.issuperset(filter(None, _words_of(value[:100].lstrip("$")).split("_")))


def without_scheme(value: str) -> str:
    """A credential without the `Bearer` or `Basic` before it."""
    return _SCHEME.sub("", value)


def _named_secrets(text: str) -> Iterator[Span]:
    """The values in `name=value` and `"name": "value"`, however often the quotes have been escaped."""
    lowered = text.lower() if text.isascii() else text.translate(_ASCII_LOWER)
    for ending, pattern in _NAME_ENDINGS.items():
        if ending not in lowered:
            continue
        position = 0
        while match := pattern.search(lowered, position):
            position = match.end()
            backwards = _NAME_BACKWARDS.match(text[max(0, position - 81) : position][::-1])
            assignment = _ASSIGNMENT.match(text, position)
            if not (backwards and assignment):
                continue
            name = backwards[0][::-1]
            if assignment["quote"]:
                if _is_secret(name, assignment["quoted"]):
                    yield assignment.span("quoted")
                continue
            start = assignment.start("bare")
            value, is_secret = _bare_value(name, assignment)
            if is_secret:
                yield start, start + len(value)
            if len(value) > _LONG_VALUE:
                position = start + len(value) - _LONG_VALUE // 2


def _bare_value(name: str, assignment: re.Match[str]) -> tuple[str, bool]:
    """A value that has no quotes, and whether it is a secret. Where it ends depends on what it stands in."""
    text = assignment.string
    name_start = assignment.start() - len(name)
    is_in_url = text.endswith(("?", "&", "&amp;", r"\u0026"), 0, name_start)
    is_variable = name.isupper() and assignment["sign"] == "="
    is_yaml = assignment["sign"].strip() == ":"
    if is_in_url:
        ending = r"""[&#<>"']|\\u0026"""
    elif is_variable:
        ending = ";$"
    elif is_yaml:
        ending = r"""[;,](?![\w!@#$%^&*+-]+$)"""
    else:
        ending = r"[;,]|&(?=\w+=)"
    value = re.split(ending, assignment["bare"], maxsplit=1)[0].rstrip(".,;:)]}")
    is_setting = is_yaml and _WORD_AT_LINE_END.match(text, assignment.start("bare"))
    is_literal = is_in_url or is_variable or is_setting or assignment["scheme"] or not _CODE.fullmatch(value)
    return value, bool(is_literal) and _is_secret(name, value, is_in_url=is_in_url)


def _labelled_secrets(text: str) -> Iterator[Span]:
    for hint, pattern in (("/", _ELEMENT), ("**", _BOLD_LABEL), ("value", _PAIR)):
        for match in pattern.finditer(text) if hint in text else ():
            is_prose = pattern is _BOLD_LABEL and not _looks_random(match["value"])
            if not is_prose and _is_secret(match["name"], match["value"]):
                yield match.span("value")
    for header in _COOKIES.finditer(text):
        for cookie in _COOKIE_VALUE.finditer(text, *header.span(1)):
            if _is_secret("cookie", cookie[1]):
                yield cookie.span(1)


def _secrets_in_commands(text: str) -> Iterator[Span]:
    for hint, pattern in (("@", _URL_PASSWORD), ("Bearer ", _BEARER), ("--", _PASSWORD_OPTION), ("curl", _USER_OPTION)):
        for match in pattern.finditer(text) if hint in text else ():
            if not is_stand_in(match[1]) and (pattern is _URL_PASSWORD or _looks_random(match[1])):
                yield match.span(1)


def _is_secret(name: str, value: str, *, is_in_url: bool = False) -> bool:
    words = _words_of(name)
    if _CREDENTIAL_NAME.fullmatch(words):
        is_about_a_password = " " in value and "password" in value.lower()
        return not (is_stand_in(value) or is_about_a_password or _LOCATION.match(value))
    if is_in_url and _DOUBTFUL_IN_URL.fullmatch(words):
        return is_real_key(value) and not _PATH.fullmatch(value)
    if not _DOUBTFUL_NAME.fullmatch(words) or _HARMLESS_NAME.fullmatch(words) or _LOCATION.match(value):
        return False
    return _looks_random(value.replace("; ", ";")) and not is_stand_in(value)


def _looks_random(value: str) -> bool:
    has_letter_and_digit = re.search(r"\d", value) and re.search(r"[A-Za-z]", value)
    is_long_enough = len(value) >= (8 if has_letter_and_digit else MIN_KEY_LENGTH)
    return is_long_enough and not re.search(r"\s", value) and not _PATH.fullmatch(value)


def _words_of(name: str) -> str:
    return _WORD_BREAK.sub("_", name).lower().lstrip("_")
