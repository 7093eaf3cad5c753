"""The operations of a formula. Each can be solved for any one argument."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from hatsolve.algebra.groups import Group, product_of, products_around
from hatsolve.model.deals import Ints, color_type
from hatsolve.model.errors import InputError


@dataclass(frozen=True)
class GroupOperation:
    """Multiplies any number of arguments from left to right."""

    group: Group

    def apply(self, arguments: Ints) -> Ints:
        return product_of(self.group, arguments)

    def around(self, arguments: Ints, place: int) -> tuple[Ints, Ints]:
        return self.apply(arguments[:place]), self.apply(arguments[place + 1 :])

    def solve(self, arguments: Ints, place: int, results: Ints) -> Ints:
        """For each column of `arguments`, the value at `place` that gives the result."""
        return self._between(*self.around(arguments, place), results)

    def solve_each(self, arguments: Ints, places: Ints, results: Ints) -> Ints:
        """For one list of arguments, the value at each of `places` that alone gives its result."""
        before, after = products_around(self.group, arguments)
        return self._between(before[places], after[places], results)

    def _between(self, before: Ints, after: Ints, results: Ints) -> Ints:
        group = self.group
        return group.multiply(group.multiply(group.invert(before), results), group.invert(after))


class TableOperation:
    """Looks its arguments up in an array, which must be Latin. Its methods match `GroupOperation`'s."""

    def __init__(self, name: str, table: ArrayLike) -> None:
        self.array = _latin_array(name, table)
        self.order = len(self.array)
        self._inverses: dict[int, Ints] = {}

    def apply(self, arguments: Ints) -> Ints:
        values: Ints = self.array[tuple(arguments)].astype(np.int64)
        return values

    def solve(self, arguments: Ints, place: int, results: Ints) -> Ints:
        if place not in self._inverses:
            self._inverses[place] = np.argsort(self.array, axis=place).astype(self.array.dtype)
        index = (*arguments[:place], results, *arguments[place + 1 :])
        values: Ints = self._inverses[place][index].astype(np.int64)
        return values

    def solve_each(self, arguments: Ints, places: Ints, results: Ints) -> Ints:
        values = np.empty_like(results)
        for place in range(len(arguments)):
            values[places == place] = self.solve(arguments, place, results[places == place])
        return values


Operation = GroupOperation | TableOperation


def _latin_array(name: str, table: ArrayLike) -> Ints:
    """A read-only copy, in which every line holds each of 0..order-1 once."""
    try:
        array = np.array(table)
    except (ValueError, OverflowError):
        raise InputError(f"the table {name} has rows of different lengths, or nests too deeply") from None
    if array.dtype.kind not in "iu" or not array.ndim or not array.size:
        raise InputError(f"the table {name} must be nested lists of whole numbers")
    order = len(array)
    if set(array.shape) != {order}:
        shape = " by ".join(map(str, array.shape))
        raise InputError(f"the table {name} is {shape}, but all its sides must be equal")
    if array.min() < 0 or array.max() >= order:
        symbol = array.min() if array.min() < 0 else array.max()
        raise InputError(f"the table {name} holds {symbol}, but its symbols are 0..{order - 1}")
    for axis in range(array.ndim):
        lines = np.sort(np.moveaxis(array, axis, -1))
        repeats = np.argwhere(lines[..., 1:] == lines[..., :-1])
        if len(repeats):
            *others, _ = first = repeats[0].tolist()
            line = ",".join(map(str, [*others[:axis], "*", *others[axis:]]))
            raise InputError(
                f"the table {name} is not Latin: its line {name}({line}) repeats the symbol {lines[*first]}"
            )
    array = array.astype(color_type(order))
    array.flags.writeable = False
    return array
