"""Finite groups on the numbers 0..order-1, with 0 as the identity.

They multiply whole arrays by arithmetic, so a group of order 100,000 needs no table. Stored formulas depend
on how each kind numbers its elements: that never changes.
"""

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from hatsolve.model import limits
from hatsolve.model.deals import Ints


class Group(ABC):
    """A finite group. Get one from `group(name)`."""

    name: str
    order: int
    abelian: bool

    @abstractmethod
    def multiply(self, left: Ints, right: Ints) -> Ints:
        """The products of two arrays of elements."""

    @abstractmethod
    def invert(self, elements: Ints) -> Ints:
        """The inverse of each element."""

    @cached_property
    def table(self) -> Ints:
        """`table[x, y]` is x times y."""
        limits.CELLS.require(self.order**2, f"the table of {self.name}")
        elements = np.arange(self.order)
        table = np.stack([self.multiply(np.full(self.order, x), elements) for x in range(self.order)])
        table.flags.writeable = False
        return table

    def __repr__(self) -> str:
        return f"<Group {self.name} of order {self.order:,}>"


class Cyclic(Group):
    def __init__(self, order: int) -> None:
        self.name, self.order, self.abelian = f"Z{order}", order, True

    def multiply(self, left: Ints, right: Ints) -> Ints:
        total: Ints = np.add(left, right, dtype=np.int64) % self.order
        return total

    def invert(self, elements: Ints) -> Ints:
        negative: Ints = np.negative(elements, dtype=np.int64) % self.order
        return negative


class Xor(Group):
    """A direct product of copies of Z2, numbered as `Product` would."""

    def __init__(self, name: str, bits: int) -> None:
        self.name, self.order, self.abelian = name, 2**bits, True

    def multiply(self, left: Ints, right: Ints) -> Ints:
        return left ^ right

    def invert(self, elements: Ints) -> Ints:
        return elements


class Product(Group):
    """A direct product. An element is a mixed-radix number, with the first factor most significant."""

    def __init__(self, name: str, factors: Sequence[Group]) -> None:
        self.name, self._factors = name, tuple(factors)
        self.order = math.prod(factor.order for factor in factors)
        self.abelian = all(factor.abelian for factor in factors)

    def _split(self, elements: Ints) -> list[Ints]:
        rest, parts = np.asarray(elements, dtype=np.int64), []
        for factor in reversed(self._factors):
            rest, part = np.divmod(rest, factor.order)
            parts.append(part)
        return parts[::-1]

    def _join(self, parts: Sequence[Ints]) -> Ints:
        elements = parts[0]
        for factor, part in zip(self._factors[1:], parts[1:], strict=True):
            elements = elements * factor.order + part
        return elements

    def multiply(self, left: Ints, right: Ints) -> Ints:
        parts = zip(self._factors, self._split(left), self._split(right), strict=True)
        return self._join([factor.multiply(x, y) for factor, x, y in parts])

    def invert(self, elements: Ints) -> Ints:
        parts = zip(self._factors, self._split(elements), strict=True)
        return self._join([factor.invert(x) for factor, x in parts])


class Extension(Group):
    """A base group with one more generator g, where g·x = twist[x]·g and g^index = `power` is in the base.

    The element x·g^j has the number j·|base| + x.
    """

    def __init__(self, name: str, base: Group, index: int, twist: Ints, power: int = 0) -> None:
        self.name, self.order = name, base.order * index
        self._base, self._index, self._power = base, index, power
        twists: list[Ints] = [np.arange(base.order)]
        self.abelian = base.abelian and np.array_equal(twist, twists[0])
        for _ in range(index - 1):
            twists.append(twist[twists[-1]])
        self._twists = np.stack(twists)
        self._untwists = np.argsort(self._twists, axis=1)

    def multiply(self, left: Ints, right: Ints) -> Ints:
        base = self._base
        i, x = np.divmod(np.asarray(left, dtype=np.int64), base.order)
        j, y = np.divmod(np.asarray(right, dtype=np.int64), base.order)
        carry, k = np.divmod(i + j, self._index)
        products: Ints = k * base.order + base.multiply(
            base.multiply(x, self._twists[i, y]), carry * self._power
        )
        return products

    def invert(self, elements: Ints) -> Ints:
        base = self._base
        i, x = np.divmod(np.asarray(elements, dtype=np.int64), base.order)
        twisted = base.invert(base.multiply(np.where(i > 0, self._power, 0), x))
        inverses: Ints = -i % self._index * base.order + self._untwists[i, twisted]
        return inverses


class Permutations(Group):
    """All permutations, or the even ones, in lexicographic order. x·y does x first and then y."""

    def __init__(self, name: str, points: int, *, even: bool) -> None:
        images = np.array(list(itertools.permutations(range(points))))
        if even:
            swaps = np.zeros(len(images), dtype=np.int64)
            for i, j in itertools.combinations(range(points), 2):
                swaps += images[:, i] > images[:, j]
            images = images[swaps % 2 == 0]
        self.name, self.order, self.abelian = name, len(images), len(images) < 6
        self._images = images
        self._weights = points ** np.arange(points)[::-1]
        self._codes = images @ self._weights

    def _numbers(self, images: Ints) -> Ints:
        return np.searchsorted(self._codes, images @ self._weights)

    def multiply(self, left: Ints, right: Ints) -> Ints:
        return self._numbers(self._images[np.asarray(right)[..., None], self._images[left]])

    def invert(self, elements: Ints) -> Ints:
        return self._numbers(np.argsort(self._images[elements], axis=-1))


def is_group(square: Ints) -> bool:
    """Whether a table is Latin and associative."""
    if square.ndim != 2 or square.shape[0] != square.shape[1] or square.dtype.kind not in "iu":
        return False
    elements = np.arange(len(square))
    latin = all((np.sort(rows, axis=1) == elements).all() for rows in (square, square.T))
    return bool(len(square)) and latin and all(np.array_equal(square[row], row[square]) for row in square)


def metacyclic(name: str, order: int, index: int, multiplier: int, power: int = 0) -> Group:
    """Z_order with a generator g that conjugates x to multiplier·x, and whose index-th power is `power`."""
    return Extension(name, Cyclic(order), index, np.arange(order) * multiplier % order, power)


def automorphism(group: Group, images: Mapping[int, int]) -> Ints:
    """The image of every element, from the images of generators."""
    table, known, queue = group.table.tolist(), {0: 0}, [0]
    for element in queue:
        for generator, image in images.items():
            if (product := table[element][generator]) not in known:
                known[product] = table[known[element]][image]
                queue.append(product)
    return np.array([known[element] for element in range(group.order)])


def product_of(group: Group, rows: Ints) -> Ints:
    """Multiply the rows from first to last, in a balanced tree."""
    while len(rows) > 1:
        pairs = len(rows) // 2 * 2
        rows = np.concatenate([group.multiply(rows[:pairs:2], rows[1:pairs:2]), rows[pairs:]])
    return rows[0] if len(rows) else np.zeros(rows.shape[1:], dtype=np.int64)


def products_around(group: Group, elements: Ints) -> tuple[Ints, Ints]:
    """For each place, the product of the elements before it and the product of those after it."""
    before = np.concatenate([[0], elements[:-1]])
    after = np.concatenate([elements[1:], [0]])
    step = 1
    while step < len(elements):
        before[step:] = group.multiply(before[:-step], before[step:])
        after[:-step] = group.multiply(after[:-step], after[step:])
        step *= 2
    return before, after
