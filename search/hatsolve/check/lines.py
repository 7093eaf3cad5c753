"""Lines of colorings that differ in one hat, and their prices. docs/slices.md has the proofs."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import combinations, combinations_with_replacement, product

from hatsolve.model.limits import Limit

LINE_WORK = Limit("LINE_WORK", 2_000_000, "steps")
# The points of a line fall into classes by the steady player's guess, or else into one. A state holds the
# size of each class and how many of its points are marked, in sorted order.
LineState = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Pricing:
    """What a line costs whose marked points are not won, by `line_states`, and what all of them may cost."""

    prices: tuple[int, ...]
    budget: int
    steady: int | None = None


def _classings(length: int, steady: bool) -> list[tuple[int, ...]]:
    """Each way to put the points into classes, which are numbered as they first occur."""
    found: list[tuple[int, ...]] = [(0,)]
    for _ in range(length - 1):
        found = [(*some, last) for some in found for last in range(max(some) + 1 + steady)]
    return found


def state_of(classes: Sequence[int], marked: Iterable[int]) -> LineState:
    hit = [classes[point] for point in marked]
    return tuple(sorted((classes.count(name), hit.count(name)) for name in set(classes)))


def markings(length: int, steady: bool) -> Iterator[tuple[tuple[int, ...], tuple[int, ...]]]:
    """Each way to class the points of a line, with each set of marked points."""
    capped = min(length, 64)  # That is past every limit already.
    LINE_WORK.require(2**capped * (math.factorial(capped) if steady else capped), "this line, at the least,")
    subsets = (some for size in range(length + 1) for some in combinations(range(length), size))
    return product(_classings(length, steady), subsets)


@cache
def line_states(length: int, steady: bool) -> list[LineState]:
    return sorted({state_of(classes, marked) for classes, marked in markings(length, steady)})


def _with_more(state: LineState, more: Iterable[int]) -> LineState:
    return tuple(sorted((size, marked + extra) for (size, marked), extra in zip(state, more, strict=True)))


def is_blank(state: LineState) -> bool:
    return not any(marked for _, marked in state)


def filled(state: LineState) -> LineState:
    return tuple((size, size) for size, _ in state)


def with_one_more(state: LineState) -> list[LineState]:
    places = range(len(state))
    return [
        _with_more(state, (i == place for i in places))
        for place in places
        if state[place][1] < state[place][0]
    ]


def spread_work(state: LineState, colors: int, guesses: int, sees_line: bool) -> int:
    if not sees_line:
        return colors
    guesses = min(guesses, colors)
    LINE_WORK.require(colors * guesses, "the guesses on this line")  # Or even the count is slow.
    ways = math.comb(colors, guesses)
    count = math.prod(math.comb(ways + size - marked - 1, size - marked) for size, marked in state)
    return max(count, ways) * colors


@lru_cache(maxsize=4096)
def spreads(state: LineState, colors: int, guesses: int, sees_line: bool) -> list[tuple[LineState, ...]]:
    """What a player can make of a state: for each of their colors, it gains the points where they name it."""
    LINE_WORK.require(spread_work(state, colors, guesses, sees_line), "the guesses on this line")
    guesses = min(guesses, colors)
    if not sees_line:
        return [(filled(state),) * guesses + (state,) * (colors - guesses)]
    answers = list(combinations(range(colors), guesses))
    tables = product(*(combinations_with_replacement(answers, size - marked) for size, marked in state))
    return sorted(
        {
            tuple(
                sorted(
                    _with_more(state, (sum(c in said for said in part) for part in table))
                    for c in range(colors)
                )
            )
            for table in tables
        }
    )
