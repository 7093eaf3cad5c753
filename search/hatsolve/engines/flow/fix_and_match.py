"""Alternates between a flow for the players who see everyone and small changes by the others."""

from collections.abc import Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from hatsolve import tuning
from hatsolve.engines.flow.deal_flow import match
from hatsolve.model.deals import Bools, DealBlock, Ints, all_deals, first_choices, per_cell, right_choices
from hatsolve.model.game import Game
from hatsolve.model.strategy import Tables, tables_from_choices, use_up_guesses
from hatsolve.runtime.steps import Steps


def fix_and_match(game: Game, matched: Sequence[int], seed: int, *, restarts: bool) -> Steps[Tables | None]:
    block, random = all_deals(game), np.random.default_rng(seed)
    fixed = [player for player in range(game.players) if player not in matched]
    cells, supply, right = block.cells[matched], per_cell(game, game.guesses), right_choices(block)
    for attempt in count(1) if restarts else [1]:
        made = np.zeros(first_choices(game)[-1], dtype=bool)
        # The fixed players turn to the deals that were lately in a Hall set, and stay with the tight ones.
        worth = pressure = np.ones(len(block))
        movers, changes = fixed, game.cell_count
        for _ in range(tuning.MATCH_FEWEST_ROUNDS * (attempt & -attempt)):
            for player in movers:
                others = made[right[[other for other in fixed if other != player]]].sum(axis=0)
                _reply(block, player, worth * (others < block.demand), made, changes, random)
            left = np.maximum(block.demand - made[right[fixed]].sum(axis=0), 0)
            needy = np.flatnonzero(left)
            helped, starved = match(cells[:, needy], supply, left[needy], seed)
            if not starved.any():
                made[right[matched][:, needy][helped]] = True
                return tables_from_choices(game, use_up_guesses(game, made))
            if not fixed:
                return None
            full = np.zeros(len(supply), dtype=bool)
            full[cells[:, needy[starved]]] = True
            pressure = tuning.MATCH_MEMORY * pressure + full[cells].all(axis=0)
            worth = pressure + tuning.MATCH_WORTH_OF_TIGHT * _tight(cells, supply, needy, helped)
            # Many changes at once would all answer the same shortage, and open another.
            movers = [fixed[random.integers(len(fixed))]]
            changes = 1 + int(tuning.MATCH_CHANGES_PER_MISS * (left.sum() - helped.sum()))
            yield 2e-4 + block.cells.size * tuning.MATCH_SECONDS_PER_ARC
    return None


def _tight(cells: Ints, supply: Ints, needy: Ints, helped: Bools) -> Bools:
    """The deals that could not get one more right guess from the flow, however it were rerouted."""
    right = np.zeros(cells.shape, dtype=bool)
    right[:, needy] = helped
    loose = np.bincount(cells[right], minlength=len(supply)) < supply
    while True:
        room = (loose[cells] & ~right).any(axis=0)
        if loose[freed := cells[right & room]].all():
            return np.asarray(~room)
        loose[freed] = True


def _reply(
    block: DealBlock,
    player: int,
    worth: NDArray[np.float64],
    made: Bools,
    changes: int,
    random: np.random.Generator,
) -> None:
    """Let the player's cells that gain most by it name the colors whose deals are worth the most."""
    game, first = block.game, first_choices(block.game)
    colors, views = game.colors[player], game.view_count(player)
    sums = np.bincount(block.views[player] * colors + block.hats[player], worth, views * colors)
    totals = (sums * random.uniform(1, 1.01, len(sums))).reshape(views, colors)
    best = np.argsort(np.argsort(-totals, axis=1), axis=1) < game.guesses[player]
    table = made[first[player] : first[player + 1]].reshape(views, colors)
    changed = np.argsort((totals * table).sum(axis=1) - (totals * best).sum(axis=1))[:changes]
    table[changed] = best[changed]
