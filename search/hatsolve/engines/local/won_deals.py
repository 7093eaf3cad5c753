"""Under a probability goal, a strategy follows from the set of deals that it sets out to win."""

import numpy as np

from hatsolve.model.deals import Bools, DealBlock, cell_of_choice, first_choices, per_cell, right_choices
from hatsolve.model.strategy import Tables, tables_from_choices, use_up_guesses


def strategy_for(block: DealBlock, wanted: Bools) -> tuple[Tables, int]:
    """Each cell names its colors in the wanted deals, if it has guesses enough.

    Also return how many of the wanted deals that is sure to win.
    """
    game, right = block.game, right_choices(block)[:, wanted]
    made = np.zeros(first_choices(game)[-1], dtype=bool)
    made[right] = True
    cells = cell_of_choice(game)
    made &= (np.bincount(cells[made], minlength=game.cell_count) <= per_cell(game, game.guesses))[cells]
    if game.goal.may_pass:
        return tables_from_choices(game, made), int(made[right].any(axis=0).sum())
    won = int(made[right].all(axis=0).sum())
    return tables_from_choices(game, use_up_guesses(game, made)), won
