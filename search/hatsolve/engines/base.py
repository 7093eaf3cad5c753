"""What an engine is. A module in this package adds engines by listing them in its `ENGINES`."""

import importlib
import pkgutil
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from enum import Enum, Flag, auto
from functools import cache
from typing import TypeVar

from hatsolve.check.certificates import Evidence
from hatsolve.check.claim import Claim
from hatsolve.check.ladder import Ladder, Question
from hatsolve.deadline import Deadline
from hatsolve.errors import InputError

T = TypeVar("T")

# A search pauses about ten times a second, yielding the work that it has done: an estimate in seconds,
# from counted steps and not from the clock, so that a run can be repeated. None claims nothing.
Steps = Generator[float, None, T]
Search = Steps[Evidence | None]


@dataclass(frozen=True)
class Finding:
    """Evidence for or against the claim at one level of a ladder."""

    level: int
    evidence: Evidence


Findings = Generator[float | Finding, None, None]


@dataclass(frozen=True)
class Context:
    """`solve` puts the other engines to work on a smaller claim; `bound` tries only the instant ones."""

    seed: int
    deadline: Deadline
    threads: int
    alone: bool  # No other engine is waiting for its turn.
    solve: Callable[[Claim], Search]
    bound: Callable[[Claim], Evidence | None]


class Finds(Flag):
    WINS = auto()
    LOSSES = auto()
    BOTH = WINS | LOSSES


class Role(Enum):
    """How the engine `auto` uses an engine."""

    BOUND = auto()  # Tried first, at every level.
    EXACT = auto()  # Settles whatever it applies to, so it runs with no rivals.
    RACER = auto()
    BY_NAME = auto()  # Left out, except for the questions that it `optimizes`.


def never(claim: Claim) -> bool:
    return False


@dataclass(frozen=True, kw_only=True)
class Engine:
    name: str
    role: Role
    finds: Finds
    # Raises InputError, with the reason, for a claim that the engine cannot take. It must be fast.
    require: Callable[[Claim], None]
    search: Callable[[Claim, Context], Search]
    # Whether the claim takes so little time that it can run where it cannot be stopped.
    quick: Callable[[Claim], bool] = never
    # Lower ranks go first. Racers of even and odd rank run on different workers, where there are two.
    rank: int = 50
    share: float = 1.0  # Of a worker's time, against its other racers.
    outdoes: tuple[str, ...] = ()  # Racers that need not run where this one does.
    nests: bool = True  # Whether other engines may use it on their smaller claims.
    # For the questions in `optimizes`, this takes the whole ladder in place of one claim at a time.
    optimize: Callable[[Ladder, Context], Findings] | None = None
    optimizes: tuple[Question, ...] = ()

    def applies(self, claim: Claim) -> bool:
        try:
            self.require(claim)
        except InputError:
            return False
        return True


def needs(condition: object, what: str) -> None:
    """Decline a claim unless the condition holds."""
    if not condition:
        raise InputError(f"it needs {what}")


def at_once(attempt: Callable[[Claim, Context], Evidence | None]) -> Callable[[Claim, Context], Search]:
    """Make a search of a function that cannot pause."""

    def search(claim: Claim, context: Context) -> Search:
        yield from ()
        return attempt(claim, context)

    return search


def finish(steps: Steps[T]) -> T:
    """Run a search to its end."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            outcome: T = end.value
            return outcome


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


@cache
def all_engines() -> tuple[Engine, ...]:
    package = importlib.import_module("hatsolve.engines")
    names = (module.name for module in pkgutil.iter_modules(package.__path__, "hatsolve.engines."))
    found = (engine for name in names for engine in getattr(importlib.import_module(name), "ENGINES", ()))
    return tuple(sorted(found, key=lambda engine: engine.rank))
