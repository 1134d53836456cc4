"""A golden set with one JSON object a line."""

import codecs
import json
from pathlib import Path

from playhead import files
from playhead.errors import PlayheadError
from playhead.jsonio import Object
from playhead_gate.golden.sheet import Columns, Row, Sheet


class JsonLinesSheet(Sheet):
    def __init__(self, file: Path, content: bytes, columns: Columns) -> None:
        super().__init__(file, content, columns)
        # Only a newline ends a row: `splitlines` would also cut at separators that JSON allows inside a string.
        text = files.decode(content, file)
        self._ending = "\r\n" if "\r\n" in text else "\r" if "\r" in text else "\n"
        self._lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        self._keys: dict[str, str] = {}
        self.rows = [self._row(number, line) for number, line in enumerate(self._lines, start=1) if line.strip()]

    def update(self, row: Row, fields: Object) -> None:
        written = json.loads(self._lines[row.number - 1])
        keys = self._keys | {self._name_of(key): key for key in written}
        self._lines[row.number - 1] = _as_line(
            written | {keys.get(name, name): value for name, value in fields.items()}
        )

    def append(self, fields: Object) -> None:
        line = _as_line({self._keys.get(name, name): value for name, value in fields.items()})
        self._lines = [*self._lines[: -1 if self._lines[-1] == "" else None], line, ""]

    def _content(self) -> bytes:
        encoding = "utf-8-sig" if self._original.startswith(codecs.BOM_UTF8) else "utf-8"
        return self._ending.join(self._lines).encode(encoding, "backslashreplace")

    def _row(self, number: int, line: str) -> Row:
        location = f"{self.file}, line {number}"
        if not line.lstrip().startswith("{"):
            raise PlayheadError(f"{location}: this is not a JSON object. Write one object a line.")
        fields: Object = {}
        for key, value in files.parse_json(line, self.file, number).items():
            if (name := self._name_of(key)) in fields:
                raise PlayheadError(f"{location}: two fields stand for `{name}`. Remove one.")
            fields[name] = value
            self._keys[name] = key
        return Row(location, number, fields)

    def _name_of(self, key: str) -> str:
        return self._columns.name_of(key) if self._columns.renames_json_keys else key


def _as_line(fields: Object) -> str:
    return json.dumps(fields, ensure_ascii=False)
