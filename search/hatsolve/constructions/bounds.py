"""Bounds on the least loss f(n) in Winkler's game with two colors."""

import math

# Far above the rounding error of `lgamma` for any allowed number of players.
ROUNDING_MARGIN = 1e-5


def counting_bound(players: int) -> int:
    """f(n) is at least n·C(n-1, ⌊(n-1)/2⌋) / 2ⁿ, since every strategy averages n/2 right guesses.

    Logarithms make this instant for any n. The margin can only weaken the bound.
    """
    half = (players - 1) // 2
    logarithm = math.lgamma(players + 1) - math.lgamma(half + 1) - math.lgamma(players - half)
    return math.ceil(math.exp(logarithm - players * math.log(2)) - ROUNDING_MARGIN)


def square_root_bound(players: int) -> float:
    """Doerr's lower bound."""
    return math.sqrt(players / (2 * math.pi)) * math.exp(-1 / (3 * players)) - 1


def two_thirds_bound(players: int) -> float:
    """Doerr's upper bound, which his strategy keeps."""
    return 1.2 * math.cbrt(players**2) + 2
