"""What a schema declares, and how it explains a refusal."""

import json
from typing import Annotated, Any, Literal

import pytest
from pydantic import BaseModel, ConfigDict, Field

from playhead import ReplyChecker

TEXT = {"type": "string"}
DRAFT_7 = {"$schema": "http://json-schema.org/draft-07/schema#"}


def fields(**properties):
    return {"type": "object", "properties": properties}


B = fields(b=TEXT)
NOISY, CLEAN = {"b": "x", "z": 1}, {"b": "x"}


@pytest.fixture
def check(tmp_path):
    def check(schema, value, more=""):
        (tmp_path / "schema.json").write_text(json.dumps(schema))
        (tmp_path / "playhead.toml").write_text(f'[contracts.c]\nschema = "schema.json"\n{more}')
        return ReplyChecker("c", tmp_path / "playhead.toml").check(json.dumps(value))

    return check


WAYS_TO_DECLARE_B = {
    "inline": fields(a=B),
    "under a closed parent": fields(a=B) | {"additionalProperties": False},
    "$defs": fields(a={"$ref": "#/$defs/B"}) | {"$defs": {"B": B}},
    "an escaped $ref": fields(a={"$ref": "#/$defs/a%20b~1c"}) | {"$defs": {"a b/c": B}},
    "draft 7": DRAFT_7 | fields(a={"$ref": "#/definitions/B"}) | {"definitions": {"B": B}},
    "a $ref into a union": fields(other={"anyOf": [B]}, a={"$ref": "#/properties/other/anyOf/0"}),
    "an anchor": fields(a={"$ref": "#b"}) | {"$id": "urn:example:root", "$defs": {"B": B | {"$anchor": "b"}}},
    "a bundled $id": fields(a={"$ref": "b.json"})
    | {"$id": "https://example.com/root.json", "$defs": {"B": {"$id": "b.json", "anyOf": [B]}}},
    "optional": fields(a={"anyOf": [B, {"type": "null"}]}),
    "the branch that holds": fields(a={"oneOf": [fields(z=TEXT) | {"required": ["z"]}, B]}),
    "allOf": fields(a={"allOf": [fields(c=TEXT), B]}),
    "then": fields(a={"if": {"type": "object"}, "then": B, "else": fields(z={})}),
    "beside a not": fields(a=B | {"not": fields(z=TEXT) | {"required": ["z"]}}),
    "only required": fields(a={"required": ["b"]}),
    "a map's values": {"additionalProperties": B},
    "a pattern": {"patternProperties": {"^a": B}},
    "unevaluated": fields() | {"unevaluatedProperties": B},
}


@pytest.mark.parametrize("schema", WAYS_TO_DECLARE_B.values(), ids=WAYS_TO_DECLARE_B)
def test_an_undeclared_field_goes_however_its_object_is_declared(check, schema):
    checked = check(schema, {"a": NOISY})

    assert checked.value == json.loads(checked.text) == {"a": CLEAN}


@pytest.mark.parametrize(
    ("schema", "value", "kept"),
    [
        ({"items": B}, [NOISY, {"z": 1}], [CLEAN, {}]),
        ({"prefixItems": [B], "items": fields(z={})}, [NOISY, NOISY], [CLEAN, {"z": 1}]),
        (DRAFT_7 | {"items": [B], "additionalItems": fields(z={})}, [NOISY, NOISY], [CLEAN, {"z": 1}]),
        (fields(b=TEXT, next={"$ref": "#"}), {"next": {"next": NOISY, "z": 1}}, {"next": {"next": CLEAN}}),
        (fields(properties=B, enum=B), {"properties": NOISY, "enum": NOISY}, {"properties": CLEAN, "enum": CLEAN}),
        (fields(**{"a/~b": B}), {"a/~b": NOISY}, {"a/~b": CLEAN}),
        (B | {"dependentRequired": {"b": ["c"]}}, NOISY | {"c": 1}, CLEAN | {"c": 1}),
        (B | {"additionalProperties": True}, NOISY, NOISY),
        ({"type": "object"}, NOISY, NOISY),
        (fields(n={"type": "integer"}), {"n": 10**30, "z": 1}, {"n": 10**30}),
    ],
)
def test_exactly_the_declared_part_is_kept(check, schema, value, kept):
    assert json.loads(check(schema, value).text) == kept


@pytest.mark.parametrize(("schema", "kept"), [(B, CLEAN | {"c": 1}), ({"type": "object"}, {"c": 1})])
def test_allow_and_a_schema_both_declare(check, schema, kept):
    assert check(schema, NOISY | {"c": 1}, "allow = { c = [1] }").value == kept


def test_a_reply_that_was_valid_only_thanks_to_an_undeclared_field_is_refused(check):
    assert not check(B | {"minProperties": 2}, NOISY).accepted


class Card(BaseModel):
    kind: Literal["card"]
    last_digits: str


class Transfer(BaseModel):
    model_config = ConfigDict(extra="forbid")
    kind: Literal["transfer"]
    days: int = Field(ge=0)


class Line(BaseModel):
    name: str
    size: Literal["S", "L"] | None = None
    parts: list["Line"] = []


class Order(BaseModel):
    lines: list[Line]
    payment: Annotated[Card | Transfer, Field(discriminator="kind")]
    gift: Line | None = None
    by_shop: dict[str, Line] = {}
    notes: dict[str, Any] = {}


ORDER = {"lines": [], "payment": {"kind": "transfer", "days": 1}}


def test_a_pydantic_schema_keeps_what_pydantic_would(check):
    line = {"name": "desk", "z": 1, "parts": [{"name": "leg", "size": None, "z": 1}]}
    order = {"lines": [line], "gift": line, "by_shop": {"north": line}, "notes": {"any": {"thing": 1}}, "z": 1}
    order["payment"] = {"kind": "card", "last_digits": "42", "days": 3}

    assert check(Order.model_json_schema(), order).value == Order(**order).model_dump(exclude_unset=True)


@pytest.mark.parametrize(
    ("change", "reasons"),
    [
        ({"lines": [{"name": "a"}, {"name": 1}, {}]}, ["wrong_type (lines.1.name)", "missing_field (lines.2.name)"]),
        ({"gift": {"name": "a", "size": "XL"}}, ["not_allowed (gift.size)"]),
        ({"gift": 3}, ["wrong_type (gift)"]),
        ({"payment": {"kind": "card"}}, ["missing_field (payment.last_digits)"]),
        ({"payment": {"kind": "transfer", "days": -1}}, ["schema (payment.days)"]),
        ({"payment": {"kind": "cash"}}, ["schema (payment)"]),
        ({"payment": {"kind": "transfer", "days": 1, "made up": 1}}, ["schema (payment.*)"]),
        ({"by_shop": {"4111111111111111": {}}}, ["missing_field (by_shop.*.name)"]),
    ],
)
def test_a_reason_names_the_schemas_field_and_never_the_models(check, change, reasons):
    assert list(map(str, check(Order.model_json_schema(), ORDER | change).reasons)) == reasons


def test_a_deep_reply_under_a_recursive_union_is_explained_and_cleaned(check):
    """Trying every branch at every level would take 4 to the power of 30 steps."""
    schema = {"anyOf": [fields(arg={"$ref": "#"}, op={"const": op}, n={"type": "integer"}) for op in "abcd"]}

    def nested(value):
        for _ in range(30):
            value = {"op": "d", "arg": value}
        return value

    assert check(schema, nested({"op": "a", "z": 1})).value == nested({"op": "a"})
    assert str(*check(schema, nested({"op": "a", "n": "x"})).reasons) == f"wrong_type ({'arg.' * 30}n)"


def test_formats_are_checked_and_reasons_are_capped(check):
    assert len(check({"items": {"format": "date"}}, ["2026-02-30"] * 500).reasons) == 20
