"""Shearer's bound: if the independence polynomial stays positive, some deal beats everyone."""

import heapq
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from hatsolve.base.errors import LimitError
from hatsolve.check.certificates import LocalLemma, Polynomial
from hatsolve.check.claim import Claim, Rejected
from hatsolve.check.polynomial import check_local_lemma, check_polynomial, scaled_chain
from hatsolve.engines.base import Context, Engine, Finds, Role, at_once, needs

MOST_STEPS = 200_000
QUICK_PLAYERS = 16
MOST_PLAYERS_IN_A_CLIQUE = 300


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
def _affordable(neighbors: Sequence[frozenset[int]]) -> bool:
    """The steps hardly depend on the weights, so one dry run speaks for every number of colors."""
    dry_run = scaled_chain(neighbors, [Fraction()] * len(neighbors), narrow_order(neighbors))
    return all(steps <= MOST_STEPS for _, _, steps in dry_run)


def by_polynomial(claim: Claim) -> Polynomial | None:
    certificate = Polynomial(narrow_order(claim.game.neighbors))
    with suppress(Rejected, LimitError):
        if _affordable(claim.game.neighbors):
            check_polynomial(claim, certificate)
            return certificate
    return None


def _require(claim: Claim) -> None:
    game = claim.game
    needs(game.is_classic, "all deals and the goal `someone`")
    needs(
        not game.complete_sight or game.players <= MOST_PLAYERS_IN_A_CLIQUE, "a smaller clique; use counting"
    )


def _attempt(claim: Claim, context: Context) -> Polynomial | LocalLemma | None:
    # The polynomial is the stronger bound, but can cost exponential time on a large graph.
    if claim.game.players > QUICK_PLAYERS:
        with suppress(Rejected):
            check_local_lemma(claim)
            return LocalLemma()
    return by_polynomial(claim)


ENGINES = (
    Engine(
        name="polynomial",
        role=Role.BOUND,
        finds=Finds.LOSSES,
        require=_require,
        search=at_once(_attempt),
        quick=lambda claim: claim.game.players <= QUICK_PLAYERS,
        rank=1,
    ),
)
