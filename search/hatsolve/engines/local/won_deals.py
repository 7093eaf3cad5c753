"""Where nobody may be wrong, a strategy follows from the set of deals that it sets out to win."""

import numpy as np

from hatsolve.check.chances import Aim
from hatsolve.model.deals import (
    Bools,
    DealBlock,
    Ints,
    cell_of_choice,
    first_choices,
    per_cell,
    right_choices,
)
from hatsolve.model.game import Game
from hatsolve.model.strategy import Tables, tables_from_choices, use_up_guesses


def follows_from_deals(game: Game) -> bool:
    aim = Aim.of(game)
    return aim.is_upward(game) and aim.most_wrong == 0 and not game.hears and not game.answers


def rough_weights(weights: Ints) -> Ints:
    """Positive whole numbers, nearly in the proportion of the weights, whose sums fit in a float."""
    return np.maximum(weights // (1 + int(weights.sum()) // 2**50), 1).astype(np.int64)


def strategy_for(block: DealBlock, wanted: Bools) -> tuple[Tables, int]:
    """Each cell names its colors in the wanted deals, if it has guesses enough.

    Also return the weight of the wanted deals that this is sure to win.
    """
    game, right = block.game, right_choices(block)[:, wanted]
    made = np.zeros(first_choices(game)[-1], dtype=bool)
    made[right] = True
    cells = cell_of_choice(game)
    made &= (np.bincount(cells[made], minlength=game.cell_count) <= per_cell(game, game.guesses))[cells]
    won = int(block.weights[wanted][made[right].sum(axis=0) >= Aim.of(game).right[0]].sum())
    return tables_from_choices(game, made if game.goal.may_pass else use_up_guesses(game, made)), won
