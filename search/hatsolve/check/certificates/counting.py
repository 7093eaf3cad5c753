"""A loss because the players cannot be right often enough on average."""

from fractions import Fraction
from functools import lru_cache

from hatsolve.check.certificate import Kind, Refutation
from hatsolve.check.chances import share_to_win, total_chance
from hatsolve.check.claim import Claim, require
from hatsolve.check.layers import is_alike, layer_size, layers, total_excess
from hatsolve.model.features import SIGHT_AND_GUESSES, TABLE_RESTRICTIONS, Feature
from hatsolve.model.game import Game

# Reducing a fraction of a million bits takes seconds. Rounding a demand down can only weaken the bound.
BINARY_PLACES = 4096


def most_right_on_average(game: Game) -> Fraction:
    if game.deals == "all":
        if is_alike(game):
            return game.players * total_chance(game.guesses[:1], game.colors[:1])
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
    """Never too high, and exact but for two colors past BINARY_PLACES players."""
    if colors == 2:
        places = min(players, BINARY_PLACES)
        return Fraction(players, 2) + Fraction(total_excess(players) >> (players - places), 2**places)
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
