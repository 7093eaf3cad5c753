"""Renamings of players and colors that turn one strategy into another, or into itself.

The method is that of graph isomorphism programs: color refinement, and individualization where it stalls.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from hatsolve.explaining.fitting import Description, PlayerTable
from hatsolve.explaining.rule_text import Naming
from hatsolve.model.deals import Ints, digits
from hatsolve.model.game import Game
from hatsolve.model.strategy import NO_COLOR
from hatsolve.model.symmetry import Symmetry
from hatsolve.runtime.deadline import Deadline
from hatsolve.symmetry.orbits import orbit_leaders
from hatsolve.writing.document import Block, Items

RENAMING_GUESSES = 300  # A renaming that is missed only leaves a longer description.

Labels = NDArray[np.uint64]  # A hash for each hat, that is, each color of each player. Renamings keep it.


def _mixed(labels: Labels, salt: int = 0) -> Labels:
    """A hash of each label."""
    mixed = (labels + np.uint64(2 * salt + 1)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed ^= mixed >> np.uint64(32)
    return np.asarray(mixed)


def _renamed_rows(rows: Ints, colors: Sequence[int]) -> Ints:
    return np.sort(np.array([*colors, NO_COLOR], dtype=rows.dtype)[rows], axis=1)


def _origins(tables: Sequence[PlayerTable], player: int, image: PlayerTable, renaming: Symmetry) -> Ints:
    """For each view of the renamed player, the view that it was."""
    seen = {renaming.players[source]: source for source in tables[player].sources}
    sources = [seen[source] for source in image.sources]
    return tables[player].views_of(sources, [np.argsort(renaming.colors[source]) for source in sources])


def carried(
    tables: Sequence[PlayerTable], images: Sequence[PlayerTable], renaming: Symmetry
) -> Iterator[tuple[int, Ints]]:
    """The rows that each player gets by the renaming, in the order of the image's views."""
    for player, target in enumerate(renaming.players):
        views = _origins(tables, player, images[target], renaming)
        yield target, _renamed_rows(tables[player].rows[views], renaming.colors[player])


class Refinement:
    """Labels the hats of a strategy. Its tables must be trimmed, and nobody may hear."""

    def __init__(self, tables: Sequence[PlayerTable]) -> None:
        self.tables = tables
        self.first = [0, *itertools.accumulate(table.colors for table in tables)]
        self.wearer = np.repeat(np.arange(len(tables)), np.diff(self.first))
        self.start = self.refined(np.zeros(self.first[-1], dtype=np.uint64))

    def of(self, player: int) -> slice:
        return slice(self.first[player], self.first[player + 1])

    def refined(self, labels: Labels) -> Labels:
        """Label each hat by the cells in which it is seen or said, until that tells no more hats apart."""
        while True:
            wearers = _mixed(np.add.reduceat(_mixed(labels), self.first[:-1]))
            seen, said, after = _mixed(labels, 1), _mixed(labels, 2), _mixed(labels + wearers[self.wearer], 3)
            for player, table in enumerate(self.tables):
                cells = wearers[player : player + 1]
                for source in reversed(table.sources):
                    cells = np.add.outer(seen[self.of(source)], cells).ravel()
                own = np.append(said[self.of(player)], np.uint64(0))
                cells = _mixed(cells + own[table.rows].sum(axis=1, dtype=np.uint64))
                for column in table.rows.T:  # The top 24 bits add up exactly as floats.
                    totals = np.bincount(column + 1, cells >> np.uint64(40), table.colors + 1)[1:]
                    after[self.of(player)] += totals.astype(np.uint64)
                for source, radix in zip(table.sources, table.radices, strict=True):
                    after[self.of(source)] += _mixed(cells.reshape(radix, -1).sum(axis=1), 4)
                    cells = cells.reshape(radix, -1).sum(axis=0)
            if len(np.unique(after)) == len(np.unique(labels)):
                return after
            labels = after

    def individualized(self, labels: Labels, hat: int) -> Labels:
        return self.refined(labels + (np.arange(len(labels)) == hat))

    def most_alike(self, labels: Labels) -> Ints:
        """Hats that share a label, of the player who is least settled. Others reach dead ends later."""
        _, kinds, counts = np.unique(labels, return_inverse=True, return_counts=True)
        _, own, own_counts = np.unique(
            kinds * len(labels) + self.wearer, return_inverse=True, return_counts=True
        )
        chosen = (own_counts[own] * len(labels) + counts[kinds]).argmax()
        return np.flatnonzero((kinds == kinds[chosen]) & (counts[kinds] > 1))


class Renamer:
    """A backtracking search for a renaming. It gives up after trying `guesses` images for single hats."""

    def __init__(
        self,
        source: Refinement,
        image: Refinement,
        deadline: Deadline,
        guesses: int = RENAMING_GUESSES,
    ) -> None:
        self.source, self.image, self.deadline, self.guesses = source, image, deadline, guesses

    def find(self, before: Labels, after: Labels) -> Symmetry | None:
        """A renaming that takes each hat to one with its label."""
        if not np.array_equal(np.sort(before), np.sort(after)):
            return None
        if (found := self._in_order(before, after)) or not len(alike := self.source.most_alike(before)):
            return found
        chosen = self.source.individualized(before, alike[0])
        for hat in np.flatnonzero(after == before[alike[0]]).tolist():
            self.guesses -= 1
            if self.guesses < 0 or self.deadline.passed:
                break
            if found := self.find(chosen, self.image.individualized(after, hat)):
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
        for table, target in zip(source.tables, targets, strict=True):
            same_sources = {targets[seen] for seen in table.sources} == set(image.tables[target].sources)
            if not same_sources or table.colors != image.tables[target].colors:
                return None
        moved = carried(source.tables, image.tables, renaming)
        return renaming if all(np.array_equal(rows, image.tables[to].rows) for to, rows in moved) else None


# A strategy described by its symmetries, and by no more entries than one table has


def _symmetries(hats: Refinement, deadline: Deadline) -> Iterator[Symmetry]:
    """Generators along a stabilizer chain: for each hat, those that move it and fix the hats before it."""
    labels, renamer = hats.start, Renamer(hats, hats, deadline)
    while len(alike := hats.most_alike(labels)):
        chosen = hats.individualized(labels, alike[0])
        for hat in alike[1:].tolist():
            if deadline.passed or renamer.guesses < 0:
                return
            if found := renamer.find(chosen, hats.individualized(labels, hat)):
                yield found
        labels = chosen


def as_symmetric(game: Game, whole: Sequence[PlayerTable], deadline: Deadline) -> Description | None:
    if game.hears or game.answers:
        return None
    watched = {source for table in whole for source in table.trimmed.sources}
    members = [player for player, table in enumerate(whole) if table.trimmed.sources or player in watched]
    place = {player: index for index, player in enumerate(members)}
    trimmed = (whole[player].trimmed for player in members)
    tables = [
        PlayerTable(s.colors, tuple(place[source] for source in s.sources), s.radices, s.rows)
        for s in trimmed
    ]
    first = [0, *itertools.accumulate(len(table.rows) for table in tables)]
    kept: list[Symmetry] = []
    moves: list[Ints] = []
    leaders: Ints = np.arange(first[-1])
    for symmetry in _symmetries(Refinement(tables), deadline) if tables else ():
        sources = np.argsort(symmetry.players).tolist()
        move = np.concatenate(
            [first[p] + _origins(tables, p, s, symmetry) for p, s in zip(sources, tables, strict=True)]
        )
        if np.array_equal(leaders[move], leaders):
            continue
        kept, moves = [*kept, symmetry], [*moves, move]
        leaders = orbit_leaders(first[-1], moves)
        if len(entries := np.unique(leaders)) <= min(int(np.diff(first).max()), first[-1] // 2):
            given = [entries[(a <= entries) & (entries < b)] - a for a, b in itertools.pairwise(first)]
            rows = dict(zip(members, _unfolded(tables, given, kept), strict=True))
            return Description(
                partial(_words, whole, members, tables, given, kept),
                [table.spread(rows.get(player, table.trimmed.rows)) for player, table in enumerate(whole)],
            )
    return None


def _unfolded(
    tables: Sequence[PlayerTable], given: Sequence[Ints], symmetries: Sequence[Symmetry]
) -> list[Ints]:
    """The tables that follow from the given entries."""
    known = [np.isin(np.arange(len(table.rows)), views) for table, views in zip(tables, given, strict=True)]
    rows = [table.rows * marks[:, None] for table, marks in zip(tables, known, strict=True)]
    while not all(marks.all() for marks in known):
        for symmetry in symmetries:
            for player, target in enumerate(symmetry.players):
                views = _origins(tables, player, tables[target], symmetry)
                fresh = known[player][views] & ~known[target]
                rows[target][fresh] = _renamed_rows(rows[player][views[fresh]], symmetry.colors[player])
                known[target] = known[target] | fresh
    return rows


def _words(
    whole: Sequence[PlayerTable],
    members: Sequence[int],
    tables: Sequence[PlayerTable],
    given: Sequence[Ints],
    symmetries: Sequence[Symmetry],
    naming: Naming,
) -> Iterator[Block]:
    own = naming.within(members)
    yield "Each of these renamings turns every entry of the tables into another:"
    for symmetry in symmetries:
        steps, wearers = [], defaultdict(list)
        for player, colors in enumerate(symmetry.colors):
            wearers[colors].append(player)
        for colors, players in wearers.items():
            if colors != tuple(range(len(colors))):
                before, after = (", ".join(map(naming.color, row)) for row in (sorted(colors), colors))
                steps.append(f"the colors {before} of {own.who(players)} become {after}")
        if moved := [player for player, target in enumerate(symmetry.players) if player != target]:
            targets = own.names(symmetry.players[player] for player in moved)
            steps.append(f"{'then ' if steps else ''}{own.who(moved)} become {targets}")
        text = "; ".join(steps)
        yield Items([f"{text[0].upper()}{text[1:]}."])
    yield f"All entries follow from these {sum(map(len, given)):,}:"
    for player, (table, views) in enumerate(zip(tables, given, strict=True)):
        cases = defaultdict(list)
        for view, row in zip(
            digits(views, table.radices).T.tolist(), table.rows[views].tolist(), strict=True
        ):
            cases[naming.guess(row)].append(f"({', '.join(map(naming.color, view))})")
        if cases:
            told = "; ".join(f"{guess} on {', '.join(seen)}" for guess, seen in cases.items())
            yield Items([f"{own.says([player])}, by the hats of ({own.names(table.sources)}): {told}."])
    for player in sorted(set(range(len(whole))).difference(members)):
        yield f"{naming.says([player])} {naming.guess(whole[player].rows[0].tolist())}."
