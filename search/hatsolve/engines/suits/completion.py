"""Fills the empty cells of a partial Latin hypercube, with SAT."""

import random
from collections import defaultdict
from itertools import product

import numpy as np

from hatsolve import tuning
from hatsolve.algebra.sampling import random_composition
from hatsolve.check.blob import Blob
from hatsolve.check.cnf.formula import Formula
from hatsolve.check.cnf.latin import add_latin_array, completion_formula, literals_needed
from hatsolve.model.deals import Bools, Ints
from hatsolve.model.lines import EMPTY
from hatsolve.runtime.steps import Steps
from hatsolve.solvers.cadical import run_cadical


def _symbols(holds: Ints, values: Bools) -> Ints:
    symbols: Ints = np.concatenate([[False], values])[holds].argmax(axis=-1)
    return symbols


def complete(partial: Ints, seed: int) -> Steps[Ints | Blob]:
    """A completion, or a refutation of `completion_formula`."""
    yield (
        literals_needed(partial) * tuning.COMPLETION_SECONDS_PER_LITERAL
    )  # A rival gets this long before the formula is built.
    formula, holds = completion_formula(partial)
    answer = yield from run_cadical(formula, seed)
    return answer if isinstance(answer, Blob) else _symbols(holds, answer)


def fit_composition(partial: Ints, seed: int) -> Steps[Ints | None]:
    """Look for a completion that is a chain of squares: a small search, if few cells are given."""
    rng, given = random.Random(seed), int((partial != EMPTY).sum())
    if not given:
        return random_composition(len(partial), partial.ndim, rng)
    if (
        partial.ndim < 3
        or (given + 10) * partial.ndim * len(partial) ** 2 * 10 > tuning.COMPLETION_CHAIN_LITERALS
    ):
        return None
    orders = (tuple(rng.sample(range(partial.ndim), partial.ndim)) for _ in range(tuning.COMPLETION_CHAINS))
    for axes in dict.fromkeys(orders):
        if (cube := (yield from _fit_chain(partial.transpose(axes), seed))) is not None:
            return cube.transpose(np.argsort(axes))
    return None


def _fit_chain(partial: Ints, seed: int) -> Steps[Ints | None]:
    """Find squares with partial[x] = ...squares[1][squares[0][x0, x1], x2]... in every given cell."""
    order = len(partial)
    squares = np.arange((partial.ndim - 1) * order**3).reshape(-1, order, order, order) + 1
    formula = Formula(squares.size)
    for square in squares:
        add_latin_array(formula, square)
    # The value of the chain so far, for each beginning of a given cell.
    values: dict[tuple[int, ...], list[int]] = defaultdict(
        lambda: [formula.new_variable() for _ in range(order)]
    )
    for cell in map(tuple, np.argwhere(partial != EMPTY).tolist()):
        formula.add([values[cell[:1]][cell[0]]])
        for length, square in enumerate(squares, start=2):
            if cell[:length] not in values:
                before, after, column = values[cell[: length - 1]], values[cell[:length]], cell[length - 1]
                formula.at_most(1, after)
                for row, symbol in product(range(order), repeat=2):
                    entry = int(square[row, column, symbol])
                    formula.add([-before[row], -entry, after[symbol]])
                    formula.add([-after[symbol], -entry, before[row]])
                    formula.add([-before[row], -after[symbol], entry])
        formula.add([values[cell][partial[cell]]])
    answer = yield from run_cadical(formula.close(), seed)
    if isinstance(answer, Blob):
        return None
    cube: Ints = np.arange(order)
    for found in _symbols(squares, answer).astype(partial.dtype):
        cube = found[cube]
    return cube
