"""Counts and lists the models of a formula, one by one or up to symmetry."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations

import numpy as np

from hatsolve.algebra.hypercubes import bit_set
from hatsolve.model import limits
from hatsolve.model.deals import Bools, Ints, all_deals, first_choices, right_choices, strides
from hatsolve.model.game import Game
from hatsolve.model.limits import Limit
from hatsolve.model.strategy import Tables, choices_made
from hatsolve.model.symmetry import choice_images
from hatsolve.runtime.deadline import Deadline, OutOfTime
from hatsolve.symmetry.whole_group import SymmetrySearch

# Counts and lists the winning strategies of a small game, one cell at a time, merging equal remainders.
#
# Only the cells that occur in some deal count, and each uses all its guesses.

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


# Which strategies are the same but for the labels of colors and players.

REFINEMENTS = 3


def class_leaders(game: Game, strategies: Bools, *, move_players: bool, deadline: Deadline) -> Ints:
    """For each of all the winning strategies, given by [strategy, choice], the first one of its class."""
    from hatsolve.symmetry.orbits import orbit_leaders  # It loads networkx.

    if len(strategies) < 2:
        return np.arange(len(strategies))

    def ranking(rows: Bools) -> Ints:
        packed = np.ascontiguousarray(np.packbits(rows, axis=1))
        return np.argsort(packed.view(f"V{packed.shape[1]}").ravel())

    def images() -> Iterator[Ints]:
        ranked = ranking(strategies)
        for symmetry in SymmetrySearch(game, move_players, deadline).generators():
            if deadline.passed:
                raise OutOfTime
            # A symmetry permutes the winning strategies, so sorting pairs each with its image.
            yield ranked[np.argsort(ranking(strategies[:, choice_images(game, symmetry)]))]

    return orbit_leaders(len(strategies), list(images()))


def fingerprint(game: Game, tables: Tables) -> int:
    """A number that equivalent strategies share, and most others do not."""
    block = all_deals(game)
    right = np.zeros((game.players, game.deal_space), dtype=bool)
    right[:, block.numbers] = choices_made(tables)[right_choices(block)]
    crossings = [_crossings(game, right, player) for player in range(game.players)]
    labels = np.ones(game.players, dtype=np.uint64)
    for _ in range(REFINEMENTS):
        refined = []
        for player, counts in enumerate(crossings):
            marked = _mixed(labels + (np.arange(game.players) == player))
            summary = _mixed(counts + marked) + np.eye(game.players, dtype=np.uint64)
            summary = _mixed(summary).sum(axis=-1) + marked
            while summary.ndim:
                summary = _mixed(summary).sum(axis=-1)
            refined.append(summary)
        labels = _mixed(np.array(refined))
    return int(labels.sum())


def _crossings(game: Game, right: Bools, player: int) -> np.ndarray:
    """By [a, b, p, q]: how often p is right if this player wears a, and q if they wear b instead."""
    colors, step = game.colors[player], strides(game.colors)[player]
    slices = np.moveaxis(right.reshape(game.players, -1, colors, step), 2, 0)
    rows = slices.reshape(colors * game.players, -1).astype(np.float64)
    counts = (rows @ rows.T).reshape(colors, game.players, colors, game.players)
    return counts.swapaxes(1, 2).astype(np.uint64)


def _mixed(values: np.ndarray) -> np.ndarray:
    """SplitMix64's finalizer, so that a sum of mixed values stands for their multiset."""
    values = (values ^ values >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ values >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    mixed: np.ndarray = values ^ values >> np.uint64(31)
    return mixed


# Counts a small game's winning strategies by two methods in turn, and sorts them into classes.

TALLY_SECONDS_PER_TURN = 1.0  # The two ways of counting take turns.
TALLY_MOST_BY_SAT = 200_000  # Blocking clauses slow a solver down.

LISTED_STRATEGIES = Limit("LISTED_STRATEGIES", 2_000_000, "strategies in memory")


class StrategyTally:
    """Its methods raise `OutOfTime` at the deadline, and `lower` is then a bound on the count."""

    def __init__(self, game: Game, deadline: Deadline) -> None:
        self.game, self.deadline = game, deadline
        self.lower = 0
        self._counter = StrategyCounter(game, deadline)
        self._listed: list[Bools] = []
        self._all_listed = False

    def count(self) -> int:
        turn = TALLY_SECONDS_PER_TURN
        while not self._all_listed:
            racing = self.lower <= TALLY_MOST_BY_SAT
            # The counter remembers its work, so each turn goes on where the last one stopped.
            self._counter.deadline = self._turn(turn) if racing else self.deadline
            try:
                self.lower = self._counter.count()
                break
            except OutOfTime as stop:
                self.lower = max(self.lower, stop.found)
            if self.deadline.passed:
                raise OutOfTime
            if self.lower <= TALLY_MOST_BY_SAT:
                self._list_until(self._turn(2 * turn))
            turn *= 1.2
        self._counter.deadline = self.deadline
        return self.lower

    def _turn(self, seconds: float) -> Deadline:
        return self.deadline.within(seconds)

    @cached_property
    def _by_sat(self) -> Iterator[Bools | None]:
        from hatsolve.studies.model_listing import sat_strategies

        return sat_strategies(self.game, self._counter.choices)

    def _list_until(self, deadline: Deadline) -> None:
        for made in self._by_sat:
            if made is not None:
                self._listed.append(made)
                self.lower = max(self.lower, len(self._listed))
            if deadline.passed:
                return
        self._all_listed = True

    def classes(self, *, move_players: bool) -> tuple[Bools, Ints]:
        """Every winning strategy, by [strategy, choice], and for each the first one of its class."""
        count, choices = self.count(), self._counter.choice_count
        LISTED_STRATEGIES.require(count, "sorting this game's winning strategies into classes")
        limits.CELLS.require(count * choices, "listing this game's winning strategies")
        if self._all_listed:
            strategies = np.array(self._listed, dtype=bool).reshape(count, choices)
        else:
            strategies = self._counter.strategies()
        return strategies, class_leaders(
            self.game, strategies, move_players=move_players, deadline=self.deadline
        )
