"""Completes a partial strategy by a flow, where everyone sees everyone."""

from contextlib import suppress

import numpy as np

from hatsolve import limits
from hatsolve.check.certificates import Hall
from hatsolve.check.claim import Claim, Rejected
from hatsolve.check.counting import check_hall
from hatsolve.deals import Bools, DealBlock, all_deals, cell_of_choice, first_choices, per_cell, right_choices
from hatsolve.engines.base import Context, Engine, Finds, Role, at_once, needs
from hatsolve.engines.flow import QUICK_DEALS
from hatsolve.restrictions import Fixed
from hatsolve.strategy import Tables, tables_from_choices, use_up_guesses


def fixed_choices(claim: Claim) -> tuple[Bools, Bools]:
    """Which choices the claim fixes, and which of those are made."""
    fixed, made = np.zeros((2, first_choices(claim.game)[-1]), dtype=bool)
    for restriction in claim.restrictions:
        for choice, wanted in restriction.choices(claim.game) if isinstance(restriction, Fixed) else ():
            fixed[choice], made[choice] = True, wanted
    return fixed, made


def complete_by_flow(claim: Claim, seed: int) -> Tables | Hall:
    """Meet the goal and keep the fixed cells, or give the deals that the open cells cannot serve."""
    from hatsolve.engines.backends.matching import match

    game = claim.game
    block = all_deals(game)
    # The numbering of the deals decides which of the many flows is found.
    order = np.random.default_rng(seed).permutation(len(block))
    block = DealBlock(game, block.numbers[order], block.hats[:, order], block.views[:, order])
    fixed, given = fixed_choices(claim)
    choices, supply = right_choices(block), per_cell(game, game.guesses)
    supply[cell_of_choice(game)[fixed]] = 0
    right, starved = match(
        block.cells, supply, np.maximum(block.demand - given[choices].sum(axis=0), 0), seed
    )
    if starved.any():
        return Hall(sorted(block.numbers[starved].tolist()))
    made = np.zeros_like(given)
    made[choices[right]] = True
    return tables_from_choices(game, np.where(fixed, given, use_up_guesses(game, made)))


def _require(claim: Claim) -> None:
    game = claim.game
    needs(game.complete_sight, "complete sight")
    only_fixed = [type(restriction) for restriction in claim.restrictions] == [Fixed]
    needs(claim.is_guarantee and only_fixed, "a guarantee with no restriction but fixed cells")
    limits.FLOW_ARCS.require(game.deal_space * (game.players + 1) + game.cell_count, "this game's network")


def _attempt(claim: Claim, context: Context) -> Tables | Hall | None:
    found = complete_by_flow(claim, context.seed)
    with suppress(Rejected):
        if isinstance(found, Hall):
            check_hall(claim, found)
        return found
    return None


ENGINES = (
    Engine(
        name="flow",
        role=Role.RACER,
        finds=Finds.BOTH,
        require=_require,
        search=at_once(_attempt),
        quick=lambda claim: claim.game.deal_space <= QUICK_DEALS,
        rank=12,
        nests=False,
    ),
)
