"""What the formats of a golden set have in common."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

from playhead import files
from playhead.errors import PlayheadError
from playhead.jsonio import Json, Object
from playhead.words import composed, folded

MAX_SHEET_BYTES = 64 * 2**20
_LOWEST_HEADER = 50
_MOST_PROBLEMS = 100


@dataclass(frozen=True)
class Columns:
    """Each column's own name, with the other headings that people give it."""

    spellings: Mapping[str, Sequence[str]]
    required: Sequence[str]
    # A flat JSON row is written for a program, so its keys are taken as they are.
    renames_json_keys: bool = False

    def name_of(self, heading: str) -> str:
        return self.names_of([heading])[0]

    def names_of(self, headings: Iterable[str]) -> list[str]:
        """The column that each heading stands for. One that is none of ours is its own name."""
        stripped = map(str.strip, headings)
        return [each if each in self.spellings else self._names.get(folded(each), each) for each in stripped]

    def new_heading(self, name: str, headings: Mapping[str, str]) -> str:
        """The heading of a column that is added to a sheet with these headings."""
        return name

    def is_read(self, name: str) -> bool:
        """Whether a case may be made from this column."""
        return bool(name)

    def is_case(self, fields: Object) -> bool:
        """Whether a row of cells that is not empty is meant as a case."""
        return True

    @cached_property
    def _names(self) -> dict[str, str]:
        return {folded(spelling): name for name, others in self.spellings.items() for spelling in (*others, name)}


@dataclass(frozen=True, slots=True)
class Row:
    """One record of a sheet, with its fields under their columns' own names."""

    location: str
    number: int
    fields: Object
    # From cells, which do not tell the number 1 from the text "1".
    is_text: bool = False


class Sheet(ABC):
    """A golden set's file in memory. Changes reach the disk on `save`."""

    rows: list[Row]
    # Each column's heading as it is written, by the column's own name.
    headings: dict[str, str]
    is_text = False

    def __init__(self, file: Path, content: bytes, columns: Columns) -> None:
        self.file = file
        self._original = content
        self._columns = columns

    @abstractmethod
    def update(self, row: Row, fields: Object) -> None: ...

    @abstractmethod
    def append(self, fields: Object) -> None: ...

    @abstractmethod
    def content(self) -> bytes:
        """The whole file, with the changes."""

    def choices(self, name: str) -> list[str]:
        """What a column's drop-down offers, if it has one."""
        return []

    def save(self) -> None:
        """Write the whole file, or raise and leave it unchanged."""
        file = self.file
        content = self.content()
        if not file.stat().st_mode & 0o222:
            raise PlayheadError(f"{file}: it is read-only, so it is unchanged. Make it writable.")
        if any(file.with_name(lock).exists() for lock in (f"~${file.name}", f".~lock.{file.name}#")):
            raise PlayheadError(f"{file}: it is open in a spreadsheet program, so it is unchanged. Close it first.")
        if files.read_bytes(file, MAX_SHEET_BYTES) != self._original:
            raise PlayheadError(f"{file}: someone has just changed it, so it is left as they saved it. Try again.")
        files.save(file, content)


class GridSheet(Sheet):
    """Cells under a header. Rows and columns count from 0 here, and from 1 in messages."""

    is_text = True

    @abstractmethod
    def _write(self, row: int, column: int, value: str | date) -> None: ...

    def _add_column(self, column: int, heading: str) -> None:
        self._write(self._header, column, heading)

    def update(self, row: Row, fields: Object) -> None:
        self._write_row(row.number - 1, fields)

    def append(self, fields: Object) -> None:
        self._write_row(self._height, fields)
        self._height += 1

    def _read(self, grid: list[list[str]], header: int) -> None:
        self._header = header
        self._names = self._columns.names_of(grid[header])
        self.headings = {name: heading.strip() for name, heading in zip(self._names, grid[header], strict=True) if name}
        if twice := next((name for name in self._columns.spellings if self._names.count(name) > 1), None):
            raise PlayheadError(f"{self.file}, row {header + 1}: two columns stand for `{twice}`. Rename one.")
        filled = [index for index, cells in enumerate(grid) if any(cell.strip() for cell in cells)]
        self._height = filled[-1] + 1
        # A new column goes after everything that is there, also notes that have no heading.
        self._width = 1 + max(column for index in filled for column, cell in enumerate(grid[index]) if cell.strip())
        rows = (self._row(index, grid[index]) for index in filled if index > header and grid[index] != grid[header])
        self.rows = [row for row in rows if self._columns.is_case(row.fields)]

    def _row(self, index: int, cells: list[str]) -> Row:
        padded = zip(self._names, [*cells, *[""] * len(self._names)], strict=False)
        fields = {name: _normalised(cell) for name, cell in padded if name}
        return Row(f"{self.file}, row {index + 1}", index + 1, fields, is_text=True)

    def _write_row(self, index: int, fields: Object) -> None:
        for name, value in fields.items():
            if name not in self._names and value != "":
                self._names = [*self._names[: self._width], *[""] * (self._width - len(self._names)), name]
                self.headings[name] = self._columns.new_heading(name, self.headings)
                self._add_column(self._width, self.headings[name])
                self._width += 1
            if name in self._names:
                self._write(index, self._names.index(name), value if isinstance(value, date) else cell_text(value))


def _normalised(cell: str) -> str:
    """A cell without the differences that nobody can see, which would make a question another case."""
    return re.sub("[\u00a0\u202f]", " ", composed(cell)).replace("\r\n", "\n").strip()


def find_header(grid: Iterable[Sequence[str]], columns: Columns) -> tuple[int, list[str]]:
    """The row that is most like the header, under any title, and the required columns that it lacks."""
    best = (0, list(columns.required))
    for index, cells in zip(range(_LOWEST_HEADER), grid, strict=False):
        names = columns.names_of(cells)
        if len(missing := [name for name in columns.required if name not in names]) < len(best[1]):
            best = (index, missing)
    return best


def no_header(file: Path, missing: list[str]) -> PlayheadError:
    return PlayheadError(f"{file}: the header has no column `{'`, `'.join(missing)}`. Add it, or correct its heading.")


def raise_all(problems: Sequence[str]) -> None:
    """Raise one error with a line for each problem, if there is any, so that a sheet can be mended in one go."""
    lines = list(problems[:_MOST_PROBLEMS])
    if len(problems) > _MOST_PROBLEMS:
        lines.append(f"There are {len(problems) - _MOST_PROBLEMS} more.")
    if lines:
        raise PlayheadError("\n".join(lines))


def cell_text(value: Json) -> str:
    if isinstance(value, list):
        return " | ".join(map(cell_text, value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
