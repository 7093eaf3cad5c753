"""Hypercubes of numbers in files. docs/input.md lists the forms."""

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from hatsolve.base.errors import InputError
from hatsolve.base.files import PathLike, atomic_write, read_bytes, read_text, source_name
from hatsolve.formats.array_labels import drop_labels
from hatsolve.formats.array_rows import NUMBER, ArrayRow, Layout, axes_of, is_blank, split_array
from hatsolve.model.deals import Ints, color_type
from hatsolve.model.lines import EMPTY, cell_name, first_repeat


@dataclass(frozen=True, eq=False)
class WrittenArray:
    """`array` counts from 0, with -1 for an empty cell. The file counted from `base`, or had `words`."""

    array: Ints
    base: int
    source: str
    row_lines: Sequence[int] = ()
    words: Sequence[str] = ()

    @property
    def base_is_assumed(self) -> bool:
        """Whether the symbols could as well count from 1."""
        return not self.base and bool((self.array > 0).any() and (self.array != 0).all())

    def place(self, cell: Sequence[int]) -> str:
        """The file, and the line in it that holds this cell."""
        if not self.row_lines:
            return self.source
        row = int(np.ravel_multi_index(tuple(cell), self.array.shape)) // len(self.array)
        return f"{self.source}, line {self.row_lines[row]}" if row < len(self.row_lines) else self.source

    def require_full(self) -> None:
        if len(empty := np.argwhere(self.array == EMPTY)):
            cell = empty[0].tolist()
            raise InputError(f"{self.place(cell)}: the cell {cell_name(cell)} is empty")

    def require_no_repeat(self) -> None:
        if repeat := first_repeat(self.array):
            kind = ("column", "row")[repeat.axis] if self.array.ndim == 2 else "line"
            symbol = self.words[repeat.symbol] if self.words else repeat.symbol + self.base
            hint = "; write . for an empty cell" if symbol == 0 else ""
            raise InputError(
                f"{self.place(repeat.cell)}: not Latin: the symbol {symbol} "
                f"is repeated in the {kind} {repeat.line}{hint}"
            )


def read_array(path: PathLike) -> WrittenArray:
    """Read a hypercube that may have empty cells and repeats."""
    if Path(path).suffix.lower() == ".npy":
        return counted_from_zero(read_npy(path), str(path))
    return parse_array(read_text(path), source_name(path))


def parse_array(text: str, source: str) -> WrittenArray:
    layout = split_array(text, source)
    drop_labels(layout)
    require_even_rows(layout)
    numbers = numbers_of(layout).reshape(whole_shape(layout))
    return counted_from_zero(numbers, source, [row.line for row in layout.rows])


def require_even_rows(layout: Layout) -> None:
    if not layout.rows or not (width := len(layout.rows[0].entries)):
        raise InputError(
            f"{layout.source} holds no array: expected rows of whole numbers, such as 012 120 201"
        )
    for row in layout.rows:
        if len(row.entries) != width:
            raise layout.fault(
                row,
                f"the array is ragged: the row {' '.join(row.entries)[:40]!r} "
                f"has {len(row.entries)} entries, but the first has {width}",
            )


def whole_shape(layout: Layout) -> tuple[int, ...]:
    """The shape of the hypercube that has these rows and no others."""
    rows, order = len(layout.rows), len(layout.rows[0].entries)
    axes = layout.axes or axes_of(rows, order)
    if not axes or order ** (axes - 1) != rows:
        raise layout.fault(
            layout.rows[-1],
            f"the array is ragged: it has {rows} rows of {order} entries, "
            f"but a square needs {order} rows and a cube {order**2}",
        )
    return (order,) * axes


def numbers_of(layout: Layout) -> Ints:
    return np.array([[_number(entry, row, layout) for entry in row.entries] for row in layout.rows])


def _number(entry: str, row: ArrayRow, layout: Layout) -> int:
    if is_blank(entry):
        return EMPTY
    if not NUMBER.fullmatch(entry) or not (number := float(entry.replace(",", "."))).is_integer():
        raise layout.fault(row, f"{entry[:40]!r} is not a whole number or an empty cell")
    return int(number)


def counted_from_zero(
    numbers: Ints, source: str, row_lines: Sequence[int] = (), *, base: int | None = None
) -> WrittenArray:
    order = len(numbers)
    if base is None:
        # Of a file that has both 0 and the order, the rarer one is the slip.
        base = int((numbers == order).sum() > (numbers == 0).sum())
    wrong = (numbers != EMPTY) & ((numbers < base) | (numbers >= order + base))
    if wrong.any():
        cell = np.argwhere(wrong)[0].tolist()
        raise InputError(
            f"{WrittenArray(numbers, base, source, row_lines).place(cell)}: the symbol "
            f"{numbers[tuple(cell)]} in the cell {cell_name(cell)} is out of range: use 0..{order - 1} "
            f"or 1..{order} throughout, and . for an empty cell"
        )
    array = np.where(numbers == EMPTY, EMPTY, numbers - base).astype(color_type(order + 1))
    return WrittenArray(array, base, source, row_lines)


def read_npy(path: PathLike) -> Ints:
    data = read_bytes(path)
    try:
        array = np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
    except (ValueError, EOFError, MemoryError) as error:
        raise InputError(f"{path} is not a .npy file of numbers: {error}") from None
    if len(set(array.shape)) != 1 or not array.size:
        raise InputError(
            f"{path}: the array is ragged: its shape is {array.shape}, not the same on each axis"
        )
    if array.dtype.kind not in "iuf":
        raise InputError(f"{path}: expected whole numbers, not the type {array.dtype}")
    values = np.nan_to_num(array.astype(np.float64), nan=EMPTY)
    if len(broken := np.argwhere((values != np.round(values)) | (abs(values) > 2**31))):
        cell = broken[0].tolist()
        raise InputError(f"{path}: {array[tuple(cell)]} in the cell {cell_name(cell)} is not a symbol")
    return values.astype(np.int64)


def array_lists(array: Ints, *, base: int = 0, words: Sequence[str] = ()) -> Any:
    """Nested lists of the symbols as they are written."""
    return (np.array(words)[array] if words else array.astype(np.int64) + base).tolist()


def array_text(array: Ints, *, base: int = 0, words: Sequence[str] = (), delimiter: str = " ") -> str:
    """One row to a line, and an empty line between squares."""
    order = len(array)
    width = max(map(len, words or [str(order - 1 + base)])) if delimiter == " " else 0
    lists = array_lists(array.reshape(-1, order), base=base, words=words)
    rows = [delimiter.join(f"{symbol:>{width}}" for symbol in row) for row in lists]
    return "\n\n".join("\n".join(rows[start : start + order]) for start in range(0, len(rows), order))


def write_array(path: PathLike, array: Ints, *, base: int = 0, words: Sequence[str] = ()) -> None:
    """Write .npy, .json, .csv, or plain rows under any other name. A .npy file holds no words."""
    suffix = Path(path).suffix.lower()
    with atomic_write(path) as file:
        if suffix == ".npy":
            np.save(file, array + base)
        elif suffix == ".json":
            file.write(f"{json.dumps(array_lists(array, base=base, words=words))}\n".encode())
        else:
            text = array_text(array, base=base, words=words, delimiter="," if suffix == ".csv" else " ")
            file.write(f"{text}\n".encode())
