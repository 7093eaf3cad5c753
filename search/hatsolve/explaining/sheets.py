"""Tables as functions of numbered sources, which every kind of description is fitted to."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hatsolve import tuning
from hatsolve.explaining.style import Words
from hatsolve.model.deals import Bools, Ints, deal_blocks, view_colors
from hatsolve.model.game import Game
from hatsolve.model.strategy import Tables


@dataclass(frozen=True, eq=False)
class Sheet:
    """One player's `rows[view, guess]`. A source is a player who is seen, or ~player for one who is heard."""

    colors: int
    sources: tuple[int, ...]
    radices: tuple[int, ...]
    rows: Ints
    occurring: Bools | None = None

    @property
    def used(self) -> Bools:
        return np.ones(len(self.rows), dtype=bool) if self.occurring is None else self.occurring

    def along(self, place: int) -> Ints:
        """The rows by [earlier sources, this source, later sources and guess]."""
        return self.rows.reshape(np.prod(self.radices[:place], dtype=int), self.radices[place], -1)

    @cached_property
    def influences(self) -> list[int]:
        """For each source, how many entries differ from those where that source is 0."""
        return [
            int(np.count_nonzero((by := self.along(at))[:, 1:] != by[:, :1]))
            for at in range(len(self.sources))
        ]

    @cached_property
    def trimmed(self) -> "Sheet":
        """Without the sources that make no difference."""
        kept = [place for place, influence in enumerate(self.influences) if influence]
        views = self.views_of([self.sources[place] for place in kept])
        sources, radices = (tuple(given[place] for place in kept) for given in (self.sources, self.radices))
        return Sheet(self.colors, sources, radices, self.rows[views])

    def views_of(self, sources: Sequence[int], values: Sequence[Ints] | None = None) -> Ints:
        """Its rows' numbers, as these sources run through these values and the others stay 0."""
        views: Ints = np.zeros(1, dtype=np.int64)
        for index, place in enumerate(map(self.sources.index, sources)):
            taken = np.arange(self.radices[place]) if values is None else values[index]
            views = np.add.outer(views, taken * np.prod(self.radices[place + 1 :], dtype=int)).ravel()
        return views

    def spread(self, trimmed_rows: Ints) -> Ints:
        """The inverse of trimming."""
        views: Ints = np.zeros(1, dtype=np.int64)
        for radix, influence in zip(self.radices, self.influences, strict=True):
            views = (
                np.add.outer(views * radix, np.arange(radix)).ravel() if influence else views.repeat(radix)
            )
        return trimmed_rows[views]


@dataclass(frozen=True)
class Description:
    """`rows` are worked out from what the words are made of, to be compared with the tables."""

    words: Words
    rows: Sequence[Ints]
    name: str | None = None


def sheets_of(game: Game, tables: Tables) -> list[Sheet]:
    occurring: list[Bools | None] = [None] * game.players
    if not game.has_all_deals and not game.hears and game.deal_space <= tuning.OCCURRING_DEALS:
        occurring = list(used := [np.zeros(len(table), dtype=bool) for table in tables.arrays])
        for block in deal_blocks(game):
            for marks, views in zip(used, block.views, strict=True):
                marks[views] = True
    sources = ((*seen, *(~other for other in game.heard_by(p))) for p, seen in enumerate(game.sees))
    return [
        Sheet(game.answer_counts[p], own, tuple(view_colors(game, p)), tables.arrays[p], occurring[p])
        for p, own in enumerate(sources)
    ]
