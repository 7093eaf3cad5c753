"""Reduced forms of Latin hypercubes, and their classes.

A hypercube is reduced if every line through the cell (0, ..., 0) reads 0, 1, 2, ...
"""

from collections.abc import Callable, Iterator, Mapping

import numpy as np

from hatsolve.model.deals import Ints

Move = Callable[[Ints], Ints]


def reduce(cube: Ints) -> tuple[Ints, list[Ints]]:
    """Relabel each axis to give a reduced hypercube. Also return the new label of each index."""
    cell = np.unravel_index(cube.argmin(), cube.shape)
    lines = [np.moveaxis(cube, axis, -1)[cell[:axis] + cell[axis + 1 :]] for axis in range(cube.ndim)]
    return cube[np.ix_(*map(np.argsort, lines))], lines


def reduced_forms(cube: Ints) -> Ints:
    """Every reduced hypercube that relabeling the axes gives, flattened: one for each cell that holds 0."""
    order, zeros = len(cube), np.flatnonzero(cube == 0)
    flat, cells = cube.ravel(), np.zeros((len(zeros), 1), dtype=np.int64)
    for step in (order**power for power in reversed(range(cube.ndim))):
        starts = zeros - zeros // step % order * step
        places = np.argsort(flat[starts[:, None] + np.arange(order) * step], axis=1)
        cells = (cells[:, :, None] + places[:, None, :] * step).reshape(len(zeros), -1)
    return flat[cells]


def _swap_symbols(cube: Ints) -> Ints:
    return np.where(cube < 2, 1 - cube, cube)


def _cycle_symbols(cube: Ints) -> Ints:
    return (cube + 1) % len(cube)


def _swap_axes(cube: Ints) -> Ints:
    return cube.swapaxes(0, 1)


def _cycle_axes(cube: Ints) -> Ints:
    return np.moveaxis(cube, -1, 0)


def _trade_axis_for_symbols(cube: Ints) -> Ints:
    return np.argsort(cube, axis=0).astype(cube.dtype)


# What generates each equivalence, beside relabeling the axes. The last two are for winner arrays, where
# a player is both an axis and a symbol.
MOVES: Mapping[str, tuple[Move, ...]] = {
    "isotopy": (_swap_symbols, _cycle_symbols),
    "paratopy": (_swap_symbols, _cycle_symbols, _swap_axes, _cycle_axes, _trade_axis_for_symbols),
    "suits": (),
    "all": (lambda cube: _swap_symbols(_swap_axes(cube)), lambda cube: _cycle_symbols(_cycle_axes(cube))),
}


def representatives(reduced: Ints, equivalence: str) -> Iterator[Ints]:
    """One hypercube of each class, given all the reduced ones."""
    unseen = {cube.tobytes() for cube in reduced}
    for cube in reduced:
        if cube.tobytes() not in unseen:
            continue
        yield cube
        waiting = [cube]
        while waiting and len(unseen) > (cube.tobytes() in unseen):
            member = waiting.pop()
            if reduce(member)[0].tobytes() in unseen:
                unseen.difference_update(form.tobytes() for form in reduced_forms(member))
                waiting += [move(member) for move in MOVES[equivalence]]
