"""Rows as CSV and JSON, for the command line and the console's exports."""

import csv
import io
import itertools
from collections.abc import Iterable, Iterator, Sequence

from playhead import jsonio
from playhead.display import sheet_text

Rows = Iterable[Sequence[object]]


def csv_lines(columns: Sequence[str], rows: Rows) -> Iterator[str]:
    """The lines of a CSV file that is safe to open in a spreadsheet."""
    for cells in itertools.chain([columns], rows):
        line = io.StringIO()
        # Every text is quoted, or a spreadsheet that splits at `;` would find new cells inside one.
        csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(
            sheet_text(cell) if isinstance(cell, str) else cell for cell in cells
        )
        yield line.getvalue()


def json_lines(columns: Sequence[str], rows: Rows) -> Iterator[str]:
    """The lines of one JSON array, a row to a line, so that a million rows need not fit in memory."""
    opening = "["
    for row in rows:
        plain = (cell if isinstance(cell, str | int | float | list | dict | None) else str(cell) for cell in row)
        yield f"{opening}\n  {jsonio.dumps_text(dict(zip(columns, plain, strict=True)))}"
        opening = ","
    yield "[]\n" if opening == "[" else "\n]\n"
