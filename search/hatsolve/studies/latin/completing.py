"""Completes a partial Latin hypercube in a worker, and checks the completion or the refutation."""

from dataclasses import dataclass
from typing import Literal

from hatsolve.algebra.classification import reduce
from hatsolve.algebra.sampling import random_hypercube
from hatsolve.check.blob import Blob
from hatsolve.check.lemmas.cnf.latin import literals_needed
from hatsolve.checking import verify_completion
from hatsolve.model import limits
from hatsolve.model.deals import Ints
from hatsolve.model.errors import InternalError
from hatsolve.model.limits import Limit
from hatsolve.model.lines import is_latin
from hatsolve.model.numbers import whole_number
from hatsolve.runtime.deadline import Deadline
from hatsolve.runtime.pool import VERIFIERS, in_time, in_worker
from hatsolve.runtime.steps import Steps, finish, first_of
from hatsolve.studies.latin.counting import checked_shape

SAMPLED_CELLS = Limit("SAMPLED_CELLS", 2**24, "cells")
SAMPLED_ORDER = Limit("SAMPLED_ORDER", 256, "symbols")


@dataclass(frozen=True, eq=False)
class Found:
    """With the status `loss`, a checked refutation shows that there is no such array."""

    status: Literal["win", "loss", "unknown"]
    array: Ints | None = None
    method: str | None = None


def sample_hypercube(order: int, dimension: int, *, reduced: bool, seed: int, deadline: Deadline) -> Found:
    order, dimension = checked_shape(order, dimension)
    SAMPLED_CELLS.require(max(order, 2) ** dimension, "this hypercube")
    if dimension > 1:
        SAMPLED_ORDER.require(order, "the Markov chain for a square of this order")
    arguments = order, dimension, reduced, whole_number(seed, "the seed")
    return in_time(deadline, _sampled, *arguments) or Found("unknown")


def _sampled(order: int, dimension: int, reduced: bool, seed: int) -> Found:
    cube, method = random_hypercube(order, dimension, seed)
    cube = reduce(cube)[0] if reduced else cube
    if not is_latin(cube):
        raise InternalError("the sampled array is not Latin")
    return Found("win", cube, method)


def complete_hypercube(partial: Ints, seed: int, deadline: Deadline) -> Found:
    """No line of the partial array may repeat a symbol."""
    answer = in_worker(deadline, _search, partial, whole_number(seed, "the seed"))
    verdict = (
        None if answer is None else in_worker(deadline, verify_completion, partial, answer, pool=VERIFIERS)
    )
    if verdict is None:
        return Found("unknown")
    if not verdict.valid:
        raise InternalError(f"the verifier rejects the answer: {verdict.reason}")
    return Found("loss") if isinstance(answer, Blob) else Found("win", answer)


def _search(partial: Ints, seed: int) -> Ints | Blob:
    from hatsolve.engines.suits import completion as latin_completion
    from hatsolve.engines.suits.completion import extend_rectangle

    if (square := extend_rectangle(partial, seed)) is not None:
        return square
    literals = literals_needed(partial)
    searches: list[Steps[Ints | Blob | None]] = [latin_completion.fit_composition(partial, seed)]
    if limits.LITERALS.allows(literals):
        searches.append(latin_completion.complete(partial, seed))
    answer = finish(first_of((search, 1.0) for search in searches))
    if answer is None:
        limits.LITERALS.require(literals, "the CNF formula of this array")
        raise InternalError("the search for a completion ended with no answer")
    return answer
