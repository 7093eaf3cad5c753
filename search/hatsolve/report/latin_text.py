"""Counts and classifications, for a person."""

from collections.abc import Iterator

from hatsolve.algebra.classification import Classification
from hatsolve.analysis.counts import Estimate
from hatsolve.formats.arrays import array_text
from hatsolve.latin.counting import Count

MOST_ENTRIES_SHOWN = 256


def describe_count(count: Count, things: str) -> str:
    if count.count is None:
        return f"Unknown: time ran out. The number of {things} is at least {count.lower:,}."
    return f"Exact: the number of {things} is {count.count:,}."


def describe_estimate(estimate: Estimate) -> str:
    low, high = estimate.interval
    return (
        f"Estimate: about {estimate.estimate:,.5g} winning strategies "
        f"({estimate.confidence:.0%} confidence interval {low:,.5g} to {high:,.5g})."
    )


def describe_classification(kind: Classification) -> Iterator[str]:
    sentence = str(kind)
    yield f"{sentence[0].upper()}{sentence[1:]}."
    for name, table in kind.tables.items() if kind.kind != "irreducible" else ():
        if table.ndim == 1:
            yield f"{name}: {array_text(table)}"
        elif table.size <= MOST_ENTRIES_SHOWN:
            yield f"{name}:\n{array_text(table)}"
        else:
            yield f"{name}: an irreducible hypercube with {table.ndim} axes; --json and -o give it."
