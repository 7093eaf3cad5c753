"""Extends a Latin rectangle to a square by perfect matchings, as in the theorems of Hall and Ryser."""

import numpy as np

from hatsolve.model.deals import Ints
from hatsolve.model.lines import EMPTY
from hatsolve.solvers.max_flow import FIRST_NODE, SINK, SOURCE, Network


def extend_rectangle(partial: Ints, seed: int) -> Ints | None:
    """Complete a square whose given cells are all those of some rows and some columns.

    Return None for any other array, and for a rectangle that has no completion.
    """
    if partial.ndim != 2:
        return None
    order, given = len(partial), partial != EMPTY
    rows, columns = np.flatnonzero(given.any(axis=1)), np.flatnonzero(given.any(axis=0))
    if not given.any() or not given[np.ix_(rows, columns)].all():
        return None
    square, random = partial.copy(), np.random.default_rng(seed)
    # The first pass fills up the given rows, and the second, on the transpose, fills up all the columns.
    for lines, places in ((rows, columns), (np.arange(order), rows)):
        if (rest := _rest_of_lines(square[np.ix_(lines, places)], order, random)) is None:
            return None
        square[np.ix_(lines, np.setdiff1d(np.arange(order), places))] = rest
        square = square.T
    return square


def _rest_of_lines(block: Ints, order: int, random: np.random.Generator) -> Ints | None:
    """Give each row of the block the symbols that it lacks, so that no new column repeats one."""
    height, width = block.shape
    lacks = np.ones((height, order), dtype=np.int64)
    lacks[np.arange(height)[:, None], block] = 0
    spare = order - width - lacks.sum(axis=0)
    if (spare < 0).any():  # More rows lack a symbol than there are columns left for it.
        return None
    # Dummy rows take the spare symbols. The bipartite multigraph of rows and symbols is then regular, so it
    # splits into perfect matchings, each of which is one new column.
    edges = np.vstack([lacks, np.zeros((order - height, order), dtype=np.int64)])
    dummies = np.repeat(np.arange(height, order), order - width)
    np.add.at(edges, (dummies, np.repeat(np.arange(order), spare)), 1)
    rest = np.empty((order, order - width), dtype=np.int64)
    for column in rest.T:
        rows, symbols = _perfect_matching(edges, random)
        edges[rows, symbols] -= 1
        column[rows] = symbols
    return rest[:height]


def _perfect_matching(edges: Ints, random: np.random.Generator) -> tuple[Ints, Ints]:
    """The two ends of each edge in a perfect matching, where `edges[row, symbol]` counts the edges."""
    order = len(edges)
    rows, symbols = np.nonzero(edges)
    row_nodes, symbol_nodes = FIRST_NODE + random.permutation(2 * order).reshape(2, order)
    network = Network(FIRST_NODE + 2 * order)
    network.add(row_nodes[rows], symbol_nodes[symbols], 1)
    network.add(SOURCE, random.permutation(row_nodes), 1)
    network.add(random.permutation(symbol_nodes), SINK, 1)
    network.starved(order, 0)
    matched = network.flows(len(rows)) > 0
    return rows[matched], symbols[matched]
