"""An optimal mixed strategy, when both players pick a word at the same time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpq, fmpq_mat

from hatsolve.model.errors import CrossCheckError
from hatsolve.model.numbers import exact_repr
from hatsolve.penney import limits
from hatsolve.penney.alphabet import Bias, Coin, as_fraction, read_length
from hatsolve.penney.checks import Check
from hatsolve.penney.tables import Matchups, check_matchups

# An exact optimum of: maximize sum(y) subject to A y <= 1 and y >= 0, for a square, positive A.
#
# Variable j is y[j], and variable n + i is the slack of row i. A basis is a set of n variables.

Matrix = Sequence[Sequence[fmpq]]


def floating_basis(matrix: Sequence[Sequence[float]]) -> set[int]:
    """The basis at which OR-Tools' simplex method ends, or the empty set if it fails."""
    from hatsolve.solvers.glop import LinearProgram

    program = LinearProgram(range(len(matrix)))
    for index, entries in enumerate(matrix):
        program.at_most(dict(enumerate(entries)), 1)
        program.set_worth(index, 1)
    return set() if program.maximum() is None else program.basis()


class _Basis:
    def __init__(self, matrix: Matrix, variables: set[int]) -> None:
        self.matrix, self.size = matrix, len(matrix)
        self.used = [j for j in range(self.size) if j in variables]
        self.tight = [i for i in range(self.size) if self.size + i not in variables]
        self.slack = [i for i in range(self.size) if self.size + i in variables]

    def _block(self, rows: Sequence[int], columns: Sequence[int]) -> fmpq_mat:
        return fmpq_mat(len(rows), len(columns), [self.matrix[i][j] for i in rows for j in columns])

    def values(self, limits: Sequence[fmpq]) -> dict[int, fmpq]:
        """The basic variables, when the rows have these right-hand sides."""
        weights = self._block(self.tight, self.used).solve(_column([limits[i] for i in self.tight]))
        slacks = _column([limits[i] for i in self.slack]) - self._block(self.slack, self.used) * weights
        variables = self.used + [self.size + i for i in self.slack]
        return dict(zip(variables, weights.entries() + slacks.entries(), strict=True))

    def prices(self, costs: Mapping[int, int]) -> list[fmpq]:
        """What a unit of each variable displaces, when the basic variables have these costs."""
        loose = _column([fmpq(costs.get(self.size + i, 0)) for i in self.slack])
        wanted = _column([fmpq(costs.get(j, 0)) for j in self.used])
        wanted -= self._block(self.slack, self.used).transpose() * loose
        tight = self._block(self.tight, self.used).transpose().solve(wanted)
        by_row = dict(zip(self.slack + self.tight, loose.entries() + tight.entries(), strict=True))
        rows = [i for i in by_row if by_row[i]]
        by_column = self._block(rows, range(self.size)).transpose() * _column([by_row[i] for i in rows])
        return [*by_column.entries(), *(by_row[i] for i in range(self.size))]


def _column(entries: Sequence[fmpq]) -> fmpq_mat:
    return fmpq_mat(len(entries), 1, list(entries))


def exact_optimum(matrix: Matrix, start: set[int], optimum: int) -> dict[int, fmpq]:
    """The positive y of a solution whose sum is `optimum`, the known maximum.

    The starting basis is nearly always right. Where rounding misled the solver, exact pivots by the
    least-index criss-cross rule, which ends from any basis, go the rest of the way.
    """
    size = len(matrix)
    all_slack = set(range(size, 2 * size))
    variables = set(start) if len(start) == size else all_slack
    costs = dict.fromkeys(range(size), 1)
    while True:
        basis = _Basis(matrix, variables)
        try:
            values = basis.values([fmpq(1)] * size)
        except ZeroDivisionError:  # Only the start can be singular.
            variables = all_slack
            continue
        negative = [variable for variable, value in values.items() if value < 0]
        if not negative and sum((values[j] for j in basis.used), fmpq(0)) == optimum:
            return {j: values[j] for j in basis.used if values[j]}
        gaining = [
            variable for variable, price in enumerate(basis.prices(costs)) if price < costs.get(variable, 0)
        ]
        wrong = min(negative + gaining)
        if wrong in variables:
            other = min(variable for variable, entry in enumerate(basis.prices({wrong: 1})) if entry < 0)
        else:
            column = [
                row[wrong] if wrong < size else fmpq(int(size + i == wrong)) for i, row in enumerate(matrix)
            ]
            other = min(variable for variable, entry in basis.values(column).items() if entry > 0)
        variables ^= {wrong, other}


# The game of picking words.


@dataclass(frozen=True)
class Mix:
    value: Fraction  # What the mix gets against the word that does best against it.
    mix: dict[str, Fraction]
    cross_checks: tuple[Check, ...]

    __repr__ = exact_repr


def guarantee(weights: Mapping[int, fmpq], chances: Matrix) -> fmpq:
    """A mix's least chance against any word. The game is symmetric, so 1/2 proves the mix optimal."""
    if min(weights.values()) < 0 or sum(weights.values(), fmpq(0)) != 1:
        raise CrossCheckError("the weights of the mix are not chances that sum to 1")
    against = fmpq_mat([list(weights.values())]) * fmpq_mat([list(chances[word]) for word in weights])
    least: fmpq = min(against.entries())
    if least != fmpq(1, 2):
        raise CrossCheckError("some word beats the mix")
    return least


def mix(length: int, *, bias: Bias = None) -> Mix:
    """A way to pick a word at random that no word beats. If both pick the same word, each gets half."""
    coin = Coin.read(bias)
    length = read_length(length)
    coin.require_all_matchups(length, limits.MIX)
    matchups = Matchups(coin, length)
    rows = [matchups.row(word) for word in range(matchups.size)]
    chances = [list(map(fmpq, row.wins.tolist(), (row.wins + row.losses).tolist())) for row in rows]
    # A y <= 1 says that no word gets more than 1 / sum(y) against the mix y / sum(y).
    start = floating_basis([row.decimals().tolist() for row in rows])
    weights = {word: weight / 2 for word, weight in exact_optimum(chances, start, optimum=2).items()}
    return Mix(
        value=as_fraction(guarantee(weights, chances)),
        mix={matchups.word(word): as_fraction(weight) for word, weight in weights.items()},
        cross_checks=(Check("exact play against every word"), check_matchups(matchups)),
    )
