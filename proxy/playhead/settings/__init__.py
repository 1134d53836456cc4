"""Settings: a flag beats a `PLAYHEAD_*` variable, which beats `playhead.toml`.

A *table* is a section of that file, as it was written. An *upstream* is a named address that requests may be sent to.
A *provider* is an upstream that is built in.
"""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from playhead import files
from playhead.errors import PlayheadError, suggest
from playhead.settings.tables import TOKEN_NAME, AppTable, ContractTable, SettingsTable, ShapeTable, UpstreamTable
from playhead.settings.upstreams import PROVIDERS, Upstream, make_upstream, with_address

FILE_NAME = "playhead.toml"


class Settings(SettingsTable):
    """The checked tables, with the files that they name already read."""

    file: Path = Path(FILE_NAME)
    # Absolute, since a test may change the working folder while the proxy runs.
    folder: Path = Path()
    upstream_by_name: dict[str, Upstream] = {}
    addressed: set[str] = set()  # upstreams whose address the user gave

    def path(self, relative: str) -> Path:
        """A path from the settings, as short as it can be, for messages. What stays open uses `fixed_path`."""
        return self.file.parent / _expanded(relative)

    def fixed_path(self, relative: str) -> Path:
        """A path from the settings, made absolute."""
        return self.folder / _expanded(relative)


def _expanded(path: str) -> str:
    """The path with `~` expanded. pathlib would raise for a `~name` that is nobody's home."""
    return os.path.expanduser(path)  # noqa: PTH111


def load_settings(
    file: Path | None = None, upstreams: Iterable[str] = (), folder: Path = Path(), **flags: Any
) -> Settings:
    """The checked settings. `upstreams` holds `NAME=URL` pairs, and a flag that is None was not given."""
    if file is None and (named := os.environ.get("PLAYHEAD_CONFIG")):
        file = Path(named)
    is_required = file is not None
    file = file or folder / FILE_NAME
    data = files.read_toml(file) if is_required or file.exists() else {}
    _check_named_tables(data, file)
    tables = files.convert(data, SettingsTable, file)
    settings = Settings(**msgspec.structs.asdict(tables), file=file, folder=file.parent.absolute())
    _apply_variables(settings, SettingsTable, "PLAYHEAD_")
    for name in ("audit", "access", "review", "capture"):
        table = getattr(settings, name)
        _apply_variables(table, type(table), f"PLAYHEAD_{name.upper()}_")
    if (capture := flags.pop("capture", None)) is not None:
        settings.capture.enabled = capture
    given = {name: value for name, value in flags.items() if value is not None}
    checked = files.convert(given, SettingsTable, "options")
    for name in given:
        setattr(settings, name, getattr(checked, name))
    settings.access.hosts = [host.lower().partition(":")[0] for host in settings.access.hosts]
    _resolve_upstreams(settings, upstreams)
    for name, app in settings.apps.items():
        _check_app(settings, name, app)
    _read_named_files(settings)
    return settings


def _check_named_tables(data: dict[str, Any], file: Path) -> None:
    # Checked one by one first, because msgspec leaves a mapping's keys out of its messages.
    for section, shape in (("upstreams", UpstreamTable), ("contracts", ContractTable), ("apps", AppTable)):
        for name, table in files.convert(data.get(section, {}), dict[str, Any], file, section).items():
            files.convert(table, shape, file, f"{section}.{name}")


def _apply_variables(table: msgspec.Struct, shape: type[msgspec.Struct], prefix: str) -> None:
    """Overrides a table's fields with the environment variables that are named for them."""
    for name in shape.__struct_fields__:
        variable = prefix + name.upper()
        if text := os.environ.get(variable):
            value = text.replace(",", " ").split() if isinstance(getattr(table, name), list) else text
            checked = files.convert({name: value}, shape, variable, strict=False)
            setattr(table, name, getattr(checked, name))


def _resolve_upstreams(settings: Settings, pairs: Iterable[str]) -> None:
    tables = {name: UpstreamTable() for name in PROVIDERS} | settings.upstreams
    settings.addressed = {name for name, table in tables.items() if table.url}
    settings.upstream_by_name = {
        name: make_upstream(name, tables[name], f"{settings.file}: upstreams.{name}") for name in tables
    }
    addresses = _address_overrides(tables, pairs)
    for name, table in tables.items():
        if table.ca_file:
            files.read_text(settings.path(table.ca_file))
            settings.upstream_by_name[name] = replace(
                settings.upstream_by_name[name], ca_file=settings.fixed_path(table.ca_file)
            )
    for name, url, place in addresses:
        known = settings.upstream_by_name.get(name) or make_upstream(name, UpstreamTable(url=url), place)
        settings.upstream_by_name[name] = with_address(known, url, place)
        settings.addressed.add(name)


def _address_overrides(known: Iterable[str], pairs: Iterable[str]) -> list[tuple[str, str, str]]:
    """The name, URL and origin of each address that a variable or a flag gives. Flags come last."""
    prefix = "PLAYHEAD_UPSTREAM_"
    names = {prefix + re.sub(r"\W", "_", name).upper(): name for name in known}
    addresses = [
        (names.get(key, key.removeprefix(prefix).lower()), url, key)
        for key, url in os.environ.items()
        if key.startswith(prefix)
    ]
    for pair in pairs:
        name, separator, url = pair.partition("=")
        if not separator or "/" in name:
            raise PlayheadError("--upstream takes NAME=URL, as in --upstream openai=http://127.0.0.1:11434.")
        addresses.append((name, url, f"--upstream {name}"))
    return addresses


def _check_app(settings: Settings, name: str, app: AppTable) -> None:
    """Raises if an `[apps.NAME]` table names something that does not exist, or that could never match."""
    place = f"{settings.file}: apps.{name}"
    if not re.fullmatch(TOKEN_NAME, name):
        raise PlayheadError(f"{place}: no token can have this name. Use the one that `playhead token ls` shows.")
    if app.contract is not None and app.contract not in settings.contracts:
        cure = suggest(app.contract, settings.contracts)
        raise PlayheadError(f"{place}.contract: no contract is named `{app.contract}`. {cure}")
    for upstream in app.upstreams or ():
        if upstream not in settings.upstream_by_name:
            cure = suggest(upstream, settings.upstream_by_name)
            raise PlayheadError(f"{place}.upstreams: no upstream is named `{upstream}`. {cure}")
    for route in app.routes:
        if not re.fullmatch(r"(?:(?:GET|HEAD|POST|PUT|PATCH|DELETE) )?[/*]\S*", route):
            cure = 'Write the provider\'s path, as in "/v1/files", "*/files*" or "GET */files/*".'
            raise PlayheadError(f"{place}.routes: `{route}` is not a route. {cure}")


def _read_named_files(settings: Settings) -> None:
    """Reads schemas and name lists into the settings, so that the layers which use them need no I/O."""
    for contract in settings.contracts.values():
        shapes: list[ShapeTable | ContractTable] = [
            contract,
            *(contract.tools.values() if isinstance(contract.tools, dict) else ()),
        ]
        for shape in shapes:
            if isinstance(shape.schema, str):
                path = settings.path(shape.schema)
                shape.schema = files.convert(files.read_json(path), dict[str, Any], path)
    if names_file := settings.privacy.names_file:
        settings.privacy.names = settings.privacy.names + files.read_text(settings.path(names_file)).splitlines()
