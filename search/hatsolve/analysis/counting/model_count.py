"""Counts and lists the winning strategies of a small game, one cell at a time, merging equal remainders.

Only the cells that occur in some deal count, and each uses all its guesses.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from hatsolve.algebra.hypercubes import bit_set
from hatsolve.base.deadline import Deadline, OutOfTime
from hatsolve.model.deals import Bools, Ints, all_deals, first_choices, right_choices
from hatsolve.model.game import Game

MOST_REMEMBERED_BYTES = 2**30
BYTES_PER_STATE = 250

# The open cells, and what each deal still needs. The rest follows from them: by how many each deal's open
# cells exceed its need, and by how many right guesses all the open cells exceed all the needs.
State = tuple[int, int, int, int]


class StrategyCounter:
    """A set of deals is a bit mask. A number for each deal is a row of masks: at least 1, at least 2, ..."""

    def __init__(self, game: Game, deadline: Deadline) -> None:
        block = all_deals(game)
        self.deadline, self.width, self.choice_count = deadline, len(block), int(first_choices(game)[-1])
        self.every_deal = (1 << self.width) - 1
        rows = sum(1 << level * self.width for level in range(game.players))
        choices, first = right_choices(block), first_choices(game)
        # Taking cells as the deals meet them keeps few deals half decided.
        by_deal = block.cells.T.tolist()
        place = {cell: index for index, cell in enumerate(dict.fromkeys(c for row in by_deal for c in row))}
        self.cells_of = [sum(1 << place[cell] for cell in row) for row in by_deal]
        self.options: list[list[tuple[int, int]]] = []
        self.choices: list[list[tuple[int, ...]]] = []
        self.capacity: list[int] = []
        for cell in place:
            player, deal = np.argwhere(block.cells == cell)[0].tolist()
            start, colors = (
                first[player] + block.views[player, deal] * game.colors[player],
                game.colors[player],
            )
            masks = {choice: bit_set(choices[player] == choice) for choice in range(start, start + colors)}
            guesses = list(combinations(masks, min(game.guesses[player], colors)))
            rights, seen = [sum(map(masks.__getitem__, guess)) for guess in guesses], sum(masks.values())
            self.choices.append(guesses)
            self.options.append([(right * rows, (seen ^ right) * rows) for right in rights])
            self.capacity.append(max(map(int.bit_count, rights)))
        need, slack = (
            self._row(numbers, game.players) for numbers in (block.demand, game.players - block.demand)
        )
        self.start: State = (1 << len(place)) - 1, need, slack, sum(self.capacity) - need.bit_count()
        self.known: dict[tuple[int, int], int] = {}
        self.most_known = MOST_REMEMBERED_BYTES // (BYTES_PER_STATE + need.bit_length() // 7)

    def _row(self, numbers: Ints, levels: int) -> int:
        return sum(bit_set(numbers > level) << level * self.width for level in range(levels))

    def _branches(self, state: State) -> Iterator[tuple[int, int, State]]:
        """Fill in a cell of a deal that has none to spare, or else the first, in each way that can win."""
        cells, need, slack, spare = state
        needy, width = need & self.every_deal, self.width
        urgent = needy & ~slack
        wanted = cells & self.cells_of[(urgent & -urgent).bit_length() - 1] if urgent else cells
        cell = (wanted & -wanted).bit_length() - 1
        cells, spare = cells ^ 1 << cell, spare - self.capacity[cell]
        for option, (right, wrong) in enumerate(self.options[cell]):
            if not wrong & urgent and (left := spare + (right & needy).bit_count()) >= 0:
                less_need = need ^ (need ^ need >> width) & right
                yield cell, option, (cells, less_need, slack ^ (slack ^ slack >> width) & wrong, left)

    def count(self, state: State | None = None) -> int:
        state = state or self.start
        if not state[0]:
            return 1
        if (total := self.known.get(key := state[:2])) is not None:
            return total
        if self.deadline.passed:
            raise OutOfTime
        total = 0
        try:
            for _, _, following in self._branches(state):
                total += self.count(following)
        except OutOfTime as stop:
            stop.found += total
            raise
        if len(self.known) > self.most_known:
            self.known.clear()
        self.known[key] = total
        return total

    def strategies(self) -> Bools:
        """The choices that each winning strategy makes, by [strategy, choice]."""
        frontier = {self.start: [np.zeros((1, self.choice_count), dtype=bool)]}
        for _ in self.options:
            reached: dict[State, list[Bools]] = defaultdict(list)
            for state, pieces in frontier.items():
                if self.deadline.passed:
                    raise OutOfTime
                for cell, option, following in self._branches(state):
                    if self.count(following):
                        made = np.concatenate(pieces)
                        made[:, self.choices[cell][option]] = True
                        reached[following].append(made)
            frontier = reached
        pieces = [piece for group in frontier.values() for piece in group]
        return np.concatenate([np.zeros((0, self.choice_count), dtype=bool), *pieces])


def table_bits(game: Game) -> float:
    """The logarithm to base 2 of the number of strategies, winning or not."""
    views = [game.view_count(player) for player in range(game.players)]
    if game.deals != "all":
        views = [len(np.unique(row)) for row in all_deals(game).views]
    options = (math.comb(q, min(g, q)) for q, g in zip(game.colors, game.guesses, strict=True))
    return sum(count * math.log2(ways) for count, ways in zip(views, options, strict=True))
