"""What an engine is. A module in this package adds engines by listing them in its `ENGINES`."""

import importlib
from collections.abc import Callable, Generator
from dataclasses import dataclass
from enum import Enum, Flag, auto
from functools import cache

from hatsolve.base.deadline import Deadline
from hatsolve.base.errors import InputError
from hatsolve.check.certificates import Evidence
from hatsolve.check.claim import Claim
from hatsolve.check.ladder import Ladder, Question
from hatsolve.runtime.steps import Steps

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


@cache
def all_engines() -> tuple[Engine, ...]:
    names = [f"hatsolve.engines.{name}" for name in _MODULES.split()]
    found = (engine for name in names for engine in getattr(importlib.import_module(name), "ENGINES", ()))
    return tuple(sorted(found, key=lambda engine: engine.rank))


_MODULES = """cases.engines bounds.clique bounds.counting sat.cpsat flow.exact suits.latin local.walks
suits.lopsided flow.matching bounds.polynomial compose.product compose.reduce sat.plain compose.split
compose.subgraph sat.symmetric"""
