"""Probability goals without search: an upper bound by counting, and the Hamming code strategy."""

import math
from collections.abc import Sequence
from fractions import Fraction

from hatsolve import tuning
from hatsolve.base.errors import InputError
from hatsolve.check.certificates.acyclic import Acyclic, acyclic_bound
from hatsolve.check.certificates.sphere import Sphere, sphere_bound
from hatsolve.check.claim import Claim, Rejected
from hatsolve.engines.base import Context, Engine, Finds, Search, needs
from hatsolve.model.deals import deal_count
from hatsolve.model.features import Feature
from hatsolve.model.game import Game
from hatsolve.model.goals import EBERT, EVERYONE
from hatsolve.model.strategy import tabulate


def _acyclic_sets(game: Game) -> Sequence[tuple[int, ...]]:
    """Lists of players in which nobody sees a later one, among them the best if the game is small."""
    players = range(game.players)
    if game.complete_sight:
        return [(min(players, key=lambda p: Fraction(game.guesses[p], game.colors[p])),)]
    if game.players > tuning.ACYCLIC_EXACT_PLAYERS:
        chosen, seen = [], set[int]()
        for player in sorted(players, key=lambda p: len(game.sees[p])):
            if player not in seen:
                chosen.append(player)
                seen.update(game.sees[player])
        return [tuple(chosen)]
    orders: dict[frozenset[int], tuple[int, ...]] = {frozenset(): ()}
    queue = list(orders)
    for group in queue:
        for player in players:
            if (larger := group | {player}) not in orders and group.isdisjoint(game.seen_by[player]):
                orders[larger] = (*orders[group], player)
                queue.append(larger)
    return list(orders.values())


def _counted(game: Game) -> tuple[Fraction, Sphere | Acyclic]:
    if game.goal == EBERT:
        return sphere_bound(game), Sphere()
    players = min(_acyclic_sets(game), key=lambda players: acyclic_bound(game, players))
    return acyclic_bound(game, players), Acyclic(players)


def _require_counting(claim: Claim) -> None:
    game = claim.game
    needs(
        game.goal == EBERT or (game.goal == EVERYONE and game.deals == "all"),
        "the goal `ebert`, or `everyone` with all deals",
    )
    try:
        if game.goal == EBERT:
            sphere_bound(game)
    except Rejected as rejection:
        raise InputError(str(rejection)) from None


def _count(claim: Claim, context: Context) -> Search:
    chance, certificate = _counted(claim.game)
    if chance < 1:
        yield from context.hand_in(math.floor(chance * deal_count(claim.game)) + 1, certificate)
    return None


def _require_hamming(claim: Claim) -> None:
    game = claim.game
    needs(
        game.goal == EBERT and game.complete_sight and set(game.colors) == {2}, "Ebert's game with 2 colors"
    )


def _hamming(claim: Claim, context: Context) -> Search:
    from hatsolve.constructions import hamming

    game, rule = claim.game, hamming(claim.game.players)
    yield from context.hand_in(
        int(rule.chance * game.deal_space), tabulate(game, rule) if _small(claim) else rule
    )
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
HAMMING = Engine(
    name="hamming",
    about="the Hamming code strategy for Ebert's game",
    finds=Finds.WINS,
    allows=Feature.EBERT_GOAL,
    search=_hamming,
    require=_require_hamming,
    quick=_small,
)
