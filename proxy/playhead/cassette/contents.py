"""A take as what was said, whatever its API and framing."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from playhead import jsonio
from playhead.cassette.take import Take
from playhead.cassette.volatile import substitution
from playhead.jsonio import Json, Object
from playhead.wire import api_for
from playhead.wire.model import Choice, Message, Prompt
from playhead.wire.replies import ParsedReply, parse_reply

_LONGEST_BODY = 2000
_PENDING = re.compile(r"(?i)(?:queued|pending|validating|in_?progress|processing|running|finalizing|cancell?ing)$")


def read_take(take: Take) -> tuple[Prompt, ParsedReply] | None:
    """The take's request and reply as their API reads them. None on a route that no API reads."""
    request = take.request
    if (api := api_for(request.method, request.path)) is None:
        return None
    prompt = request.conversation.prompt(unquote(request.path))
    return prompt, parse_reply(api, take.response.body, prompt.stream)


def messages_of(take: Take) -> list[Message]:
    """The request's messages, and last the reply."""
    if (read := read_take(take)) is None:
        return [Message("request", _preview(take.request.body)), Message("reply", _preview(take.response.body))]
    prompt, parsed = read
    replies = [Message("reply", _said(choice)) for choice in parsed.reply.choices] if parsed.reply else []
    return [*prompt.messages, *(replies or [Message("reply", _preview(take.response.body))])]


def gist(take: Take) -> Object:
    """The reply without the ids and times that differ on every call."""
    read = read_take(take)
    if read is None or (reply := read[1].reply) is None or any(choice.has_other_output for choice in reply.choices):
        return {"status": take.response.status, "reply": take.response.body.decode(errors="backslashreplace")}
    return {
        "status": take.response.status,
        "reply": "\n".join(map(_said, reply.choices)),
        "finish": [choice.signal or choice.finish for choice in reply.choices],
        "model": reply.model,
        "tokens": {"in": reply.tokens_in, "out": reply.tokens_out},
    }


def says_the_same(old: Take, new: Take, changes: dict[str, str]) -> bool:
    """Whether two replies differ only in ids, times, and these changes from the old one's values to the new one's."""
    before, after = gist(old), gist(new)
    if not changes:
        return before == after
    # Other values make other counts of tokens.
    return before | {"reply": substitution(changes)(before["reply"]), "tokens": None} == after | {"tokens": None}


def ids_in_reply(take: Take) -> list[str]:
    """The ids that the provider made up for a reply and its parts, in order."""

    def ids_in(value: Json) -> Iterator[str]:
        for name, item in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(item, dict | list):
                yield from ids_in(item)
            elif name in ("id", "call_id") and isinstance(item, str) and item:
                yield item

    try:
        read = read_take(take)
        return list(ids_in(read[1].document if read else [jsonio.loads(take.response.body)]))
    except ValueError:
        return []


def is_pending(take: Take) -> bool:
    """Whether the take is a poll of a job that had not finished."""
    if take.request.method != "GET":
        return False
    try:
        job = jsonio.as_object(jsonio.loads(take.response.body))
    except ValueError:
        return False
    states = (job.get("status"), job.get("processing_status"), job.get("state"), jsonio.dig(job, "metadata", "state"))
    return job.get("done") is False or any(_PENDING.search(jsonio.as_text(state)) for state in states)


def _said(choice: Choice) -> str:
    calls = [f"[calls {call.name} {call.arguments.text}]" for call in choice.calls]
    return "\n".join(filter(None, [choice.text, *calls, choice.signal and f"[{choice.signal}]"]))


def _preview(body: bytes) -> str:
    return f"[{len(body):,} bytes]" if len(body) > _LONGEST_BODY or b"\0" in body else body.decode(errors="replace")
