import itertools

import numpy as np
import pytest


@pytest.fixture(scope="session")
def three_suit_arrays():
    """Every winner array for N = 3, by plain backtracking: each deal takes a cell that is still free."""
    deals, found = list(itertools.product(range(3), repeat=3)), []
    cells = [[(p, deal[:p] + deal[p + 1 :]) for p in range(3)] for deal in deals]

    def extend(winners, used):
        if len(winners) == len(deals):
            found.append(winners)
            return
        deal, own = deals[len(winners)], cells[len(winners)]
        last_chances = [cell for cell in own if deal[cell[0]] == 2 and cell not in used]
        if len(last_chances) < 2:
            for cell in last_chances or [cell for cell in own if cell not in used]:
                extend([*winners, cell[0]], used | {cell})

    extend([], frozenset())
    return np.array(found).reshape(-1, 3, 3, 3)


@pytest.fixture(scope="session")
def latin_lines(three_suit_arrays):
    """How many Latin lines each of them has."""
    return sum((((1 << three_suit_arrays).sum(axis=axis)) == 7).sum(axis=(1, 2)) for axis in (1, 2, 3))


@pytest.fixture(scope="session")
def orbit():
    """All relabelings of a winner array, with or without permuting the players."""

    def images(winners, move_players=True):
        orders = list(itertools.permutations(range(winners.ndim)))
        moved = [
            np.argsort(order)[winners.transpose(order)] for order in orders[: None if move_players else 1]
        ]
        suits = [np.ix_(*labels) for labels in itertools.product(orders, repeat=winners.ndim)]
        return {array[labels].astype(np.int8).tobytes() for array in moved for labels in suits}

    return images
