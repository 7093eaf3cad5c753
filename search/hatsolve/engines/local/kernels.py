"""Runs a hot loop in plain Python until it has done enough work to be worth compiling."""

from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np

from hatsolve import tuning
from hatsolve.model.deals import Ints


@cache
def _compiled(loop: Callable[..., None]) -> Callable[..., None]:
    from hatsolve.base.compiled import compiled

    return compiled(loop)


class Kernel:
    """A loop for one run. It takes lists or arrays, as `given` makes them."""

    def __init__(self, loop: Callable[..., None], size: int, spent: float) -> None:
        self._large, self._can_compile = size > tuning.ANNEAL_LISTED, find_spec("numba") is not None
        self._fast = self._can_compile and (self._large or spent > tuning.ANNEAL_COMPILE_AFTER_SECONDS)
        self.run = _compiled(loop) if self._fast else loop
        self.seconds_per_step = tuning.ANNEAL_SECONDS_PER_STEP[self._fast]

    def given(self, array: Ints) -> Any:
        return np.asarray(array, dtype=np.int64) if self._fast or self._large else array.tolist()

    def most_moves(self, moves: int, seconds_per_move: float) -> int:
        """Without numba's speed, a long run would keep it from being loaded."""
        return min(moves, int(0.1 / seconds_per_move) + 1) if self._can_compile and not self._fast else moves


def grouped(keys: Ints, groups: int, per_deal: int) -> tuple[Ints, Ints]:
    """Where each group starts, and the deals of all the groups in turn."""
    starts = np.concatenate([[0], np.cumsum(np.bincount(keys, minlength=groups))])
    return starts, np.argsort(keys, kind="stable") // per_deal
