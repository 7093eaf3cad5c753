"""Probability goals without search: upper bounds by counting, and strategies from Hamming codes."""

import itertools
import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from hatsolve import tuning
from hatsolve.base.errors import LimitError
from hatsolve.check.certificates.acyclic import Acyclic, acyclic_bound
from hatsolve.check.certificates.sphere import Sphere, sphere_bound
from hatsolve.check.certificates.syndrome import LABELED, Syndrome
from hatsolve.check.chances import best_chances, hats_known
from hatsolve.check.claim import Claim, Rejected
from hatsolve.check.tallies import has_tallies
from hatsolve.engines.base import Context, Engine, Finds, Search, needs
from hatsolve.model.deals import total_weight
from hatsolve.model.features import Feature
from hatsolve.model.game import Game
from hatsolve.model.goals import EBERT
from hatsolve.model.strategy import tabulate
from hatsolve.runtime.steps import Finding


def _acyclic_set(game: Game) -> tuple[int, ...]:
    """Players of whom none knows their own hat or a later one's. In a small game, the least lucky such."""
    chances = best_chances(game)
    if game.complete_sight:
        return (chances.index(min(chances)),)
    known = hats_known(game)
    players = [player for player in range(game.players) if player not in known[player]]
    if len(players) > tuning.ACYCLIC_EXACT_PLAYERS:
        chosen, seen = [], set[int]()
        for player in sorted(players, key=lambda p: len(known[p])):
            if player not in seen:
                chosen.append(player)
                seen.update(known[player])
        return tuple(chosen)
    orders: dict[frozenset[int], tuple[int, ...]] = {frozenset(): ()}
    queue = list(orders)
    knowers = {player: {other for other in players if player in known[other]} for player in players}
    for group in queue:
        for player in players:
            if (larger := group | {player}) not in orders and group.isdisjoint(knowers[player]):
                orders[larger] = (*orders[group], player)
                queue.append(larger)
    rough = list(map(float, chances))
    return min(orders.values(), key=lambda order: (math.prod(rough[p] for p in order), -len(order)))


def _counted(claim: Claim) -> Iterator[tuple[Fraction, Sphere | Acyclic]]:
    game = claim.game
    if claim.features in Sphere.allows:
        with suppress(Rejected):
            yield sphere_bound(game), Sphere()
    if claim.features in Acyclic.allows:
        with suppress(Rejected, LimitError):
            players = _acyclic_set(game)
            yield acyclic_bound(game, players), Acyclic(players)


def _require_counting(claim: Claim) -> None:
    needs(not claim.game.is_guarantee, "a probability goal")
    needs(claim.features in Sphere.allows or claim.features in Acyclic.allows, "all deals")


def _count(claim: Claim, context: Context) -> Search:
    chance, certificate = min(_counted(claim), key=lambda found: found[0], default=(Fraction(1), Sphere()))
    if chance < 1:
        yield Finding(math.floor(chance * total_weight(claim.game)) + 1, certificate)
    return None


def _require_syndrome(claim: Claim) -> None:
    game = claim.game
    needs(not game.is_guarantee and not HAMMING.applies(claim), "a chance that one code does not serve")
    needs(has_tallies(game) and game.colors[0] == 2, "complete sight, 2 colors and independent hats")


def _syndrome(claim: Claim, context: Context) -> Search:
    game, reached = claim.game, {}
    for form in itertools.product(range(1, game.players.bit_length() + 1), (False, True), (1, 0)):
        with suppress(Rejected):
            reached[Syndrome(*form).chance(game)] = Syndrome(*form)
    if chance := max(reached, default=Fraction()):
        yield Finding(int(chance * total_weight(game)), reached[chance])
    return None


def _require_hamming(claim: Claim) -> None:
    game = claim.game
    needs(
        game.goal == EBERT and game.complete_sight and set(game.colors) == {2}, "Ebert's game with 2 colors"
    )


def _hamming(claim: Claim, context: Context) -> Search:
    from hatsolve.constructions import hamming

    game, rule = claim.game, hamming(claim.game.players)
    yield Finding(int(rule.chance * game.deal_space), tabulate(game, rule) if _small(claim) else rule)
    return None


def _small(claim: Claim) -> bool:
    return claim.game.deal_space <= tuning.CHANCE_QUICK_DEALS


CHANCE_COUNTING = Engine(
    name="counting",
    about="a bound on a chance, by the sphere bound or an acyclic set",
    finds=Finds.LOSSES,
    allows=Sphere.allows | Acyclic.allows,
    search=_count,
    require=_require_counting,
    quick=_small,
)
SYNDROME = Engine(
    name="hamming",
    about="strategies from Hamming codes for other demands, and for biased hats",
    finds=Finds.WINS,
    allows=LABELED,
    search=_syndrome,
    require=_require_syndrome,
    quick=_small,
)
HAMMING = Engine(
    name="hamming",
    about="the Hamming code strategy for Ebert's game",
    finds=Finds.WINS,
    allows=Feature.EBERT_GOAL,
    search=_hamming,
    require=_require_hamming,
    quick=_small,
)
