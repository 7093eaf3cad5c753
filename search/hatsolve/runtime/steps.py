"""Searches that pause, so that one process can share its time among them."""

from collections.abc import Generator, Iterable
from typing import TypeVar

T = TypeVar("T")


# A search pauses about ten times a second, yielding the work that it has done: an estimate in seconds,
# from counted steps and not from the clock, so that a run can be repeated. None claims nothing.
Steps = Generator[float, None, T]


def finish(steps: Steps[T]) -> T:
    """Run a search to its end."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            outcome: T = end.value
            return outcome


def within(steps: Steps[T], work: float, *, close: bool = False) -> Steps[T | None]:
    """Advance a search by about so much work. If it is not over by then, it can go on unless `close`."""
    try:
        while work > 0:
            yield (done := next(steps))
            work -= done
    except StopIteration as end:
        outcome: T = end.value
        return outcome
    if close:
        steps.close()
    return None


def first_of(searches: Iterable[tuple[Steps[T | None], float]]) -> Steps[T | None]:
    """Advance searches in proportion to their shares, until one returns something."""
    shares = dict(searches)
    spent = dict.fromkeys(shares, 0.0)
    try:
        while spent:
            search = min(spent, key=spent.__getitem__)
            try:
                work = next(search)
            except StopIteration as end:
                outcome: T | None = end.value
                if outcome is not None:
                    return outcome
                del spent[search]
            else:
                spent[search] += work / shares[search]
                yield work
        return None
    finally:
        for search in shares:
            search.close()
