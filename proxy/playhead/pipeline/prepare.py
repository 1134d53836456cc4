"""The first step of the path: route a request, mask it, scrub it and key it."""

import os
import re
from dataclasses import dataclass, replace
from typing import NamedTuple
from urllib.parse import unquote

from playhead import jsonio
from playhead.audit.exchange import new_identity
from playhead.cassette.first_release import as_first_release_stored, with_first_release_fallbacks
from playhead.cassette.key import Key, Keyer
from playhead.cassette.redaction import Redaction, with_values
from playhead.cassette.take import STORED_REQUEST_HEADERS, Response, StoredRequest
from playhead.contract.contract import Contract, Contracts
from playhead.errors import RequestError, suggest
from playhead.jsonio import Object
from playhead.pipeline.messages import AppRequest
from playhead.pipeline.model_choice import ModelChoice
from playhead.pipeline.provider_state import Inherited, ProviderState, Scope
from playhead.pipeline.runs import Run
from playhead.privacy.masking import Mask
from playhead.privacy.personal import Finder
from playhead.privacy.placeholders import Placeholders
from playhead.privacy.secrets import SecretFinder
from playhead.settings import Settings
from playhead.settings.upstreams import AZURE, PROVIDERS, Upstream
from playhead.wire import api_for, is_model_route, may_return_answer, reader_for
from playhead.wire.api import Api
from playhead.wire.conversation import Conversation, read_conversation
from playhead.wire.marks import MARK, without_marks
from playhead.wire.model import Prompt
from playhead.wire.redaction import masked_for_provider, placeholders_written
from playhead.wire.replies import ParsedReply


class Retry(NamedTuple):
    """Asking the model again after a refusal."""

    refused: "PreparedRequest"
    body: bytes
    # What the model is told was wrong.
    complaint: str
    # What the provider wants on the message that quotes the refused reply. A take does not hold it.
    thinking_fields: Object


@dataclass(frozen=True, slots=True, kw_only=True)
class PreparedRequest:
    """A request in each of the forms that the path needs."""

    # The id and the time of the exchange that it becomes.
    identity: tuple[str, str]
    call: AppRequest
    # Set when the request is Playhead's own second or later attempt at the app's call.
    retry: Retry | None
    upstream: Upstream
    # None for the scratch cassette.
    cassette: str | None
    api: Api | None
    # It goes to a model's provider, and not to a tool.
    is_model_call: bool
    # As the app wrote it, for the checks.
    asked: Conversation
    prompt: Prompt
    # What the provider gets: the app's own bytes, unless masking changed them.
    sent: StoredRequest
    # What a take and the log get: masked and scrubbed.
    stored: StoredRequest
    key: Key
    contract: Contract | None
    is_shadowed: bool
    # The personal data that the provider does not get.
    masked: Placeholders
    redaction: Redaction
    # The kinds of personal data that `stored` may still hold.
    clear_kinds: frozenset[str]
    # The kinds whose placeholders the provider may remember, although we do not.
    lost_kinds: frozenset[str]

    @property
    def attempt(self) -> int:
        return self.retry.refused.attempt + 1 if self.retry else 1

    @property
    def first_attempt(self) -> "PreparedRequest":
        return self.retry.refused.first_attempt if self.retry else self

    @property
    def is_captured_tool(self) -> bool:
        """Whether it is a tool's own HTTP call. That is never masked, and a 404 is as good an answer as any."""
        return self.call.captured is not None and not self.is_model_call

    @property
    def is_held(self) -> bool:
        """Whether a contract decides what the app gets."""
        return self.contract is not None and self.contract.acts

    @property
    def may_flow(self) -> bool:
        """Whether a streamed reply may reach the app as it comes. Only a known API's can be unmasked on the way."""
        is_held_whole = self.contract is not None and self.is_held and not (self.contract.flows and self.api)
        # A retry's thinking gets a mark, which is written into the whole reply.
        needs_mark = self.retry is not None and self.api is not None and self.api.binds_thinking
        return not (is_held_whole or needs_mark or self.lost_kinds or (self.masked and self.api is None))

    def finds_too_long(self, parsed: ParsedReply) -> bool:
        """Whether the contract would refuse this much of a reply, once it is unmasked."""
        if self.contract is None or not self.contract.acts or parsed.reply is None:
            return False
        return any(self.contract.is_too_long(len(self.masked.restore(each.text))) for each in parsed.reply.choices)

    def as_stored(self, value: jsonio.Json) -> jsonio.Json:
        """Part of a reply that has been unmasked, as a take would hold it."""
        return self.redaction.value(self.masked.swapped_in(value))

    def storable(self, response: Response) -> Response:
        return self.redaction.response(response, self.api, is_stream=self.prompt.stream, is_tool=self.is_captured_tool)

    def replayable(self, response: Response, changes: dict[str, str]) -> Response:
        """A take's reply as the provider would give it to this request."""
        response = with_values(response, changes, self.api, is_stream=self.prompt.stream)
        return self.redaction.restored(response, self.api, is_stream=self.prompt.stream)

    def old_forms(self) -> list[StoredRequest]:
        """The request as the first release stored it: masked and, since that release found less, unmasked."""
        bodies = dict.fromkeys([self.sent.body, self.asked.body])
        bodies |= dict.fromkeys(map(with_first_release_fallbacks, bodies))
        keys = _own_keys(self.upstream)
        return [as_first_release_stored(replace(self.sent, body=body), self.call.headers, keys) for body in bodies]

    @property
    def numbered(self) -> Inherited:
        redaction = self.redaction
        return Inherited(self.masked.all_entries, redaction.secrets.all_entries, redaction.personal.all_entries)


class Preparer:
    """Prepares requests under one project's settings."""

    def __init__(
        self, settings: Settings, keyer: Keyer, finder: Finder, secret_finder: SecretFinder, contracts: Contracts
    ) -> None:
        self._settings = settings
        self._keyer = keyer
        self._finder = finder
        self._secret_finder = secret_finder
        self._contracts = contracts
        self._state = ProviderState()

    def prepare(self, call: AppRequest, run: Run, retry: Retry | None, *, is_warm_up: bool = False) -> PreparedRequest:
        """The call, made ready for the path. A warm-up leaves the provider's state alone, so any thread may do it."""
        if run.model_choice:
            call = _with_model(call, run.model_choice)
        upstream = run.own_upstream or (call.captured.upstream if call.captured else self._route(call))
        call = replace(call, path=call.path.replace(MARK, "")) if MARK in call.path else call
        conversation = _read(call, retry.body if retry else without_marks(call.body))
        prompt = conversation.prompt(unquote(call.path))
        is_model_call = _is_model_call(call, conversation, prompt)
        api = api_for(call.method, call.path) if is_model_call else None
        contract = run.own_contract or self._contracts.pick(
            prompt, call.app, call.contract or run.contract, call.token_name
        )
        # An unknown route of the user's own upstream is taken for a tool's, unless the call itself names a contract.
        is_meant = is_model_call or (call.contract is not None and call.captured is None)
        if not (is_meant and may_return_answer(call.method, call.path)):
            contract = None

        inherited = Inherited() if is_warm_up else self._state.inherited(scope_of(call, run), prompt.state_ids)
        earlier = inherited or Inherited()
        written = placeholders_written(conversation)
        masked = Placeholders(written, earlier.masked)
        masked_kinds = self._settings.privacy.mask if is_model_call or not call.captured else []
        sent = _sent(call, upstream, self._masked(conversation, api, masked_kinds, masked))
        if masked and inherited is None:
            raise unknown_state_error()

        cassette = call.cassette or run.cassette or self._settings.cassette
        clear_kinds = self._finder.kinds.difference(masked_kinds)
        # Traffic that names no cassette may be real, so its take keeps no more than the log does.
        is_recorded = (run.mode or self._settings.mode) != "live"
        is_private = is_recorded and cassette is None and self._settings.audit.text != "full"
        mask = Mask(self._finder, clear_kinds, placeholders=Placeholders(written, earlier.personal))
        secrets = Placeholders(written, earlier.secrets)
        redaction = Redaction(self._secret_finder, secrets, mask if is_private else None, run.case)
        redaction.scrubber.learn(*run.secrets)
        stored = redaction.request(sent, call.headers, _own_keys(upstream))

        request = PreparedRequest(
            identity=new_identity(),
            call=call,
            retry=retry,
            upstream=upstream,
            cassette=cassette,
            api=api,
            is_model_call=is_model_call,
            asked=conversation,
            prompt=prompt,
            sent=sent,
            stored=stored,
            key=self._keyer.key(stored),
            contract=contract,
            is_shadowed=contract is not None and contract.table.shadow and not run.is_scored,
            masked=masked,
            redaction=redaction,
            clear_kinds=clear_kinds - redaction.kinds,
            lost_kinds=frozenset(masked_kinds if inherited is None else ()),
        )
        if prompt.state_ids and inherited is not None and not is_warm_up:
            self._state.extend(scope_of(call, run), prompt.state_ids, request.numbered)
        return request

    def note_reply(self, request: PreparedRequest, run: Run, received: Object, *, is_replay: bool) -> None:
        """Remember the request's placeholders under the ids by which the provider offers to go on from this reply."""
        is_needed = self._settings.privacy.mask or request.redaction.secrets or request.redaction.personal
        if is_needed and not request.lost_kinds:
            ids = filter(jsonio.as_text, request.sent.conversation.reader.offered_state(request.call.path, received))
            self._state.remember(scope_of(request.call, run), ids, request.numbered, is_replay=is_replay)

    def masked_items(
        self, request: PreparedRequest, run: Run, items: list[Object], ids: list[str], *, is_replay: bool
    ) -> list[Object]:
        """The items of a reply as the provider may get them back. A call that cites `ids` numbers on from them."""
        kinds = self._settings.privacy.mask
        if not kinds:
            return items
        field = request.asked.reader.history_fields[0]
        placeholders = Placeholders(request.masked.reserved, request.masked.all_entries)
        masked = self._masked(_read(request.call, jsonio.dumps({field: items})), request.api, kinds, placeholders)
        if not request.lost_kinds:
            numbered = request.numbered._replace(masked=placeholders.all_entries)
            scope = scope_of(request.call, run)
            self._state.remember(scope, ids, numbered, is_replay=is_replay)
        return jsonio.as_objects(jsonio.dig(jsonio.loads(masked.body), field))

    def _route(self, call: AppRequest) -> Upstream:
        upstreams = self._settings.upstream_by_name
        if call.upstream not in upstreams:
            cure = f"{suggest(call.upstream, upstreams)} The URL is /UPSTREAM/ and then the provider's own path."
            if call.upstream == AZURE:
                cure = 'Give your resource\'s address in [upstreams.azure], as url = "https://NAME.openai.azure.com".'
            raise RequestError(400, "unknown_upstream", f"No upstream is named `{call.upstream[:80]}`. {cure}")
        if ".." in call.path or "%" in call.path:
            # Decoded twice, since a gateway in front of the provider may decode once more.
            segments = re.split(r"[/\\;]", unquote(unquote(call.path)))
            if ".." in segments:
                raise RequestError(400, "bad_path", "The path may not leave its upstream. Remove the `..`.")
        return upstreams[call.upstream]

    def _masked(
        self, conversation: Conversation, api: Api | None, kinds: list[str], placeholders: Placeholders
    ) -> Conversation:
        if not kinds:
            return conversation
        if api and not conversation.is_object:
            raise RequestError(400, "not_json", "The body is not JSON, so it cannot be masked. Send valid JSON.")
        return masked_for_provider(conversation, Mask(self._finder, kinds, placeholders=placeholders))


def unknown_state_error() -> RequestError:
    problem = "This call goes on with a conversation that the provider keeps, and Playhead no longer knows whom its"
    cure = "Start a new conversation, or send the whole history with each call."
    return RequestError(400, "unknown_state", f"{problem} placeholders stand for. {cure}")


def _is_model_call(call: AppRequest, conversation: Conversation, prompt: Prompt) -> bool:
    if call.upstream in PROVIDERS:
        return True
    if not is_model_route(call.method, unquote(call.path)):
        return False
    # Any host may be captured, and tools have paths such as `/messages` too.
    has_history = any(name in conversation.fields for name in conversation.reader.history_fields)
    return call.captured is None or has_history or prompt.model is not None or "/model/" in call.path


def _with_model(call: AppRequest, choice: ModelChoice) -> AppRequest:
    conversation = _read(call, call.body)
    is_model_call = _is_model_call(call, conversation, conversation.prompt(unquote(call.path)))
    return choice.applied_to(call, conversation) if is_model_call else call


def scope_of(call: AppRequest, run: Run) -> Scope:
    return Scope(call.upstream, call.token_name, run.id)


def _own_keys(upstream: Upstream) -> list[str]:
    return [os.environ.get(upstream.api_key_env, "")] if upstream.api_key_env else []


def _read(call: AppRequest, body: bytes) -> Conversation:
    try:
        return read_conversation(reader_for(call.method, call.path), body)
    except jsonio.TooComplexError as error:
        raise RequestError(413, "too_complex", f"The request's {error}. Simplify it.") from None


def _sent(call: AppRequest, upstream: Upstream, conversation: Conversation) -> StoredRequest:
    headers = {name: call.headers[name] for name in STORED_REQUEST_HEADERS if name in call.headers}
    # Many of AWS's services have one path, and name the action here.
    if call.captured and "x-amz-target" in call.headers:
        headers["x-amz-target"] = call.headers["x-amz-target"]
    url = call.captured.url if call.captured else upstream.url_for(call.path)
    sent = StoredRequest(call.method, url, call.query, headers, conversation.body, upstream.name, call.path)
    sent.conversation = conversation
    return sent
