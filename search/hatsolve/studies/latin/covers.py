"""Counts exact covers by backtracking, always on the need that has the fewest options left."""

from collections.abc import Iterator

import numpy as np

from hatsolve.check.compiled import compiled
from hatsolve.model.deals import Ints

# About how many needs are looked at between two pauses.
WORK = 2**24
MET = 2**30


def cover_counts(options: Ints, needs: int) -> Iterator[int]:
    """Yield numbers that add up to the count of the sets of options that meet all needs once.

    Each row of `options` lists the needs that it meets. `needs` also counts those that no option meets.
    """
    named, numbers = np.unique(options, return_inverse=True)
    if len(named) < needs:
        return
    width = len(options[0])
    options = numbers.reshape(options.shape).astype(np.int64)
    left = np.bincount(options.ravel()).astype(np.int64)
    starts = np.concatenate([[0], np.cumsum(left)])
    meeting = np.argsort(options.ravel(), kind="stable") // width
    alive, trail = np.ones(len(options), dtype=np.int64), np.zeros(len(options), dtype=np.int64)
    levels = np.zeros((needs // width + 1, 3), dtype=np.int64)
    depth = height = 0
    while depth >= 0:
        found, depth, height = _search(options, starts, meeting, left, alive, trail, levels, depth, height)
        yield found


@compiled
def _search(
    options: Ints,
    starts: Ints,
    meeting: Ints,
    left: Ints,
    alive: Ints,
    trail: Ints,
    levels: Ints,
    depth: int,
    height: int,
) -> tuple[int, int, int]:
    """Go on for a while. A level holds a place in `meeting`, where its need ends, and the trail's height."""
    found, width = 0, len(options[0])
    for _ in range(1 + WORK // len(left)):
        if depth == len(levels) - 1:
            found += 1
            place, end = 0, 0
        else:
            need, fewest = 0, MET
            for other in range(len(left)):
                if left[other] < fewest:
                    need, fewest = other, left[other]
                    if fewest < 2:
                        break
            place, end = starts[need], starts[need + 1]
        while True:
            while place < end and not alive[meeting[place]]:
                place += 1
            if place < end:
                break
            depth -= 1
            if depth < 0:
                return found, depth, height
            place, end = levels[depth, 0], levels[depth, 1]
            for part in range(width):
                left[options[meeting[place], part]] -= MET
            while height > levels[depth, 2]:
                height -= 1
                alive[trail[height]] = 1
                for part in range(width):
                    left[options[trail[height], part]] += 1
            place += 1
        levels[depth, 0], levels[depth, 1], levels[depth, 2] = place, end, height
        depth += 1
        for met in range(width):
            need = options[meeting[place], met]
            left[need] += MET
            for at in range(starts[need], starts[need + 1]):
                rival = meeting[at]
                if alive[rival]:
                    alive[rival], trail[height] = 0, rival
                    height += 1
                    for part in range(width):
                        left[options[rival, part]] -= 1
    return found, depth, height
