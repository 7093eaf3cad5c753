"""Whether a Latin hypercube is a composition of smaller ones."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from hatsolve.model.deals import Ints


def inner_axes(dimension: int) -> Iterator[tuple[int, ...]]:
    """The sets of axes that the inner hypercube of a composition can have, the smallest first."""
    for size in range(2, dimension):
        yield from combinations(range(dimension), size)


def find_split(cube: Ints) -> tuple[int, ...] | None:
    """A smallest set S of axes with cube[x] = outer[inner[x on S], x off S], or None if it is irreducible."""
    for axes in inner_axes(cube.ndim):
        # A small corner rules out most sets.
        corner = cube[tuple(slice(None if axis == axes[-1] else 3) for axis in range(cube.ndim))]
        if _splits(corner, axes) and _splits(cube, axes):
            return axes
    return None


def _splits(cube: Ints, axes: Sequence[int]) -> bool:
    """With one row for each value of x on S, whether rows that begin alike are equal."""
    moved = np.moveaxis(cube, axes, range(len(axes)))
    rows = moved.reshape(np.prod(moved.shape[: len(axes)]), -1)
    # The first rows run along one line, so they begin with every symbol once.
    by_symbol = np.argsort(rows[: cube.shape[axes[-1]], 0])
    return np.array_equal(rows, rows[by_symbol[rows[:, 0]]])
