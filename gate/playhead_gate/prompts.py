"""A prompt registry: the versions of a prompt, and which is in production."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec

from playhead import files, jsonio
from playhead.errors import PlayheadError, suggest
from playhead.jsonio import ABSENT, Json, field_at
from playhead.settings.tables import Table
from playhead.wire.model import Message
from playhead_gate.golden.cases import Case, digest

PLACEHOLDER = re.compile(r"\{\{\s*(\w[\w. -]*?)\s*\}\}")
_TEMPLATE_LOGIC = re.compile(
    r"""\{%[-+]?\s* (?:if|for|set|include|import|from|extends|block|macro|filter|raw) \b [^%]* %\}  # Jinja's tags
      | \{\{\s* [\w.]+ \s*\|\s* \w [^{}]* \}\}                                                   # and its filters
      | \{\{\#(?:if|each|unless) \b [^{}]* \}\}                                                  # Handlebars' blocks
    """,
    re.VERBOSE,
)
_SYSTEM_ROLES = ("system", "developer")
_ROLES = (*_SYSTEM_ROLES, "user", "assistant", "tool")


class Example(Table):
    user: str
    assistant: Any


class ToolTable(Table):
    """A tool that a prompt offers, in no provider's form."""

    name: str
    description: str = ""
    parameters: dict[str, Any] = msgspec.field(default_factory=lambda: {"type": "object", "properties": {}})


class Version(Table, omit_defaults=True):
    """One version of a prompt."""

    system: str | list[str] | None = None
    user: str | list[str] | None = None
    examples: list[Example] = []
    params: dict[str, Any] = {}
    model: str | None = None
    note: str | None = None
    tools: list[ToolTable] | None = None
    upstream: str | None = None
    api: str | None = None

    @property
    def fingerprint(self) -> str:
        """A digest of everything but the note, which shows when a version is edited."""
        return digest(msgspec.to_builtins(msgspec.structs.replace(self, note=None)))

    def render(self, case: Case, location: str, turns_field: str | None = None) -> tuple[str | None, list[Message]]:
        """The system prompt and the messages. Values are put in once, so a case's own braces stay text."""
        system, user = ("\n".join(text) if isinstance(text, list) else text for text in (self.system, self.user))
        templates = f"{system or ''}\n{user or ''}"
        if logic := _TEMPLATE_LOGIC.search(templates):
            problem = f"`{logic[0]}` is template logic, and only {{{{name}}}} is filled in"
            raise PlayheadError(f"{location}: {problem}. Put the text that varies into a field of each case.")
        if user is not None and not PLACEHOLDER.search(templates):
            name = turns_field or next(iter(case.input))
            raise PlayheadError(f"{location}: the prompt never uses the case's input. Put {{{{{name}}}}} in `user`.")
        if field := _conversation_field(case, system, user):
            asked = _messages(case, field)
        elif user is None:
            asked = [Message("user", jsonio.to_text(case.display_input))]
        elif turns_field and "messages" not in PLACEHOLDER.findall(templates):
            asked = _each_turn_filled(user, case, turns_field, location)
        else:
            asked = [Message("user", _filled(user, case, location))]
        instructions = [message.text for message in asked if message.role in _SYSTEM_ROLES]
        system = "\n\n".join([_filled(system, case, location), *instructions] if system else instructions)
        messages = []
        for shot in self.examples:
            messages += [Message("user", shot.user), Message("assistant", jsonio.to_text(shot.assistant))]
        return system or None, messages + [message for message in asked if message.role not in _SYSTEM_ROLES]


def _filled(template: str, case: Case, location: str) -> str:
    def fill(match: re.Match[str]) -> str:
        if (value := field_at(case.input, match[1])) is ABSENT:
            problem = f"`{match[0]}` is not an input field of the case at {case.location}"
            raise PlayheadError(f"{location}: {problem}. {suggest(match[1], case.input)}")
        return jsonio.to_text(value)

    return PLACEHOLDER.sub(fill, template)


def _each_turn_filled(template: str, case: Case, turns_field: str, location: str) -> list[Message]:
    """The conversation so far, with each of the user's messages put into the template."""
    if turns_field not in PLACEHOLDER.findall(template):
        raise PlayheadError(f"{location}: the prompt never uses the case's turns. Put {{{{{turns_field}}}}} in `user`.")
    messages = []
    for role, text in _messages(case, "messages"):
        turn = replace(case, input=case.input | {turns_field: text})
        messages.append(Message(role, _filled(template, turn, location) if role == "user" else text))
    return messages


def _conversation_field(case: Case, system: str | None, user: str | None) -> str | None:
    """The input field to send as messages. One that the prompt quotes among other text is sent as text."""
    if user is None:
        quoted = PLACEHOLDER.findall(system or "")
        names = [name for name in case.input if name not in quoted]
    else:
        alone = PLACEHOLDER.fullmatch(user.strip())
        names = [alone[1]] if alone else []
    # The conversation of a suite with `turns` is in `messages`, whatever other fields look like one.
    names.sort(key=lambda name: name != "messages")
    return next((name for name in names if is_conversation(field_at(case.input, name))), None)


def is_conversation(value: Json) -> bool:
    return isinstance(value, list) and bool(value) and all(jsonio.dig(item, "role") in _ROLES for item in value)


def _messages(case: Case, field: str) -> list[Message]:
    messages = []
    for number, item in enumerate(field_at(case.input, field), start=1):
        content = item.get("content")
        texts = [jsonio.dig(part, "text") for part in content] if isinstance(content, list) else [content]
        if item["role"] == "tool" or item.get("tool_calls") or not all(isinstance(text, str) for text in texts):
            problem = f"message {number} of `{field}` is not plain text, which is all that a registry sends"
            raise PlayheadError(f"{case.location}: {problem}. Test a `function` that sends it instead.")
        messages.append(Message(item["role"], "\n".join(texts)))
    return messages


class _RegistryFile(Table):
    production: str
    versions: dict[str, Any]
    # For each version that lists none of its own.
    tools: list[ToolTable] | None = None


@dataclass(frozen=True)
class Registry:
    file: Path
    production: str
    versions: dict[str, Version]

    def version(self, name: str) -> Version:
        if name not in self.versions:
            raise PlayheadError(f"{self.file}: there is no version `{name}`. {suggest(name, self.versions)}")
        return self.versions[name]


def load_registry(file: Path) -> Registry:
    data = files.convert(files.read_json(file), _RegistryFile, file)
    versions = {
        name: _version(version, data.tools, file, f"versions.{name}") for name, version in data.versions.items()
    }
    if data.production not in versions:
        raise PlayheadError(
            f"{file}: production: there is no version `{data.production}`. {suggest(data.production, versions)}"
        )
    return Registry(file, data.production, versions)


def _version(data: Json, shared_tools: list[ToolTable] | None, file: Path, key: str) -> Version:
    version = files.convert(data, Version, file, key)
    # In the request it would win over --model, and the report would name a model that was never asked.
    if "model" in version.params:
        raise PlayheadError(f"{file}: {key}.params: `model` is not a parameter. Move it up, beside `params`.")
    if version.tools is None:
        version = msgspec.structs.replace(version, tools=shared_tools)
    if version.tools and "tools" in version.params:
        raise PlayheadError(f"{file}: {key}.params: `tools` is given twice. Keep only the list outside `params`.")
    names = [tool.name for tool in version.tools or ()]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise PlayheadError(f"{file}: {key}: two tools are named `{twice}`. Rename one.")
    return version
