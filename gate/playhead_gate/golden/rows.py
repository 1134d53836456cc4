"""A golden file as rows."""

from dataclasses import dataclass
from pathlib import Path

from playhead import files
from playhead.errors import PlayheadError
from playhead.jsonio import Object


@dataclass(frozen=True, slots=True)
class Row:
    file: Path
    line: int
    fields: Object

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}"


def read_rows(file: Path) -> list[Row]:
    rows = []
    # Only a newline ends a row: `splitlines` would also cut at separators that JSON allows inside a string.
    for line, text in enumerate(files.read_text(file).split("\n"), start=1):
        if text.strip():
            if not text.lstrip().startswith("{"):
                raise PlayheadError(f"{file}, line {line}: this is not a JSON object. Write one object a line.")
            rows.append(Row(file, line, files.parse_json(text, file, line)))
    if not rows:
        raise PlayheadError(f"{file}: the golden set is empty, and an empty set proves nothing. Add a case.")
    return rows
