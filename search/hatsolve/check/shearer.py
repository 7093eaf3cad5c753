"""The independence polynomial Z(-p): Shearer's lower bound on the chance that nobody is right."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction

from hatsolve.base.limits import Limit
from hatsolve.check.chances import chances
from hatsolve.check.claim import Claim
from hatsolve.model.features import SIGHT_AND_GUESSES

POLYNOMIAL_WORK = Limit("POLYNOMIAL_WORK", 2_000_000, "steps")


def scaled_chain(
    neighbors: Sequence[Collection[int]], weights: Sequence[Fraction], order: Sequence[int]
) -> Iterator[tuple[int, int, int]]:
    """Z for each prefix of the order, as a numerator and a positive denominator, and the steps so far."""
    later = set(order)
    # Independent sets are grouped by the later vertices that they rule out.
    sums: dict[frozenset[int], int] = {frozenset(): 1}
    scale, work = 1, 0
    for vertex in order:
        later.remove(vertex)
        numerator, denominator = weights[vertex].as_integer_ratio()
        blocks = later.intersection(neighbors[vertex])
        extended: dict[frozenset[int], int] = defaultdict(int)
        for blocked, total in sums.items():
            extended[blocked - {vertex}] += total * denominator
            if vertex not in blocked:
                extended[blocked | blocks] -= total * numerator
        sums, scale = extended, scale * denominator
        work += len(sums) * (1 + scale.bit_length() // 4096)
        POLYNOMIAL_WORK.require(work, "the independence polynomial of this graph")
        yield sum(sums.values()), scale, work


def shearer_bound(
    neighbors: Sequence[Collection[int]], weights: Sequence[Fraction], order: Sequence[int]
) -> Fraction | None:
    """Z for the vertices in `order`, or None if it fails to be positive for some shorter prefix."""
    numerator = denominator = 1
    for prefix in scaled_chain(neighbors, weights, order):
        if numerator <= 0:
            return None
        numerator, denominator, _ = prefix
    return Fraction(numerator, denominator)


def is_tight(claim: Claim) -> bool:
    """Whether Z is zero for all the players and positive for every smaller set of them."""
    if claim.features not in SIGHT_AND_GUESSES:
        return False
    game, weights, everyone = claim.game, chances(claim.game), range(claim.game.players)
    orders = ([*everyone[:last], *everyone[last + 1 :], last] for last in everyone)
    return all(shearer_bound(game.neighbors, weights, order) == 0 for order in orders)
