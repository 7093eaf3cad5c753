"""Assigns cells to deals with OR-Tools' maximum flow."""

import numpy as np

from hatsolve.check.certificates.hall import Hall
from hatsolve.check.claim import Claim
from hatsolve.model.deals import Bools, Ints, all_deals, cell_of_choice, per_cell, right_choices
from hatsolve.model.restrictions import fixed_choices
from hatsolve.model.strategy import Tables, tables_from_choices, use_up_guesses
from hatsolve.solvers.max_flow import FIRST_NODE, SINK, SOURCE, Network


def solve_deals(claim: Claim, seed: int) -> Tables | Hall:
    """Settle a guarantee with complete sight, keeping any fixed cells."""
    game = claim.game
    block = all_deals(game)
    fixed, given = fixed_choices(game, claim.restrictions)
    choices, supply = right_choices(block), per_cell(game, game.guesses)
    supply[cell_of_choice(game)[fixed]] = 0
    right, starved = match(
        block.cells, supply, np.maximum(block.demand - given[choices].sum(axis=0), 0), seed
    )
    if starved.any():
        return Hall(block.numbers[starved].tolist())
    made = np.zeros_like(given)
    made[choices[right]] = True
    return tables_from_choices(game, np.where(fixed, given, use_up_guesses(game, made)))


def match(cells: Ints, supply: Ints, demand: Ints, seed: int) -> tuple[Bools, Bools]:
    """Let each cell be right in `supply[cell]` of its deals, where `cells[row, deal]` lists a deal's cells.

    Return who is right, by [row, deal], and a Hall set of deals, which is empty if every demand is met.
    """
    rows, deals = cells.shape
    first_cell = FIRST_NODE + deals
    network = Network(first_cell + len(supply))
    # The numbering of the deals decides which of the many flows is found.
    order = np.random.default_rng(seed).permutation(deals) if seed else np.arange(deals)
    for row in cells:
        network.add(FIRST_NODE + np.arange(deals), first_cell + row[order], 1)
    network.add(SOURCE, FIRST_NODE + np.arange(deals), demand[order])
    network.add(first_cell + np.arange(len(supply)), SINK, np.minimum(supply, deals))
    right, starved = np.zeros(cells.shape, dtype=bool), np.zeros(deals, dtype=bool)
    starved[order] = network.starved(int(demand.sum()), deals)
    right[:, order] = network.flows(rows * deals).reshape(rows, deals)
    return right, starved
