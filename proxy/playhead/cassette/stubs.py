"""Stubs: hand-written replies, for what a model rarely says."""

import json
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from playhead import files, jsonio
from playhead.errors import PlayheadError, RequestError
from playhead.settings.tables import Table, about
from playhead.wire.conversation import Conversation, Turn
from playhead.wire.model import Finish, NewCall, NewReply

STUBS_FILE = "stubs.toml"


class StubCall(Table):
    name: Annotated[str, about("The tool that is called.", min_length=1)]
    arguments: Annotated[dict[str, Any], about("Its arguments.")] = {}


class Stub(Table):
    when: Annotated[str, about("Text in the request's newest turn. Without it, the stub answers every request.")] = ""
    text: Annotated[str | None, about("What the model says, or the message of an error.")] = None
    calls: Annotated[list[StubCall], about("The tools that it calls.")] = []
    finish: Annotated[Finish | None, about("Why it stopped.")] = None
    status: Annotated[Annotated[int, Meta(ge=400, le=599)] | None, about("Answer with this error instead.")] = None
    times: Annotated[Annotated[int, Meta(ge=1)] | None, about("Answer only this often in a run.")] = None

    def reply(self, unique: str) -> NewReply:
        calls = [NewCall(call.name, jsonio.loads(jsonio.dumps(call.arguments))) for call in self.calls]
        return NewReply(unique, self.text or "", calls, self.finish or "stop")


class _StubsFile(Table):
    stub: list[dict[str, Any]] = []


def make_stub(keys: Mapping[str, Any], source: Path | str, location: str = "") -> Stub:
    """The stub that has these keys. Raises PlayheadError if no API could render it."""
    stub = files.convert(dict(keys), Stub, source, location)
    place = f"{source}: {location}" if location else source
    if stub.status and (stub.calls or stub.finish):
        raise PlayheadError(f"{place}: an error has no `calls` and no `finish`. Remove them, or `status`.")
    if stub.text is None and not (stub.calls or stub.finish or stub.status):
        raise PlayheadError(f"{place}: it has nothing to say. Add `text`, `calls`, `finish` or `status`.")
    try:
        json.dumps([call.arguments for call in stub.calls], allow_nan=False, default=date.isoformat)
    except (TypeError, ValueError):
        raise PlayheadError(f"{place}: a call's `arguments` cannot be written as JSON. Correct them.") from None
    return stub


def load_stubs(file: Path) -> list[Stub]:
    """The stubs in a file. Its error is a RequestError, since the file may be edited under a running proxy."""
    shown = Path(files.display_path(file))
    try:
        tables = files.convert(files.read_toml(shown), _StubsFile, shown).stub
        return [make_stub(table, shown, f"stub {number}") for number, table in enumerate(tables, start=1)]
    except PlayheadError as error:
        raise RequestError(400, "bad_stub", str(error)) from None


def newest_text(conversation: Conversation) -> str:
    """The text of the history's last turn. The results of parallel calls count as one turn, however they are sent."""
    history: list[Turn] = [turn for turn in conversation.turns if turn.field in conversation.reader.history_fields]
    newest = history[-1:]
    while len(newest) < len(history) and _is_result(newest[0]) and _is_result(history[-len(newest) - 1]):
        newest.insert(0, history[-len(newest) - 1])
    return "\n".join(message.text for turn in newest for message in turn.messages)


def _is_result(turn: Turn) -> bool:
    return all(message.role == "tool" for message in turn.messages)
