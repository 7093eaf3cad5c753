"""Random Latin hypercubes."""

import random
from collections.abc import Callable

import numpy as np

from hatsolve.algebra.hypercubes import reduced_hypercubes
from hatsolve.model.deals import Ints, color_type
from hatsolve.model.reducibility import find_split

FEWEST_SQUARES_VISITED = 50
SMALLEST_IRREDUCIBLE_ORDER = 4
# Up to these dimensions, the reduced hypercubes of an order are listed within about a second.
LISTED_DIMENSIONS = {4: 4, 5: 3, 6: 2}


def random_hypercube(order: int, dimension: int, seed: int) -> tuple[Ints, str]:
    """A hypercube, and the method that drew it: `uniform`, `jacobson-matthews` or `composition`."""
    rng = random.Random(seed)
    if dimension == 1:
        return _permutation(order, rng), "uniform"
    if order < SMALLEST_IRREDUCIBLE_ORDER:
        # These orders have one isotopy class in every dimension.
        return random_composition(order, dimension, rng), "uniform"
    if dimension <= LISTED_DIMENSIONS.get(order, 1):
        reduced = reduced_hypercubes(order, dimension)
        return random_isotope(reduced[rng.randrange(len(reduced))], rng), "uniform"
    if dimension == 2:
        return random_square(order, rng), "jacobson-matthews"
    return rng.choice([random_composition, random_irreducible])(order, dimension, rng), "composition"


def _permutation(order: int, rng: random.Random) -> Ints:
    return np.array(rng.sample(range(order), order), dtype=color_type(order + 1))


def random_isotope(cube: Ints, rng: random.Random) -> Ints:
    for axis in range(cube.ndim):
        cube = cube.take(_permutation(len(cube), rng), axis=axis)
    return _permutation(len(cube), rng)[cube]


def random_square(order: int, rng: random.Random) -> Ints:
    """Jacobson and Matthews' chain, whose limit is uniform, stopped after order² proper squares."""
    span = range(order)
    symbols = [[[(row + column) % order] for column in span] for row in span]
    columns = [[[(symbol - row) % order] for symbol in span] for row in span]
    rows = [[[(symbol - column) % order] for symbol in span] for column in span]

    def add(row: int, column: int, symbol: int) -> None:
        symbols[row][column].append(symbol)
        columns[row][symbol].append(column)
        rows[column][symbol].append(row)

    def remove(row: int, column: int, symbol: int) -> None:
        symbols[row][column].remove(symbol)
        columns[row][symbol].remove(column)
        rows[column][symbol].remove(row)

    for _ in range(max(order * order, FEWEST_SQUARES_VISITED) if order > 2 else 0):
        r, c = rng.randrange(order), rng.randrange(order)
        s = (symbols[r][c][0] + rng.randrange(1, order)) % order
        add(r, c, s)
        r2, c2, s2 = rows[c][s][0], columns[r][s][0], symbols[r][c][0]
        while True:
            for triple in ((r, c, s2), (r, c2, s), (r2, c, s)):
                remove(*triple)
            for triple in ((r, c2, s2), (r2, c, s2), (r2, c2, s)):
                add(*triple)
            if s2 in symbols[r2][c2]:
                remove(r2, c2, s2)
                break
            # The square is improper: this cell holds the symbol minus once, and the next move mends it.
            r, c, s = r2, c2, s2
            r2, c2, s2 = rng.choice(rows[c][s]), rng.choice(columns[r][s]), rng.choice(symbols[r][c])
    return random_isotope(np.array(symbols)[:, :, 0], rng)


def _composed(dimension: int, square: Callable[[], Ints], order: int, rng: random.Random) -> Ints:
    if dimension == 1:
        return np.arange(order)
    split = rng.randrange(1, dimension)
    left, right = _composed(split, square, order, rng), _composed(dimension - split, square, order, rng)
    return square()[left][..., right].transpose(rng.sample(range(dimension), dimension))


def random_composition(order: int, dimension: int, rng: random.Random) -> Ints:
    """Random squares, composed along a random tree."""
    return _composed(dimension, lambda: random_square(order, rng), order, rng)


def _square_with_corner(order: int, rng: random.Random) -> Ints:
    """A random square whose first two rows begin 0 1 and 1 0."""
    while True:
        square = random_square(order, rng)
        square = np.argsort(square[0]).astype(square.dtype)[square]
        for row in range(1, order):
            if len(swapped := np.flatnonzero(square[row][square[row]] == square[0])):
                pair = [swapped[0], square[row, swapped[0]]]
                labels = np.array([*pair, *np.setdiff1d(square[0], pair)])
                chosen = np.array([0, row, *np.setdiff1d(square[0], [0, row])])
                relabeled: Ints = np.argsort(labels).astype(square.dtype)[square[np.ix_(chosen, labels)]]
                return relabeled


def random_irreducible(order: int, dimension: int, rng: random.Random) -> Ints:
    """Swap the two symbols in a 2×...×2 corner of a composition, until that leaves no composition.

    The order must be at least 4.
    """
    while True:
        cube = _composed(dimension, lambda: _square_with_corner(order, rng), order, rng)
        cube[(slice(2),) * dimension] ^= 1
        if find_split(cube) is None:
            return random_isotope(cube, rng)
