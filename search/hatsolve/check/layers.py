"""Games of complete sight in which only the color counts matter, checked a layer at a time.

A layer is a tuple of the nonzero color counts in falling order. It stands for all deals or views with them.
"""

import math
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from hatsolve.base import limits
from hatsolve.base.errors import LimitError
from hatsolve.model.features import Feature
from hatsolve.model.game import Game

Layer = tuple[int, ...]


LAYERED = Feature.SEVERAL_GUESSES | Feature.OTHER_DEMAND | Feature.MAJORITY_GOAL


def is_alike(game: Game) -> bool:
    return game.colors.count(game.colors[0]) == game.guesses.count(game.guesses[0]) == game.players


def has_layers(game: Game) -> bool:
    return game.complete_sight and is_alike(game) and game.features in LAYERED


def _partitions(hats: int, colors: int) -> Iterator[Layer]:
    stack: list[tuple[Layer, int, int]] = [((), hats, hats)]
    while stack:
        start, left, most = stack.pop()
        if not left:
            yield start
        elif most * (colors - len(start)) >= left:
            count = min(most, left)
            stack += [(start, left, count - 1), ((*start, count), left - count, count)]


@lru_cache(maxsize=4)
def layers(hats: int, colors: int) -> tuple[Layer, ...]:
    """Every layer of so many hats, in falling lexicographic order."""
    most = limits.LAYERS.value
    found = tuple(islice(_partitions(hats, colors), most + 1))
    if len(found) > most:
        raise LimitError(
            f"{hats:,} hats of {colors:,} colors make more layers than the limit of {most:,}; "
            f"set {limits.LAYERS.variable} to raise it"
        )
    return found


def colors_by_count(layer: Layer, colors: int) -> dict[int, int]:
    """How many colors have each count, in falling order of the counts, with 0 if a color is absent."""
    spread = dict(Counter(layer))
    if len(layer) < colors:
        spread[0] = colors - len(layer)
    return spread


def layer_size(layer: Layer, colors: int) -> int:
    """How many deals or views the layer holds."""
    size, left = math.perm(colors, len(layer)), sum(layer)
    for count in layer:
        size *= math.comb(left, count)
        left -= count
    return size // math.prod(map(math.factorial, Counter(layer).values()))


@lru_cache(maxsize=4)
def total_excess(players: int) -> int:
    """With two colors, the sum over all deals of the commoner color's count less n/2: 2ⁿ times f*."""
    if players <= 20_000:
        return players * math.comb(players - 1, (players - 1) // 2)
    from flint import fmpz  # Slow to load, but Python's own binomial takes many seconds at a million.

    return players * int(fmpz.bin_uiui(players - 1, (players - 1) // 2))


def with_hat(view: Layer, count: int) -> Layer:
    """The layer of deals reached by adding a hat of a color that the view shows `count` times."""
    place = view.index(count) if count else len(view)
    return (*view[:place], count + 1, *view[place + 1 :])


def layer_demand(game: Game, layer: Layer) -> int:
    return game.goal.demand_by_count(layer[0], game.players)
