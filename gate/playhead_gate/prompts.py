"""A prompt registry: the versions of a prompt, and which is in production."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from playhead import files, jsonio
from playhead.errors import PlayheadError, suggest
from playhead.jsonio import ABSENT, Json, field_at
from playhead.settings.tables import Table
from playhead.wire.model import Message
from playhead_gate.golden.cases import Case, digest

_PLACEHOLDER = re.compile(r"\{\{\s*(\w[\w. -]*?)\s*\}\}")


class Example(Table):
    user: str
    assistant: Any


class Version(Table, omit_defaults=True):
    """One version of a prompt."""

    system: str | list[str] | None = None
    user: str | list[str] | None = None
    examples: list[Example] = []
    params: dict[str, Any] = {}
    model: str | None = None
    note: str | None = None

    @property
    def fingerprint(self) -> str:
        """A digest of everything but the note, which shows when a version is edited."""
        return digest(msgspec.to_builtins(msgspec.structs.replace(self, note=None)))

    def render(self, case: Case, location: str) -> tuple[str | None, list[Message]]:
        """The system prompt and the turns. Values are put in once, so a case's own braces stay text."""

        def fill(match: re.Match[str]) -> str:
            if (value := field_at(case.input, match[1])) is ABSENT:
                problem = f"`{match[0]}` is not an input field of the case at {case.location}"
                raise PlayheadError(f"{location}: {problem}. {suggest(match[1], case.input)}")
            return jsonio.to_text(value)

        system, user = ("\n".join(text) if isinstance(text, list) else text for text in (self.system, self.user))
        if user is not None and not _PLACEHOLDER.search(f"{system or ''}{user}"):
            name = next(iter(case.input))
            raise PlayheadError(f"{location}: the prompt never uses the case's input. Put {{{{{name}}}}} in `user`.")
        turns = [
            turn
            for shot in self.examples
            for turn in (Message("user", shot.user), Message("assistant", jsonio.to_text(shot.assistant)))
        ]
        question = jsonio.to_text(case.display_input) if user is None else _PLACEHOLDER.sub(fill, user)
        return system and _PLACEHOLDER.sub(fill, system), [*turns, Message("user", question)]


class _RegistryFile(Table):
    production: str
    versions: dict[str, Any]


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
    versions = {name: _version(version, file, f"versions.{name}") for name, version in data.versions.items()}
    if data.production not in versions:
        raise PlayheadError(
            f"{file}: production: there is no version `{data.production}`. {suggest(data.production, versions)}"
        )
    return Registry(file, data.production, versions)


def _version(data: Json, file: Path, key: str) -> Version:
    version = files.convert(data, Version, file, key)
    # In the request it would win over --model, and the report would name a model that was never asked.
    if "model" in version.params:
        raise PlayheadError(f"{file}: {key}.params: `model` is not a parameter. Move it up, beside `params`.")
    return version
