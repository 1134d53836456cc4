"""JSON Schema: why a value fails one, and which of its fields one declares."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

from playhead import jsonio
from playhead.contract.verdict import Reason, ReasonCode
from playhead.jsonio import Json, Object

MAX_REASONS = 20
_CODES: dict[str, ReasonCode] = {
    "required": "missing_field",
    "type": "wrong_type",
    "enum": "not_allowed",
    "const": "not_allowed",
}
_DECLARING_KEYWORDS = ("/properties", "/patternProperties", "/additionalProperties", "/unevaluatedProperties")


class Schema:
    """Raises ValueError for a schema that is invalid or refers outside itself."""

    def __init__(self, source: Object, *, check_formats: bool = True) -> None:
        import jsonschema_rs

        self._validator = jsonschema_rs.validator_for(source, offline=True, validate_formats=check_formats)
        self._names = set(_field_names(source))
        self._declaring = jsonschema_rs.validator_for(_with_required_declared(source), offline=True)

    def reasons(self, value: Json) -> list[Reason]:
        if self._validator.is_valid(value):
            return []
        return [self._reason(error) for error in islice(self._validator.iter_errors(value), MAX_REASONS)]

    def declared_part(self, value: Json) -> Json:
        """A valid value without its undeclared fields. An object that declares none at all is kept whole."""
        declared: dict[str, set[str]] = {}
        # The validator reports which fields each matching branch looked at, through every `$ref` and `anyOf`.
        for note in self._declaring.evaluate(value).annotations():
            if note["schemaLocation"].endswith(_DECLARING_KEYWORDS) and isinstance(note["annotations"], list):
                declared.setdefault(note["instanceLocation"], set()).update(map(str, note["annotations"]))
        return _keep(value, "", declared)

    def _reason(self, error: Any) -> Reason:
        kind = error.kind.name
        path = [*error.instance_path, *([error.kind.property] if kind == "required" else [])]
        field = ".".join(str(step) if isinstance(step, int) or step in self._names else "*" for step in path)
        code = "check_failed" if "backtrack" in kind.lower() else _CODES.get(kind, "schema")
        return Reason(code, field or None)


def request_schema(source: Object) -> Schema:
    """A schema that came with a request. Apps send the same few again and again."""
    return _compiled(jsonio.dumps(source))


@lru_cache(maxsize=128)
def _compiled(source: bytes) -> Schema:
    return Schema(jsonio.loads(source), check_formats=False)


def _keep(value: Json, pointer: str, declared: dict[str, set[str]]) -> Json:
    if isinstance(value, list):
        return [_keep(item, f"{pointer}/{index}", declared) for index, item in enumerate(value)]
    if not isinstance(value, dict):
        return value
    names = declared.get(pointer, value.keys())
    return {
        name: _keep(item, f"{pointer}/{name.replace('~', '~0').replace('/', '~1')}", declared)
        for name, item in value.items()
        if name in names
    }


def _field_names(schema: Json) -> Iterator[str]:
    if isinstance(schema, dict):
        yield from jsonio.as_object(schema.get("properties"))
        yield from _required(schema)
    for inner in schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else ():
        yield from _field_names(inner)


def _required(schema: Object) -> list[str]:
    names = schema.get("required")
    return [name for name in names if isinstance(name, str)] if isinstance(names, list) else []


def _with_required_declared(schema: Json) -> Json:
    """A required field is declared, whether or not `properties` lists it."""
    if isinstance(schema, list):
        return [_with_required_declared(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    copy = {
        name: inner if name in ("const", "enum") else _with_required_declared(inner) for name, inner in schema.items()
    }
    if unlisted := [name for name in _required(schema) if name not in jsonio.as_object(schema.get("properties"))]:
        copy["allOf"] = [*copy.get("allOf", []), {"properties": {name: {} for name in unlisted}}]
    return copy
