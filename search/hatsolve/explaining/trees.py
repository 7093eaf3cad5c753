"""Describes each table by a small decision tree or, where nothing shorter fits, lists it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from hatsolve.explaining.sheets import Description, Sheet
from hatsolve.explaining.style import Style
from hatsolve.model.deals import Ints, digits
from hatsolve.model.game import Game
from hatsolve.writing.document import Block, Items, Phrase, joined

MOST_LEAVES = 16  # Of one player's tree.
MOST_ENTRIES_LISTED = 500


@dataclass(frozen=True)
class Fork:
    place: int  # Among the sources.
    branches: tuple[tuple[tuple[int, ...], "Tree"], ...]  # Values that share a tree.


Tree = Fork | tuple[int, ...]  # A leaf is a guess.


def _leaves(tree: Tree) -> int:
    return sum(_leaves(branch) for _, branch in tree.branches) if isinstance(tree, Fork) else 1


def _grown(rows: Ints, codes: Ints, views: Ints, most: int) -> Tree | None:
    """Each fork asks for the source that leaves the guesses least mixed."""
    if (codes == codes[0]).all():
        return tuple(rows[0].tolist())

    def mixing(place: int) -> float:
        counts = np.bincount(views[place] * (width := int(codes.max()) + 1) + codes)
        table = np.pad(counts, (0, -len(counts) % width)).reshape(-1, width)
        return float((table * np.log(table.sum(axis=1, keepdims=True).clip(1) / table.clip(1))).sum())

    place = min((at for at, values in enumerate(views) if values.min() < values.max()), key=mixing)
    values: dict[Tree, list[int]] = defaultdict(list)
    for value in np.unique(views[place]).tolist():
        chosen = views[place] == value
        if most < 2 or (branch := _grown(rows[chosen], codes[chosen], views[:, chosen], most - 1)) is None:
            return None
        values[branch].append(value)
        if sum(map(_leaves, values)) > most:
            return None
    return (
        Fork(place, tuple((tuple(own), tree) for tree, own in values.items())) if len(values) > 1 else branch
    )


def _filled(tree: Tree, views: Ints, width: int) -> Ints:
    rows = np.zeros((views.shape[1], width), dtype=np.int64)
    for values, branch in tree.branches if isinstance(tree, Fork) else ():
        chosen = np.isin(views[tree.place], values)  # type: ignore[union-attr]
        rows[chosen] = _filled(branch, views[:, chosen], width)
    return rows if isinstance(tree, Fork) else rows + tree


def as_trees(game: Game, sheets: Sequence[Sheet]) -> Description | None:
    trees, rebuilt = [], []
    for sheet in sheets:
        views, rows = digits(np.arange(len(sheet.rows)), sheet.radices), sheet.rows[sheet.used]
        codes = np.zeros(len(rows), dtype=np.int64)
        for column in rows.T:
            codes = np.unique(codes * (sheet.colors + 1) + column, return_inverse=True)[1]
        if (tree := _grown(rows, codes, views[:, sheet.used].astype(np.int32), MOST_LEAVES)) is None:
            return None
        trees.append(tree)
        rebuilt.append(_filled(tree, views, rows.shape[1]))
    # A leaf takes more words than an entry of a table.
    if 3 * sum(map(_leaves, trees)) > 2 * sum(int(sheet.used.sum()) for sheet in sheets):
        return None
    return Description(partial(_words, sheets, trees), rebuilt)


def _words(sheets: Sequence[Sheet], trees: Sequence[Tree], style: Style) -> Iterator[Block]:
    yield "Each follows a decision tree:"
    for player, (sheet, tree) in enumerate(zip(sheets, trees, strict=True)):
        says = style.says([player])
        yield Items(
            [f"{says}:", _branches(sheet, tree, style)]
            if isinstance(tree, Fork)
            else [f"{says} {style.guess(tree)}."]
        )


def _value(source: int, value: int, style: Style) -> str:
    if source >= 0:
        return style.color(value)
    return style.guess([value] if value < style.game.answer_counts[~source] else [])


def _branches(sheet: Sheet, tree: Fork, style: Style) -> Items:
    source = sheet.sources[tree.place]
    subject = f"{style.who([source])} wears" if source >= 0 else f"{style.who([~source])} said"
    cases = Items()
    for values, branch in tree.branches:
        test = f"if {subject} {' or '.join(_value(source, value, style) for value in values)}:"
        if isinstance(branch, Fork):
            cases.blocks += [test, _branches(sheet, branch, style)]
        else:
            cases.blocks.append(f"{test} {style.guess(branch)}")
    return cases


def table_words(sheets: Sequence[Sheet], style: Style) -> Iterator[Block]:
    entries = sum(len(sheet.trimmed.rows) for sheet in sheets)
    listed = entries <= MOST_ENTRIES_LISTED
    yield f"Nothing shorter was found than tables of {entries:,} entries" + (
        ", with the views in lexicographic order:" if listed else ", which hatsolve export writes out."
    )
    for player, sheet in enumerate(sheet.trimmed for sheet in sheets) if listed else ():
        by = Phrase(", by (", joined(", ", map(style.symbol, sheet.sources)), "):") if sheet.sources else ""
        guesses = ", ".join(map(style.guess, sheet.rows.tolist()))
        yield Items([Phrase(style.says([player]), by, f" {guesses}.")])
    yield from style.legend(source for sheet in sheets for source in sheet.trimmed.sources) if listed else ()
