"""Which parts of a JSON Schema apply to which parts of a value. A part is named by its JSON pointer.

The validator's own error and annotation reports explore every branch of every union, which takes minutes on a
recursive schema and a reply nine levels deep. So it is only ever asked yes or no, and the walking is done here.
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any
from urllib.parse import unquote, urldefrag, urljoin

from playhead import jsonio
from playhead.contract.dialects import formats
from playhead.jsonio import Json, Object, as_object, as_text


class SchemaIndex:
    """A schema's parts by their pointers, with its references resolved."""

    def __init__(self, source: Object, *, check_formats: bool) -> None:
        self._source = source
        self._check_formats = check_formats
        self.parts: dict[str, Object] = {}
        self._named: dict[str, str] = {"": "#"}
        self._references: dict[str, str] = {}
        self._index(source, "#", "")

    def accepts(self, pointer: str, value: Json) -> bool:
        return bool(self._validators[pointer].is_valid(value))

    def applying(self, pointers: list[str], value: Json) -> list[str]:
        """These parts, and those that they apply to the same value through references, unions and conditions."""
        found = list(dict.fromkeys(pointers))
        for pointer in found:
            found += [inner for inner in self._same_value_parts(pointer, value) if inner not in found]
        return found

    def for_field(self, applying: list[str], name: str) -> list[str]:
        """The parts that describe one field of an object."""
        found = []
        for pointer in applying:
            part = self.parts[pointer]
            own = [_below(pointer, "properties", name)] if name in as_object(part.get("properties")) else []
            patterns = [each for each in as_object(part.get("patternProperties")) if _passes("pattern", each, name)]
            own += [_below(pointer, "patternProperties", pattern) for pattern in patterns]
            found += own or self._present([pointer], "additionalProperties")
        return found or self._present(applying, "unevaluatedProperties")

    def for_item(self, applying: list[str], index: int) -> list[str]:
        """The parts that describe one item of an array."""
        found = []
        for pointer in applying:
            # Drafts before 2020 spell a tuple with a list in `items`.
            is_old_tuple = isinstance(self.parts[pointer].get("items"), list)
            first, rest = ("items", "additionalItems") if is_old_tuple else ("prefixItems", "items")
            found += self._present([pointer], f"{first}/{index}") or self._present([pointer], rest)
        return found or self._present(applying, "unevaluatedItems")

    def _same_value_parts(self, pointer: str, value: Json) -> Iterator[str]:
        part = self.parts[pointer]
        if pointer in self._references:
            yield from self._target(self._references[pointer])
        yield from self._listed(pointer, "allOf")
        for union in ("anyOf", "oneOf"):
            branches = self._listed(pointer, union)
            passed = [branch for branch in branches if self.accepts(branch, value)]
            yield from passed or self._intended_branch(branches, value)
        if "if" in part:
            for keyword in ("if", "then") if self.accepts(f"{pointer}/if", value) else ("else",):
                yield from self._present([pointer], keyword)
        for keyword in ("dependentSchemas", "dependencies"):
            for name, inner in as_object(part.get(keyword)).items():
                if name in as_object(value) and isinstance(inner, dict):
                    yield _below(pointer, keyword, name)

    def _intended_branch(self, branches: list[str], value: Json) -> list[str]:
        """The branch of a failed union that the value was plainly meant for, going by type and then by tag."""
        bodies = {branch: self.parts[self._resolved(branch)] for branch in branches}
        typed = [branch for branch, body in bodies.items() if not breaks_keyword(body, "type", value)]
        if len(typed) <= 1:
            return typed or branches[:1]
        tagged = [branch for branch in typed if _has_its_tags(as_object(value), bodies[branch])]
        return tagged if len(tagged) == 1 else []

    def _resolved(self, pointer: str) -> str:
        return next(self._target(self._references[pointer]), pointer) if pointer in self._references else pointer

    def _target(self, reference: str) -> Iterator[str]:
        base, fragment = urldefrag(reference)
        if fragment.startswith("/") and base in self._named:
            yield self._named[base] + unquote(fragment)
        elif (name := reference.removesuffix("#")) in self._named:
            yield self._named[name]

    def _listed(self, pointer: str, keyword: str) -> list[str]:
        return [f"{pointer}/{keyword}/{index}" for index in range(len(self.parts[pointer].get(keyword, ())))]

    def _present(self, pointers: list[str], step: str) -> list[str]:
        return [inner for pointer in pointers if (inner := f"{pointer}/{step}") in self.parts]

    def _index(self, part: Json, pointer: str, base: str) -> None:
        if isinstance(part, dict | bool):
            self.parts[pointer] = keywords = as_object(part)
            if name := as_text(keywords.get("$id")):
                self._named[_joined(base, name).removesuffix("#")] = pointer
                base = urldefrag(_joined(base, name)).url
            if anchor := as_text(keywords.get("$anchor") or keywords.get("$dynamicAnchor")):
                self._named[f"{base}#{anchor}"] = pointer
            if reference := next(filter(None, (as_text(keywords.get(each)) for each in _REFERENCES)), None):
                self._references[pointer] = _joined(base, reference)
        for step, inner in enumerate(part) if isinstance(part, list) else as_object(part).items():
            self._index(inner, _below(pointer, str(step)), base)

    @cached_property
    def _validators(self) -> Any:
        import jsonschema_rs

        return jsonschema_rs.validator_map_for(
            self._source, offline=True, validate_formats=self._check_formats, formats=formats()
        )


_REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")


def breaks_keyword(part: Object, keyword: str, value: Json) -> bool:
    """Whether a part has this keyword, and the value fails it."""
    return keyword in part and not _passes(keyword, part[keyword], value)


def _passes(keyword: str, argument: Json, value: Json) -> bool:
    """Whether a value passes one keyword, taken alone."""
    return bool(_keyword_validator(jsonio.dumps({keyword: argument})).is_valid(value))


@lru_cache(maxsize=1024)
def _keyword_validator(source: bytes) -> Any:
    import jsonschema_rs

    return jsonschema_rs.validator_for(jsonio.loads(source), offline=True)


def _has_its_tags(value: Object, branch: Object) -> bool:
    fields = {name: as_object(field) for name, field in as_object(branch.get("properties")).items()}
    return all(value.get(name) == field["const"] for name, field in fields.items() if "const" in field)


def _below(pointer: str, *steps: str) -> str:
    return "/".join([pointer, *(step.replace("~", "~0").replace("/", "~1") for step in steps)])


def _joined(base: str, reference: str) -> str:
    # urljoin drops a base whose scheme it does not know, such as `urn:`.
    return base + reference if reference.startswith("#") else urljoin(base, reference)
