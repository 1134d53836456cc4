"""Taking secrets out of text and JSON. One `Scrubber` stands before every file and every output."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from urllib.parse import unquote_plus

from playhead import jsonio
from playhead.jsonio import Json
from playhead.privacy.placeholders import Placeholders
from playhead.privacy.secrets import MIN_KEY_LENGTH, SecretFinder, Span, header_secrets, is_credential_parameter
from playhead.privacy.shapes import find_keys
from playhead.privacy.spellings import secret_in, spellings_of

REDACTED = "REDACTED"
SECRET = "secret"

USUAL_FINDER = SecretFinder()
# A password such as `admin` is replaced where it is given, but it is also a word of the protocol and of prose.
_TOO_COMMON_TO_ECHO = re.compile(r".{0,5}|[A-Za-z][a-z]{0,11}")

# Gives what stands in the place of a secret, from the secret and the way that it was written.
Replace = Callable[[str, str], str]


class Scrubber:
    """Replaces each secret that it finds, and every echo of those that it has found or been told of."""

    def __init__(
        self,
        keys: Iterable[str] = (),
        finder: SecretFinder = USUAL_FINDER,
        replace: Replace = lambda _secret, _written: REDACTED,
    ) -> None:
        self.finder = finder
        self._replace = replace
        # The secrets that it knows, and each way of writing one.
        self.secrets: set[str] = set()
        self._spellings: dict[str, str] = {}
        self.learn_keys(keys)

    def replacing(self, replace: Replace) -> "Scrubber":
        """A scrubber that shares what this one knows and learns, and replaces in another way."""
        other = copy(self)
        other._replace = replace
        return other

    def learn(self, *secrets: str) -> None:
        for secret in map(secret_in, secrets):
            if secret not in self.secrets and not _TOO_COMMON_TO_ECHO.fullmatch(secret):
                self.secrets.add(secret)
                self._spellings |= dict.fromkeys(spellings_of(secret), secret)

    def learn_keys(self, keys: Iterable[str]) -> None:
        self.learn(*(key for key in keys if len(key) >= MIN_KEY_LENGTH))

    def learn_headers(self, headers: Mapping[str, str]) -> None:
        self.learn_keys(header_secrets(headers))

    def query(self, query: str, *, is_model_route: bool = False) -> str:
        """The query without its credentials. They are dropped, so that a replay with no key matches."""
        kept = []
        for pair in filter(None, query.split("&")):
            name, _, value = map(unquote_plus, pair.partition("="))
            if is_credential_parameter(name, value, is_model_route=is_model_route):
                self.learn_keys([value])
            else:
                kept.append(pair)
        return self.text("&".join(kept)) if kept else ""

    def text(self, text: str) -> str:
        found = {span: secret_in(text[slice(*span)]) for span in self.finder.find(text)}
        if not (found or self._spellings):
            return text
        self.learn(*found.values())
        found |= self._echoes_in(text)
        pieces = []
        position = 0
        for start, end in sorted(found, key=lambda span: (span[0], -span[1])):
            if start >= position:
                pieces += [text[position:start], self._replace(found[start, end], text[start:end])]
            position = max(position, end)
        return "".join([*pieces, text[position:]])

    def value(self, value: Json, field: str = "") -> Json:
        """A scrubbed copy of any JSON, which stands in the given field."""
        if isinstance(value, list):
            return [self.value(item, field) for item in value]
        if isinstance(value, dict):
            scrubbed = {name: self.value(value[name], _label_of(name, value)) for name in sorted(value)}
            return {self.text(name) if len(name) >= MIN_KEY_LENGTH else name: scrubbed[name] for name in value}
        if type(value) in (str, int) and field and self.finder.is_secret_field(field, str(value)):
            self.learn(str(value))
            return self._replace(secret_in(str(value)), str(value))
        return self.text(value) if isinstance(value, str) else value

    def echoed_in(self, body: bytes) -> frozenset[str]:
        """The secrets that it knows and that the body holds."""
        return frozenset(secret for spelling, secret in self._spellings.items() if jsonio.encode(spelling) in body)

    def may_change(self, json_text: str) -> bool:
        """False for JSON that `value` would leave as it is. It takes far less time to tell."""
        return bool(self.finder.find(json_text) or self._echoes_in(json_text))

    def _echoes_in(self, text: str) -> dict[Span, str]:
        echoes = {}
        for spelling, secret in self._spellings.items():
            start = text.find(spelling)
            while start >= 0:
                end = start + len(spelling)
                if len(secret) >= MIN_KEY_LENGTH or _stands_alone(text, start, end):
                    echoes[start, end] = secret
                start = text.find(spelling, end)
        return echoes


def secret_placeholder(placeholders: Placeholders, secret: str, tag: str = "") -> str:
    """A secret's placeholder. It ends in a hint, which tells the takes of different secrets apart.

    One password in 256 has the same hint, so a hint cannot confirm a guess. Nobody guesses a key: its hint is longer.
    """
    digits = 6 if (0, len(secret)) in find_keys(secret) else 2
    hint = hashlib.sha256(b"playhead hint " + jsonio.encode(secret)).hexdigest()[:digits]
    return placeholders.for_value(secret, SECRET, hint + tag)


def _label_of(field: str, fields: Mapping[str, Json]) -> str:
    """What a field's value is called. In `{"name": "DB_PASSWORD", "value": ...}`, another field says."""
    name = fields.get("name")
    return name if field == "value" and isinstance(name, str) else field


def _stands_alone(text: str, start: int, end: int) -> bool:
    follows_escape = text[max(0, start - 2) : start] in (r"\n", r"\r", r"\t")
    return (follows_escape or not text[start - 1 : start].isalnum()) and not text[end : end + 1].isalnum()
