"""The first step of the path: route a request, mask it, scrub it and key it."""

import os
import re
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote

from playhead import jsonio
from playhead.cassette.key import Key, Keyer
from playhead.cassette.take import STORED_REPLY_HEADERS, STORED_REQUEST_HEADERS, Response, StoredRequest
from playhead.contract.contract import Contract, Contracts
from playhead.errors import RequestError, suggest
from playhead.pipeline.messages import AppRequest
from playhead.pipeline.runs import Run
from playhead.privacy.masking import Mask
from playhead.privacy.personal import Finder
from playhead.privacy.placeholders import Placeholders
from playhead.privacy.secrets import Scrubber
from playhead.settings import Settings
from playhead.settings.upstreams import Upstream
from playhead.wire import api_for, is_unread_text_route, reader_for
from playhead.wire.api import Api
from playhead.wire.conversation import Conversation, read_conversation
from playhead.wire.masking import masked, placeholders_written, scrubbed
from playhead.wire.model import Prompt
from playhead.wire.replies import ParsedReply, parse_reply


class Retry(NamedTuple):
    """Asking the model again after a refusal."""

    refused: "PreparedRequest"
    body: bytes
    # What the model is told was wrong.
    complaint: str


@dataclass(frozen=True, slots=True, kw_only=True)
class PreparedRequest:
    """A request in each of the forms that the path needs."""

    call: AppRequest
    # Set when the request is Playhead's own second or later attempt at the app's call.
    retry: Retry | None
    upstream: Upstream
    api: Api | None
    # As the app wrote it, for the checks.
    prompt: Prompt
    # What the provider gets: the app's own bytes, unless masking changed them.
    outgoing: bytes
    # What a take and the log get: masked and scrubbed.
    stored: StoredRequest
    key: Key
    contract: Contract | None
    is_shadowed: bool
    scrubber: Scrubber
    # The personal data that the provider does not get.
    masked: Placeholders

    @property
    def attempt(self) -> int:
        return self.retry.refused.attempt + 1 if self.retry else 1

    @property
    def first_attempt(self) -> "PreparedRequest":
        return self.retry.refused.first_attempt if self.retry else self

    @property
    def is_held(self) -> bool:
        """Whether nothing of the reply may reach the app before the verdict."""
        return self.contract is not None and self.contract.acts

    def finds_too_long(self, parsed: ParsedReply) -> bool:
        """Whether the contract would refuse this much of a reply, once it is unmasked."""
        if self.contract is None or not self.contract.acts or parsed.reply is None:
            return False
        return any(self.contract.is_too_long(len(self.masked.restore(each.text))) for each in parsed.reply.choices)

    def storable(self, response: Response) -> Response:
        """The reply as a take may hold it: byte for byte, secrets aside."""
        scrubber = self.scrubber
        body = scrubber.data(response.body) if self.api else scrubber.fields(response.body)
        if self.api and self.prompt.stream:
            # A model echoes a key a few characters to an event, where no search of the bytes can see it.
            parsed = parse_reply(self.api, response.body, stream_asked=True)
            whole = jsonio.dumps(parsed.document)
            if parsed.streamed and (clean := scrubber.data(whole)) != whole:
                parsed.document = jsonio.loads(clean)
                body = parsed.write()
        names = [name for name in STORED_REPLY_HEADERS if name in response.headers]
        headers = {name: scrubber.text(response.headers[name]) for name in names}
        return Response(response.status, headers, body, response.timing, response.cut)


class Preparer:
    """Prepares requests under one project's settings."""

    def __init__(self, settings: Settings, keyer: Keyer, finder: Finder, contracts: Contracts) -> None:
        self._settings = settings
        self._keyer = keyer
        self._finder = finder
        self._contracts = contracts

    def prepare(self, call: AppRequest, run: Run, retry: Retry | None) -> PreparedRequest:
        upstream = run.own_upstream or self._route(call)
        api = api_for(call.method, call.path)
        conversation = _read(call, retry.body if retry else call.body)
        prompt = conversation.prompt(unquote(call.path))
        outgoing, placeholders = self._mask(conversation, api)
        scrubber = Scrubber([os.environ.get(upstream.api_key_env, "")] if upstream.api_key_env else [])
        scrubber.learn_headers(call.headers)
        stored = _stored(call, upstream, outgoing, scrubber)
        contract = run.own_contract or self._contracts.pick(
            prompt, call.app, call.contract or run.contract, call.token_name
        )
        if api is None and not is_unread_text_route(call.method, call.path):
            contract = None
        return PreparedRequest(
            call=call,
            retry=retry,
            upstream=upstream,
            api=api,
            prompt=prompt,
            outgoing=outgoing.body,
            stored=stored,
            key=self._keyer.key(stored),
            contract=contract,
            is_shadowed=contract is not None and contract.table.shadow and not run.is_scored,
            scrubber=scrubber,
            masked=placeholders,
        )

    def _route(self, call: AppRequest) -> Upstream:
        upstreams = self._settings.upstream_by_name
        if call.upstream not in upstreams:
            cure = f"{suggest(call.upstream, upstreams)} The URL is /UPSTREAM/ and then the provider's own path."
            raise RequestError(400, "unknown_upstream", f"No upstream is named `{call.upstream[:80]}`. {cure}")
        if ".." in call.path or "%" in call.path:
            # Decoded twice, since a gateway in front of the provider may decode once more.
            segments = re.split(r"[/\\;]", unquote(unquote(call.path)))
            if ".." in segments:
                raise RequestError(400, "bad_path", "The path may not leave its upstream. Remove the `..`.")
        return upstreams[call.upstream]

    def _mask(self, conversation: Conversation, api: Api | None) -> tuple[Conversation, Placeholders]:
        if not (kinds := self._settings.privacy.mask):
            return conversation, Placeholders()
        if api and not conversation.is_object:
            raise RequestError(400, "not_json", "The body is not JSON, so it cannot be masked. Send valid JSON.")
        placeholders = Placeholders(reserved=placeholders_written(conversation))
        return masked(conversation, Mask(self._finder, kinds, placeholders=placeholders)), placeholders


def _read(call: AppRequest, body: bytes) -> Conversation:
    try:
        return read_conversation(reader_for(call.method, call.path), body)
    except jsonio.TooComplexError as error:
        raise RequestError(413, "too_complex", f"The request's {error}. Simplify it.") from None


def _stored(call: AppRequest, upstream: Upstream, conversation: Conversation, scrubber: Scrubber) -> StoredRequest:
    query = scrubber.query(call.query)
    path = scrubber.text(call.path)
    headers = {name: call.headers[name] for name in STORED_REQUEST_HEADERS if name in call.headers}
    conversation = scrubbed(conversation, scrubber)
    stored = StoredRequest(call.method, upstream.url_for(path), query, headers, conversation.body, upstream.name, path)
    stored.conversation = conversation
    return stored
