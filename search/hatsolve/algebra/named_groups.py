"""Builds a group from its name."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from hatsolve.algebra.group_recipes import EXTENSIONS, METACYCLIC, NON_ABELIAN
from hatsolve.algebra.groups import (
    Cyclic,
    Extension,
    Group,
    Permutations,
    Product,
    Xor,
    automorphism,
    is_group,
    metacyclic,
)
from hatsolve.model import limits
from hatsolve.model.errors import InputError, InternalError, unknown_name

SYNONYMS = {"V4": "Z2xZ2", "tetrahedron": "S4", "cube": "Z2xS4", "icosahedron": "Z2xA5"}
FAMILY = re.compile(r"(Z|D|Dic|Q|S|A)([1-9][0-9]{0,8})")
MOST_FACTORS = 32
MOST_POINTS = 1000
# This covers every recipe in group_recipes.py, as a group or as a factor of one.
CHECKED_UP_TO = 32


def group(name: str) -> Group:
    """The group with this name, such as Z4, V4, S3, A5, D4 (order 8), Q8, cube, or a product like Z2xS3."""
    order = group_order(name)
    limits.COLORS.require(order, f"the group {name:.60}")
    return _built(name)


def group_order(name: str, others: Iterable[str] = ()) -> int:
    """The order, without building the group. `others` are more names to suggest for a wrong one."""
    if not isinstance(name, str):
        raise InputError(f"the name of a group is text such as 'S4', not {name!r:.40}")
    factors = _factors(name)
    if len(factors) > MOST_FACTORS:
        raise InputError(f"the group {name:.40}... has more than {MOST_FACTORS} factors")
    orders = [_order(factor) for factor in factors]
    if 0 in orders:
        raise _unknown(name if not orders[0] else factors[orders.index(0)] or name, others)
    return math.prod(orders)


def _factors(name: str) -> list[str]:
    return [factor for part in name.split("x") for factor in SYNONYMS.get(part, part).split("x")]


def _order(name: str) -> int:
    """The order of a group that is not written as a product, or 0 if there is none."""
    if name in METACYCLIC:
        return METACYCLIC[name][0] * METACYCLIC[name][1]
    if name in EXTENSIONS:
        return group_order(EXTENSIONS[name][0]) * EXTENSIONS[name][1]
    if not (match := FAMILY.fullmatch(name)):
        return 0
    family, size = match[1], int(match[2])
    if family in ("S", "A"):
        if size > MOST_POINTS:
            raise InputError(f"the group {name} is far too large: each element needs a player")
        return max(1, math.factorial(size) // (2 if family == "A" else 1))
    return {"Z": size, "D": 2 * size, "Dic": 4 * size, "Q": 0 if size % 4 else size}[family]


def _unknown(name: str, others: Iterable[str]) -> InputError:
    sizes = re.findall(r"[1-9][0-9]{0,5}", name)[:1]
    alike = [f"{family}{size}" for size in sizes for family in ("Z", "D")]
    listed = [name for names in NON_ABELIAN.values() for name in names.split()]
    others = list(others)
    known = [*others, "Z4", "Z2xZ4", *SYNONYMS, *alike, *listed]
    return unknown_name("table or group" if others else "group", name, known)


@lru_cache(maxsize=256)
def _built(name: str) -> Group:
    """The theorem for formulas needs a group, whose identity is 0 and whose `invert` is right."""
    built = _from_recipe(name)
    if built.order <= CHECKED_UP_TO:
        table, elements = built.table, np.arange(built.order)
        if not is_group(table) or table[0, 0] or table[elements, built.invert(elements)].any():
            raise InternalError(f"the recipe for {name} gives no group")
    return built


def _from_recipe(name: str) -> Group:
    factors = _factors(name)
    if set(factors) == {"Z2"}:
        return Xor(name, len(factors))
    if factors != [name]:
        return Product(name, [_built(factor) for factor in factors])
    if name in METACYCLIC:
        return metacyclic(name, *METACYCLIC[name])
    if name in EXTENSIONS:
        base, index, images, power = EXTENSIONS[name]
        return Extension(name, _built(base), index, automorphism(_built(base), images), power)
    family = name.rstrip("0123456789")
    order = _order(name)
    if family in ("S", "A"):
        return Permutations(name, int(name[1:]), even=family == "A")
    if family == "Z":
        return Cyclic(order)
    return metacyclic(name, order // 2, 2, -1, 0 if family == "D" else order // 4)
