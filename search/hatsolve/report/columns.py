"""Plain text tables."""

from collections.abc import Iterator, Sequence


def columns(rows: Sequence[Sequence[object]], *, align: str = "<") -> Iterator[str]:
    """One line for each row, with the cells padded to the left ("<") or right (">") of their columns."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        yield "  ".join(f"{cell:{align}{width}}" for cell, width in zip(row, widths, strict=True)).rstrip()
