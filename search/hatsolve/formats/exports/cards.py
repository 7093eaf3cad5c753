"""Lays a player's table out for print: some hats pick a row, and the rest pick a column."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

from hatsolve.base.limits import Limit
from hatsolve.base.progress import tracked
from hatsolve.formats.exports.data import distinct_guesses
from hatsolve.model.deals import view_colors
from hatsolve.model.game import Game
from hatsolve.model.strategy import Tables

PRINTED_CELLS = Limit("PRINTED_CELLS", 2**17, "printed guesses")
LONGEST_PLAIN_LIST = 16
MOST_COLORS_ACROSS = 16

Hats = tuple[int, ...]


@dataclass(frozen=True)
class Card:
    """`down` and `across` are the players seen, and ~player for one who is heard.

    A row has its part of a view, and a guess for each of the `columns`.
    """

    player: int
    down: tuple[int, ...]
    across: tuple[int, ...]
    columns: list[Hats]
    rows: list[tuple[Hats, list[list[int]]]]


def view_sources(game: Game, player: int) -> tuple[int, ...]:
    return (*game.sees[player], *(~heard for heard in game.heard_by(player)))


def as_guess(game: Game, source: int, value: int) -> list[int]:
    """One entry of a view in the form of a guess, which is empty for a pass that is heard."""
    return [] if source < 0 and value == game.answer_counts[~source] else [value]


def cards(game: Game, tables: Tables) -> Iterator[Card]:
    for player, table in enumerate(tracked(tables.arrays, "writing the tables", game.players)):
        seen, radices = view_sources(game, player), view_colors(game, player)
        split = len(seen)
        while len(table) > LONGEST_PLAIN_LIST and split > 1:
            columns = math.prod(radices[split - 1 :])
            if columns * table.shape[1] > MOST_COLORS_ACROSS or columns**2 > len(table):
                break
            split -= 1
        down, across = (
            list(itertools.product(*map(range, part))) for part in (radices[:split], radices[split:])
        )
        guesses, which = distinct_guesses(table)
        said = map(guesses.__getitem__, which)
        rows = [(hats, list(itertools.islice(said, len(across)))) for hats in down]
        yield Card(player, seen[:split], seen[split:], across, rows)
