"""The first steps of the path: route, scrub and mask, key."""

import os
import re
from dataclasses import dataclass
from urllib.parse import unquote

from playhead import jsonio
from playhead.cassette.key import Key, Keyer
from playhead.cassette.take import STORED_REQUEST_HEADERS, StoredRequest
from playhead.contract.contract import Contract, Contracts
from playhead.errors import RequestError, suggest
from playhead.jsonio import Json
from playhead.pipeline.messages import AppRequest
from playhead.pipeline.runs import Run
from playhead.privacy.masking import Mask
from playhead.privacy.personal import Finder
from playhead.privacy.secrets import Scrubber
from playhead.settings import Settings
from playhead.settings.upstreams import Upstream
from playhead.wire import api_for, is_unread_text_route
from playhead.wire.api import Api
from playhead.wire.model import Prompt, turns_of
from playhead.wire.replies import ParsedReply


@dataclass(slots=True)
class PreparedRequest:
    call: AppRequest
    upstream: Upstream
    api: Api | None
    # As the app wrote it, for the checks.
    prompt: Prompt
    # Scrubbed and masked, for the log.
    stored_prompt: Prompt
    # What the provider gets: the app's own bytes, unless masking changed them.
    outgoing: bytes
    stored: StoredRequest
    key: Key
    contract: Contract | None
    is_shadowed: bool
    scrubber: Scrubber
    mask: Mask | None

    @property
    def is_held(self) -> bool:
        """Nothing of the reply may reach the app before the verdict."""
        return self.contract is not None and self.contract.acts

    def finds_too_long(self, reading: ParsedReply) -> bool:
        """Whether the contract would refuse this much of a reply, once it is unmasked."""
        texts = [choice.text for choice in reading.reply.choices] if reading.reply else []
        lengths = (len(self.mask.restore(text) if self.mask else text) for text in texts)
        return self.contract is not None and self.contract.acts and any(map(self.contract.is_too_long, lengths))


class Preparer:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.keyer = Keyer(settings.match, f"{settings.file}: match")
        self.finder = Finder(settings.privacy, f"{settings.file}: privacy")
        self.contracts = Contracts(settings)

    def prepare(self, call: AppRequest, run: Run) -> PreparedRequest:
        upstream = run.own_upstream or self._route(call)
        api = api_for(call.method, call.path)
        document = _parse(call.body)
        prompt = _read_prompt(api, call, document)
        mask, outgoing = self._mask(call, api, document, prompt)
        scrubber = Scrubber([os.environ.get(upstream.api_key_env, "")] if upstream.api_key_env else [])
        scrubber.learn_headers(call.headers)
        stored = _scrub(call, upstream, outgoing, scrubber)
        stored_prompt = prompt if stored.body == call.body else _read_prompt(api, call, _parse(stored.body))
        contract = run.own_contract or self.contracts.pick(prompt, call.app, call.contract or run.contract)
        if api is None and not is_unread_text_route(call.method, call.path):
            contract = None
        key = self.keyer.key(stored)
        is_shadowed = contract is not None and contract.table.shadow and not run.is_scored
        return PreparedRequest(
            call, upstream, api, prompt, stored_prompt, outgoing, stored, key, contract, is_shadowed, scrubber, mask
        )

    def _route(self, call: AppRequest) -> Upstream:
        routes = self._settings.routes
        if call.upstream not in routes:
            cure = f"{suggest(call.upstream, routes)} The URL is /UPSTREAM/ and then the provider's own path."
            raise RequestError(400, "unknown_upstream", f"No upstream is named `{call.upstream[:80]}`. {cure}")
        # Decoded twice, since a gateway in front of the provider may decode once more.
        if ".." in call.path or "%" in call.path:
            segments = re.split(r"[/\\;]", unquote(unquote(call.path)))
            if ".." in segments:
                raise RequestError(400, "bad_path", "The path may not leave its upstream. Remove the `..`.")
        return routes[call.upstream]

    def _mask(self, call: AppRequest, api: Api | None, document: Json, prompt: Prompt) -> tuple[Mask | None, bytes]:
        if not (kinds := self._settings.privacy.mask):
            return None, call.body
        if api and document is None:
            raise RequestError(400, "not_json", "The body is not JSON, so it cannot be masked. Send valid JSON.")
        # The turns leave out the model's thinking, whose placeholders are our own from an earlier call.
        mask = Mask(self.finder, kinds, source="\n".join(turn.text for turn in prompt.turns))
        masked = mask.document(document)
        return (mask, jsonio.dumps(masked)) if mask else (None, call.body)


def _parse(body: bytes) -> Json:
    if body.lstrip(b" \t\r\n\xef\xbb\xbf")[:1] not in (b"{", b"["):
        return None
    try:
        return jsonio.loads(body)
    except jsonio.TooComplexError as error:
        raise RequestError(413, "too_complex", f"The request's {error}. Simplify it.") from None
    except ValueError:
        return None


def _read_prompt(api: Api | None, call: AppRequest, document: Json) -> Prompt:
    body = jsonio.as_object(document)
    if api:
        return api.read_request(unquote(call.path).rstrip("/"), body)
    # Enough of an unknown route's request to label its row and to match a contract.
    turns = turns_of(body.get("system"), body.get("messages") or body.get("prompt"))
    return Prompt(jsonio.as_text(body.get("model")) or None, turns, stream=body.get("stream") is True)


def _scrub(call: AppRequest, upstream: Upstream, body: bytes, scrubber: Scrubber) -> StoredRequest:
    query = scrubber.query(call.query)
    path = scrubber.text(call.path)
    headers = {name: call.headers[name] for name in STORED_REQUEST_HEADERS if name in call.headers}
    return StoredRequest(
        call.method, upstream.url_for(path), query, headers, scrubber.fields(body), upstream.name, path
    )
