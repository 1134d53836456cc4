"""The files of a promptfoo configuration, and the list of what could not be brought from them."""

import glob
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import yaml

from playhead import files, jsonio
from playhead.errors import PlayheadError
from playhead.jsonio import Json, Object
from playhead_gate.prompts import PLACEHOLDER

DATA_SUFFIXES = (".yaml", ".yml", ".json", ".jsonl")
TEXT_SUFFIXES = (".txt", ".md", ".j2")


class UnsupportedError(Exception):
    """Something that cannot be brought. The message says what it is."""


class _Loader(yaml.SafeLoader):
    """Reads YAML 1.2, as promptfoo does. In PyYAML's 1.1, `No` is false and `1:30` is 90."""

    yaml_implicit_resolvers = {}


for _tag, _spelling in {
    "null": "~|null|Null|NULL|",
    "bool": "true|True|TRUE|false|False|FALSE",
    "int": "-?(0|[1-9][0-9]*)",
    "float": r"-?[0-9]*\.[0-9]+",
    "merge": "<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"(?:{_spelling})$"), None)


class Source:
    """A configuration, whose `file://` references start from its folder."""

    def __init__(self, file: Path) -> None:
        config = read_data(file) if file.suffix.lower() in DATA_SUFFIXES else None
        if not isinstance(config, dict):
            cure = "Name the YAML or JSON file that lists `prompts` and `tests`."
            raise PlayheadError(f"{file}: this is not a promptfoo configuration. {cure}")
        self.file = file
        self.config: Object = config
        self.omissions: list[str] = []

    def omit(self, place: str, what: str) -> None:
        if (line := f"{place}: {what}") not in self.omissions:
            self.omissions.append(line)

    def omit_other_keys(self, place: str, table: Object, known: Iterable[str]) -> None:
        """List a table's other keys by name. Their values may be credentials."""
        for key in sorted(table.keys() - set(known)):
            self.omit(place, f"the setting `{key}`")

    @contextmanager
    def omitting(self, place: str) -> Iterator[None]:
        """List whatever the block finds unsupported, and go on after the block."""
        try:
            yield
        except UnsupportedError as error:
            self.omit(place, str(error))

    def files(self, reference: str, suffixes: tuple[str, ...]) -> list[Path]:
        """The files that a reference or its wildcards name."""
        name = reference.removeprefix("file://")
        if "://" in name:
            raise UnsupportedError(f"a source that is not a local file ({name.partition(':')[0]})")
        folder = self.file.parent
        found = [folder / each for each in sorted(glob.glob(name, root_dir=folder, recursive=True))]  # noqa: PTH207
        if any(file.suffix.lower() not in suffixes for file in found or [Path(name)]):
            raise UnsupportedError(f"`{name}`, since only {', '.join(suffixes)} files are read here")
        if not found:
            raise PlayheadError(f"{self.file}: there is no file `{name}`. Correct the path.")
        return found

    def resolved(self, value: Json) -> Json:
        """The content of the one file that a value refers to, or else the value itself."""
        if not is_reference(value):
            return value
        file, *others = self.files(value, DATA_SUFFIXES + TEXT_SUFFIXES)
        if others:
            raise UnsupportedError(f"`{value}`, which names several files")
        return read_data(file) if file.suffix.lower() in DATA_SUFFIXES else files.read_text(file).strip()


def is_reference(value: Json) -> bool:
    return isinstance(value, str) and value.startswith("file://")


def as_list(value: Json) -> list[Json]:
    return value if isinstance(value, list) else [] if value is None else [value]


def read_data(file: Path) -> Json:
    text = files.read_text(file)
    if file.suffix.lower() == ".json":
        return files.parse_json(text, file)
    if file.suffix.lower() == ".jsonl":
        lines = enumerate(text.split("\n"), start=1)
        return [files.parse_json(line, file, number) for number, line in lines if line.strip()]
    try:
        # By way of JSON, so that every key is a text and no alias contains itself.
        return json.loads(json.dumps(yaml.load(text, _Loader)))
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise PlayheadError(f"{file}{line}: not valid YAML ({error.problem}). Correct it there.") from None
    except (yaml.YAMLError, ValueError, TypeError, RecursionError):
        raise PlayheadError(f"{file}: not YAML that holds plain data. Correct it.") from None


def check_template(text: str) -> None:
    """Raises unless the text's only templating is `{{variable}}`."""
    if found := re.search(r"\{[{%#].{0,30}", PLACEHOLDER.sub("", text)):
        raise UnsupportedError(f"the template logic at `{found[0]}`")
    if any(name.startswith(("env.", "_conversation")) for name in PLACEHOLDER.findall(text)):
        raise UnsupportedError("a placeholder for something other than a test's variable")


def filled(value: Json, variables: Object) -> Json:
    """A value with a test's variables put into its texts."""

    def fill(match: re.Match[str]) -> str:
        if (found := jsonio.field_at(variables, match[1])) is jsonio.ABSENT:
            raise UnsupportedError(f"a value with `{match[0]}`, which is not one of the test's variables")
        return jsonio.to_text(found)

    def fill_all(text: str) -> str:
        check_template(text)
        return PLACEHOLDER.sub(fill, text)

    return jsonio.map_texts(value, fill_all)
