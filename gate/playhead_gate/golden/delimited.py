"""A golden set as CSV, in whichever dialect a spreadsheet saved it."""

import csv
import io
import re
from datetime import date
from pathlib import Path
from typing import Any

from bs4.dammit import UnicodeDammit

from playhead.display import sheet_text
from playhead.errors import PlayheadError
from playhead_gate.golden.sheet import MAX_SHEET_BYTES, Columns, GridSheet, find_header, no_header, raise_all

_SEPARATORS = ",;\t|"
_QUOTED = re.compile(r' *"(?>[^"]|"")*+"\s*')

csv.field_size_limit(MAX_SHEET_BYTES)


class DelimitedSheet(GridSheet):
    def __init__(self, file: Path, content: bytes, columns: Columns) -> None:
        super().__init__(file, content, columns)
        decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
        self._encoding = str(decoded.original_encoding)
        lines = io.StringIO(decoded.unicode_markup, newline="").readlines()
        headers = {separator: find_header(_reader(lines, separator), columns) for separator in _SEPARATORS}
        self._separator = min(headers, key=lambda separator: len(headers[separator][1]))
        header, missing = headers[self._separator]
        if missing:
            raise no_header(file, missing)
        # Each record's own text, so that what is not edited is written back as it was.
        self._records: list[str] = []
        self._read(self._parse(lines, header), header)
        self._ending = _line_ending(self._records[header]) or "\n"

    def _parse(self, lines: list[str], header: int) -> list[list[str]]:
        grid: list[list[str]] = []
        reader = _reader(lines, self._separator)
        start = 0
        problems = []
        for cells in reader:
            record = "".join(lines[start : reader.line_num])
            start = reader.line_num
            location = f"{self.file}, row {len(grid) + 1}"
            if any(map(_has_open_quote, self._raw_cells(record))):
                problems.append(f'{location}: a quote is never closed. Write a " inside a quoted cell as "".')
            elif len(grid) > header and any(cell.strip() for cell in cells[len(grid[header]) :]):
                problems.append(
                    f"{location}: it has more cells than the header. Put quotes around text with `{self._separator}`."
                )
            grid.append([cell[1:] if cell == sheet_text(cell[1:]) else cell for cell in cells])
            self._records.append(record)
        raise_all(problems)
        return grid

    def _write(self, row: int, column: int, value: str | date) -> None:
        if row == len(self._records):
            self._records[-1] += "" if _line_ending(self._records[-1]) else self._ending
            self._records.append(self._ending)
        record = self._records[row]
        text = sheet_text(str(value))
        cells = self._raw_cells(record)
        cells += [""] * (max(column + 1, self._width) - len(cells))
        # Any separator is quoted, since the next program to open the file may choose another.
        needs_quotes = re.search(f'["\r\n{_SEPARATORS}]', text) or cells[column].startswith('"')
        cells[column] = '"' + text.replace('"', '""') + '"' if needs_quotes else text
        self._records[row] = self._separator.join(cells) + _line_ending(record)

    def _raw_cells(self, record: str) -> list[str]:
        separator = re.escape(self._separator)
        cell = rf'{separator}((?: *"(?>[^"]|"")*+"?)?[^{separator}]*)'
        return re.findall(cell, self._separator + record.removesuffix(_line_ending(record)))

    def content(self) -> bytes:
        bom = "\ufeff".encode(self._encoding, "ignore")
        try:
            content = "".join(self._records).encode(self._encoding)
        except UnicodeEncodeError as error:
            problem = f"{self._encoding} has no {error.object[error.start]!r}, so the sheet is unchanged"
            raise PlayheadError(f"{self.file}: {problem}. Save it as UTF-8 first.") from None
        return bom + content if self._original.startswith(bom) else content


def _reader(lines: list[str], separator: str) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _has_open_quote(cell: str) -> bool:
    """Whether a cell has a stray quote, which makes the rows after it part of that cell."""
    return len(cell.strip().splitlines()) > 1 and cell.lstrip().startswith('"') and not _QUOTED.fullmatch(cell)


def _line_ending(record: str) -> str:
    return next((ending for ending in ("\r\n", "\n", "\r") if record.endswith(ending)), "")
