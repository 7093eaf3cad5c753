"""The clauses that keep the cost of a boundary's lines within a budget.

Stored proofs refer to clauses by number, so what is emitted here is frozen.
"""

from collections.abc import Sequence
from itertools import combinations, pairwise, product

import numpy as np

from hatsolve.check.claim import Claim, Rejected, require
from hatsolve.check.lemmas.cnf.formula import Formula
from hatsolve.check.lines import LineState, line_states, markings, state_of, with_one_more
from hatsolve.model.deals import DealBlock, right_choices
from hatsolve.model.features import SIGHT_AND_GUESSES, Feature
from hatsolve.model.game import Game

PRICED = SIGHT_AND_GUESSES | Feature.BOUNDARY | Feature.PRICED_LINES


def price_table(prices: Sequence[int], length: int, steady: bool) -> dict[LineState, int]:
    states = line_states(length, steady)
    require(len(prices) == len(states), "each state of a line needs one price")
    price = dict(zip(states, prices, strict=True))
    rises = all(0 <= price[state] <= price[more] for state in states for more in with_one_more(state))
    require(rises, "the prices must not be negative, or fall when a point is marked")
    require(max(prices) < 2**64, "a price has more than 64 bits")
    return price


def require_steady(game: Game, boundary: Sequence[int], steady: int) -> None:
    """Each point of a line must have one guess of this player, which gives its class."""
    require(0 <= steady < game.players and game.guesses[steady] == 1, "the steady player must have one guess")
    require(set(boundary).issuperset(game.sees[steady]), "the steady player sees past the boundary")


def steady_choices(block: DealBlock, boundary: Sequence[int], steady: int) -> list[int]:
    """For each coloring of the boundary, the steady player's choice of their first color."""
    require_steady(block.game, boundary, steady)
    first = right_choices(block)[steady] - block.hats[steady]
    choices: list[int] = first[np.unique(block.colorings(boundary), return_index=True)[1]].tolist()
    return choices


def add_priced_lines(formula: Formula, claim: Claim, block: DealBlock, won: list[int]) -> None:
    claim.admit("pricing lines", PRICED)
    pricing, boundary = claim.pricing, claim.boundary
    if pricing is None or not boundary or claim.wins is not None or pricing.budget < 0:
        raise Rejected("priced lines need a boundary and a budget, and no number of wins")
    length, steady = claim.game.colors[boundary[-1]], pricing.steady
    price = price_table(pricing.prices, length, steady is not None)
    choices = [] if steady is None else steady_choices(block, boundary, steady)
    levels, paid = sorted({0, *price.values()}), []
    charges = [
        (classes, lost, cost)
        for classes, lost in markings(length, steady is not None)
        if (cost := price[state_of(classes, lost)])
    ]
    for start in range(0, len(won), length):
        costs = {level: formula.new_variable() for level in levels[1:]}  # At least so much.
        paid += [(higher - level, costs[higher]) for level, higher in pairwise(levels)]
        for level, higher in pairwise(levels[1:]):
            formula.add([-costs[higher], costs[level]])
        alike = (
            {}
            if steady is None
            else _alike(formula, choices[start : start + length], claim.game.colors[steady])
        )
        for classes, lost, cost in charges:
            differs = (-same if classes[a] == classes[b] else same for (a, b), same in alike.items())
            formula.add([*differs, *(won[start + point] for point in lost), costs[cost]])
    formula.weigh_at_most(pricing.budget, paid)


def _alike(formula: Formula, choices: Sequence[int], colors: int) -> dict[tuple[int, int], int]:
    """For each two points, a variable that is true exactly if the same color is named at both."""
    alike = {pair: formula.new_variable() for pair in combinations(range(len(choices)), 2)}
    for ((a, b), same), color in product(alike.items(), range(1, colors + 1)):
        formula.add([-(choices[a] + color), -(choices[b] + color), same])
        formula.add([-(choices[a] + color), choices[b] + color, -same])
    return alike


def keeps_lines(claim: Claim, image: Sequence[int]) -> bool:
    """Whether moving the players in this way takes each priced line to one of the same cost."""
    if claim.pricing is None or not claim.boundary:
        return True
    return all(
        player is None or image[player] == player for player in (claim.boundary[-1], claim.pricing.steady)
    )
