"""promptfoo's prompts and providers, as a registry's versions and a suite's model."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from playhead import files, jsonio
from playhead.jsonio import Json, Object
from playhead_gate.promptfoo.source import (
    DATA_SUFFIXES,
    TEXT_SUFFIXES,
    Source,
    UnsupportedError,
    as_list,
    check_template,
    read_data,
)
from playhead_gate.prompts import PLACEHOLDER

_PROVIDER = re.compile(r"(openai|anthropic|google|ollama):(?:(chat|responses|messages|completion):)?(.+)")
_OTHER_KINDS = ("assistant:", "embedding:", "embeddings:", "image:", "realtime:", "live:", "moderation:")
_ADDRESS_KEYS = ("apiBaseUrl", "apiHost")
_PARAMS = ("temperature", "max_tokens", "max_completion_tokens", "maxOutputTokens", "top_p", "seed", "response_format")
_PATH = re.compile(r"(?:\w+://|exec:)\S+|[^\s{}]+\.(?:txt|md|j2|json|jsonl|ya?ml|csv|[cm]?js|ts|py|sh)(?::\w+)?")


class Model(NamedTuple):
    upstream: str
    api: str | None
    name: str
    params: Object


def read_versions(source: Source) -> dict[str, Object]:
    """A version for each prompt that can be brought."""
    listed = source.config.get("prompts", "{{prompt}}")
    entries = list(listed) if isinstance(listed, dict) else as_list(listed)
    versions: dict[str, Object] = {}
    for number, entry in enumerate(entries, start=1):
        place = f"prompt {number}"
        with source.omitting(place):
            for prompt in _prompts(source, entry, place):
                with source.omitting(place):
                    label = jsonio.as_text(jsonio.dig(entry, "label"))
                    versions[f"v{len(versions) + 1}"] = {"note": label or f"promptfoo's {place}"} | _version(prompt)
    return versions


def read_model(source: Source) -> Model | None:
    """The first provider that has a built-in upstream."""
    models: list[Model] = []
    for number, entry in enumerate(as_list(source.config.get("providers") or source.config.get("targets")), start=1):
        place = f"provider {number}"
        with source.omitting(place):
            for provider in as_list(source.resolved(entry)):
                model = model_of(source, provider, place)
                if models:
                    source.omit(place, f"a further model. Compare it with --model {model.upstream}:{model.name}")
                models.append(model)
    return models[0] if models else None


def model_of(source: Source, provider: Json, place: str) -> Model:
    table = provider if isinstance(provider, dict) else {"id": provider}
    name = jsonio.as_text(table.get("id"))
    config = jsonio.as_object(table.get("config"))
    found = _PROVIDER.fullmatch(name)
    if not found or found[3].startswith(_OTHER_KINDS) or any(key in config for key in _ADDRESS_KEYS):
        kind = name.partition(":")[0]
        raise UnsupportedError(f"a provider ({kind}) that is not a chat model on a built-in upstream")
    source.omit_other_keys(place, table, ("id", "label", "config"))
    source.omit_other_keys(place, config, _PARAMS)
    params = {key: source.resolved(config[key]) for key in _PARAMS if key in config}
    upstream = "gemini" if found[1] == "google" else found[1]
    return Model(upstream, "openai-responses" if found[2] == "responses" else None, found[3], params)


def _prompts(source: Source, entry: Json, place: str) -> Iterator[Json]:
    """The prompts of one entry. Each is a text or a list of messages."""
    if isinstance(entry, dict):
        source.omit_other_keys(place, entry, ("id", "raw", "label"))
        entry = entry.get("raw") or entry.get("id")
    if not (isinstance(entry, str) and _PATH.fullmatch(entry)):
        yield entry
        return
    for file in source.files(entry, TEXT_SUFFIXES + DATA_SUFFIXES):
        if file.suffix.lower() == ".txt":
            yield from filter(None, map(str.strip, re.split(r"(?m)^---\s*$", files.read_text(file))))
        elif file.suffix.lower() in TEXT_SUFFIXES:
            yield files.read_text(file)
        elif "{%" in files.read_text(file):
            # A chat file with a loop in it is not JSON until it has been rendered.
            check_template(files.read_text(file))
        else:
            data = read_data(file)
            yield from data if file.suffix.lower() == ".jsonl" else [data]


def _version(prompt: Json) -> Object:
    if isinstance(prompt, str) and prompt.lstrip().startswith("["):
        with suppress(ValueError):
            prompt = jsonio.strict_loads(prompt)
    messages = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else as_list(prompt)
    roles = " ".join(jsonio.as_text(jsonio.dig(message, "role")) for message in messages)
    texts = [jsonio.dig(message, "content") for message in messages]
    if not re.fullmatch("(system )?(user assistant )*user", roles) or not all(isinstance(text, str) for text in texts):
        raise UnsupportedError("a prompt that is not a text, or a system text, pairs of examples and a user's text")
    for text in texts:
        check_template(text)
    version: Object = {"system": texts.pop(0)} if roles.startswith("system") else {}
    *shots, user = texts
    if any(map(PLACEHOLDER.search, shots)):
        raise UnsupportedError("a prompt with variables in its earlier turns")
    if not PLACEHOLDER.search(version.get("system", "") + user):
        raise UnsupportedError("a prompt that uses no variable")
    if shots:
        pairs = zip(shots[::2], shots[1::2], strict=True)
        version["examples"] = [{"user": asked, "assistant": answer} for asked, answer in pairs]
    return version | {"user": user}
