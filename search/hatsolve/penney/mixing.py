"""An optimal mixed strategy, when both players pick a word at the same time."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpq, fmpq_mat

from hatsolve.base.decimals import exact_repr
from hatsolve.base.errors import CrossCheckError
from hatsolve.penney import limits
from hatsolve.penney.alphabet import Bias, Coin, as_fraction, read_length
from hatsolve.penney.checks import Check
from hatsolve.penney.matchups import Matchups
from hatsolve.penney.simplex import Matrix, exact_optimum, floating_basis
from hatsolve.penney.tables import check_matchups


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
