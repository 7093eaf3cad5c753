"""Counts the completions of a partial Latin hypercube.

Symbols that occur nowhere are interchangeable, and so are empty slices across one axis. The search tries one
of each such class and multiplies. What is left is an exact cover, which compiled backtracking counts.
"""

from collections.abc import Iterator

import numpy as np

from hatsolve.algebra.hypercubes import count_reduced
from hatsolve.model.deals import Bools, Ints
from hatsolve.model.limits import Limit
from hatsolve.model.lines import EMPTY, first_repeat

COMPLETION_CHOICES = Limit("COMPLETION_CHOICES", 2**22, "pairs of a cell and a symbol")

Cell = tuple[int, ...]
# A cell, its symbol, and how many choices that stands for.
Choice = tuple[Cell, int, int]


def with_reduced_lines(partial: Ints) -> Ints | None:
    """Put the lines through the first cell in order, or give None if the given cells forbid that."""
    array, symbols = partial.copy(), np.arange(len(partial))
    for axis in range(array.ndim):
        line = array[_line((0,) * array.ndim, axis)]
        if ((line != EMPTY) & (line != symbols)).any():
            return None
        line[:] = symbols
    return None if first_repeat(array) else array


def completion_counts(partial: Ints) -> Iterator[int]:
    """Yield numbers that add up to the count, each after a moment's work."""
    order, dimension = len(partial), partial.ndim
    COMPLETION_CHOICES.require(partial.size * order, "counting the completions of this array")
    pivot = _fullest_cross(partial)
    cross = np.zeros(partial.shape, dtype=bool)
    for axis in range(dimension):
        cross[_line(pivot, axis)] = True
    reduced: int | None = None
    pending = [(partial, 1)]
    while pending:
        array, weight = pending.pop()
        filled = array != EMPTY
        if filled.all():
            yield weight
        elif not (filled & ~cross).any() and filled[cross].all():
            # Relabeling takes any full cross to the lines of a reduced hypercube.
            if reduced is None:
                reduced = 0
                for part in count_reduced(order, dimension):
                    reduced += part
                    yield weight * part
            else:
                yield weight * reduced
        elif (choices := _choices(array, pivot, only_cross=not (filled & ~cross).any())) is not None:
            for cell, symbol, alike in choices:
                child = array.copy()
                child[cell] = symbol
                pending.append((child, weight * alike))
            yield 0
        else:
            from hatsolve.studies.latin.covers import cover_counts

            # Each empty cell needs a symbol, and leaves each of its lines in need of one.
            needs = int((~filled).sum()) * (dimension + 1)
            yield from (weight * part for part in cover_counts(_needs_met(_allowed(array)), needs))


def _line(cell: Cell, axis: int) -> tuple[int | slice, ...]:
    return (*cell[:axis], slice(None), *cell[axis + 1 :])


def _fullest_cross(array: Ints) -> Cell:
    filled = array != EMPTY
    given = np.zeros(array.shape, dtype=np.int64) - (array.ndim - 1) * filled
    for axis in range(array.ndim):
        given += filled.sum(axis=axis, keepdims=True)
    return tuple(map(int, np.unravel_index(given.argmax(), array.shape)))


def _allowed(array: Ints) -> Bools:
    """By cell and symbol: whether the cell is empty, and none of its lines holds the symbol."""
    holds = array[..., None] == np.arange(len(array))
    allowed: Bools = np.repeat((array == EMPTY)[..., None], len(array), axis=-1)
    for axis in range(array.ndim):
        allowed &= ~holds.any(axis=axis, keepdims=True)
    return allowed


def _choices(array: Ints, pivot: Cell, *, only_cross: bool) -> list[Choice] | None:
    """Ways to fill one cell of the pivot's lines, or to place one symbol there. None if nothing is gained."""
    allowed, order = _allowed(array), len(array)
    unused = np.setdiff1d(np.arange(order), array)
    ways: list[list[Choice]] = []
    for axis in range(array.ndim):
        line, options = array[_line(pivot, axis)], allowed[_line(pivot, axis)]
        if (line != EMPTY).all():
            continue
        cells = [(*pivot[:axis], place, *pivot[axis + 1 :]) for place in range(order)]
        empty_slices = np.flatnonzero((np.moveaxis(array, axis, 0).reshape(order, -1) == EMPTY).all(axis=1))
        if len(unused) > 1 or only_cross:
            cell = int(np.flatnonzero(line == EMPTY)[0])
            ways.append([(cells[cell], s, alike) for s, alike in _classes(options[cell], unused)])
        if len(empty_slices) > 1:
            symbol = int(np.setdiff1d(np.arange(order), line)[0])
            ways.append(
                [(cells[at], symbol, alike) for at, alike in _classes(options[:, symbol], empty_slices)]
            )
    return min(ways, key=len, default=None)


def _classes(possible: Bools, alike: Ints) -> list[tuple[int, int]]:
    """Each possible value with its weight. The first of those that are alike stands for them all."""
    others = np.setdiff1d(np.flatnonzero(possible), alike).tolist()
    return [(value, 1) for value in others] + [(int(first), len(alike)) for first in alike[:1]]


def _needs_met(allowed: Bools) -> Ints:
    """For each allowed pair of a cell and a symbol, number the cell, and the symbol in each line."""
    pairs, shape = np.nonzero(allowed), allowed.shape[1:]
    size = int(np.prod(shape))
    needs = [
        axis * size + np.ravel_multi_index(pairs[:axis] + pairs[axis + 1 :], shape)
        for axis in range(allowed.ndim)
    ]
    return np.stack(needs, axis=1)
