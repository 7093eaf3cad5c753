"""Cube and conquer: spreads the cubes of hard formulas over a job queue, and checks and keeps each proof."""

import math
import random
import time
from collections import Counter, deque
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from typing import Any, NamedTuple

from msgspec.structs import replace

from hatsolve.check.blob import Blob
from hatsolve.check.lemmas.cnf.formula import Clause
from hatsolve.check.lemmas.lrat import Cube, Lrat
from hatsolve.checking import flaw_in_cube
from hatsolve.engines.sat import Attempt, Problem, attempt_cube
from hatsolve.model.errors import InternalError
from hatsolve.model.strategy import Tables
from hatsolve.runtime.deadline import Deadline
from hatsolve.runtime.jobs import JobQueue
from hatsolve.runtime.pool import VERIFIERS, Workers, wait_for_any
from hatsolve.runtime.steps import finish
from hatsolve.runtime.worker import WorkerFailed
from hatsolve.solvers.trimming import lack_of_room
from hatsolve.solving.checkpoint import PROOF, SPLIT, Checkpoint

CUBE_SECONDS = 4.0  # The work on a cube before it is split.
FIRST_CUBE_SECONDS = 0.5  # The same at the start, while some workers have no cube.
MOST_FAILURES = 3  # A formula is given up when so many workers die on one of its cubes.
SHARE = 0.5  # The time for cubes, against that for all the engines.
SHARE_NEAR_END = 4.0  # The same once the end is near.
NEAR_END = 10  # The end is near if the rest looks like at most so many times what the run has had.
NEWS_SECONDS = 5.0  # Between two reports of progress.

# Evidence, or why the problem was given up.
Answer = Tables | Lrat | str


def cube_job(
    limit: Deadline, problem: Problem, cube: Clause, seed: int, budget: float
) -> tuple[Attempt | str, float]:
    """The outcome of one attempt, or a text that says why there is none, and the CPU seconds that it took."""
    with Workers(1) as workers:
        try:
            return workers.call(limit, _timed_attempt, problem, cube, seed, budget) or ("it was stopped", 0.0)
        except WorkerFailed as failure:
            return str(failure), 0.0


def _timed_attempt(problem: Problem, cube: Clause, seed: int, budget: float) -> tuple[Attempt, float]:
    start = time.process_time()
    return finish(attempt_cube(problem, cube, seed, budget)), time.process_time() - start


class CubeTree:
    """The cubes of one formula.

    They are taken depth first and in a random order, so that the share that is done predicts the rest.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.waiting: list[Clause] = []
        self.proofs: dict[Clause, Blob] = {}
        self.proof_bytes = 0
        self.seconds = 0.0
        self.open: dict[Clause, float] = {}  # Each with its share of the whole.
        self._done = 0.0
        self._add(problem.cubes, 1.0)

    def _add(self, cubes: Sequence[Clause], share: float) -> None:
        self.open |= dict.fromkeys(cubes, share / len(cubes))
        self.waiting += random.Random(len(self.open)).sample(cubes, len(cubes))

    def split(self, cube: Clause, parts: Sequence[Clause]) -> None:
        self._add(parts, self.open.pop(cube))

    def refute(self, cube: Clause, proof: Blob) -> None:
        self.proofs[cube] = proof
        self.proof_bytes += proof.packed_size
        self._done += self.open.pop(cube)

    @property
    def seconds_left(self) -> float:
        """A rough estimate, for one core. It supposes that the smallest open cube is about to end."""
        known = self._done + min(self.open.values(), default=0.0)
        return self.seconds * (1 - self._done) / max(known, 1e-30)

    def certificate(self) -> Lrat:
        cubes = tuple(Cube(cube, self.proofs[cube]) for cube in sorted(self.proofs))
        return replace(self.problem.base, cubes=cubes)


class _Leaf(NamedTuple):
    tree: CubeTree
    cube: Clause
    proof: Blob | None = None
    stored: bool = False  # An earlier run has left its proof in the checkpoint.


class CubeQueue:
    """Its owner calls `collect`, `want` and `start` in turns, waits for `awaited`, and reads `answers`."""

    def __init__(self, jobs: JobQueue[Any], checkpoint: Checkpoint | None, seed: int) -> None:
        self.jobs: JobQueue[_Leaf] = jobs
        self.checkpoint, self.seed = checkpoint, seed
        self.answers: dict[str, Answer] = {}
        self._trees: dict[str, CubeTree] = {}
        self._wanted: list[CubeTree] = []
        self._failures = Counter[tuple[str, Clause]]()
        self._news_due = 0.0
        # One verifier checks the proofs, one at a time.
        self._verifier = Workers(1, VERIFIERS)
        self._unchecked: deque[_Leaf] = deque()
        self._check: tuple[Future[str | None], _Leaf] | None = None
        # The seconds that cubes have had, and those that their share still allows them.
        self._seconds = self._credit = 0.0
        self._engine_seconds: float | None = None

    def want(self, problems: Mapping[str, Problem]) -> None:
        """Work on these only. What is known of the others is kept."""
        for key in problems.keys() - self._trees:
            self._trees[key] = CubeTree(problems[key])
            if self.checkpoint:
                self._resume(self._trees[key], self.checkpoint)
        self._wanted = [self._trees[key] for key in problems if key not in self.answers]
        self.jobs.stop(lambda leaf: leaf.tree not in self._wanted)

    def _resume(self, tree: CubeTree, checkpoint: Checkpoint) -> None:
        """Follow the stored splits down to the cubes that have a proof, and those that have nothing yet."""
        problem, fresh = tree.problem, []
        while tree.waiting:
            if checkpoint.has(problem, cube := tree.waiting.pop(), PROOF):
                self._unchecked.append(_Leaf(tree, cube, stored=True))
                continue
            stored = checkpoint.read(problem, cube, SPLIT) if checkpoint.has(problem, cube, SPLIT) else None
            if stored and isinstance(stored[0], list):
                tree.split(cube, stored[0])
                tree.seconds += stored[1]
            else:
                fresh.append(cube)
        tree.waiting += sorted(fresh, key=len)

    @property
    def awaited(self) -> list[Future[Any]]:
        return [*self.jobs.running, *(self._check[:1] if self._check else ())]

    @property
    def cores_taken(self) -> int:
        """The cores that the engines must leave free. With a cluster there are none."""
        return len(self.awaited) if self.jobs.is_local else 0

    def start_beside_engines(self, *, free_cores: int, unwanted_cores: int, engine_seconds: float) -> None:
        """Start the cubes that their share of the time allows, or else one on each core that would idle."""
        seconds_left = min((tree.seconds_left for tree in self._wanted), default=math.inf)
        share = SHARE_NEAR_END if seconds_left < NEAR_END * (engine_seconds + self._seconds) else SHARE
        if self._engine_seconds is not None:
            self._credit += share * (engine_seconds - self._engine_seconds)
        self._engine_seconds = engine_seconds
        # Neither side saves up time that it has no use for.
        self._credit = max(-2 * CUBE_SECONDS, min(self._credit, self.jobs.size() * CUBE_SECONDS))
        self.start(free_cores, most_cubes=max(round(self._credit / CUBE_SECONDS), unwanted_cores))

    def start(self, cores: int, *, most_cubes: int) -> None:
        """Begin a check and some cubes. The limits are for this machine: a cluster is always kept busy."""

        def has_core() -> bool:
            return not self.jobs.is_local or self.cores_taken < cores

        while self._unchecked and not self._check and has_core():
            self._start_check(self._unchecked.popleft())
        while (ready := [tree for tree in self._wanted if tree.waiting]) and has_core():
            size = self.jobs.size()
            if len(self.jobs.running) >= (min(size, most_cubes) if self.jobs.is_local else size):
                return
            tree = min(ready, key=self._weighted_seconds)
            problem, cube = tree.problem, tree.waiting.pop()
            if problem.patience and cube in problem.cubes:
                budget = problem.patience
            elif len(tree.open) < max(size, 2) and not tree.proofs:
                budget = FIRST_CUBE_SECONDS
            else:
                budget = CUBE_SECONDS
            self.jobs.submit(_Leaf(tree, cube), cube_job, problem, cube, self.seed, budget)

    def _weighted_seconds(self, tree: CubeTree) -> float:
        """The time that a formula has had, weighted so that one which looks easier gets more."""
        running = sum(leaf.tree is tree for leaf in self.jobs.running.values())
        return (tree.seconds + running * CUBE_SECONDS) * math.sqrt(1 + tree.seconds_left)

    def _start_check(self, leaf: _Leaf) -> None:
        problem = leaf.tree.problem
        if problem.key in self.answers:
            return
        if leaf.proof is None and self.checkpoint:
            stored = self.checkpoint.read(problem, leaf.cube, PROOF)
            if not stored or not isinstance(stored[0], Blob):
                leaf.tree.waiting.append(leaf.cube)
                return
            leaf = leaf._replace(proof=stored[0])
            leaf.tree.seconds += stored[1]
        self._check = self._verifier.submit(0, flaw_in_cube, problem.text, leaf.cube, leaf.proof), leaf

    def collect(self) -> None:
        """Take in the attempts and the check that have ended."""
        for leaf, outcome in self.jobs.finished():
            self._take_attempt(leaf, *outcome or ("several workers died while they had a cube", 0.0))
        if self._check and self._check[0].done():
            (flaw, leaf), self._check = self._check, None
            # Back on top of its pool, this verifier gets the whole result, and remembers its cubes.
            self._verifier.close()
            try:
                self._take_check(leaf, flaw.result())
            except WorkerFailed as failure:
                self._unchecked.append(leaf)
                self._count_failure(leaf, f"a cube could not be checked: {failure}")

    def free_the_verifier(self, deadline: Deadline) -> None:
        """While it is busy, a result would go to another verifier, which has seen none of the cubes."""
        if self._check and wait_for_any(self._check[:1], deadline):
            self.collect()

    def _take_attempt(self, leaf: _Leaf, outcome: Attempt | str, seconds: float) -> None:
        tree, cube = leaf.tree, leaf.cube
        tree.seconds += seconds
        self._seconds += seconds
        self._credit -= seconds
        if isinstance(outcome, str):
            tree.waiting.append(cube)
            if tree in self._wanted:
                self._count_failure(leaf, outcome)
        elif isinstance(outcome, Tables):
            self.answers[tree.problem.key] = outcome
        else:
            if self.checkpoint:
                self.checkpoint.keep(tree.problem, cube, outcome, seconds)
            if isinstance(outcome, Blob):
                self._unchecked.append(_Leaf(tree, cube, outcome))
            else:
                tree.split(cube, outcome)

    def _take_check(self, leaf: _Leaf, flaw: str | None) -> None:
        tree = leaf.tree
        if flaw is None and leaf.proof:
            tree.refute(leaf.cube, leaf.proof)
            if not tree.open:
                self.answers[tree.problem.key] = tree.certificate()
            elif reason := lack_of_room(tree.proof_bytes):
                self.answers[tree.problem.key] = reason
        elif leaf.stored and self.checkpoint:
            self.checkpoint.discard(tree.problem, leaf.cube, PROOF, str(flaw))
            tree.waiting.append(leaf.cube)
        else:
            raise InternalError(f"the verifier rejects the proof of a cube: {flaw}")

    def _count_failure(self, leaf: _Leaf, reason: str) -> None:
        key = leaf.tree.problem.key
        self._failures[key, leaf.cube] += 1
        if self._failures[key, leaf.cube] >= MOST_FAILURES:
            self.answers[key] = reason

    def has_news(self) -> bool:
        """Whether it is time for another report of progress."""
        if not self.awaited or time.monotonic() < self._news_due:
            return False
        self._news_due = time.monotonic() + NEWS_SECONDS
        return True

    def describe(self) -> str:
        if not (trees := self._wanted):
            return ""
        done, left = sum(len(tree.proofs) for tree in trees), sum(len(tree.open) for tree in trees)
        text = f"{done:,} cubes done and {left:,} open"
        if len(trees) > 1:
            text += f", in {len(trees)} formulas"
        if known := [tree.seconds_left for tree in trees if tree.proofs]:
            text += f"; roughly {_duration(min(known) / max(1, self.jobs.size()))} left"
        return text

    def close(self) -> None:
        self._verifier.close()


def _duration(seconds: float) -> str:
    units = ("years", 365 * 86400), ("days", 86400), ("hours", 3600), ("minutes", 60), ("seconds", 1)
    name, length = next((unit for unit in units if seconds >= 2 * unit[1]), units[-1])
    return f"{max(2, float(f'{seconds / length:.2g}')):,.0f} {name}"
