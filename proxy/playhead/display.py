"""Text made safe to show in a terminal, in Markdown or in a spreadsheet."""

import re
from collections.abc import Sequence

_FORMULA_SIGNS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


def escape_controls(text: str) -> str:
    """One line in which nothing can move the cursor, colour the terminal or start a CI command."""
    text = text.replace("##[", "## [")
    if text.isprintable():
        return text
    return "".join(
        letter if letter.isprintable() or letter in "\u00a0\u202f\u200d" else ascii(letter)[1:-1] for letter in text
    )


def code_span(text: str) -> str:
    """A Markdown code span, inside which no link, image, tag or mention is live."""
    text = escape_controls(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text or not text else f"`{text}`"


def counted(number: int, noun: str) -> str:
    """A number and its noun, as in `2 exchanges`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def aligned(rows: Sequence[Sequence[object]]) -> list[str]:
    """A table's lines. Nothing is wrapped or cut, so they can be searched and pasted."""
    cells = [["-" if value is None else escape_controls(str(value)) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in cells]


def sheet_text(text: str) -> str:
    """Text that no spreadsheet takes for a formula when it opens a CSV file."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA_SIGNS) or text.startswith(("\t", "\r")) else text
