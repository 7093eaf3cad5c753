"""Runs a hot loop in plain Python until it has done enough work to be worth compiling."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from hatsolve import tuning
from hatsolve.base.compiled import compiled, numba_works
from hatsolve.model.deals import Ints

_compiled = cache(compiled)


class Kernel:
    """A loop for one run. It takes lists or arrays, as `given` makes them."""

    def __init__(self, loop: Callable[..., None], size: int, spent: float) -> None:
        self._large = size > tuning.ANNEAL_LISTED
        self._worth_compiling = self._large or spent > tuning.ANNEAL_COMPILE_AFTER_SECONDS
        self._fast = self._worth_compiling and numba_works()
        self.run = _compiled(loop) if self._fast else loop
        self.seconds_per_step = tuning.ANNEAL_SECONDS_PER_STEP[self._fast]

    def given(self, array: Ints) -> Any:
        return np.asarray(array, dtype=np.int64) if self._fast or self._large else array.tolist()

    def most_moves(self, moves: int, seconds_per_move: float) -> int:
        """Without numba's speed, a long run would keep it from being loaded."""
        return moves if self._worth_compiling else min(moves, int(0.1 / seconds_per_move) + 1)


def grouped(keys: Ints, groups: int, per_deal: int) -> tuple[Ints, Ints]:
    """Where each group starts, and the deals of all the groups in turn."""
    starts = np.concatenate([[0], np.cumsum(np.bincount(keys, minlength=groups))])
    return starts, np.argsort(keys, kind="stable") // per_deal
