"""Lists winning strategies with SAT and blocking clauses: the faster way where they are rare."""

from collections.abc import Iterator, Sequence

import numpy as np

from hatsolve.check.lemmas.cnf.formula import Formula
from hatsolve.model.deals import Bools, all_deals, first_choices, right_choices
from hatsolve.model.game import Game
from hatsolve.solvers.cadical import all_models


def sat_strategies(game: Game, cells: Sequence[Sequence[tuple[int, ...]]]) -> Iterator[Bools | None]:
    """The choices of each winning strategy, and None at each pause. A cell lists its guesses, as choices."""
    choices, block = int(first_choices(game)[-1]), all_deals(game)
    formula, used = Formula(choices), np.zeros(choices, dtype=bool)
    for guesses in cells:
        own = sorted(set().union(*guesses))
        used[own] = True
        formula.at_most(len(guesses[0]), [int(choice) + 1 for choice in own])
        formula.at_least(len(guesses[0]), [int(choice) + 1 for choice in own])
    for variables, demand in zip((right_choices(block).T + 1).tolist(), block.demand.tolist(), strict=True):
        formula.at_least(demand, variables)
    return all_models(formula.close(), used)
