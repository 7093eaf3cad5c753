"""Estimates how many winning strategies the N-suit game has: the perfect matchings of deals with cells."""

import math

import numpy as np

from hatsolve.model.deals import all_deals
from hatsolve.model.families import suits


def estimate_matchings(players: int, particles: int, random: np.random.Generator) -> float:
    """One unbiased estimate, by sequential importance sampling with resampling.

    Partial matchings grow a deal at a time. Each is weighted by a guess at its number of completions
    (Bethe's: the product of the degrees, times a factor for each edge), and the guesses cancel in the end.
    """
    cells = all_deals(suits(players)).cells.T
    deals = len(cells)
    deals_of = np.argsort(cells.ravel(), kind="stable").reshape(deals, players) // players
    per_edge = (players - 1) / players if players > 1 else 1.0
    # The factor by which the guess changes when a vertex of this degree loses an edge.
    shrink = np.array([1.0, *((degree - 1) / degree / per_edge for degree in range(1, players + 1))])
    deal_degree = np.full((particles, deals), players, dtype=np.int8)
    is_free = np.ones((particles, deals), dtype=bool)
    logarithm = deals * (2 * math.log(players) + players * math.log(per_edge))
    for deal, own in enumerate(cells):
        later = [others[others > deal] for others in deals_of[own]]
        degrees = np.array([len(others) + 1 for others in later])
        free = is_free[:, own]
        passed_over = np.where(free, shrink[degrees], 1.0)
        weights = np.empty((particles, players))
        for player, others in enumerate(later):
            lost = np.delete(passed_over, player, axis=1).prod(axis=1) * shrink[deal_degree[:, others]].prod(
                axis=1
            )
            weights[:, player] = free[:, player] * lost / (degrees[player] * per_edge)
        totals = (weights / deal_degree[:, deal, None]).cumsum()
        if not totals[-1]:
            return 0.0
        logarithm += math.log(totals[-1] / particles)
        marks = (np.arange(particles) + random.random(particles)) * (totals[-1] / particles)
        parents, winners = np.divmod(np.searchsorted(totals, marks), players)
        deal_degree, is_free = deal_degree[parents], is_free[parents]
        is_free[np.arange(particles), own[winners]] = False
        for player, others in enumerate(later):
            deal_degree[:, others] -= (winners == player)[:, None]
    return math.exp(logarithm)
