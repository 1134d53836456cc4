"""A golden set as XLSX. openpyxl reads it, and `TabEditor` writes it."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime, time
from functools import cached_property
from pathlib import Path

import openpyxl
from openpyxl.utils import range_boundaries
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.worksheet import Worksheet

from playhead.errors import PlayheadError
from playhead.jsonio import Object
from playhead_gate.golden.references import NewRow
from playhead_gate.golden.sheet import MAX_SHEET_BYTES, Columns, GridSheet, Row, cell_text, find_header, no_header
from playhead_gate.golden.xlsx import TabEditor

_MOST_CELLS = 5_000_000


class WorkbookSheet(GridSheet):
    def __init__(self, file: Path, content: bytes, columns: Columns) -> None:
        super().__init__(file, content, columns)
        self._book = self._load()
        grids = {worksheet.title: self._grid(worksheet) for worksheet in self._book.worksheets}
        headers = {title: find_header(grid, columns) for title, grid in grids.items()}
        self._title = min(headers, key=lambda title: len(headers[title][1]))
        header, missing = headers[self._title]
        if missing:
            raise no_header(file, missing)
        if len(tabs := [title for title in headers if not headers[title][1]]) > 1:
            raise PlayheadError(f"{file}: the tabs {', '.join(tabs)} all hold cases. Put them on one tab.")
        self._tab: Worksheet = self._book[self._title]
        self._read(grids[self._title], header)
        self.rows = [row for row in self.rows if not self._is_total(row.number)]
        self._last_case = self.rows[-1].number if self.rows else header + 1

    def update(self, row: Row, fields: Object) -> None:
        with self._editing():
            super().update(row, fields)

    def append(self, fields: Object) -> None:
        number = self._last_case + 1
        headed = [column for column, name in enumerate(self._names, start=1) if name]
        columns = range(headed[0], headed[-1] + 1)
        with self._editing():
            is_taken = self._is_total(number) or not self._editor.is_free(number, columns)
            if is_taken:
                self._refuse_to_move_comments(number)
            new = NewRow(self._title, number, self._header + 1, columns, is_inserted=is_taken)
            self._editor.add_row(new, filled_down=[column for column in headed if not self._is_read(column)])
            self._write_row(number - 1, fields)
        self._last_case = number

    def content(self) -> bytes:
        # No program computes a formula for the gate, so the results that cases are made from must stay.
        def is_part_of_a_case(row: int, column: int) -> bool:
            return row == self._header + 1 or (self._header < row <= self._last_case and self._is_read(column))

        with self._editing():
            return self._editor.content(keeps_result=is_part_of_a_case)

    def choices(self, name: str) -> list[str]:
        if name not in self._names:
            return []
        column = self._names.index(name) + 1
        first_case = self._tab.cell(self._header + 2, column).coordinate
        for rule in self._tab.data_validations.dataValidation:
            if rule.type == "list" and rule.formula1 and first_case in rule:
                # A list that a formula computes cannot be read.
                with suppress(KeyError, ValueError):
                    return self._listed(rule.formula1.removeprefix("="))
        return []

    def _listed(self, source: str) -> list[str]:
        """A drop-down's choices, which are written out, or in a range that may have a name."""
        if source.startswith('"'):
            return source.strip('"').split(",")
        if source in self._book.defined_names:
            source = self._book.defined_names[source].value
        title, _, area = source.rpartition("!")
        tab = self._book[title.strip("'").replace("''", "'")] if title else self._tab
        left, top, right, bottom = range_boundaries(area)
        return [
            _text(cell.value)
            for (row, column), cell in tab._cells.items()
            if (top or row) <= row <= (bottom or row) and (left or column) <= column <= (right or column)
        ]

    def _is_read(self, column: int) -> bool:
        return column <= len(self._names) and self._columns.is_read(self._names[column - 1])

    def _is_total(self, row: int) -> bool:
        """Whether this is the total row of the table that holds the cases."""
        areas = (CellRange(table.ref) for table in self._tab.tables.values() if table.totalsRowCount)
        return any((area.min_row, area.max_row) == (self._header + 1, row) for area in areas)

    def _refuse_to_move_comments(self, first_row: int) -> None:
        for (row, _), cell in self._tab._cells.items():
            if row >= first_row and cell.comment:
                problem = f"the comment on {cell.coordinate} cannot be moved down, so the sheet is unchanged"
                raise PlayheadError(f"{self.file}: {problem}. Insert an empty row under the last case.")

    def _load(self) -> openpyxl.Workbook:
        try:
            archive = zipfile.ZipFile(io.BytesIO(self._original))
            if sum(part.file_size for part in archive.infolist()) > MAX_SHEET_BYTES:
                raise PlayheadError(f"{self.file}: it unpacks to more than {MAX_SHEET_BYTES >> 20} MiB. Split it.")
            with warnings.catch_warnings(action="ignore"):
                return openpyxl.load_workbook(io.BytesIO(self._original), data_only=True)
        except PlayheadError:
            raise
        except Exception:  # openpyxl lets through whatever a damaged part causes
            raise PlayheadError(f"{self.file}: not a readable XLSX file. Save it again, with no password.") from None

    def _grid(self, worksheet: Worksheet) -> list[list[str]]:
        # Formatting alone can stretch a worksheet to its millionth row, so only filled cells count.
        filled = {position: cell.value for position, cell in worksheet._cells.items() if cell.value is not None}
        for merged in worksheet.merged_cells.ranges:
            if (value := filled.get((merged.min_row, merged.min_col))) is not None:
                filled |= {(row, merged.min_col): value for row in range(merged.min_row, merged.max_row + 1)}
        height, width = (max((position[axis] for position in filled), default=0) for axis in (0, 1))
        if height * width > _MOST_CELLS:
            raise PlayheadError(f"{self.file}: tab {worksheet.title} spans more than {_MOST_CELLS:,} cells. Trim it.")
        return [[_text(filled.get((row + 1, column + 1))) for column in range(width)] for row in range(height)]

    @cached_property
    def _editor(self) -> TabEditor:
        return TabEditor(self._original, self._title)

    @contextmanager
    def _editing(self) -> Iterator[None]:
        try:
            yield
        except PlayheadError:
            raise
        except Exception as error:  # a part that openpyxl did not read may be damaged in any way
            cure = "Save it again from Excel or LibreOffice."
            raise PlayheadError(f"{self.file}: it cannot be edited, so it is unchanged. {cure}") from error

    def _write(self, row: int, column: int, value: str | date) -> None:
        self._editor.write(row + 1, column + 1, value)

    def _add_column(self, column: int, heading: str) -> None:
        self._editor.add_column(self._header + 1, column + 1, heading)


def _text(value: object) -> str:
    return value.date().isoformat() if isinstance(value, datetime) and value.time() == time() else cell_text(value)
