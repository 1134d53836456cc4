"""What a take may hold of one exchange, and how a replay gets the rest back."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from dataclasses import replace
from typing import NamedTuple

from playhead import jsonio
from playhead.cassette.sign_in import without_credentials
from playhead.cassette.take import Response, StoredRequest, Take, stored_reply_headers
from playhead.cassette.volatile import substitution
from playhead.errors import RequestError
from playhead.jsonio import Json
from playhead.privacy import spellings
from playhead.privacy.masking import Mask
from playhead.privacy.placeholders import Placeholders, placeholders_in
from playhead.privacy.scrubbing import USUAL_FINDER, Scrubber, secret_placeholder
from playhead.privacy.secrets import SecretFinder
from playhead.wire import api_for, is_model_route
from playhead.wire.api import Api
from playhead.wire.conversation import read_conversation
from playhead.wire.redaction import masked_for_disk, scrubbed
from playhead.wire.replies import parse_reply
from playhead.wire.requests import RequestReader, is_keyword

# How JSON that holds a string starts, even if it is cut short. Prose such as `[1] See ...` does not.
_JSON_START = re.compile(r'\s*[\[{](?>[\[\]{}\s\d,.-]|true|false|null)*+"')
_REPLY_PROTOCOL = RequestReader.protocol_fields - {"name"}


class CaseInput(NamedTuple):
    """What a golden case asks. A value in it must get a take of its own."""

    id: str
    text: str

    @property
    def tag(self) -> str:
        """A short digest of the case's id."""
        return hashlib.sha256(jsonio.encode(self.id)).hexdigest()[:6]

    def holds(self, value: str) -> bool:
        return value in self.text or jsonio.dumps_text(value)[1:-1] in self.text


class Redaction:
    """Swaps one exchange's secrets for placeholders, and with a `mask` its personal data too."""

    def __init__(
        self,
        finder: SecretFinder = USUAL_FINDER,
        secrets: Placeholders | None = None,
        mask: Mask | None = None,
        case: CaseInput | None = None,
    ) -> None:
        self.secrets = Placeholders() if secrets is None else secrets
        self.personal = mask.placeholders if mask else Placeholders()
        self.kinds = mask.kinds if mask else frozenset()
        self.scrubber = Scrubber(finder=finder, replace=lambda secret, _: self._placeholder_for(secret))
        # A request's spellings are not noted, or a password that gains a quote would no longer match its take.
        self._reply_scrubber = self.scrubber.replacing(
            lambda secret, written: spellings.spelt_like(written, secret, self._placeholder_for(secret))
        )
        self._mask = mask
        self._case = case
        self._failure: RequestError | None = None
        self.scrubber.learn(*(entry.value for entry in self.secrets.inherited))

    def request(self, sent: StoredRequest, headers: Mapping[str, str], keys: Iterable[str] = ()) -> StoredRequest:
        """The request as a take holds it. It came with these headers, and the proxy adds these keys."""
        scrubber = self.scrubber
        scrubber.learn_keys(keys)
        scrubber.learn_headers(headers)
        query = scrubber.query(sent.query, is_model_route=is_model_call(sent))
        path = scrubber.text(sent.path)
        conversation = sent.conversation
        if sign_in := without_credentials(sent.body):
            conversation = read_conversation(conversation.reader, sign_in[0])
            scrubber.learn_keys(sign_in[1])
        conversation = scrubbed(conversation, scrubber, self.secrets, "\0".join(self._case or ()))
        try:
            if mask := self._mask:
                conversation, query, path = masked_for_disk(conversation, mask), mask.text(query), mask.text(path)
        except RequestError as error:
            # A slow pattern costs the call its take, but not its answer.
            self._failure = error
            self._mask = None
            self.kinds = frozenset()
        url = sent.url if path == sent.path else self.text(sent.url)
        stored = replace(sent, url=url, query=query, path=path, body=conversation.body)
        stored.conversation = conversation
        return stored

    def response(self, response: Response, api: Api | None, *, is_stream: bool, is_tool: bool = False) -> Response:
        """The reply as a take holds it: byte for byte, unless it holds something that a take may not.

        Raises RequestError if the exchange cannot be masked.
        """
        if self._failure:
            raise self._failure
        self.scrubber.learn_headers({"cookie": _cookies_set_by(response)})
        kept = stored_reply_headers(response.headers, is_tool=is_tool)
        headers = {name: self._reply_scrubber.text(value) for name, value in kept.items()}
        body = _rewritten(response.body, api, is_stream, self._redacted, self._may_change)
        return replace(response, headers=headers, body=body)

    def text(self, text: str) -> str:
        return str(self.value(text))

    def value(self, value: Json) -> Json:
        try:
            value = self.scrubber.value(value)
            return self._mask.value(value) if self._mask else value
        except RequestError as error:
            return f"[not shown: {error}]"

    def restored(self, response: Response, api: Api | None, *, is_stream: bool) -> Response:
        """A take's reply with this request's values in place of its placeholders."""
        if not (self.secrets or self.personal):
            return response

        def restore(text: str) -> str:
            inside_json = _JSON_START.match(text) is not None
            text = self.personal.restore(text, inside_json=inside_json)
            return spellings.restored(text, self.secrets, inside_json=inside_json)

        body = _rewritten(
            response.body, api, is_stream, lambda value: jsonio.map_texts(value, restore), placeholders_in
        )
        headers = {name: restore(value) for name, value in response.headers.items()}
        return replace(response, headers=headers, body=body)

    def is_case_input(self, value: str) -> bool:
        """Whether a value, or the one that a secret's placeholder stands for, is part of what a golden case asks."""
        return self._case is not None and self._case.holds(self.secrets.restore(value))

    def _placeholder_for(self, secret: str) -> str:
        # Two cases' passwords may have the same hint, and each case needs its own take.
        tag = self._case.tag if self._case and self._case.holds(secret) else ""
        return secret_placeholder(self.secrets, secret, tag)

    def _may_change(self, text: str) -> bool:
        return self.scrubber.may_change(text) or (self._mask is not None and self._mask.may_change(text))

    def _redacted(self, value: Json) -> Json:
        # A secret may be echoed before the field that shows it to be one, so a first pass only learns.
        self.scrubber.replacing(lambda _secret, written: written).value(value)
        value = self._reply_scrubber.value(value)
        return _masked_reply(value, self._mask) if self._mask else value


def scrubbed_take(take: Take, finder: SecretFinder = USUAL_FINDER) -> Take:
    """The take as it may be shown. Those of the first release and of other recorders may hold secrets."""
    redaction = Redaction(finder)
    request = redaction.request(take.request, take.request.headers)
    is_tool = not is_model_route(request.method, request.path)
    response = redaction.response(take.response, api_for(request.method, request.path), is_stream=True, is_tool=is_tool)
    return replace(take, request=request, response=response)


def is_model_call(request: StoredRequest) -> bool:
    """Whether `?key=` in the request can only be an API key. Google takes it on each of its routes."""
    return api_for(request.method, request.path) is not None or request.upstream == "gemini"


def with_values(response: Response, changes: dict[str, str], api: Api | None, *, is_stream: bool) -> Response:
    """A take's reply with today's values in place of the recorded ones. Thinking stays as it was signed."""
    if not changes:
        return response
    substitute = substitution(changes)

    def rewrite(document: Json) -> Json:
        document = deepcopy(document)
        reply = api.read(document) if api and isinstance(document, dict) else None
        if reply is None:
            return jsonio.map_texts(document, substitute)
        for ref in (ref for choice in reply.choices for ref in choice.refs() if ref.value):
            ref.value = jsonio.map_texts(ref.value, substitute)
        return document

    headers = {name: substitute(value) for name, value in response.headers.items()}
    return replace(response, headers=headers, body=_rewritten(response.body, api, is_stream, rewrite, bool))


def _cookies_set_by(response: Response) -> str:
    return ";".join(line.partition(";")[0] for line in response.headers.get("set-cookie", "").split("\n"))


def _masked_reply(value: Json, mask: Mask) -> Json:
    if isinstance(value, list):
        return [_masked_reply(item, mask) for item in value]
    if not isinstance(value, dict):
        return mask.value(value) if isinstance(value, str) and not is_keyword(value) else value
    return {name: item if name in _REPLY_PROTOCOL else _masked_reply(item, mask) for name, item in value.items()}


def _rewritten(
    body: bytes, api: Api | None, is_stream: bool, rewrite: Callable[[Json], Json], may_change: Callable[[str], object]
) -> bytes:
    """A reply's body after `rewrite`. A stream is rewritten as a whole, since a value may lie across its events."""
    text = body.decode(errors="surrogateescape")
    parsed = parse_reply(api, body, is_stream) if api and is_stream else None
    if parsed and parsed.streamed and parsed.document:
        is_in_events = may_change(text)
        if not (is_in_events or may_change(jsonio.dumps_text(parsed.document))):
            return body
        document = rewrite(parsed.document)
        if document == parsed.document:
            return body
        parsed.document = document
        return parsed.write()
    if not may_change(text):
        return body
    try:
        value = jsonio.loads(body)
    except ValueError:
        return str(rewrite(text)).encode(errors="surrogateescape")
    if (document := rewrite(value)) == value:
        return body
    if api and isinstance(document, dict):
        api.drop_copies(document)
    return jsonio.dumps(document)
