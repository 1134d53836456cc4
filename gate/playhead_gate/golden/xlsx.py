"""Editing one tab of an XLSX file, as a spreadsheet program does when someone types. Rows and columns count from 1.

openpyxl would drop charts, pictures and formulas' results on saving. So the XML is edited in place, and a part that
does not change stays byte for byte. minidom keeps the namespace prefixes that Excel refers to by name.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Callable, Iterator
from datetime import date
from xml.dom.minidom import Document, Element, Text, parseString

from openpyxl.formula.translate import Translator
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils import column_index_from_string, get_column_letter, range_boundaries

from playhead_gate.golden.references import NewRow

_WORKBOOK = "xl/workbook.xml"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_HAS_FORMULA = re.compile(rb"<(?:\w+:)?(?:f|formula[12]?)[ >]")
_WHOLE_NUMBER = re.compile(r"[1-9][0-9]{0,10}")
# The built-in format that shows a date as the reader's own country writes it.
_LOCAL_DATE = "14"
_DATE_WIDTH = 12
_NEW_COLUMN_WIDTH = 24
# What may follow `calcPr` in a workbook. Excel refuses any other order.
_AFTER_CALCULATION = re.compile(r"oleSize|customWorkbookViews|pivotCaches|smartTag\w+|webPublish\w+|fileRec\w+|extLst")


class _Package:
    """The parts of an XLSX file. Each is parsed when it is first asked for."""

    def __init__(self, content: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(content))
        self._documents: dict[str, Document] = {}
        self._as_parsed: dict[str, bytes] = {}
        self.paths = self._archive.namelist()

    def document(self, path: str) -> Document:
        if path not in self._documents:
            self._documents[path] = parseString(self._archive.read(path))
            self._as_parsed[path] = self._serialised(path)
        return self._documents[path]

    def has_formulas(self, path: str) -> bool:
        return _HAS_FORMULA.search(self._archive.read(path)) is not None

    def links(self, path: str, kind: str) -> dict[str, str]:
        """The paths of the parts of one kind that a part links to, by the link's id."""
        return {link.getAttribute("Id"): target for link, target in self._links(path, kind)}

    def remove_linked(self, path: str, kind: str) -> None:
        for link, target in list(self._links(path, kind)):
            _remove(link)
            self.paths = [each for each in self.paths if each != target]
            for entry in _all(self.document("[Content_Types].xml"), "Override"):
                if entry.getAttribute("PartName") == f"/{target}":
                    _remove(entry)

    def content(self) -> bytes:
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for part in map(self._archive.getinfo, self.paths):
                entry = zipfile.ZipInfo(part.filename, part.date_time)
                archive.writestr(entry, self._part_content(part.filename), part.compress_type)
        return packed.getvalue()

    def _links(self, path: str, kind: str) -> Iterator[tuple[Element, str]]:
        folder, name = posixpath.split(path)
        listing = f"{folder}/_rels/{name}.rels"
        if listing not in self.paths:
            return
        for link in _all(self.document(listing), "Relationship"):
            if link.getAttribute("Type").endswith(f"/{kind}"):
                yield link, posixpath.normpath(posixpath.join(folder, link.getAttribute("Target"))).lstrip("/")

    def _part_content(self, path: str) -> bytes:
        if path in self._documents and (edited := self._serialised(path)) != self._as_parsed[path]:
            return edited
        return self._archive.read(path)

    def _serialised(self, path: str) -> bytes:
        return self._documents[path].toxml("UTF-8", standalone=True)


class _Worksheet:
    """One tab's cells, by their row and column."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._data = _all(document, "sheetData")[0]
        self._rows = _numbered(self._data, "row")
        self.cells = {row: _numbered(line, "c") for row, line in self._rows.items()}

    def row(self, number: int) -> Element:
        if number not in self._rows:
            self.cells[number] = {}
            _add_in_order(self._data, self._rows, number, "row").setAttribute("r", str(number))
        return self._rows[number]

    def find(self, row: int, column: int) -> Element | None:
        return self.cells.get(row, {}).get(column)

    def cell(self, row: int, column: int) -> Element:
        """A cell. A new one has the style of its row or its column."""
        line = self.row(row)
        if column not in self.cells[row]:
            _unset(line, "spans")
            cell = _add_in_order(line, self.cells[row], column, "c")
            cell.setAttribute("r", _address(row, column))
            span = self._span_of(column)
            if style := line.getAttribute("s") or (span and span.getAttribute("style")):
                cell.setAttribute("s", style)
        return self.cells[row][column]

    def formulas(self) -> Iterator[tuple[int, int, Element]]:
        for row, cells in self.cells.items():
            for column, cell in cells.items():
                yield from ((row, column, formula) for formula in _all(cell, "f"))

    def unshare_formulas(self) -> None:
        """Give each cell its own formula. Of a formula that was filled down, Excel stores only the first cell's."""
        firsts: dict[str, Translator] = {}
        for row, column, formula in self.formulas():
            if formula.getAttribute("t") != "shared":
                continue
            group = formula.getAttribute("si")
            if text := _text_of(formula):
                firsts[group] = Translator(f"={text}", _address(row, column))
            _set_text(formula, firsts[group].translate_formula(_address(row, column))[1:])
            _unset(formula, "t", "si", "ref")

    def move_rows(self, new: NewRow) -> None:
        self._rows = {new.moved_row(row): line for row, line in self._rows.items()}
        self.cells = {new.moved_row(row): cells for row, cells in self.cells.items()}
        for row, line in self._rows.items():
            line.setAttribute("r", str(row))
            for column, cell in self.cells[row].items():
                cell.setAttribute("r", _address(row, column))

    def widen(self, column: int, least: int) -> None:
        span = self._span_of(column)
        if span and float(span.getAttribute("width") or 0) >= least:
            return
        own = self._split(span, column) if span else self._add_span(column)
        own.setAttribute("width", str(least))
        own.setAttribute("customWidth", "1")

    def _span_of(self, column: int) -> Element | None:
        """The `col` element that gives a column its width and style. One may stand for several columns."""
        spans = (span for group in _children(_parent(self._data), "cols") for span in _children(group, "col"))
        return next((s for s in spans if int(s.getAttribute("min")) <= column <= int(s.getAttribute("max"))), None)

    def _add_span(self, column: int) -> Element:
        root = _parent(self._data)
        group = next(iter(_children(root, "cols")), None) or _add(root, "cols", before=self._data)
        span = _add_in_order(group, {int(each.getAttribute("min")): each for each in _all(group, "col")}, column, "col")
        span.setAttribute("min", str(column))
        span.setAttribute("max", str(column))
        return span

    def _split(self, span: Element, column: int) -> Element:
        """Cut a column out of its span, and return the column's own."""
        first, last = int(span.getAttribute("min")), int(span.getAttribute("max"))
        parts = {}
        for low, high in ((first, column - 1), (column, column), (column + 1, last)):
            if low <= high:
                parts[low] = _copy(span, before=span)
                parts[low].setAttribute("min", str(low))
                parts[low].setAttribute("max", str(high))
        _remove(span)
        return parts[column]


class TabEditor:
    """One tab of a workbook, open for editing."""

    def __init__(self, content: bytes, title: str) -> None:
        self._package = _Package(content)
        self._workbook = self._package.document(_WORKBOOK)
        self._title = title
        links = self._package.links(_WORKBOOK, "worksheet")
        paths = {tab.getAttribute("name"): links.get(_link_id(tab)) for tab in _all(self._workbook, "sheet")}
        own_path = paths[title] or ""
        self._tab = _Worksheet(self._package.document(own_path))
        self._tables = list(map(self._package.document, self._package.links(own_path, "table").values()))
        # This tab, and those that may refer to it.
        self._tabs = {title: self._tab} | {
            name: _Worksheet(self._package.document(path))
            for name, path in paths.items()
            if path and name != title and self._package.has_formulas(path)
        }
        for tab in self._tabs.values():
            tab.unshare_formulas()
        # An optional hint, which would hide added rows from some readers.
        for dimension in _all(self._tab.document, "dimension"):
            _remove(dimension)

    def write(self, row: int, column: int, value: str | date) -> None:
        """Set a cell to a date, a whole number or a text, and never to a formula."""
        cell = self._tab.cell(row, column)
        _empty(cell)
        _unset(cell, "t", "cm", "vm")
        if isinstance(value, date):
            _set_text(_add(cell, "v"), str(self._day_number(value)))
            cell.setAttribute("s", str(self._date_style(int(cell.getAttribute("s") or 0))))
            # Excel shows a date that does not fit as ########.
            self._tab.widen(column, _DATE_WIDTH)
        elif _WHOLE_NUMBER.fullmatch(value) and self._is_plain_number(row - 1, column):
            _set_text(_add(cell, "v"), value)
        elif value:
            cell.setAttribute("t", "inlineStr")
            string = _add(_add(cell, "is"), "t")
            string.setAttribute("xml:space", "preserve")
            _set_text(string, _NOT_XML.sub("\ufffd", value))

    def is_free(self, row: int, columns: range) -> bool:
        """Whether these cells hold nothing, but for formulas that were filled down."""
        cells = {column: cell for column in columns if (cell := self._tab.find(row, column)) and cell.hasChildNodes()}
        return all(_all(cell, "f") and self._formula_at(row - 1, column) for column, cell in cells.items())

    def add_column(self, header: int, column: int, heading: str) -> None:
        """Start a column. It looks like the one on its left, and joins that one's table and filter."""
        self.write(header, column, heading)
        self._copy_style(self._tab.find(header, column - 1), header, column)
        self._tab.widen(column, _NEW_COLUMN_WIDTH)
        for document in (self._tab.document, *self._tables):
            for area in (*_all(document, "table"), *_all(document, "autoFilter")):
                left, top, right, bottom = range_boundaries(area.getAttribute("ref") or "A1")
                if (top, right) == (header, column - 1):
                    area.setAttribute("ref", f"{_address(header, left or 1)}:{_address(bottom or header, column)}")
                    for group in _all(area, "tableColumns"):
                        _add_table_column(group, _NOT_XML.sub("\ufffd", heading))

    def add_row(self, new: NewRow, filled_down: list[int]) -> None:
        """Start a row that is like the one above, with its formulas in the columns `filled_down`.

        The table, the filter, the drop-downs, the conditional formats and the ranges in formulas take it in.
        """
        self._update_formulas(new)
        self._update_areas(new)
        self._tab.move_rows(new)
        above = new.number - 1
        if above == new.header:
            return
        for column in new.columns:
            self._copy_style(self._tab.find(above, column), new.number, column)
        for column in filled_down:
            formula = self._formula_at(above, column)
            if formula and not self._formula_at(new.number, column):
                self._fill_down(formula, new.number, column)

    def content(self, keeps_result: Callable[[int, int], bool]) -> bytes:
        """The file, in which formulas have no result until it is opened, but for the cells that are to keep theirs."""
        for tab in self._tabs.values():
            for row, column, formula in tab.formulas():
                if tab is not self._tab or not keeps_result(row, column):
                    _drop_result(_parent(formula))
        if any(any(tab.formulas()) for tab in self._tabs.values()):
            self._calculate_on_opening()
        # Excel calls a file damaged if this list of formulas is out of date, and makes a new one if there is none.
        self._package.remove_linked(_WORKBOOK, "calcChain")
        return self._package.content()

    def _formula_at(self, row: int, column: int) -> Element | None:
        cell = self._tab.find(row, column)
        return next(iter(_all(cell, "f")), None) if cell else None

    def _is_plain_number(self, row: int, column: int) -> bool:
        cell = self._tab.find(row, column)
        if not cell or cell.getAttribute("t") not in ("", "n") or not _all(cell, "v"):
            return False
        return not self._shows_dates(int(cell.getAttribute("s") or 0))

    def _copy_style(self, source: Element | None, row: int, column: int) -> None:
        if source and source.hasAttribute("s"):
            self._tab.cell(row, column).setAttribute("s", source.getAttribute("s"))

    def _fill_down(self, formula: Element, row: int, column: int) -> None:
        cell = self._tab.cell(row, column)
        translator = Translator(f"={_text_of(formula)}", _address(row - 1, column))
        _set_text(_add(cell, "f"), translator.translate_formula(_address(row, column))[1:])

    def _update_formulas(self, new: NewRow) -> None:
        def update(element: Element, tab: str | None, *, is_per_row: bool = False) -> None:
            if text := _text_of(element):
                _set_text(element, new.formula(text, tab, is_per_row=is_per_row))

        for title, tab in self._tabs.items():
            in_cells = {formula: row for row, _, formula in tab.formulas()}
            for formula, row in in_cells.items():
                update(formula, title, is_per_row=tab is self._tab and new.header < row < new.number)
            for rule in _all(tab.document, "f", "formula", "formula1", "formula2"):
                if rule not in in_cells:
                    update(rule, title, is_per_row=True)
        charts = [path for path in self._package.paths if re.fullmatch(r"xl/charts/chart\w*\.xml", path)]
        for document in (self._workbook, *map(self._package.document, charts)):
            for element in _all(document, "definedName", "f"):
                update(element, None)

    def _update_areas(self, new: NewRow) -> None:
        def extended(areas: str) -> str:
            return " ".join(map(new.extended, areas.split()))

        for document in (self._tab.document, *self._tables):
            for element in _all(document, "table", "autoFilter", "sortState", "sortCondition"):
                _change(element, "ref", new.extended)
            for element in _all(document, "mergeCell", "hyperlink", "f"):
                _change(element, "ref", new.moved)
            for element in _all(document, "dataValidation", "conditionalFormatting"):
                _change(element, "sqref", extended)
            # Where Excel keeps a drop-down whose choices are on another tab.
            for element in _all(document, "sqref"):
                _set_text(element, extended(_text_of(element)))

    def _day_number(self, day: date) -> int:
        is_from_1904 = any(
            each.getAttribute("date1904") in ("1", "true") for each in _all(self._workbook, "workbookPr")
        )
        return (day - (date(1904, 1, 1) if is_from_1904 else date(1899, 12, 30))).days

    def _styles(self) -> tuple[Document, Element]:
        """The workbook's styles, and in them the list that cells refer to by number."""
        (path,) = self._package.links(_WORKBOOK, "styles").values()
        document = self._package.document(path)
        return document, _all(document, "cellXfs")[0]

    def _shows_dates(self, style: int) -> bool:
        document, styles = self._styles()
        custom = (each for group in _all(document, "numFmts") for each in _children(group, "numFmt"))
        formats = BUILTIN_FORMATS | {
            int(each.getAttribute("numFmtId")): each.getAttribute("formatCode") for each in custom
        }
        number = int(_children(styles, "xf")[style].getAttribute("numFmtId") or 0)
        return bool(is_date_format(formats.get(number, "")))

    def _date_style(self, style: int) -> int:
        """The number of a style that is like this one, and shows dates."""
        if self._shows_dates(style):
            return style
        _, styles = self._styles()
        known = _children(styles, "xf")
        dated = _copy(known[style], before=None)
        dated.setAttribute("numFmtId", _LOCAL_DATE)
        dated.setAttribute("applyNumberFormat", "1")
        for number, each in enumerate(known):
            if each.toxml() == dated.toxml():
                _remove(dated)
                return number
        styles.setAttribute("count", str(len(known) + 1))
        return len(known)

    def _calculate_on_opening(self) -> None:
        root = _all(self._workbook, "workbook")[0]
        later = (each for each in _children(root) if _AFTER_CALCULATION.fullmatch(each.localName or ""))
        settings = next(iter(_children(root, "calcPr")), None) or _add(root, "calcPr", before=next(later, None))
        settings.setAttribute("fullCalcOnLoad", "1")


def _add_table_column(group: Element, heading: str) -> None:
    ids = [int(each.getAttribute("id")) for each in _children(group, "tableColumn")]
    column = _add(group, "tableColumn")
    column.setAttribute("id", str(max(ids) + 1))
    column.setAttribute("name", heading)
    group.setAttribute("count", str(len(ids) + 1))


def _drop_result(cell: Element) -> None:
    _unset(cell, "t", "vm")
    for result in _all(cell, "v", "is"):
        _remove(result)


def _address(row: int, column: int) -> str:
    return f"{get_column_letter(column)}{row}"


def _link_id(tab: Element) -> str:
    return next(value for name, value in tab.attributes.items() if name.endswith(":id"))


def _numbered(parent: Element, tag: str) -> dict[int, Element]:
    """Rows or cells by their number. One without a reference follows the one before it."""
    found = {}
    number = 0
    for element in _children(parent, tag):
        reference = element.getAttribute("r")
        letters = reference.rstrip("0123456789")
        number = column_index_from_string(letters) if letters else int(reference or number + 1)
        found[number] = element
    return found


def _all(node: Document | Element, *tags: str) -> list[Element]:
    return [element for tag in tags for element in node.getElementsByTagNameNS("*", tag)]


def _children(parent: Element, tag: str | None = None) -> list[Element]:
    return [each for each in parent.childNodes if isinstance(each, Element) and tag in (None, each.localName)]


def _parent(element: Element) -> Element:
    assert isinstance(element.parentNode, Element)
    return element.parentNode


def _add(parent: Element, tag: str, before: Element | None = None) -> Element:
    assert parent.ownerDocument
    name = f"{parent.prefix}:{tag}" if parent.prefix else tag
    element = parent.ownerDocument.createElementNS(parent.namespaceURI, name)
    parent.insertBefore(element, before)
    return element


def _add_in_order(parent: Element, known: dict[int, Element], number: int, tag: str) -> Element:
    following = min((each for each in known if each > number), default=0)
    known[number] = _add(parent, tag, before=known.get(following))
    return known[number]


def _copy(element: Element, before: Element | None) -> Element:
    """A copy of an element, added to the same parent."""
    copy = element.cloneNode(deep=True)
    assert copy
    _parent(element).insertBefore(copy, before)
    return copy


def _remove(element: Element) -> None:
    _parent(element).removeChild(element)


def _empty(element: Element) -> None:
    for child in list(element.childNodes):
        element.removeChild(child)


def _text_of(element: Element) -> str:
    return "".join(each.data for each in element.childNodes if isinstance(each, Text)).strip()


def _set_text(element: Element, text: str) -> None:
    assert element.ownerDocument
    _empty(element)
    element.appendChild(element.ownerDocument.createTextNode(text))


def _change(element: Element, name: str, change: Callable[[str], str]) -> None:
    if element.hasAttribute(name):
        element.setAttribute(name, change(element.getAttribute(name)))


def _unset(element: Element, *names: str) -> None:
    for name in filter(element.hasAttribute, names):
        element.removeAttribute(name)
