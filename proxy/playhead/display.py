"""Text on its way to a person."""

from collections.abc import Sequence


def inert(text: str) -> str:
    """One line in which nothing can move the cursor, colour the terminal or start a CI command."""
    if text.isprintable():
        return text
    return "".join(
        letter if letter.isprintable() or letter in "\u00a0\u202f\u200d" else ascii(letter)[1:-1] for letter in text
    )


def aligned(rows: Sequence[Sequence[object]]) -> list[str]:
    """A table's lines. Nothing is wrapped or cut, so they can be searched and pasted."""
    cells = [["-" if value is None else inert(str(value)) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in cells]
