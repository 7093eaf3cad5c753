"""Features of a view. Each gives every view of every player a number, which is equal where the feature is."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from hatsolve.model import limits
from hatsolve.model.deals import Ints, digits, undigits, view_colors
from hatsolve.model.errors import InputError
from hatsolve.model.game import Game

BUILT_IN = ("counts", "sum", "view")


def built_in_classes(game: Game, feature: str) -> list[Ints]:
    """Players who are alike number their views alike."""
    limits.CELLS.require(game.cell_count, "listing this game's views")
    rows = []
    for player in range(game.players):
        numbers: Ints = np.arange(game.view_count(player))
        hats = digits(numbers, radices := view_colors(game, player))
        if feature == "sum":
            numbers = hats.sum(axis=0, dtype=np.int64) % game.colors[player]
        elif feature == "counts":
            # The i-th lowest hat is below the i-th lowest number of colors.
            numbers = undigits(np.sort(hats, axis=0), sorted(radices))
        rows.append(numbers)
    return rows


def tabulated_classes(game: Game, function: Callable[[int, tuple[int, ...]], Any]) -> list[list[int]]:
    limits.LISTED_DEALS.require(game.cell_count, "a feature that is a function of the view")
    numbers: dict[Any, int] = {}

    def number(player: int, view: tuple[int, ...]) -> int:
        where = f"for player {game.player_name(player)} on the view {list(view)}, the feature"
        try:
            value = function(player, view)
        except Exception as error:
            raise InputError(f"{where} raises {error!r:.200}") from error
        try:
            return numbers.setdefault(_frozen(value), len(numbers))
        except TypeError:
            raise InputError(f"{where} returns {value!r:.60}, which cannot be compared by value") from None

    views = (itertools.product(*map(range, view_colors(game, player))) for player in range(game.players))
    return [[number(player, view) for view in own] for player, own in enumerate(views)]


def _frozen(value: Any) -> Any:
    """`sorted(view)` and `Counter(view)` are features too. A generator would differ from all others."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return tuple(map(_frozen, value))
    if isinstance(value, dict | set):
        return frozenset(map(_frozen, value.items() if isinstance(value, dict) else value))
    if hasattr(value, "__next__"):
        raise TypeError
    return value
