"""Sending an app's requests to another model than the one that it asked for."""

from dataclasses import dataclass, replace

from playhead import jsonio
from playhead.errors import RequestError
from playhead.pipeline.credentials import usual_auth_headers
from playhead.pipeline.messages import AppRequest
from playhead.wire import api_for, is_unread_text_route
from playhead.wire.api import Api
from playhead.wire.conversation import Conversation

# All that follows a request to another upstream. Any other header or parameter may hold the first one's credentials.
_PORTABLE_HEADERS = ("accept", "content-type", "user-agent", "anthropic-version", "anthropic-beta")
_PORTABLE_QUERY = ("alt=sse", "beta=true")


@dataclass(frozen=True, slots=True)
class ModelChoice:
    """A model, and its upstream if that is not the one that would be asked anyway."""

    model: str
    upstream: str | None = None

    def __str__(self) -> str:
        return f"{self.upstream}:{self.model}" if self.upstream else self.model

    def applied_to(self, call: AppRequest, conversation: Conversation) -> AppRequest:
        """The call to this model. One that asks for no text, such as an embedding, stays as it is."""
        api = api_for(call.method, call.path)
        if api is None and not is_unread_text_route(call.method, call.path):
            return call
        if api is None or not conversation.is_object:
            raise _unchangeable("Playhead does not read this request's API")
        if self.upstream and self.upstream != call.upstream:
            call = _moved(call, api, self.upstream)
        if call.is_signed and call.captured:
            raise _unchangeable("a SigV4 signature covers it")
        path, body = api.with_model(call.path, jsonio.loads(call.body), self.model)
        captured = call.captured
        if captured:
            captured = captured._replace(url=captured.url.removesuffix(call.path) + path)
        return replace(call, path=path, body=jsonio.dumps(body), captured=captured)


def _moved(call: AppRequest, api: Api, upstream: str) -> AppRequest:
    headers = {name: value for name, value in call.headers.items() if name in _PORTABLE_HEADERS}
    headers = usual_auth_headers(upstream, api) | headers
    query = "&".join(pair for pair in call.query.split("&") if pair in _PORTABLE_QUERY)
    return replace(call, upstream=upstream, headers=headers, query=query, captured=None)


def _unchangeable(cause: str) -> RequestError:
    message = f"--model cannot change the model of this call, because {cause}. Change it in the app instead."
    return RequestError(400, "cannot_change_model", message)
