"""Spreads the cubes of hard formulas over an executor, and has each proof checked and kept as it comes."""

import math
import time
from collections import Counter, deque
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from hatsolve import tuning
from hatsolve.base.deadline import Deadline
from hatsolve.base.errors import InternalError
from hatsolve.check.ahead import flaw_in_cube
from hatsolve.check.blob import Blob
from hatsolve.check.cnf.formula import Clause
from hatsolve.engines.sat.conquest import Attempt, Conquest, Problem, attempt_cube
from hatsolve.model.strategy import Tables
from hatsolve.portfolio.checkpoint import PROOF, SPLIT, Checkpoint
from hatsolve.portfolio.desk import Answer
from hatsolve.runtime.executors import Executor, JobLost, Stop
from hatsolve.runtime.pool import VERIFIERS, Workers, wait_for_any
from hatsolve.runtime.steps import finish
from hatsolve.runtime.worker import WorkerFailed


def cube_job(
    stop: Stop, problem: Problem, cube: Clause, seed: int, budget: float
) -> tuple[Attempt | str, float]:
    """Runs in a local thread or on a Dask worker. Text says why there is no outcome."""
    with Workers(1) as pool:
        wait_for_any([pool.latest(0)], Deadline())
        answer = pool.submit(0, _timed_attempt, problem, cube, seed, budget)
        while not wait_for_any([answer], Deadline().within(0.1)):
            if stop():
                return "it was stopped", 0.0
        try:
            outcome: tuple[Attempt, float] = answer.result()
        except WorkerFailed as failure:
            return str(failure), 0.0
        return outcome


def _timed_attempt(problem: Problem, cube: Clause, seed: int, budget: float) -> tuple[Attempt, float]:
    start = time.process_time()
    return finish(attempt_cube(problem, cube, seed, budget)), time.process_time() - start


@dataclass
class _Piece:
    conquest: Conquest
    cube: Clause
    proof: Blob | None = None
    stored: bool = False  # By an earlier run.


class Conquerors:
    """Its owner calls `collect` and `start` in turns, waits for `awaited`, and reads `answers`."""

    def __init__(self, executor: Executor, checkpoint: Checkpoint | None, seed: int) -> None:
        self.executor, self.checkpoint, self.seed = executor, checkpoint, seed
        self.answers: dict[str, Answer] = {}
        self.seconds = 0.0
        self._conquests: dict[str, Conquest] = {}
        self._wanted: list[Conquest] = []
        self._jobs: dict[Future[Any], _Piece] = {}
        self._unchecked: deque[_Piece] = deque()
        self._check: tuple[Future[Any], _Piece] | None = None
        self._verifier = Workers(1, VERIFIERS)
        self._failures = Counter[tuple[str, Clause]]()

    def want(self, problems: Mapping[str, Problem]) -> None:
        """Work on these only. What is known of the others is kept."""
        for key in problems.keys() - self._conquests:
            self._conquests[key] = conquest = Conquest(problems[key])
            self._resume(conquest)
        self._wanted = [self._conquests[key] for key in problems if key not in self.answers]
        for future, piece in self._jobs.items():
            if piece.conquest not in self._wanted:
                self.executor.hurry(future)

    def _resume(self, conquest: Conquest) -> None:
        checkpoint, problem, fresh = self.checkpoint, conquest.problem, []
        while checkpoint and conquest.waiting:
            if checkpoint.has(problem, cube := conquest.waiting.pop(), PROOF):
                self._unchecked.append(_Piece(conquest, cube, stored=True))
                continue
            stored = checkpoint.read(problem, cube, SPLIT) if checkpoint.has(problem, cube, SPLIT) else None
            if stored and isinstance(stored[0], list):
                conquest.split(cube, stored[0])
                conquest.seconds += stored[1]
            else:
                fresh.append(cube)
        conquest.waiting += sorted(fresh, key=len)

    @property
    def awaited(self) -> list[Future[Any]]:
        return [*self._jobs, *(self._check[:1] if self._check else ())]

    @property
    def cores_in_use(self) -> int:
        """On this machine."""
        return len(self._jobs) * self.executor.is_local + bool(self._check)

    @property
    def seconds_left(self) -> float:
        """For the problem that looks easiest, on one core."""
        return min((conquest.seconds_left for conquest in self._wanted), default=math.inf)

    def start(self, cores: int, *, most_cubes: int) -> None:
        """Begin a check and some cubes. The limits are for this machine: a cluster is always kept busy."""
        local = self.executor.is_local
        while self._unchecked and not self._check and (self.cores_in_use < cores or not local):
            self._start_check(self._unchecked.popleft())
        while ready := [conquest for conquest in self._wanted if conquest.waiting]:
            size = self.executor.size()
            if len(self._jobs) >= size or (
                local and (self.cores_in_use >= cores or len(self._jobs) >= most_cubes)
            ):
                return
            conquest = min(ready, key=self._has_had)
            # The first attempts are short, so that all the workers soon have cubes.
            hungry = conquest.open_cubes < max(size, 2)
            budget = tuning.CUBE_FIRST_SECONDS if hungry and not conquest.proofs else tuning.CUBE_SECONDS
            piece = _Piece(conquest, conquest.waiting.pop())
            if conquest.problem.patience and piece.cube in conquest.problem.cubes:
                budget = conquest.problem.patience
            self._jobs[self.executor.submit(cube_job, conquest.problem, piece.cube, self.seed, budget)] = (
                piece
            )

    def _has_had(self, conquest: Conquest) -> float:
        """A problem's time, weighed so that one which looks easier gets more."""
        running = sum(piece.conquest is conquest for piece in self._jobs.values())
        return (conquest.seconds + running * tuning.CUBE_SECONDS) * math.sqrt(1 + conquest.seconds_left)

    def _start_check(self, piece: _Piece) -> None:
        problem = piece.conquest.problem
        if problem.key in self.answers:
            return
        if piece.proof is None and self.checkpoint:
            if not (stored := self.checkpoint.read(problem, piece.cube, PROOF)):
                piece.conquest.waiting.append(piece.cube)
                return
            piece.proof = stored[0] if isinstance(stored[0], Blob) else None
            piece.conquest.seconds += stored[1]
        self._check = self._verifier.submit(0, flaw_in_cube, problem.text, piece.cube, piece.proof), piece

    def collect(self) -> None:
        for future in [future for future in self._jobs if future.done()]:
            try:
                outcome, seconds = self.executor.outcome(future)
            except JobLost:
                outcome, seconds = "several workers died while they had a cube", 0.0
            self._take(self._jobs.pop(future), outcome, seconds)
        if self._check and self._check[0].done():
            (future, piece), self._check = self._check, None
            # Back on top of its stock, this verifier gets the whole result, and remembers its cubes.
            self._verifier.close()
            try:
                self._take_check(piece, future.result())
            except WorkerFailed as failure:
                self._unchecked.append(piece)
                self._count_failure(piece, f"a cube could not be checked: {failure}")

    def free_the_verifier(self, deadline: Deadline) -> None:
        """While it is busy, a result would go to another verifier, which has seen none of the cubes."""
        if self._check and wait_for_any(self._check[:1], deadline):
            self.collect()

    def _take(self, piece: _Piece, outcome: Attempt | str, seconds: float) -> None:
        conquest, cube = piece.conquest, piece.cube
        conquest.seconds += seconds
        self.seconds += seconds
        if isinstance(outcome, str):
            conquest.waiting.append(cube)
            if conquest in self._wanted:
                self._count_failure(piece, outcome)
        elif isinstance(outcome, Tables):
            self.answers[conquest.problem.key] = outcome
        else:
            if self.checkpoint:
                self.checkpoint.keep(conquest.problem, cube, outcome, seconds)
            if isinstance(outcome, Blob):
                self._unchecked.append(_Piece(conquest, cube, outcome))
            else:
                conquest.split(cube, outcome)

    def _take_check(self, piece: _Piece, flaw: str | None) -> None:
        conquest = piece.conquest
        if flaw is None and piece.proof:
            conquest.refute(piece.cube, piece.proof)
            if not conquest.open_cubes:
                self.answers[conquest.problem.key] = conquest.certificate()
            elif reason := conquest.lack_of_room():
                self.answers[conquest.problem.key] = reason
        elif piece.stored and self.checkpoint:
            self.checkpoint.discard(conquest.problem, piece.cube, PROOF, str(flaw))
            conquest.waiting.append(piece.cube)
        else:
            raise InternalError(f"the verifier rejects the proof of a cube: {flaw}")

    def _count_failure(self, piece: _Piece, reason: str) -> None:
        self._failures[which := (piece.conquest.problem.key, piece.cube)] += 1
        if self._failures[which] >= tuning.CUBE_FAILURES:
            self.answers[which[0]] = reason

    def describe(self) -> str | None:
        if not self._wanted:
            return None
        done, left = sum(len(c.proofs) for c in self._wanted), sum(c.open_cubes for c in self._wanted)
        text = f"{done:,} cubes done and {left:,} open"
        text += f", in {len(self._wanted)} formulas" * (len(self._wanted) > 1)
        if not (known := [conquest.seconds_left for conquest in self._wanted if conquest.proofs]):
            return text
        return f"{text}; roughly {_duration(min(known) / max(1, self.executor.size()))} left"

    def close(self) -> None:
        self._verifier.close()


def _duration(seconds: float) -> str:
    units = ("years", 365 * 86400), ("days", 86400), ("hours", 3600), ("minutes", 60), ("seconds", 1)
    name, length = next((unit for unit in units if seconds >= 2 * unit[1]), units[-1])
    return f"{max(2, float(f'{seconds / length:.2g}')):,.0f} {name}"
