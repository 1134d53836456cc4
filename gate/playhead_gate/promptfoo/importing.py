"""Writing a promptfoo configuration as a suite: a registry, a golden set, its checks and a table in the settings."""

import json
import re
import tomllib
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

from playhead import files, jsonio
from playhead.errors import PlayheadError
from playhead.jsonio import Json, Object
from playhead.settings import Settings
from playhead_gate.promptfoo.cases import CaseReader, input_field
from playhead_gate.promptfoo.prompts import Model, model_of, read_model, read_versions
from playhead_gate.promptfoo.source import Source
from playhead_gate.prompts import PLACEHOLDER

_CONFIG_KEYS = ("$schema", "description", "prompts", "providers", "targets", "tests", "defaultTest")
_TEMPLATE_KEYS = ("system", "user")


@dataclass(frozen=True)
class Imported:
    """What an import brought, where it went, and what was left behind."""

    prompts: int
    cases: int
    written: list[Path]
    omissions: list[str]


def import_config(file: Path, settings: Settings, name: str) -> Imported:
    """Add the suite `name` to the settings. Nothing is written if any of its files exists."""
    if not re.fullmatch(r"[A-Za-z][\w-]*", name, re.ASCII):
        raise PlayheadError(f"--suite `{name}` cannot name a suite's files. Use letters, digits, `-` and `_`.")
    if name in settings.suites:
        raise PlayheadError(f"{settings.file}: there is a suite `{name}` already. Choose another name with --suite.")
    source = Source(file)
    source.omit_other_keys(file.name, source.config, _CONFIG_KEYS)
    model = read_model(source)
    versions = read_versions(source)
    templates = "\n".join(version.get(key, "") for version in versions.values() for key in _TEMPLATE_KEYS)
    placeholders = list(dict.fromkeys(PLACEHOLDER.findall(templates)))
    checks_module = f"{name.replace('-', '_')}_checks"
    cases = CaseReader(source, placeholders, checks_module)
    cases.read()
    if not (versions and cases.rows):
        problem = f"{file}: no {'test' if versions else 'prompt'} could be brought, so nothing was written."
        raise PlayheadError("\n  ".join([problem, *source.omissions]))

    rows = list(cases.rows.values())
    table = _suite_table(name, placeholders, rows, cases.expect) | _model_keys(source, model, cases)
    contents = {
        table["prompts"]: jsonio.dumps(_registry(versions, model), indent=True) + b"\n",
        table["golden"]: b"".join(jsonio.dumps(row) + b"\n" for row in rows),
    }
    if any(jsonio.dig(matcher, "scorer") for matcher in cases.expect.values()):
        contents[f"{checks_module}.py"] = (resources.files(__package__) / "checks.py").read_bytes()
    new_files = {settings.path(each): content for each, content in contents.items()}
    if existing := [str(path) for path in new_files if path.exists() or path.is_symlink()]:
        raise PlayheadError(f"{', '.join(existing)}: already there, so nothing was written. Choose another --suite.")
    new_files[settings.file] = _settings_with(settings.file, name, table, cases.expect)
    for path, content in new_files.items():
        files.save(path, content)
    return Imported(len(versions), len(rows), list(new_files), source.omissions)


def _suite_table(name: str, placeholders: list[str], rows: list[Object], expect: Object) -> Object:
    return {
        "golden": f"{name}.golden.jsonl",
        "prompts": f"{name}.prompts.json",
        "input": list(dict.fromkeys(input_field(path.partition(".")[0]) for path in placeholders)),
        "optional": [field for field in expect if any(field not in row for row in rows)],
        "json": False,
        # In promptfoo, one failing test fails the run.
        "tolerance": 0,
    }


def _model_keys(source: Source, model: Model | None, cases: CaseReader) -> Object:
    """The suite's keys that name its model and, if it has a rubric, its judge."""
    if model is None:
        source.omit("providers", "no model. Set `upstream` and `model` in the suite")
    keys = _naming(model) if model else {}
    if any(jsonio.dig(matcher, "rubric") for matcher in cases.expect.values()):
        judge = None
        if cases.grader:
            with source.omitting("the grader"):
                judge = model_of(source, cases.grader, "the grader")
        if judge is None:
            source.omit("the grader", "promptfoo's choice of it. Check `judge` in the suite")
        if judge := judge or model:
            keys["judge"] = _naming(judge)
    return keys


def _naming(model: Model) -> Object:
    return {"upstream": model.upstream, "model": model.name} | ({"api": model.api} if model.api else {})


def _registry(versions: dict[str, Object], model: Model | None) -> Object:
    def renamed(match: re.Match[str]) -> str:
        name, dot, inner = match[1].partition(".")
        return match[0].replace(match[1], input_field(name) + dot + inner)

    for version in versions.values():
        version |= {key: PLACEHOLDER.sub(renamed, version[key]) for key in _TEMPLATE_KEYS if key in version}
        if model and model.params:
            version["params"] = model.params
    return {"production": "v1", "versions": versions}


def _settings_with(file: Path, name: str, table: Object, expect: Object) -> bytes:
    """The settings' own bytes, with the suite's tables after them."""
    before = files.read_bytes(file) if file.exists() else b""
    lines = ["", ""] if before else []
    lines += [f"[suites.{name}]", *_toml_pairs(table), "", f"[suites.{name}.expect]", *_toml_pairs(expect), ""]
    content = before + jsonio.encode(("\r\n" if b"\r\n" in before else "\n").join(lines))
    try:
        tomllib.loads(files.decode(content, file))
    except tomllib.TOMLDecodeError:
        raise PlayheadError(f"{file}: no suite can be added to it. Write each as a [suites.NAME] table.") from None
    return content


def _toml_pairs(table: Object) -> list[str]:
    return [f"{key} = {_toml(value)}" for key, value in table.items()]


def _toml(value: Json) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(_toml_pairs(value))} }}"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
