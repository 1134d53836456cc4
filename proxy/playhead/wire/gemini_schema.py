"""Gemini's dialect of JSON Schema, and its two spellings of every field name."""

import re

from playhead.jsonio import Json, Object, as_object, as_objects, as_text

_COUNTS = ("minItems", "maxItems", "minLength", "maxLength", "minProperties", "maxProperties")
_AS_THEY_ARE = ("required", "minimum", "maximum", "pattern", "title")


def camel_keys(value: Json) -> Object:
    """The SDK mixes `max_items` and `maxItems` in one body."""
    return {re.sub(r"_([a-z])", lambda match: match[1].upper(), name): item for name, item in as_object(value).items()}


def to_json_schema(dialect: Json) -> Object:
    source = camel_keys(dialect)
    schema = {name: source[name] for name in _AS_THEY_ARE if name in source}
    schema |= {name: int(source[name]) for name in _COUNTS if re.fullmatch(r"[0-9]{1,18}", str(source.get(name)))}
    kind = as_text(source.get("type")).lower()
    if kind not in ("", "type_unspecified"):
        schema["type"] = kind
    if isinstance(source.get("enum"), list):
        # The dialect spells every allowed value as a string, numbers too.
        numbers = [float(value) for value in source["enum"] if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", str(value))]
        schema["enum"] = numbers if kind in ("integer", "number") else source["enum"]
    schema |= _subschemas(source)
    return {"anyOf": [schema, {"type": "null"}]} if source.get("nullable") is True and "$defs" not in schema else schema


def _subschemas(source: Object) -> Object:
    schema: Object = {}
    for name, target in (("properties", "properties"), ("defs", "$defs"), ("$defs", "$defs")):
        if name in source:
            schema[target] = {key: to_json_schema(inner) for key, inner in as_object(source[name]).items()}
    for name in ("items", "additionalProperties"):
        if isinstance(source.get(name), dict | bool):
            schema[name] = source[name] if isinstance(source[name], bool) else to_json_schema(source[name])
    if options := as_objects(source.get("anyOf")):
        schema["anyOf"] = [to_json_schema(option) for option in options]
    if reference := as_text(source.get("ref") or source.get("$ref")):
        schema["$ref"] = reference.replace("#/defs/", "#/$defs/")
    return schema
