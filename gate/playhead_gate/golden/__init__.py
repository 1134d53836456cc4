"""Golden sets: the files in which people keep their cases.

- A *sheet* is a golden set's file, in any format: JSON lines, a JSON array, CSV or XLSX.
- A *row* is one record of a sheet, as it is written. A scorer reads it as a *case*.

Editing a sheet changes the cells that it must and nothing else.
"""

import codecs
from pathlib import Path

from playhead import files
from playhead.errors import PlayheadError
from playhead_gate.golden.json_files import JsonArraySheet, JsonLinesSheet
from playhead_gate.golden.sheet import MAX_SHEET_BYTES, Columns, Sheet


def open_sheet(file: Path, columns: Columns) -> Sheet:
    """The sheet in a file, read in the format that its suffix names."""
    suffix = file.suffix.lower()
    content = files.read_bytes(file, MAX_SHEET_BYTES)
    if suffix in (".xls", ".ods", ".numbers"):
        raise PlayheadError(f"{file}: this format is not read. Save the sheet as XLSX or CSV.")
    if suffix in (".xlsx", ".xlsm"):
        from playhead_gate.golden.workbook import WorkbookSheet

        return WorkbookSheet(file, content, columns)
    if suffix in (".csv", ".tsv"):
        from playhead_gate.golden.delimited import DelimitedSheet

        return DelimitedSheet(file, content, columns)
    if content.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"["):
        return JsonArraySheet(file, content, columns)
    return JsonLinesSheet(file, content, columns)
