"""Lists and counts Latin hypercubes, as stacks of layers that differ in every cell."""

import itertools
import math
from collections.abc import Iterator
from functools import cache, lru_cache

import numpy as np

from hatsolve.model.deals import Bools, Ints
from hatsolve.model.limits import Limit, show_size
from hatsolve.model.lines import hypercubes_in_words

COUNTED = Limit("COUNTED_HYPERCUBES", 10**12, "reduced hypercubes")
LISTED = Limit("LISTED_HYPERCUBES", 100_000, "reduced hypercubes")
LAYER_ENTRIES = Limit("LAYER_ENTRIES", 2**28, "entries for the layers")
# The lower bound on a count stops growing here, so that it stays printable.
BOUND_ORDER, BOUND_DIMENSION = 100, 64
LISTED_SQUARES_ORDER = 6


def per_reduced(order: int, dimension: int) -> int:
    """How many hypercubes there are for each reduced one."""
    count: int = math.factorial(order) * math.factorial(order - 1) ** (dimension - 1)
    return count


def fewest_reduced(order: int, dimension: int) -> int:
    """A lower bound: van der Waerden's for large squares, and one composition for each choice of squares."""
    order, dimension = min(order, BOUND_ORDER), min(dimension, BOUND_DIMENSION)
    squares = math.factorial(order) ** (2 * order) // order ** (order * order)
    reduced = max(1, squares // per_reduced(order, 2))
    if dimension > 2 and order <= LISTED_SQUARES_ORDER:
        reduced = len(reduced_hypercubes(order, 2))
    count: int = reduced ** (dimension - 1)
    return count


def _hopeless(order: int, dimension: int, reduced: int) -> str:
    size = show_size(reduced * per_reduced(min(order, BOUND_ORDER), min(dimension, BOUND_DIMENSION)))
    kind = hypercubes_in_words(order, dimension)
    return f"hopeless: the number of {kind} is at least {size}, and going through them"


def _layers(order: int, dimension: int) -> tuple[Ints, Ints]:
    """The reduced hypercubes of one dimension less, and all of them, flattened."""
    fewest = fewest_reduced(order, dimension)
    COUNTED.require(fewest, _hopeless(order, dimension, fewest))
    entries = per_reduced(order, dimension - 1) * order ** (dimension - 1)
    LAYER_ENTRIES.require(entries * fewest_reduced(order, dimension - 1), _hopeless(order, dimension, fewest))
    reduced = reduced_hypercubes(order, dimension - 1)
    LAYER_ENTRIES.require(entries * len(reduced), _hopeless(order, dimension, max(fewest, len(reduced))))
    relabelings = np.array(list(itertools.permutations(range(order))), dtype=np.int8)
    cubes = reduced
    for axis in range(2, dimension):
        keeping_zero = relabelings[: math.factorial(order - 1)]
        cubes = np.concatenate([cubes.take(places, axis=axis) for places in keeping_zero])
    return reduced.reshape(len(reduced), -1), relabelings[:, cubes].reshape(-1, reduced[0].size)


def bit_set(marks: Bools) -> int:
    """The marked places as the bits of one number."""
    return int.from_bytes(np.packbits(marks, bitorder="little").tobytes(), "little")


def _members(bits: int) -> Iterator[int]:
    while bits:
        yield (member := bits.bit_length() - 1)
        bits ^= 1 << member


class _Stacking:
    """The ways to pile layers on a first one. Layer k begins with the symbol k, and the last is forced."""

    def __init__(self, first: Ints, layers: Ints, order: int) -> None:
        self.order = order
        self.layers = layers[(layers != first).all(axis=1)]
        self.beginning_with = [bit_set(self.layers[:, 0] == symbol) for symbol in range(order)]
        columns = np.ascontiguousarray(self.layers.T)
        self.apart_from = cache(lambda layer: bit_set((columns != columns[:, layer, None]).all(axis=0)))

    def stacks(
        self, height: int, chosen: tuple[int, ...] = (), left: int = -1
    ) -> Iterator[tuple[tuple[int, ...], int]]:
        """Each pile of this many more layers, with the set of layers that can still join it."""
        if len(chosen) == height:
            yield chosen, left
            return
        for layer in _members(left & self.beginning_with[len(chosen) + 1]):
            yield from self.stacks(height, (*chosen, layer), left & self.apart_from(layer))

    def counts(self) -> Iterator[int]:
        if self.order < 4:
            yield sum(1 for _ in self.stacks(self.order - 1))
            return
        apart_from, (lower, upper) = self.apart_from, self.beginning_with[-3:-1]
        for _, left in self.stacks(self.order - 4):
            above = left & upper
            yield sum([(above & apart_from(layer)).bit_count() for layer in _members(left & lower)])


def has_one_reduced(order: int, dimension: int) -> bool:
    """If a square is fixed by its first row and column, then so is every cell of a reduced hypercube."""
    return dimension == 1 or (order <= LISTED_SQUARES_ORDER and len(reduced_hypercubes(order, 2)) == 1)


def count_reduced(order: int, dimension: int) -> Iterator[int]:
    """Yield numbers that add up to the count of reduced hypercubes, each after a moment's work."""
    if has_one_reduced(order, dimension):
        yield 1
        return
    firsts, layers = _layers(order, dimension)
    for first in firsts:
        yield from _Stacking(first, layers, order).counts()


@lru_cache(maxsize=8)
def reduced_hypercubes(order: int, dimension: int) -> Ints:
    """All the reduced hypercubes, along a new first axis."""
    if dimension == 1:
        return np.arange(order, dtype=np.int8)[None]
    firsts, layers = _layers(order, dimension)
    found, most, total = [], LISTED.value, 0
    for first in firsts:
        stacking = _Stacking(first, layers, order)
        piles = [pile for pile, _ in itertools.islice(stacking.stacks(order - 1), most + 1 - total)]
        total += len(piles)
        LISTED.require(total, f"{_hopeless(order, dimension, total)} one by one, at the least,")
        above = stacking.layers[np.array(piles, dtype=np.int64).reshape(len(piles), order - 1)]
        found.append(np.concatenate([np.tile(first, (len(piles), 1, 1)), above], axis=1))
    cubes = np.concatenate(found).reshape(-1, *(order,) * dimension)
    cubes.flags.writeable = False
    return cubes
