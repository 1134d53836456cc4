"""The JSON Schema of `playhead.toml`, which joins the proxy's tables and the gate's."""

from typing import Any

import msgspec

from playhead.settings.tables import SettingsTable
from playhead_gate.suite import SuiteTable


def settings_schema() -> dict[str, Any]:
    _, tables = msgspec.json.schema_components([SettingsTable, SuiteTable], ref_template="#/definitions/{name}")
    settings = tables.pop("SettingsTable") | {"title": "playhead.toml"}
    # The gate reads its own tables, so the proxy's settings do not know their shape.
    settings["properties"]["suites"]["additionalProperties"] = {"$ref": "#/definitions/SuiteTable"}
    # TOML reads `a.b = "exact"` as a table in a table.
    _, matchers = tables["SuiteTable"]["properties"]["expect"]["anyOf"]
    matchers["additionalProperties"]["anyOf"].append({"$ref": "#/definitions/SuiteTable/properties/expect/anyOf/1"})
    return {"$schema": "http://json-schema.org/draft-07/schema#", **settings, "definitions": tables}
