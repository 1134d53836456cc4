"""Schemas and formats as real libraries write them, put in the terms of standard JSON Schema."""

import re
from collections.abc import Callable
from functools import cache

from playhead.jsonio import Json, Object, as_text

_HOLDS_SCHEMAS = {
    *("items", "prefixItems", "additionalItems", "unevaluatedItems", "contains"),
    *("additionalProperties", "unevaluatedProperties", "propertyNames"),
    *("allOf", "anyOf", "oneOf", "not", "if", "then", "else"),
}
_NAMES_SCHEMAS = {"properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"}
_MAY_REFUSE_NULL = ("$ref", "allOf", "anyOf", "oneOf", "const")
_OLD_DRAFT = re.compile(r"draft-0\d|2019-09")

_CLASS_OR_ESCAPE = re.compile(r"\[(?>\\.|[^\\\]])*+\]|\\.", re.DOTALL)
_SHORTHAND = re.compile(r"\\[wWdDsS]")
_NEEDLESS_ESCAPE = re.compile(r"""\\([_'"<>`@!%=:;, ])""")
_AMOUNT = r"\d+(?:[.,]\d+)?"
_DURATION = re.compile(
    rf"[-+]?P(?!$)(?:{_AMOUNT}Y)?(?:{_AMOUNT}M)?(?:{_AMOUNT}W)?(?:{_AMOUNT}D)?"
    rf"(?:T(?!$)(?:{_AMOUNT}H)?(?:{_AMOUNT}M)?(?:{_AMOUNT}S)?)?",
    re.ASCII,
)


def standard_schema(schema: Object) -> Object:
    """A copy of a schema in which the spellings of OpenAPI, zod and ollama-python are the standard ones."""
    standard: Object = _standard(schema, as_text(schema.get("$schema")))
    return standard


@cache
def formats() -> dict[str, Callable[[str], bool]]:
    """The formats for which Pydantic writes values that RFC 3339 forbids: no time zone, or any ISO 8601 duration."""
    return {
        "date-time": _with_optional_zone("date-time"),
        "time": _with_optional_zone("time"),
        "duration": lambda text: _DURATION.fullmatch(text) is not None,
    }


def _with_optional_zone(name: str) -> Callable[[str], bool]:
    import jsonschema_rs

    validator = jsonschema_rs.validator_for({"format": name}, validate_formats=True)
    return lambda text: validator.is_valid(text) or validator.is_valid(f"{text}Z")


def _standard(schema: Json, draft: str) -> Json:
    if isinstance(schema, list):
        return [_standard(each, draft) for each in schema]
    if not isinstance(schema, dict):
        return schema
    part = dict(schema)
    for keyword, value in schema.items():
        if keyword in _HOLDS_SCHEMAS:
            part[keyword] = _standard(value, draft)
        elif keyword in _NAMES_SCHEMAS and isinstance(value, dict):
            rename = _standard_pattern if keyword == "patternProperties" else str
            part[keyword] = {rename(name): _standard(inner, draft) for name, inner in value.items()}
    if isinstance(part.get("pattern"), str):
        part["pattern"] = _standard_pattern(part["pattern"])
    # ollama-python joins a union's types with commas.
    if "," in as_text(part.get("type")):
        part["type"] = [name.strip() for name in part["type"].split(",")]
    if not _OLD_DRAFT.search(draft):
        _respell_tuple(part)
    if "draft-04" not in draft:
        _respell_bounds(part)
    if part.get("nullable") is True:
        _allow_null(part)
    return part


def _respell_tuple(part: Object) -> None:
    if isinstance(part.get("items"), list):
        part["prefixItems"] = part.pop("items")
        if "additionalItems" in part:
            part["items"] = part.pop("additionalItems")
    if isinstance(part.get("$ref"), str):
        part["$ref"] = re.sub(r"/items(?=/\d+(?:/|$))", "/prefixItems", part["$ref"])


def _respell_bounds(part: Object) -> None:
    """OpenAPI 3.0 marks a bound as exclusive with a flag beside it."""
    for flag, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        if isinstance(part.get(flag), bool):
            is_exclusive = part.pop(flag)
            if is_exclusive and bound in part:
                part[flag] = part.pop(bound)


def _allow_null(part: Object) -> None:
    if "type" in part:
        types = part["type"] if isinstance(part["type"], list) else [part["type"]]
        part["type"] = types if "null" in types else [*types, "null"]
    if isinstance(part.get("enum"), list) and None not in part["enum"]:
        part["enum"] = [*part["enum"], None]
    if others := {keyword: part.pop(keyword) for keyword in _MAY_REFUSE_NULL if keyword in part}:
        part["anyOf"] = [others, {"type": "null"}]


def _standard_pattern(pattern: str) -> str:
    """A pattern without what JavaScript only allows for the sake of old web pages."""
    return _CLASS_OR_ESCAPE.sub(lambda found: _standard_class(found[0]), pattern)


def _standard_class(text: str) -> str:
    if text == "[^]":
        return r"[\s\S]"
    tokens = re.findall(r"\\.|.", text, re.DOTALL)
    for index, token in enumerate(tokens):
        # Beside `\w` a hyphen cannot make a range, so it stands for itself.
        if token == "-" and any(_SHORTHAND.fullmatch(tokens[index + step]) for step in (-1, 1)):
            tokens[index] = r"\-"
        elif needless := _NEEDLESS_ESCAPE.fullmatch(token):
            tokens[index] = needless[1]
    return "".join(tokens)
