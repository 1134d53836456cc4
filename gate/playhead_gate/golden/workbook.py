"""A golden set as XLSX.

openpyxl reads it, but would drop charts, pictures and formulas' results on saving. So a write edits the
worksheet's own XML, and every other part of the file stays byte for byte.
"""

import io
import posixpath
import re
import warnings
import zipfile
from datetime import datetime, time
from pathlib import Path
from xml.dom import minidom

import openpyxl
from openpyxl.utils import column_index_from_string, get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from playhead.errors import PlayheadError
from playhead_gate.golden.sheet import MAX_SHEET_BYTES, Columns, GridSheet, cell_text, find_header, no_header

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MOST_CELLS = 5_000_000


class WorkbookSheet(GridSheet):
    def __init__(self, file: Path, content: bytes, columns: Columns) -> None:
        super().__init__(file, content, columns)
        grids = {worksheet.title: self._grid(worksheet) for worksheet in self._worksheets()}
        headers = {title: find_header(grid, columns) for title, grid in grids.items()}
        self._title = min(headers, key=lambda title: len(headers[title][1]))
        header, missing = headers[self._title]
        if missing:
            raise no_header(file, missing)
        if len(tabs := [title for title in headers if not headers[title][1]]) > 1:
            raise PlayheadError(f"{file}: the tabs {', '.join(tabs)} all hold cases. Put them on one tab.")
        self._edits: dict[tuple[int, int], str] = {}
        self._read(grids[self._title], header)

    def _worksheets(self) -> list[Worksheet]:
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(self._original))
            if sum(part.file_size for part in self._archive.infolist()) > MAX_SHEET_BYTES:
                raise PlayheadError(f"{self.file}: it unpacks to more than {MAX_SHEET_BYTES >> 20} MiB. Split it.")
            with warnings.catch_warnings(action="ignore"):
                return list(openpyxl.load_workbook(io.BytesIO(self._original), data_only=True).worksheets)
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

    def _write(self, row: int, column: int, text: str) -> None:
        self._edits[row + 1, column + 1] = _NOT_XML.sub("\ufffd", text)

    def _content(self) -> bytes:
        path = self._worksheet_path()
        xml = _WorksheetXml(self._archive.read(path))
        for (row, column), text in self._edits.items():
            xml.write(row, column, text)
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for part in self._archive.infolist():
                content = xml.content() if part.filename == path else self._archive.read(part)
                archive.writestr(zipfile.ZipInfo(part.filename, part.date_time), content, part.compress_type)
        return packed.getvalue()

    def _worksheet_path(self) -> str:
        def elements(path: str, name: str) -> list[minidom.Element]:
            return list(minidom.parseString(self._archive.read(path)).getElementsByTagNameNS("*", name))

        tab = next(each for each in elements("xl/workbook.xml", "sheet") if each.getAttribute("name") == self._title)
        link = next(value for name, value in tab.attributes.items() if name.endswith(":id"))
        links = {each.getAttribute("Id"): each for each in elements("xl/_rels/workbook.xml.rels", "Relationship")}
        return posixpath.join("xl", links[link].getAttribute("Target")).lstrip("/")


class _WorksheetXml:
    """A worksheet's XML, open for editing. minidom keeps the namespace prefixes that Excel refers to by name."""

    def __init__(self, content: bytes) -> None:
        self._document = minidom.parseString(content)
        self._data = self._document.getElementsByTagNameNS("*", "sheetData")[0]
        self._rows = _numbered(self._data, "row")
        # An optional hint, which would hide added rows from some readers.
        for dimension in self._document.getElementsByTagNameNS("*", "dimension"):
            dimension.parentNode.removeChild(dimension)  # type: ignore[union-attr]

    def write(self, row: int, column: int, text: str) -> None:
        """Set a cell to an inline string, which is never a formula."""
        line = self._child(self._data, self._rows, row, "row", str(row))
        if line.hasAttribute("spans"):
            line.removeAttribute("spans")
        cells = _numbered(line, "c")
        is_new = column not in cells
        cell = self._child(line, cells, column, "c", f"{get_column_letter(column)}{row}")
        above = _numbered(self._rows[row - 1], "c").get(column) if is_new and row - 1 in self._rows else None
        if above and above.hasAttribute("s"):
            cell.setAttribute("s", above.getAttribute("s"))
        for child in list(cell.childNodes):
            cell.removeChild(child)
        cell.setAttribute("t", "inlineStr")
        string = cell.appendChild(self._element("is")).appendChild(self._element("t"))
        string.setAttribute("xml:space", "preserve")
        string.appendChild(self._document.createTextNode(text))

    def content(self) -> bytes:
        return self._document.toxml("UTF-8", standalone=True)

    def _child(
        self, parent: minidom.Element, known: dict[int, minidom.Element], number: int, tag: str, name: str
    ) -> minidom.Element:
        if number not in known:
            following = min((each for each in known if each > number), default=0)
            known[number] = self._element(tag)
            known[number].setAttribute("r", name)
            parent.insertBefore(known[number], known.get(following))
        return known[number]

    def _element(self, tag: str) -> minidom.Element:
        return self._document.createElementNS(
            self._data.namespaceURI, f"{self._data.prefix}:{tag}" if self._data.prefix else tag
        )


def _numbered(parent: minidom.Element, tag: str) -> dict[int, minidom.Element]:
    """Rows or cells by their number. One without a reference follows the one before it."""
    found = {}
    number = 0
    for element in parent.getElementsByTagNameNS("*", tag):
        reference = element.getAttribute("r")
        letters = reference.rstrip("0123456789")
        number = column_index_from_string(letters) if letters else int(reference or number + 1)
        found[number] = element
    return found


def _text(value: object) -> str:
    return value.date().isoformat() if isinstance(value, datetime) and value.time() == time() else cell_text(value)
