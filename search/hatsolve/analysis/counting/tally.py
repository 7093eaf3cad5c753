"""Counts a small game's winning strategies by two methods in turn, and sorts them into classes."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from hatsolve import tuning
from hatsolve.analysis.counting.equivalence import class_leaders
from hatsolve.analysis.counting.model_count import StrategyCounter
from hatsolve.base import limits
from hatsolve.base.deadline import Deadline, OutOfTime
from hatsolve.base.limits import Limit
from hatsolve.model.deals import Bools, Ints
from hatsolve.model.game import Game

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
        turn = tuning.TALLY_SECONDS_PER_TURN
        while not self._all_listed:
            racing = self.lower <= tuning.TALLY_MOST_BY_SAT
            # The counter remembers its work, so each turn goes on where the last one stopped.
            self._counter.deadline = self._turn(turn) if racing else self.deadline
            try:
                self.lower = self._counter.count()
                break
            except OutOfTime as stop:
                self.lower = max(self.lower, stop.found)
            if self.deadline.passed:
                raise OutOfTime
            if self.lower <= tuning.TALLY_MOST_BY_SAT:
                self._list_until(self._turn(2 * turn))
            turn *= 1.2
        self._counter.deadline = self.deadline
        return self.lower

    def _turn(self, seconds: float) -> Deadline:
        return self.deadline.within(seconds)

    @cached_property
    def _by_sat(self) -> Iterator[Bools | None]:
        from hatsolve.analysis.counting.model_list import sat_strategies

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
