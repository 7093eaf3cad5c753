"""The lines of a hypercube: an array whose axes all have the same length, its order.

A line varies one index and fixes the others. It is Latin if it holds every symbol once.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hatsolve.model.deals import Bools, Ints

EMPTY = -1


@dataclass(frozen=True)
class Repeat:
    """The symbol in `cell` stands earlier in the line along `axis` too."""

    axis: int
    cell: tuple[int, ...]
    symbol: int

    @property
    def line(self) -> str:
        return line_name(self.axis, self.cell)


def cell_name(cell: Sequence[object]) -> str:
    return f"({', '.join(map(str, cell))})"


def line_name(axis: int, cell: Sequence[int]) -> str:
    """Write a line as (0, *, 2)."""
    return cell_name([*cell[:axis], "*", *cell[axis + 1 :]])


def latin_lines(array: Ints, axis: int) -> Bools:
    """Which lines along the axis are Latin, indexed by the other axes."""
    lines = np.sort(np.moveaxis(array, axis, -1), axis=-1, kind="stable")
    return np.asarray((lines == np.arange(len(array))).all(axis=-1))


def latin_line_count(array: Ints) -> int:
    return sum(int(latin_lines(array, axis).sum()) for axis in range(array.ndim))


def is_latin(array: Ints) -> bool:
    return all(latin_lines(array, axis).all() for axis in range(array.ndim))


def first_repeat(array: Ints) -> Repeat | None:
    """Find a line that holds a symbol twice, looking at rows first. Empty cells do not count."""
    for axis in reversed(range(array.ndim)):
        lines = np.moveaxis(array, axis, -1)
        ordered = np.sort(lines, axis=-1, kind="stable")
        twice = (ordered[..., 1:] == ordered[..., :-1]) & (ordered[..., 1:] != EMPTY)
        if twice.any():
            *others, place = map(int, np.unravel_index(twice.argmax(), twice.shape))
            symbol = int(ordered[(*others, place)])
            second = int(np.flatnonzero(lines[tuple(others)] == symbol)[1])
            return Repeat(axis, (*others[:axis], second, *others[axis:]), symbol)
    return None


def line_cells(order: int, dimension: int) -> Ints:
    """The numbers of the cells in each line, by [axis, line, place]."""
    cells = np.arange(order**dimension).reshape((order,) * dimension)
    return np.stack([np.moveaxis(cells, axis, -1).reshape(-1, order) for axis in range(dimension)])


def hypercubes_in_words(order: int, dimension: int, *, plural: bool = True) -> str:
    noun = {2: "square", 3: "cube"}.get(dimension, "hypercube") + "s" * plural
    return f"Latin {noun} of order {order}" + ("" if dimension in (2, 3) else f" and dimension {dimension}")
