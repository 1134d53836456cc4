"""The shape of a JSON value: closed lists of values, a JSON Schema, and the user's own rules."""

from playhead import jsonio
from playhead.contract.parsing import parse
from playhead.contract.rules import Rule, RuleLoader
from playhead.contract.schemas import Schema
from playhead.contract.verdict import Checked, Reason
from playhead.errors import PlayheadError
from playhead.jsonio import Json
from playhead.settings.tables import ContractTable, ShapeTable


class Shape:
    """What a JSON reply, or a tool's arguments, must look like."""

    def __init__(
        self, table: ShapeTable | ContractTable, location: str, loader: RuleLoader, *, extract: bool = False
    ) -> None:
        self._extract = extract
        self.allow = table.allow or {}
        if table.allow == {} and table.schema is None and table.model is None:
            raise PlayheadError(f"{location}.allow: no field is listed. List some, or remove `allow`.")
        if empty := next((name for name, values in self.allow.items() if not values), None):
            raise PlayheadError(f"{location}.allow.{empty}: the list is empty, so nothing could pass. List its values.")
        if table.model is not None and table.schema is not None:
            raise PlayheadError(f"{location}: `model` brings its own schema. Remove `schema` or `model`.")
        schema = table.schema
        self.rules: list[Rule] = []
        if table.model is not None:
            schema, validators = loader.model(table.model, f"{location}.model")
            self.rules.append(validators)
        if table.check is not None:
            self.rules.append(loader.check(table.check, f"{location}.check"))
        self._brackets = "[]" if jsonio.dig(schema, "type") == "array" else "{}"
        try:
            # A model's validators know its formats better.
            self._schema = Schema(schema, check_formats=table.model is None) if isinstance(schema, dict) else None
        except ValueError as error:
            problem = str(error).splitlines()[0]
            cure = "Correct the schema; a `$ref` may only point inside it."
            setting = "schema" if table.model is None else "model"
            raise PlayheadError(f"{location}.{setting}: not a usable JSON Schema ({problem}). {cure}") from None

    def parse(self, text: str) -> Checked:
        return parse(text, extract=self._extract, brackets=self._brackets)

    def field_names(self) -> set[str]:
        return {*self.allow, *(self._schema.field_names() if self._schema else ())}

    def check(self, text: str) -> Checked:
        """Rules come last, so they see only what the app would get, and may count on its shape."""
        checked = self._check_structure(text)
        for rule in self.rules:
            checked = rule.apply(checked)
        return checked

    def _check_structure(self, text: str) -> Checked:
        parsed = self.parse(text)
        if not parsed.accepted:
            return parsed
        reasons = self._list_reasons(parsed.value) + (self._schema.reasons(parsed.value) if self._schema else [])
        if reasons:
            return Checked(tuple(dict.fromkeys(reasons)))
        kept = self._declared_part(parsed.value)
        if kept == parsed.value:
            return parsed
        # A rule such as `minProperties` or `uniqueItems` may have leant on a field that is now gone.
        if self._schema and (reasons := self._schema.reasons(kept)):
            return Checked(tuple(reasons))
        return Checked((), jsonio.dumps_text(kept), kept, parsed.extracted)

    def _list_reasons(self, value: Json) -> list[Reason]:
        if self.allow and not isinstance(value, dict):
            return [Reason("wrong_type")]
        reasons = []
        for name, allowed in self.allow.items():
            same_type = [option for option in allowed if name in value and json_type(option) is json_type(value[name])]
            if name not in value:
                reasons.append(Reason("missing_field", name))
            elif value[name] not in same_type:
                reasons.append(Reason("not_allowed" if same_type else "wrong_type", name))
        return reasons

    def _declared_part(self, value: Json) -> Json:
        if self._schema:
            return self._schema.declared_part(value, also=self.allow)
        return {name: item for name, item in value.items() if name in self.allow} if self.allow else value


def shape_of(
    table: ShapeTable | ContractTable, location: str, loader: RuleLoader, *, extract: bool = False
) -> Shape | None:
    """None when the table asks for no JSON. A `check` alone is for a reply's text, but arguments are always JSON."""
    checks_arguments = isinstance(table, ShapeTable) and table.check is not None
    if table.allow is None and table.schema is None and table.model is None and not checks_arguments:
        return None
    return Shape(table, location, loader, extract=extract)


def json_type(value: Json) -> type:
    """A value's type in JSON, where all numbers have one type and `true` is not a number."""
    return float if type(value) is int else type(value)
