"""How many Latin hypercubes there are."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from hatsolve.algebra.classification import representatives
from hatsolve.algebra.hypercubes import count_reduced, has_one_reduced, per_reduced, reduced_hypercubes
from hatsolve.model.deals import Ints
from hatsolve.model.errors import unknown_name
from hatsolve.model.limits import Limit
from hatsolve.model.numbers import exact_repr, whole_number
from hatsolve.runtime.deadline import Deadline
from hatsolve.runtime.pool import stream

LATIN_ORDER = Limit("LATIN_ORDER", 10_000, "symbols")


LATIN_DIMENSION = Limit("LATIN_DIMENSION", 10_000, "axes")


@dataclass(frozen=True)
class Count:
    """`count` is None unless the status is `exact`. At least `lower` exist. No count has a certificate."""

    status: Literal["exact", "unknown"]
    count: int | None
    lower: int

    __repr__ = exact_repr

    @classmethod
    def of(cls, found: int, *, finished: bool = True) -> "Count":
        return cls("exact", found, found) if finished else cls("unknown", None, found)


def checked_shape(order: int, dimension: int) -> tuple[int, int]:
    LATIN_ORDER.require(whole_number(order, "the order", least=1), "this order")
    LATIN_DIMENSION.require(whole_number(dimension, "the dimension", least=1), "this dimension")
    return int(order), int(dimension)


def count_hypercubes(
    order: int, dimension: int, *, reduced: bool, up_to: str | None, deadline: Deadline
) -> Count:
    if up_to not in (None, "isotopy", "paratopy"):
        raise unknown_name("equivalence", str(up_to), ["isotopy", "paratopy"])
    return count_latin(order, dimension, up_to, reduced=reduced, deadline=deadline)


def count_latin(order: int, dimension: int, up_to: str | None, *, reduced: bool, deadline: Deadline) -> Count:
    order, dimension = checked_shape(order, dimension)
    if up_to is not None:
        return _count_classes(order, dimension, up_to, deadline)
    total, finished = 0, True
    for part in count_reduced(order, dimension):
        total += part
        if deadline.passed:
            finished = False
            break
    return Count.of(total if reduced else total * per_reduced(order, dimension), finished=finished)


def count_completions(partial: Ints, *, reduced: bool, deadline: Deadline) -> Count:
    """No line of the partial array may repeat a symbol. With `reduced`, only reduced completions count."""
    from hatsolve.studies.latin.completions import completion_counts, with_reduced_lines

    start = with_reduced_lines(partial) if reduced else partial
    total = 0
    for part in () if start is None else completion_counts(start):
        total += part
        if deadline.passed:
            return Count.of(total, finished=False)
    return Count.of(total)


def _count_classes(order: int, dimension: int, up_to: str, deadline: Deadline) -> Count:
    if has_one_reduced(order, dimension):
        return Count.of(1)
    # Listing the hypercubes cannot pause, so a deadline needs a worker.
    return [Count.of(0, finished=False), *stream(deadline, _class_counts, order, dimension, up_to)][-1]


def _class_counts(order: int, dimension: int, up_to: str) -> Iterator[Count]:
    found = 0
    for found, _ in enumerate(representatives(reduced_hypercubes(order, dimension), up_to), start=1):
        yield Count.of(found, finished=False)
    yield Count.of(found)
