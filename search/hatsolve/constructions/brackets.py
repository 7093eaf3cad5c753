"""How a clique wins on proper deals: by matching brackets around a circle of colors."""

import numpy as np

from hatsolve.check.certificates.proper_clique import ProperClique, most_colors
from hatsolve.model.deals import Bools, Ints
from hatsolve.model.game import Game


def unmatched_colors(clique: ProperClique, game: Game, player: int, hats: Ints) -> Bools:
    """Each color in view opens g brackets and every other closes one. Name those that close nothing."""
    named = np.zeros((hats.shape[1], game.colors[player]), dtype=bool)
    if player not in clique.players:
        return named
    seen = hats[[other for other in clique.players if other != player]]
    guesses, still_open = min(game.guesses[p] for p in clique.players), np.zeros(len(named), dtype=np.int64)
    # The second time around, the brackets that pass the end of the circle are open too.
    for color in [*range(most_colors(game, clique.players))] * 2:
        in_view = (seen == color).any(axis=0)
        if color < named.shape[1]:
            named[:, color] = ~in_view & (still_open == 0)
        still_open = np.where(in_view, still_open + guesses, np.maximum(still_open - 1, 0))
    # A view that cannot occur would name too many.
    allowed: Bools = named & (named.cumsum(axis=1) <= guesses)
    return allowed
