"""Tabu search for the goal `everyone` with one guess each, where the won deals are an independent set."""

import numpy as np

from hatsolve import tuning
from hatsolve.engines.local.won_deals import rough_weights
from hatsolve.model.deals import Bools, DealBlock, Ints
from hatsolve.runtime.steps import Steps


def fits(block: DealBlock, orbits: int) -> bool:
    return orbits * len(block) <= tuning.INDEPENDENT_PAIRS


def heavy_independent_set(
    block: DealBlock, orbit_of: Ints, moves: int, random: np.random.Generator
) -> Steps[Bools]:
    """Keep adding the orbit that gains most, dropping its rivals, which must then wait a while."""
    sizes, clash = (
        np.bincount(orbit_of, rough_weights(block.weights)).astype(np.int64),
        _clashes(block, orbit_of),
    )
    yield 1e-3 + len(sizes) * block.hats.size * 1e-9
    usable = np.flatnonzero(~clash.diagonal())
    clash, sizes = clash[np.ix_(usable, usable)], sizes[usable]
    chosen, waits_until = np.zeros(len(usable), dtype=bool), np.zeros(len(usable), dtype=np.int64)
    gain, won, most, best = sizes.copy(), 0, 0, usable[:0]
    for move in range(moves if len(usable) else 0):
        if move % tuning.INDEPENDENT_MOVES_PER_PAUSE == 0:
            yield min(tuning.INDEPENDENT_MOVES_PER_PAUSE, moves - move) * (2e-5 + len(usable) * 1e-8)
        offers = np.where(waits_until <= move, gain, -(2**62))
        ties = np.flatnonzero(offers == offers.max())
        orbit = ties[int(random.random() * len(ties))]
        if chosen[orbit]:
            continue
        won += int(gain[orbit])
        for rival in np.flatnonzero(clash[orbit] & chosen).tolist():
            gain += clash[rival] * sizes[rival]
            chosen[rival], waits_until[rival] = False, move + 3 + int(random.random() * 10)
        gain -= clash[orbit] * sizes[orbit]
        chosen[orbit], waits_until[orbit] = True, moves
        if won > most:
            most, best = won, usable[chosen]
    return np.isin(orbit_of, best)


def _clashes(block: DealBlock, orbit_of: Ints) -> Bools:
    """Which orbits hold two deals that cannot both be won."""
    order = np.argsort(orbit_of, kind="stable")
    starts = np.flatnonzero(np.diff(orbit_of[order], prepend=-1))
    rival = np.zeros((len(starts), len(block)), dtype=bool)
    for views, hats in zip(block.views[:, order], block.hats[:, order], strict=True):
        rival |= (views[starts, None] == views) & (hats[starts, None] != hats)
    return np.logical_or.reduceat(rival, starts, axis=1)
