"""Lists the groups of an order, and names a group from its table."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from hatsolve.algebra.group_recipes import NON_ABELIAN
from hatsolve.algebra.groups import is_group
from hatsolve.algebra.named_groups import group
from hatsolve.model import limits
from hatsolve.model.deals import Ints
from hatsolve.model.errors import InputError
from hatsolve.model.numbers import whole_number

COMPLETE_UP_TO = 32
SOLIDS = {"S4": "tetrahedron", "Z2xS4": "cube", "Z2xA5": "icosahedron"}


def group_names(order: int) -> list[str]:
    """One name for each known group of this order, the abelian ones first. Up to order 32 that is all."""
    order = whole_number(order, "the order", least=1)
    limits.PLAYERS.require(order, "a group of this order")
    if order <= COMPLETE_UP_TO:
        return abelian_names(order) + NON_ABELIAN.get(order, "").split()
    # No two are isomorphic, since a group splits into indecomposable factors in one way (Krull-Schmidt).
    products = [
        core if size == order else f"{abelian}x{core}"
        for size in range(order, 5, -1)
        if order % size == 0
        for core in _indecomposable(size)
        for abelian in abelian_names(order // size)
    ]
    return abelian_names(order) + [SOLIDS.get(name, name) for name in products]


def other_names(name: str) -> list[str]:
    """Usual names for a group that is isomorphic to this listed one."""
    pairs = [*SOLIDS.items(), ("V4", "Z2xZ2"), ("S3", "D3"), ("Z3", "A3")]
    others = [b if a == name else a for a, b in pairs if name in (a, b)]
    for prefix, usual, factor in (("Z2xD", "D", 2), ("Dic", "Q", 4)):
        size = name.removeprefix(prefix)
        if size.isdecimal() and (usual == "Q" or int(size) % 2):
            others.append(f"{usual}{factor * int(size)}")
    return others


def abelian_names(order: int) -> list[str]:
    """Every abelian group of this order, as cyclic factors each of which divides the next."""
    chains = sorted(_divisor_chains(order, 1), key=lambda chain: (len(chain), chain))
    names = ["x".join(f"Z{factor}" for factor in chain) or "Z1" for chain in chains]
    return ["V4" if name == "Z2xZ2" else name for name in names]


def _divisor_chains(order: int, least: int) -> Iterator[tuple[int, ...]]:
    yield (order,) if order > 1 else ()
    for first in range(max(least, 2), math.isqrt(order) + 1, least):
        if order % (first * first) == 0:
            yield from ((first, *rest) for rest in _divisor_chains(order // first, first))


def _indecomposable(order: int) -> Iterator[str]:
    """Non-abelian groups that are no direct product. Dn is Z2 times a group if n is twice an odd number."""
    if order <= COMPLETE_UP_TO:
        split = f"D{order // 2}" if order % 8 == 4 else None
        yield from (name for name in NON_ABELIAN.get(order, "").split() if "x" not in name and name != split)
        return
    if order % 2 == 0 and order % 8 != 4:
        yield f"D{order // 2}"
    if order % 4 == 0:
        yield f"Q{order}" if order.bit_count() == 1 else f"Dic{order // 4}"
    for points in itertools.takewhile(lambda n: math.factorial(n) <= 2 * order, itertools.count(5)):
        for family, size in (("S", math.factorial(points)), ("A", math.factorial(points) // 2)):
            if size == order:
                yield f"{family}{points}"


def name_of_group(table: ArrayLike) -> str | None:
    """The name of the group with this multiplication table, whichever element is its identity.

    None if the table is no group's, or if the group is not abelian and has more than 32 elements.
    """
    try:
        square = np.asarray(table)
    except ValueError:
        raise InputError("the table has rows of different lengths") from None
    if not is_group(square):
        return None
    order = len(square)
    if order > COMPLETE_UP_TO and not np.array_equal(square, square.T):
        return None
    names = group_names(order) if order <= COMPLETE_UP_TO else abelian_names(order)
    wanted = fingerprint(square)
    return next(name for name in names if _fingerprint_of(name) == wanted)


def fingerprint(table: Ints) -> Counter[tuple[int, int, int]]:
    """How many elements have each order, centralizer size and number of square roots.

    It tells apart all abelian groups, and all groups of order up to 32.
    """
    elements = np.arange(len(table))
    orders = np.zeros(len(table), dtype=np.int64)
    power: Ints = elements
    for exponent in range(1, len(table) + 1):
        power = table[power, elements]
        orders[(orders == 0) & (power == elements)] = exponent
    centralizers = (table == table.T).sum(axis=1)
    roots = np.bincount(table.diagonal().astype(np.int64), minlength=len(table))
    return Counter(zip(orders.tolist(), centralizers.tolist(), roots.tolist(), strict=True))


@lru_cache(maxsize=256)
def _fingerprint_of(name: str) -> Counter[tuple[int, int, int]]:
    return fingerprint(group(name).table)
