"""Counting arguments: the average number of right guesses, and Hall sets."""

import math
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

import numpy as np

from hatsolve.base import limits
from hatsolve.check.certificates import Hall
from hatsolve.check.claim import Claim, Rejected, require
from hatsolve.check.layers import layer_size, layers
from hatsolve.model.deals import deal_blocks, first_choices, right_choices
from hatsolve.model.game import Game
from hatsolve.model.goals import AtLeast, Majority
from hatsolve.model.restrictions import fixed_choices


def total_chance(guesses: Iterable[int], colors: Iterable[int]) -> Fraction:
    """The sum of the players' chances to be right."""
    kinds = Counter(zip(guesses, colors, strict=True))
    return sum((count * Fraction(min(g, q), q) for (g, q), count in kinds.items()), Fraction())


def most_right_on_average(game: Game) -> Fraction:
    if game.deals == "all":
        return total_chance(game.guesses, game.colors)
    require(game.deals == "proper", "counting by chances needs all deals, or the proper ones")
    # Whatever the other hats are, this many colors are left for one's own, all equally likely.
    degrees = [game.players - 1] * game.players if game.complete_sight else map(len, game.neighbors)
    left = [colors - degree for colors, degree in zip(game.colors, degrees, strict=True)]
    require(min(left) > 0, "counting proper deals needs more colors than neighbors")
    return total_chance(game.guesses, left)


def least_average_demand(game: Game) -> Fraction:
    match game.goal:
        case AtLeast(correct):
            return Fraction(correct)
        case Majority(int(loss)) if game.deals == "all" and len(set(game.colors)) == 1:
            return average_commonest_count(game.players, game.colors[0]) - loss
    raise Rejected("this goal has no formula for its average demand")


@lru_cache(maxsize=16)
def average_commonest_count(players: int, colors: int) -> Fraction:
    if colors == 2:
        excess = Fraction(players * math.comb(players - 1, (players - 1) // 2), 2**players)
        return Fraction(players, 2) + excess
    total = sum(layer[0] * layer_size(layer, colors) for layer in layers(players, colors))
    return Fraction(total, colors**players)


def share_to_win(claim: Claim) -> Fraction:
    """The least share of all deals that a strategy wins if it meets the claim."""
    if claim.is_guarantee:
        return Fraction(1)
    if claim.boundary is None or claim.wins is None or not claim.game.is_classic:
        raise Rejected("this bound does not apply to a probability goal")
    return Fraction(claim.wins, claim.boundary_colorings)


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


def check_counting(claim: Claim) -> None:
    supplied, needed = averages(claim)
    require(supplied < needed, "the players' chances do cover the average demand")


def hall_totals(claim: Claim, hall: Hall) -> tuple[int, int]:
    """The right guesses that the set's deals demand, and the most that any strategy supplies to them."""
    game = claim.game
    limits.CELLS.require(game.cell_count * max(game.colors), "counting over this game's cells")
    limits.DEALS.require(game.deal_space, "counting over this game's deals")
    if hall.deals is not None:
        require(all(0 <= deal < game.deal_space for deal in hall.deals), "the Hall set names no deal")
        require(len(set(hall.deals)) == len(hall.deals), "the Hall set repeats a deal")
    members = None if hall.deals is None else np.array(hall.deals, dtype=np.int64)
    first = first_choices(game)
    right_in = np.zeros(first[-1], dtype=np.int32)
    demand = found = 0
    for block in deal_blocks(game):
        chosen = block if members is None else block.select(np.isin(block.numbers, members))
        np.add.at(right_in, right_choices(chosen).ravel(), np.int32(1))
        demand += int(chosen.demand.sum())
        found += len(chosen)
    require(members is None or found == len(members), "the Hall set holds a deal that does not occur")
    fixed, made = fixed_choices(game, claim.restrictions)
    right_in[fixed & ~made] = 0
    supply = 0
    for counts, colors, guesses in zip(
        np.split(right_in, first[1:-1]), game.colors, game.guesses, strict=True
    ):
        supply += int(np.sort(counts.reshape(-1, colors), axis=1)[:, -min(guesses, colors) :].sum())
    return demand, supply


def check_hall(claim: Claim, hall: Hall) -> None:
    require(claim.is_guarantee, "a Hall set refutes only a guarantee")
    demand, supply = hall_totals(claim, hall)
    require(demand > supply, f"the Hall set demands {demand:,} right guesses, and {supply:,} can be supplied")
