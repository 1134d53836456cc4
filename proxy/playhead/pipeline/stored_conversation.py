"""A conversation of OpenAI's Conversations API, to which the provider adds each call's input and output itself."""

from contextlib import closing
from dataclasses import replace
from urllib.parse import quote

from playhead import jsonio
from playhead.errors import RequestError
from playhead.jsonio import Object, as_objects, as_text
from playhead.pipeline.prepare import PreparedRequest
from playhead.pipeline.upstreams import Upstreams
from playhead.wire.openai_responses import is_reference

# The API's limits for one call.
_MOST_LISTED = 100
_MOST_ADDED = 20


class StoredConversation:
    """Edits the conversation that a request has named, with that request's credentials."""

    def __init__(self, upstreams: Upstreams, request: PreparedRequest, conversation_id: str) -> None:
        self._upstreams = upstreams
        self._request = request
        base = request.call.path.rstrip("/").rpartition("/")[0]
        self._path = f"{base}/conversations/{quote(conversation_id, safe='')}/items"

    async def mend(self, sent: list[Object], output: list[Object], keep: int, instead: list[Object] | None) -> None:
        """Leave the first `keep` of the items that one call has sent, and its output or else those `instead`.

        Raises RequestError. Nothing is deleted unless the conversation ends with that call's items.
        """
        stored = await self._latest(len(sent) + len(output))
        output_ids = [item.get("id") for item in output]
        stored_ids = [item.get("id") for item in stored]
        if output and not any(each in stored_ids for each in output_ids):
            # The provider stores nothing of a call that was cut off.
            await self._add(sent[:keep] + (output if instead is None else instead))
            return
        if stored_ids[len(sent) :] != output_ids or len(stored) < len(sent) or not all(map(_is_like, sent, stored)):
            raise _error("it does not end with this call's items")
        for item in reversed(stored[keep : len(sent)] if instead is None else stored[keep:]):
            await self._call("DELETE", f"/{quote(as_text(item.get('id')), safe='')}")
        await self._add(instead or [])

    async def _latest(self, count: int) -> list[Object]:
        """The last items, oldest first."""
        items: list[Object] = []
        while len(items) < count:
            after = f"&after={quote(as_text(items[-1].get('id')), safe='')}" if items else ""
            page = await self._call("GET", query=f"order=desc&limit={min(count - len(items), _MOST_LISTED)}{after}")
            items += as_objects(page.get("data"))
            if not (page.get("has_more") and as_objects(page.get("data"))):
                break
        return items[:count][::-1]

    async def _add(self, items: list[Object]) -> None:
        for start in range(0, len(items), _MOST_ADDED):
            await self._call("POST", body=jsonio.dumps({"items": items[start : start + _MOST_ADDED]}))

    async def _call(self, method: str, more_path: str = "", *, query: str = "", body: bytes = b"") -> Object:
        request = self._request
        query = "&".join(filter(None, [request.call.query, query]))
        headers = {name: value for name, value in request.call.headers.items() if name != "idempotency-key"}
        call = replace(request.call, method=method, path=self._path + more_path, query=query, headers=headers)
        source = await self._upstreams.send(replace(request, call=call, sent=replace(request.sent, body=body)))
        chunks = []
        with closing(source):
            while chunk := await source.read():
                chunks.append(chunk)
        if source.status >= 300:
            raise _error(f"{method} on its items gave status {source.status}")
        try:
            return jsonio.as_object(jsonio.loads(b"".join(chunks) or b"{}"))
        except ValueError:
            raise _error(f"{method} on its items gave no JSON") from None


def _is_like(sent: Object, stored: Object) -> bool:
    """Whether a stored item can be the one that was sent. The provider adds an id and spells content its own way."""
    if is_reference(sent):
        return sent.get("id") == stored.get("id")
    sent = {"type": "message"} | sent
    return all(sent.get(name) == stored.get(name) for name in ("type", "role", "call_id") if name in sent)


def _error(cause: str) -> RequestError:
    problem = f"The provider's conversation holds a reply that the app did not get, and cannot be corrected: {cause}."
    cure = "Let the key edit conversations, make one call at a time on each, and start a new one."
    return RequestError(400, "cannot_correct", f"{problem} {cure}")
