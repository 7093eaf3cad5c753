"""Shearer's bound: if the independence polynomial stays positive, some deal beats everyone."""

import heapq
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from hatsolve.check.claim import Claim
from hatsolve.check.lemmas.shearer import LocalLemma, Polynomial, scaled_chain
from hatsolve.engines import tuning
from hatsolve.engines.base import Engine, Finds, at_once, if_it_holds, needs
from hatsolve.model.errors import LimitError
from hatsolve.symmetry.sight import is_sparse

POLYNOMIAL_STEPS = 200_000  # A polynomial that costs more is not tried.
POLYNOMIAL_TREE_STEPS = 8  # For each player. Enough for a path or a cycle.
POLYNOMIAL_WAITING = 8  # A step counts once more for every so many neighbors who are not yet placed.
POLYNOMIAL_CLIQUE_PLAYERS = 300  # On a larger clique, counting says the same.


@lru_cache(maxsize=4)
def narrow_order(neighbors: Sequence[frozenset[int]]) -> tuple[int, ...]:
    """An order that keeps few unplaced players next to placed ones, which the polynomial's cost follows."""
    untouched = [len(around) for around in neighbors]
    touched, order = set[int](), dict[int, None]()
    queue = [(True, count, player) for player, count in enumerate(untouched)]
    heapq.heapify(queue)
    while queue:
        if (player := heapq.heappop(queue)[2]) in order:
            continue
        order[player] = None
        for reached in (neighbors[player] | {player}) - touched:
            touched.add(reached)
            heapq.heappush(queue, (False, untouched[reached], reached))
            for other in neighbors[reached]:
                untouched[other] -= 1
                heapq.heappush(
                    queue, (other not in touched and untouched[other] > 0, untouched[other], other)
                )
    return tuple(order)


@lru_cache(maxsize=4)
def _affordable(neighbors: Sequence[frozenset[int]], most: int) -> bool:
    """The steps hardly depend on the weights, so one dry run speaks for every number of colors."""
    order, waiting, placed, spent, before = narrow_order(neighbors), set[int](), set[int](), 0, 0
    dry_run = scaled_chain(neighbors, [Fraction()] * len(neighbors), order)
    for player, (_, _, steps) in zip(order, dry_run, strict=True):
        placed.add(player)
        waiting.discard(player)
        waiting |= neighbors[player] - placed
        spent, before = spent + (steps - before) * (1 + len(waiting) // POLYNOMIAL_WAITING), steps
        if spent > most:
            return False
    return True


def by_polynomial(claim: Claim, steps: int = POLYNOMIAL_STEPS) -> Polynomial | None:
    with suppress(LimitError):
        if _affordable(claim.game.neighbors, steps):
            return if_it_holds(claim, Polynomial(narrow_order(claim.game.neighbors)))
    return None


def by_chances(claim: Claim, steps: int = POLYNOMIAL_STEPS) -> Polynomial | LocalLemma | None:
    # The polynomial is the stronger bound, but can cost exponential time on a large graph.
    large = claim.game.players > tuning.POLYNOMIAL_QUICK_PLAYERS
    if large and sum(map(len, claim.game.neighbors)) <= 2 * claim.game.players:
        # With hardly a cycle, the losing lemmas do as well in linear time.
        steps = min(steps, POLYNOMIAL_TREE_STEPS * claim.game.players)
    return (if_it_holds(claim, LocalLemma()) if large else None) or by_polynomial(claim, steps)


def _require(claim: Claim) -> None:
    game = claim.game
    needs(
        not game.complete_sight or game.players <= POLYNOMIAL_CLIQUE_PLAYERS,
        "a smaller clique; use counting",
    )


POLYNOMIAL = Engine(
    name="polynomial",
    about="a loss, by the independence polynomial or the local lemma",
    finds=Finds.LOSSES,
    allows=Polynomial.allows,
    search=at_once(lambda claim, _: by_chances(claim)),
    require=_require,
    quick=lambda claim: claim.game.players <= tuning.POLYNOMIAL_QUICK_PLAYERS or is_sparse(claim.game),
)
