"""Lays a player's table out for print: some hats pick a row, and the rest pick a column."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

from hatsolve.base.limits import Limit
from hatsolve.formats.exports.data import distinct_guesses
from hatsolve.model.game import Game
from hatsolve.model.strategy import Tables

PRINTED_CELLS = Limit("PRINTED_CELLS", 2**17, "printed guesses")
LONGEST_PLAIN_LIST = 16
MOST_COLORS_ACROSS = 16

Hats = tuple[int, ...]


@dataclass(frozen=True)
class Card:
    """`down` and `across` are the players seen. A row has its hats, and a guess for each of the `columns`."""

    player: int
    down: tuple[int, ...]
    across: tuple[int, ...]
    columns: list[Hats]
    rows: list[tuple[Hats, list[list[int]]]]


def cards(game: Game, tables: Tables) -> Iterator[Card]:
    for player, table in enumerate(tables.arrays):
        seen = game.sees[player]
        split = len(seen)
        while len(table) > LONGEST_PLAIN_LIST and split > 1:
            columns = math.prod(game.colors[other] for other in seen[split - 1 :])
            if columns * table.shape[1] > MOST_COLORS_ACROSS or columns**2 > len(table):
                break
            split -= 1
        down, across = (
            list(itertools.product(*(range(game.colors[other]) for other in part)))
            for part in (seen[:split], seen[split:])
        )
        guesses, which = distinct_guesses(table)
        said = map(guesses.__getitem__, which)
        rows = [(hats, list(itertools.islice(said, len(across)))) for hats in down]
        yield Card(player, seen[:split], seen[split:], across, rows)
