"""Where a task in a worker leaves its hard formulas for the race, and picks up the answers."""

from collections.abc import Generator, Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import TypeVar

from hatsolve import tuning
from hatsolve.check.certificates.cubes import Base, Cubes
from hatsolve.check.claim import Claim
from hatsolve.engines.sat.conquest import Problem
from hatsolve.model.strategy import Tables
from hatsolve.runtime.steps import Steps
from hatsolve.runtime.worker import WorkerFailed

T = TypeVar("T")

# Evidence, or why the problem was given up.
Answer = Tables | Cubes | str
Answers = Mapping[str, Answer]


@dataclass(frozen=True)
class Asking:
    """All the problems that a task waits for, by their keys. It is `idle` if it has nothing else to do."""

    problems: dict[str, Problem]
    idle: bool


class Desk:
    def __init__(self) -> None:
        self._open: dict[object, Problem] = {}
        self._answers: dict[str, Answer] = {}
        self._waited = False

    def delegate(self, claim: Claim, base: Base) -> Steps[Tables | Cubes]:
        self._open[ticket := object()] = problem = Problem.of(claim, base)
        try:
            while problem.key not in self._answers:
                self._waited = True
                yield tuning.CUBE_WAIT_SECONDS
        finally:
            del self._open[ticket]
        if isinstance(answer := self._answers[problem.key], str):
            raise WorkerFailed(answer)
        return answer

    def attend(self, steps: Generator[T, None, None]) -> Generator[T | Asking, Answers | None, None]:
        """Pass on a task's steps, but for those in which it only waits, and take in the answers."""
        told: set[str] = set()
        waits = 0
        with closing(steps):
            for step in steps:
                waits, self._waited = waits + 1 if self._waited else 0, False
                if not waits or not isinstance(step, float):
                    self._answers |= (yield step) or {}
                asked = {p.key: p for p in self._open.values() if p.key not in self._answers}
                if (idle := waits > tuning.CUBE_WAITS_UNTIL_IDLE) or asked.keys() != told:
                    told, waits = set(asked), 0
                    self._answers |= (yield Asking(asked, idle and bool(asked))) or {}
