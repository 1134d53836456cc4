"""JSON Schema: why a value fails one, and which of its fields one declares."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import islice

from playhead import jsonio
from playhead.contract.dialects import formats, standard_schema
from playhead.contract.schema_index import SchemaIndex, breaks_keyword
from playhead.contract.verdict import Reason
from playhead.jsonio import Json, Object, as_object

MAX_REASONS = 20
_DECLARING = {"properties", "patternProperties", "additionalProperties", "unevaluatedProperties", "required"}


class Schema:
    """A compiled JSON Schema. One that is invalid, or refers outside itself, raises ValueError."""

    def __init__(self, source: Object, *, check_formats: bool = True) -> None:
        import jsonschema_rs

        source = standard_schema(source)
        self._validator = jsonschema_rs.validator_for(
            source, offline=True, validate_formats=check_formats, formats=formats()
        )
        self._schema_index = SchemaIndex(source, check_formats=check_formats)

    def reasons(self, value: Json) -> list[Reason]:
        if self._validator.is_valid(value):
            return []
        return list(islice(self._explain(["#"], value, ()), MAX_REASONS))

    def field_names(self) -> set[str]:
        """The fields that it lists at the top."""
        index = self._schema_index
        parts = [index.parts[pointer] for pointer in index.applying(["#"], {})]
        return {name for part in parts for name in as_object(part.get("properties"))}

    def declared_part(self, value: Json, also: Collection[str] = ()) -> Json:
        """A valid value without its undeclared fields. `also` declares more of them at the top."""
        return self._keep(["#"], value, also)

    def _keep(self, pointers: list[str], value: Json, also: Collection[str] = ()) -> Json:
        if not (pointers and isinstance(value, dict | list)):
            return value
        schema = self._schema_index
        applying = schema.applying(pointers, value)
        if isinstance(value, list):
            return [self._keep(schema.for_item(applying, index), item) for index, item in enumerate(value)]
        if not also and not any(_DECLARING & schema.parts[pointer].keys() for pointer in applying):
            return value
        named = {*also, *self._required(applying, value)}
        return {
            name: self._keep(described, item)
            for name, item in value.items()
            if (described := schema.for_field(applying, name)) or name in named
        }

    def _explain(self, failed: list[str], value: Json, path: tuple[str, ...]) -> Iterator[Reason]:
        """At least one reason for a value that fails these parts, as deep inside it as can be told."""
        applying = self._schema_index.applying(failed, value)
        parts = [self._schema_index.parts[pointer] for pointer in applying]
        field = ".".join(path) or None
        if any(breaks_keyword(part, "type", value) for part in parts):
            yield Reason("wrong_type", field)
        elif any(breaks_keyword(part, word, value) for part in parts for word in ("enum", "const")):
            yield Reason("not_allowed", field)
        else:
            inner = self._explain_inside(applying, value, path)
            yield next(inner, Reason("schema", field))
            yield from inner

    def _explain_inside(self, applying: list[str], value: Json, path: tuple[str, ...]) -> Iterator[Reason]:
        schema = self._schema_index
        for name in self._required(applying, value):
            if name not in value:
                yield Reason("missing_field", ".".join([*path, name]))
        # A name that the schema does not list is the model's own text, which no reason may repeat.
        listed = {name for pointer in applying for name in as_object(schema.parts[pointer].get("properties"))}
        for step, item in enumerate(value) if isinstance(value, list) else as_object(value).items():
            described = schema.for_item(applying, step) if isinstance(step, int) else schema.for_field(applying, step)
            if failed := [pointer for pointer in described if not schema.accepts(pointer, item)]:
                label = str(step) if isinstance(step, int) or step in listed else "*"
                yield from self._explain(failed, item, (*path, label))

    def _required(self, applying: list[str], value: Json) -> Iterator[str]:
        for pointer in applying if isinstance(value, dict) else ():
            part = self._schema_index.parts[pointer]
            dependent = as_object(part.get("dependentRequired") or part.get("dependencies"))
            for names in (part.get("required"), *(dependent[name] for name in dependent if name in value)):
                yield from names if isinstance(names, list) else ()


def request_schema(source: Object) -> Schema:
    """A schema that came with a request. Apps send the same few again and again."""
    return _compiled(jsonio.dumps(source))


@lru_cache(maxsize=128)
def _compiled(source: bytes) -> Schema:
    return Schema(jsonio.loads(source), check_formats=False)
