"""A take in the form in which it is compared with another recording's: without what differs on every recording."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote

from playhead import jsonio
from playhead.cassette.contents import gist, read_take
from playhead.cassette.key import Keyer
from playhead.cassette.take import Take
from playhead.cassette.volatile import KINDS, Volatile
from playhead.jsonio import Json, Object
from playhead.privacy.placeholders import PLACEHOLDER, Placeholders
from playhead.wire.conversation import read_turn
from playhead.wire.requests import RequestReader

_PROVIDER_ID = (
    r"\b(?:batch|call|chatcmpl|conv|fc|file|ig|msg|msgbatch|resp|rs|srvtoolu|toolu|vs|ws)[_-]"
    r"(?=[A-Za-z]*\d)[A-Za-z0-9]{16,}"
)
_CLOCK_FIELDS = ("created", "created_at", "completed_at")


class ComparableTurn(NamedTuple):
    """One message of a request's history. The speaker is `system`, `user`, `tool` or `model`."""

    path: str
    speaker: str
    value: Json
    # Equal for equal turns. In a model's turn, these are the `parts` of the reply that it repeats.
    parts: tuple[str, ...]
    text: str


@dataclass(eq=False)
class ComparableTake:
    """`number` is the take's position in its cassette, from 1, and `digest` its request's exact key."""

    take: Take
    number: int
    digest: str
    route: str
    # All of the request but its history.
    fields: Object
    turns: list[ComparableTurn]
    reply: Object
    # The reply's text, and each of its calls.
    parts: tuple[str, ...]
    tokens: Json


class TakeReader:
    """Makes takes comparable under one `[match]` table. Fresh ids count as volatile whatever it says."""

    def __init__(self, keyer: Keyer) -> None:
        self._keyer = keyer
        self._volatile = Volatile([*keyer.table.volatile, "uuid", _PROVIDER_ID], "match")

    def read(self, take: Take, number: int) -> ComparableTake:
        request = take.request
        conversation = request.conversation
        read = read_take(take)
        values = _Numbering(self._volatile, read[0].state_ids if read else [])
        content = self._keyer.content(request)
        body = content.pop("body")
        fields: Object = values.swapped(content | {"route": unquote(request.path).rpartition("/")[2]})
        route = f"{fields['method']} {fields['route']}"
        turns = []
        if conversation.is_object and isinstance(body, dict):
            for name in (name for name in conversation.names if name in body):
                if name in conversation.reader.history_fields:
                    turns += _turns(conversation.reader, name, body[name], values)
                else:
                    fields[f"body.{name}"] = values.swapped(body[name])
        else:
            fields["body"] = values.swapped(body)
        reply = gist(take)
        tokens = reply.pop("tokens", None)
        parts: tuple[str, ...] = ()
        if read and read[1].reply:
            said = []
            for choice in read[1].reply.choices:
                said += [choice.text, *(_call_text(call.name, call.arguments.text) for call in choice.calls)]
                said += [f"[{choice.signal}]"] if choice.signal else []
            parts = tuple(values.swapped_in_reply(text) for text in said if text)
        if tokens is None:
            reply["reply"] = values.swapped(_document(read[1].document if read else None, reply["reply"]))
        else:
            reply["reply"] = "\n".join(parts)
        digest = self._keyer.key(request).digest
        return ComparableTake(take, number, digest, route, fields, turns, reply, parts, tokens)


class _Numbering:
    """Swaps one take's volatile values for placeholders. They are numbered, so a call with the wrong id differs."""

    def __init__(self, volatile: Volatile, state_ids: list[str]) -> None:
        self._volatile = volatile
        self._state_ids = state_ids
        self._placeholders = Placeholders()

    def swapped(self, value: Json) -> Json:
        return jsonio.map_texts(value, lambda text: self._swap(text, keeps_new_dates=False))

    def swapped_in_reply(self, text: str) -> str:
        """A date that the request does not hold is the model's own answer, and stays."""
        return self._swap(text, keeps_new_dates=True)

    def _swap(self, text: str, *, keeps_new_dates: bool) -> str:
        if text in self._state_ids:
            return "<ID>"
        found: list[str] = []
        template = self._volatile.template(text.replace("\0", "\\0"), found)
        values = iter(found)

        def placeholder(match: re.Match[str]) -> str:
            kind = match[1]
            value = next(values)
            if PLACEHOLDER.fullmatch(value):
                return re.sub(r":\w+", "", value)
            if kind == _PROVIDER_ID:
                return "<ID>"
            if kind == "date" and keeps_new_dates:
                return self._placeholders.known(value) or value
            return self._placeholders.for_value(value, kind if kind in KINDS else "value")

        return re.sub("\0([^\0]*)\0", placeholder, template)


def _turns(reader: RequestReader, field: str, history: Json, values: _Numbering) -> list[ComparableTurn]:
    """Of a model's turn only its text and calls count, since the rest is ids, thinking and signatures."""
    turns = []
    for index, item in enumerate(history if isinstance(history, list) else [history]):
        path = f"{field}[{index}]" if isinstance(history, list) else field
        _, role, parts = read_turn(reader, field, jsonio.dumps(item))
        kinds = {part.kind for part in parts}
        texts = [
            _call_text(part.name, part.ref.text) if part.kind == "call" and part.ref else part.text for part in parts
        ]
        if "result" not in kinds and role == "assistant":
            said = tuple(values.swapped_in_reply(text) for text in texts if text and "reference" not in kinds)
            turns += [ComparableTurn(path, "model", "\n".join(said), said, "\n".join(said))] if said else []
            continue
        if isinstance(item, dict):
            item.pop("id", None)
        speaker = "tool" if "result" in kinds else role.replace("developer", "system")
        value = values.swapped(item)
        text = values.swapped("\n".join(filter(None, texts)))
        turns.append(ComparableTurn(path, speaker, value, (jsonio.dumps_text(value),), text))
    return turns


def _call_text(name: str, arguments: str) -> str:
    """A call in one spelling, since servers and frameworks write its arguments anew, in any order."""
    with suppress(ValueError):
        parsed = jsonio.loads(jsonio.encode(arguments))
        arguments = json.dumps(parsed, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    return f"[calls {name} {arguments}]"


def _document(folded: Json, body: str) -> Json:
    """A reply that is not only text and calls: as JSON if it is that, and without the time at which it was made."""
    try:
        document = folded or jsonio.loads(jsonio.encode(body))
    except ValueError:
        return body
    if not isinstance(document, dict):
        return document
    return {name: document[name] for name in sorted(document) if name not in _CLOCK_FIELDS}
