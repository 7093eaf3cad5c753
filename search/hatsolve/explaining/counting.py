"""Describes guesses that depend only on the sum of the hats in view, or on how many have each color."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from hatsolve.explaining.sheets import Description, Sheet
from hatsolve.explaining.style import Style
from hatsolve.model.deals import digits
from hatsolve.model.game import Game
from hatsolve.model.view_features import built_in_classes
from hatsolve.writing.document import Block, Items

Table = Mapping[tuple[int, ...], tuple[int, ...]]  # From a tally, or a sum alone, to a guess.


def as_counts(game: Game, sheets: Sequence[Sheet]) -> Description | None:
    for feature in () if game.hears else ("sum", "counts"):
        tables, rebuilt = [], []
        for player, (sheet, classes) in enumerate(zip(sheets, built_in_classes(game, feature), strict=False)):
            used = np.flatnonzero(sheet.used)
            kinds, first = np.unique(classes[used], return_index=True)
            said = np.zeros((classes.max() + 1, sheet.rows.shape[1]), dtype=sheet.rows.dtype)
            said[kinds] = sheet.rows[used[first]]
            if not np.array_equal(said[classes[used]], sheet.rows[used]):
                break
            views = digits(used[first], sheet.radices).T.tolist()
            palette = range(max(game.colors))
            keys = (
                (sum(v) % game.colors[player],) if feature == "sum" else tuple(map(v.count, palette))
                for v in views
            )
            tables.append(dict(zip(keys, map(tuple, said[kinds].tolist()), strict=True)))
            rebuilt.append(said[classes])
        else:
            return Description(partial(_sum_words if feature == "sum" else count_words, tables), rebuilt)
    return None


def _alike(tables: Sequence[Table]) -> Iterator[tuple[Table, list[int]]]:
    players = defaultdict(list)
    for player, table in enumerate(tables):
        players[tuple(sorted(table.items()))].append(player)
    return ((dict(items), alike) for items, alike in players.items())


def _cases(table: Table, style: Style) -> str:
    keys = defaultdict(list)
    for key, guess in table.items():
        keys[guess].append(str(key[0]) if len(key) == 1 else f"({', '.join(map(str, key))})")
    if len(keys) == 1:
        return style.guess(*keys)
    usual = max(keys, key=lambda guess: len(keys[guess]))
    cases = (f"{style.guess(guess)} on {', '.join(own)}" for guess, own in keys.items() if guess != usual)
    return f"{'; '.join(cases)}; otherwise {style.guess(usual)}"


def _sum_words(tables: Sequence[Table], style: Style) -> Iterator[Block]:
    yield "Each adds the hats in view, modulo their own number of colors:"
    yield Items(f"{style.says(players)} {_cases(table, style)}." for table, players in _alike(tables))
    yield from style.numbering()


def count_words(tables: Sequence[Table], style: Style) -> Iterator[Block]:
    colors = max(style.game.colors)
    if colors != 2:
        yield f"Each counts the hats in view of the colors ({', '.join(map(style.color, range(colors)))}):"
        yield Items(f"{style.says(players)} {_cases(table, style)}." for table, players in _alike(tables))
        return
    yield f"Each counts the hats of color {style.color(1)} in view:"
    for table, players in _alike(tables):
        runs = defaultdict(list)
        for guess, run in itertools.groupby(sorted(table, key=lambda tally: tally[1]), key=table.__getitem__):
            counts = [tally[1] for tally in run]
            runs[guess].append(f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else str(counts[0]))
        cases = (f"{style.guess(guess)} on {', '.join(own)}" for guess, own in runs.items())
        yield Items([f"{style.says(players)} {'; '.join(cases)}."])
