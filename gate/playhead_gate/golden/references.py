"""What becomes of a workbook's references, such as `$E$2:$E$9`, when a row is added under the last case."""

import re
from dataclasses import dataclass

from openpyxl.utils import column_index_from_string

_LAST_ROW = 1_048_576
_CELL = r"\$?[A-Z]{1,3}\$?\d+"
_TAB = r"'(?:[^']|'')+'"
_IN_FORMULA = re.compile(
    rf"""
      (?<![\w.$!\]]) (?:(?P<tab>{_TAB}|[\w.]+)!)? (?P<cells>{_CELL}(?::{_CELL})? | \$?\d+:\$?\d+) (?![\w.(!\[])
    | "(?:[^"]|"")*" | {_TAB} | \[[^\[\]]*\]    # text, a tab's name and a column's name only look like references
    """,
    re.VERBOSE,
)
_CORNER = re.compile(r"(\$?([A-Z]*)\$?)(\d+)")


@dataclass(frozen=True)
class NewRow:
    """A row that is added under the last case. Rows and columns count from 1."""

    tab: str
    number: int
    header: int
    columns: range
    # Whether the row was taken, so that it and all under it move down.
    is_inserted: bool

    def moved(self, cells: str) -> str:
        """A reference that follows its cells."""
        return _CORNER.sub(lambda corner: f"{corner[1]}{self.moved_row(int(corner[3]))}", cells)

    def moved_row(self, row: int) -> int:
        return min(row + 1, _LAST_ROW) if self.is_inserted and row >= self.number else row

    def extended(self, cells: str) -> str:
        """A reference that follows its cells, and takes in the new row if it ends just above."""
        corners = list(_CORNER.finditer(cells))
        if not corners or not self._is_just_above(corners[0], corners[-1]):
            return self.moved(cells)
        return f"{corners[0][0]}:{corners[-1][1]}{self.number}"

    def formula(self, text: str, tab: str | None, *, is_per_row: bool = False) -> str:
        """A formula of that tab, in which each range over all the cases has the new one too."""

        def replace(match: re.Match[str]) -> str:
            cells = match["cells"]
            named = match["tab"].strip("'").replace("''", "'") if match["tab"] else tab
            if not cells or (named or "").casefold() != self.tab.casefold():
                return match[0]
            first, *others = _CORNER.finditer(cells)
            has_every_case = bool(others) and int(first[3]) <= self.header + 1
            # In a case's own row, the end of `$E$2:E9` means "down to this row".
            is_running = is_per_row and not (others and others[0][1].endswith("$"))
            change = self.extended if has_every_case and not is_running else self.moved
            return match[0].removesuffix(cells) + change(cells)

        return _IN_FORMULA.sub(replace, text)

    def _is_just_above(self, first: re.Match[str], last: re.Match[str]) -> bool:
        if not self.header < int(last[3]) == self.number - 1:
            return False
        left = column_index_from_string(first[2] or "A")
        right = column_index_from_string(last[2] or "XFD")
        return left < self.columns.stop and right >= self.columns.start
