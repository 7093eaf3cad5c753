"""A loss because the players cannot be right often enough on average."""

import math
from fractions import Fraction
from functools import lru_cache

from hatsolve.check.certificate import Kind, Refutation
from hatsolve.check.chances import share_to_win, total_chance
from hatsolve.check.claim import Claim, require
from hatsolve.check.layers import layer_size, layers
from hatsolve.model.features import SIGHT_AND_GUESSES, TABLE_RESTRICTIONS, Feature
from hatsolve.model.game import Game


def most_right_on_average(game: Game) -> Fraction:
    if game.deals == "all":
        return total_chance(game.guesses, game.colors)
    # Whatever the other hats are, this many colors are left for one's own, all equally likely.
    degrees = [game.players - 1] * game.players if game.complete_sight else map(len, game.neighbors)
    left = [colors - degree for colors, degree in zip(game.colors, degrees, strict=True)]
    require(min(left) > 0, "counting proper deals needs more colors than neighbors")
    return total_chance(game.guesses, left)


def least_average_demand(game: Game) -> Fraction:
    most = game.goal.demand_by_count(game.players, game.players)
    if not game.goal.demand_varies:
        return Fraction(most)
    require(
        game.deals == "all" and len(set(game.colors)) == 1, "this goal has no formula for its average demand"
    )
    # The demand falls by at most one for each hat that the commonest color lacks.
    return average_commonest_count(game.players, game.colors[0]) - game.players + most


@lru_cache(maxsize=16)
def average_commonest_count(players: int, colors: int) -> Fraction:
    if colors == 2:
        excess = Fraction(players * math.comb(players - 1, (players - 1) // 2), 2**players)
        return Fraction(players, 2) + excess
    total = sum(layer[0] * layer_size(layer, colors) for layer in layers(players, colors))
    return Fraction(total, colors**players)


def averages(claim: Claim) -> tuple[Fraction, Fraction]:
    """The most right guesses that the deals to be won get, and the least that they need, per deal dealt."""
    game, share = claim.game, share_to_win(claim)
    supplied = most_right_on_average(game)
    if claim.boundary is not None:
        # Whether a deal is to be won does not depend on an interior hat, so its wearer cannot aim at those.
        interior = [player for player in range(game.players) if player not in claim.boundary]
        chance = total_chance((game.guesses[p] for p in interior), (game.colors[p] for p in interior))
        supplied -= (1 - share) * chance
    return supplied, share * least_average_demand(game)


class Counting(Kind, Refutation, frozen=True, tag="counting"):
    """The players' chances add up to less than the average demand."""

    allows = (
        SIGHT_AND_GUESSES
        | Feature.PROPER_DEALS
        | Feature.OTHER_DEMAND
        | Feature.MAJORITY_GOAL
        | Feature.BOUNDARY
        | TABLE_RESTRICTIONS
    )

    def check(self, claim: Claim) -> None:
        supplied, needed = averages(claim)
        require(supplied < needed, "the players' chances do cover the average demand")
