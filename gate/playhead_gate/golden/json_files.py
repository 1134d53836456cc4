"""A golden set as JSON: one object a line, or an array of objects."""

import codecs
import json
import re
from abc import abstractmethod
from datetime import date
from pathlib import Path

from playhead import files, jsonio
from playhead.errors import PlayheadError
from playhead.jsonio import Object
from playhead_gate.golden.sheet import Columns, Row, Sheet, raise_all


class _JsonSheet(Sheet):
    """The file's text in pieces, so that what is not edited is written back as it was. A row is one piece."""

    _pieces: list[str]

    def __init__(self, file: Path, content: bytes, columns: Columns) -> None:
        super().__init__(file, content, columns)
        text = files.decode(content, file)
        self._ending = "\r\n" if "\r\n" in text else "\r" if "\r" in text else "\n"
        self.headings = {}
        self._read(text.replace("\r\n", "\n").replace("\r", "\n"))

    @abstractmethod
    def _read(self, text: str) -> None:
        """Set the pieces and the rows."""

    def _changed(self, piece: str, fields: Object) -> Object:
        written: Object = json.loads(piece)
        keys = self.headings | dict(zip(self._names_of(written), written, strict=True))
        for name, value in fields.items():
            key = keys.get(name) or self._columns.new_heading(name, keys)
            written[key] = str(value) if isinstance(value, date) else value
        return written

    def _encoded(self, text: str) -> bytes:
        encoding = "utf-8-sig" if self._original.startswith(codecs.BOM_UTF8) else "utf-8"
        return text.replace("\n", self._ending).encode(encoding, "backslashreplace")

    def _row(self, location: str, number: int, written: Object) -> Row:
        fields: Object = {}
        for name, (key, value) in zip(self._names_of(written), written.items(), strict=True):
            if name in fields:
                raise PlayheadError(f"{location}: two fields stand for `{name}`. Remove one.")
            fields[name] = value
            self.headings[name] = key
        return Row(location, number, fields)

    def _names_of(self, written: Object) -> list[str]:
        return self._columns.names_of(written) if self._columns.renames_json_keys else list(written)


class JsonLinesSheet(_JsonSheet):
    def update(self, row: Row, fields: Object) -> None:
        self._pieces[row.number - 1] = _as_line(self._changed(self._pieces[row.number - 1], fields))

    def append(self, fields: Object) -> None:
        line = _as_line(self._changed("{}", fields))
        self._pieces = [*self._pieces[: -1 if self._pieces[-1] == "" else None], line, ""]

    def content(self) -> bytes:
        return self._encoded("\n".join(self._pieces))

    def _read(self, text: str) -> None:
        # Only a newline ends a row: `splitlines` would also cut at separators that JSON allows inside a string.
        self._pieces = text.split("\n")
        self.rows = []
        problems = []
        for number, line in enumerate(self._pieces, start=1):
            try:
                if line.strip():
                    self.rows.append(self._line(number, line))
            except PlayheadError as error:
                problems.append(str(error))
        raise_all(problems)

    def _line(self, number: int, line: str) -> Row:
        location = f"{self.file}, line {number}"
        if not line.lstrip().startswith("{"):
            raise PlayheadError(f"{location}: this is not a JSON object. Write one object a line.")
        return self._row(location, number, files.parse_json(line, self.file, number))


class JsonArraySheet(_JsonSheet):
    """Each item is a piece, after the piece that separates it from the one before. The last piece ends the array."""

    def update(self, row: Row, fields: Object) -> None:
        index = 2 * row.number - 1
        self._pieces[index] = self._written_like(index, self._changed(self._pieces[index], fields))

    def append(self, fields: Object) -> None:
        item = self._changed("{}", fields)
        if len(self._pieces) == 1:
            self._pieces = ["[\n  ", _as_line(item), "\n]\n"]
            return
        last = len(self._pieces) - 2
        space = re.split(r"[\[,]", self._pieces[last - 1])[-1]
        self._pieces[-1:-1] = [f",{space}", self._written_like(last, item)]

    def content(self) -> bytes:
        return self._encoded("".join(self._pieces))

    def _read(self, text: str) -> None:
        self._pieces = []
        self.rows = []
        position = 0
        for number, item in enumerate(files.parse_json(text, self.file), start=1):
            location = f"{self.file}, item {number}"
            if not isinstance(item, dict):
                raise PlayheadError(f"{location}: this is not a JSON object. Write each case as one.")
            start = text.index("{", position)
            _, end = jsonio.STRICT_DECODER.raw_decode(text, start)
            self._pieces += [text[position:start], text[start:end]]
            self.rows.append(self._row(location, number, item))
            position = end
        self._pieces.append(text[position:])

    def _written_like(self, index: int, item: Object) -> str:
        """An item's text, indented as the piece at this index is."""
        lines = self._pieces[index].split("\n")
        if len(lines) == 1:
            return _as_line(item)
        margin = _indent_of(lines[-1])
        step = _indent_of(lines[1]).removeprefix(margin)
        return json.dumps(item, ensure_ascii=False, indent=step).replace("\n", f"\n{margin}")


def _indent_of(line: str) -> str:
    return line.removesuffix(line.lstrip())


def _as_line(fields: Object) -> str:
    return json.dumps(fields, ensure_ascii=False)
