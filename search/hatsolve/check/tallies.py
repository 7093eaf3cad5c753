"""A chance among equal players who all see each other, a tally at a time.

A tally says how many hats have each color. Unlike a layer it keeps the colors apart, for they may differ in
their chances.
"""

import math
from collections.abc import Iterator
from functools import lru_cache

from hatsolve.base.limits import Limit
from hatsolve.check.claim import require
from hatsolve.model.features import CHANCE_GOALS, Feature
from hatsolve.model.game import Game
from hatsolve.model.goals import FROM_PARTS
from hatsolve.model.weights import Chances

Tally = tuple[int, ...]

TALLIED = CHANCE_GOALS | FROM_PARTS | Feature.OTHER_DEMAND | Feature.WEIGHTS
TALLIED_HATS = Limit("TALLIED_HATS", 2**21, "hats over all tallies")


def has_tallies(game: Game) -> bool:
    independent = game.weights is None or isinstance(game.weights, Chances)
    return game.complete_sight and len(set(game.colors)) == 1 and independent


def require_tallies(game: Game) -> None:
    require(has_tallies(game), "tallies need complete sight, equal colors and independent hats")
    players, colors = game.players, game.colors[0]
    TALLIED_HATS.require(players * colors, "tallying this game")
    TALLIED_HATS.require(
        math.comb(players + colors - 1, players) * max(players, colors), "tallying this game"
    )


@lru_cache(maxsize=4)
def tallies(hats: int, colors: int) -> tuple[Tally, ...]:
    """Every tally of so many hats, in lexicographic order."""
    starts: list[Tally] = [()]
    for _ in range(colors - 1):
        starts = [(*start, count) for start in starts for count in range(hats - sum(start) + 1)]
    return tuple((*start, hats - sum(start)) for start in starts)


def color_weights(game: Game) -> tuple[int, ...]:
    return game.weights.chances if isinstance(game.weights, Chances) else (1,) * game.colors[0]


def tally_weight(game: Game, tally: Tally) -> int:
    """The weight of all the deals, or views, with this tally."""
    weight, hats = 1, 0
    for count, chance in zip(tally, color_weights(game), strict=True):
        hats += count
        weight *= math.comb(hats, count) * chance**count
    return weight


def changed(tally: Tally, color: int, change: int) -> Tally:
    return (*tally[:color], tally[color] + change, *tally[color + 1 :])


def wearers(tally: Tally) -> Iterator[tuple[int, int, Tally]]:
    """Each color that is worn, how many wear it, and the tally that they see."""
    return ((color, count, changed(tally, color, -1)) for color, count in enumerate(tally) if count)
