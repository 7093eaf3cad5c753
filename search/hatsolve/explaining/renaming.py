"""Finds renamings of players and colors that turn one strategy into another, by refining and guessing."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from hatsolve import tuning
from hatsolve.base.deadline import Deadline
from hatsolve.explaining.sheets import Sheet
from hatsolve.model.deals import Ints
from hatsolve.model.strategy import NO_COLOR
from hatsolve.model.symmetry import Symmetry

Labels = NDArray[np.uint64]  # One for each color of each player. Renamings keep them.


def _mixed(labels: Labels, salt: int = 0) -> Labels:
    mixed = (labels + np.uint64(2 * salt + 1)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed ^= mixed >> np.uint64(32)
    return np.asarray(mixed)


def renamed_rows(rows: Ints, colors: Sequence[int]) -> Ints:
    return np.sort(np.array([*colors, NO_COLOR], dtype=rows.dtype)[rows], axis=1)


def origins(sheets: Sequence[Sheet], player: int, image: Sheet, renaming: Symmetry) -> Ints:
    """For each view of the renamed player, the view that it was."""
    seen = {renaming.players[source]: source for source in sheets[player].sources}
    sources = [seen[source] for source in image.sources]
    return sheets[player].views_of(sources, [np.argsort(renaming.colors[source]) for source in sources])


def carried(
    sheets: Sequence[Sheet], images: Sequence[Sheet], renaming: Symmetry
) -> Iterator[tuple[int, Ints]]:
    """The rows that each player gets by the renaming, in the order of the image's views."""
    for player, target in enumerate(renaming.players):
        views = origins(sheets, player, images[target], renaming)
        yield target, renamed_rows(sheets[player].rows[views], renaming.colors[player])


class Hats:
    """Trimmed sheets, in which sources are players."""

    def __init__(self, sheets: Sequence[Sheet]) -> None:
        self.sheets = sheets
        self.first = [0, *itertools.accumulate(sheet.colors for sheet in sheets)]
        self.wearer = np.repeat(np.arange(len(sheets)), np.diff(self.first))
        self.start = self.refined(np.zeros(self.first[-1], dtype=np.uint64))

    def of(self, player: int) -> slice:
        return slice(self.first[player], self.first[player + 1])

    def refined(self, labels: Labels) -> Labels:
        """Label each hat by the cells in which it is seen or said, until that tells no more hats apart."""
        while True:
            wearers = _mixed(np.add.reduceat(_mixed(labels), self.first[:-1]))
            seen, said, after = _mixed(labels, 1), _mixed(labels, 2), _mixed(labels + wearers[self.wearer], 3)
            for player, sheet in enumerate(self.sheets):
                cells = wearers[player : player + 1]
                for source in reversed(sheet.sources):
                    cells = np.add.outer(seen[self.of(source)], cells).ravel()
                own = np.append(said[self.of(player)], np.uint64(0))
                cells = _mixed(cells + own[sheet.rows].sum(axis=1, dtype=np.uint64))
                for column in sheet.rows.T:  # So few bits add up exactly as floats.
                    totals = np.bincount(column + 1, cells >> np.uint64(40), sheet.colors + 1)[1:]
                    after[self.of(player)] += totals.astype(np.uint64)
                for source, radix in zip(sheet.sources, sheet.radices, strict=True):
                    after[self.of(source)] += _mixed(cells.reshape(radix, -1).sum(axis=1), 4)
                    cells = cells.reshape(radix, -1).sum(axis=0)
            if len(np.unique(after)) == len(np.unique(labels)):
                return after
            labels = after

    def singled_out(self, labels: Labels, hat: int) -> Labels:
        return self.refined(labels + (np.arange(len(labels)) == hat))

    def most_alike(self, labels: Labels) -> Ints:
        """Hats that share a label, of the player who is least settled. Any other order finds faults late."""
        _, kinds, counts = np.unique(labels, return_inverse=True, return_counts=True)
        _, own, own_counts = np.unique(
            kinds * len(labels) + self.wearer, return_inverse=True, return_counts=True
        )
        chosen = (own_counts[own] * len(labels) + counts[kinds]).argmax()
        return np.flatnonzero((kinds == kinds[chosen]) & (counts[kinds] > 1))


class Renamer:
    def __init__(
        self, source: Hats, image: Hats, deadline: Deadline, guesses: int = tuning.RENAMING_GUESSES
    ) -> None:
        self.source, self.image, self.deadline, self.guesses = source, image, deadline, guesses

    def find(self, before: Labels, after: Labels) -> Symmetry | None:
        """A renaming that takes each hat to one with its label."""
        if not np.array_equal(np.sort(before), np.sort(after)):
            return None
        if (found := self._in_order(before, after)) or not len(alike := self.source.most_alike(before)):
            return found
        chosen = self.source.singled_out(before, alike[0])
        for hat in np.flatnonzero(after == before[alike[0]]).tolist():
            self.guesses -= 1
            if self.guesses < 0 or self.deadline.passed:
                break
            if found := self.find(chosen, self.image.singled_out(after, hat)):
                return found
        return None

    def _in_order(self, before: Labels, after: Labels) -> Symmetry | None:
        """Hats with equal labels keep their order. That is often right long before all labels differ."""
        source, image = self.source, self.image
        hats = np.argsort(after, kind="stable")[np.argsort(np.argsort(before, kind="stable"))]
        players = image.wearer[hats[source.first[:-1]]]
        if not np.array_equal(image.wearer[hats], players[source.wearer]):
            return None
        targets = players.tolist()
        colors = (tuple((hats[source.of(p)] - image.first[to]).tolist()) for p, to in enumerate(targets))
        renaming = Symmetry(tuple(targets), tuple(colors))
        for sheet, target in zip(source.sheets, targets, strict=True):
            same_sources = {targets[seen] for seen in sheet.sources} == set(image.sheets[target].sources)
            if not same_sources or sheet.colors != image.sheets[target].colors:
                return None
        moved = carried(source.sheets, image.sheets, renaming)
        return renaming if all(np.array_equal(rows, image.sheets[to].rows) for to, rows in moved) else None
