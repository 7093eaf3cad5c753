"""The sums of some sparse vectors modulo a number, which need not be prime."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from hatsolve.base import limits
from hatsolve.model.deals import Ints, digits

Vector = dict[int, int]  # The entries that are not 0.


class Span:
    """Kept in Hermite form. A row begins with a divisor of the modulus, and each begins elsewhere."""

    def __init__(self, modulus: int, vectors: Iterable[Vector]) -> None:
        self.modulus = modulus
        self.rows: dict[int, Vector] = {}
        for vector in vectors:
            self.add(vector)

    def add(self, vector: Vector) -> None:
        while vector:
            # Euclid's algorithm on the first entries. The modulus is a multiple of any unit vector's order.
            row = self.rows.get(first := min(vector), {first: self.modulus})
            while first in vector:
                if vector[first] < row[first]:
                    row, vector = vector, row
                times = vector[first] // row[first]
                left = {
                    at: (vector.get(at, 0) - times * row.get(at, 0)) % self.modulus for at in vector | row
                }
                vector = {at: entry for at, entry in left.items() if entry}
            self.rows[first] = row

    def __contains__(self, vector: Vector) -> bool:
        larger = Span(self.modulus, ())
        larger.rows = dict(self.rows)
        larger.add(vector)
        return larger.orders == self.orders

    @property
    def orders(self) -> list[int]:
        """Each member is one sum of multiples of the rows, with fewer than so many of each."""
        return [self.modulus // row[first] for first, row in self.rows.items()]

    @property
    def size(self) -> int:
        return math.prod(self.orders)

    def members(self, length: int) -> Iterator[Ints]:
        """All of them, in blocks by [member, entry]."""
        limits.CELLS.require(self.size * length, "listing the values of these linear forms")
        step = max(1, 2**18 // length)
        for start in range(0, self.size, step):
            numbers = np.arange(start, min(start + step, self.size))
            block = np.zeros((len(numbers), length), dtype=np.int64)
            for times, row in zip(digits(numbers, self.orders), self.rows.values(), strict=True):
                block[:, list(row)] += np.outer(times.astype(np.int64), list(row.values())) % self.modulus
            yield block % self.modulus
