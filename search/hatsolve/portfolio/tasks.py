"""One engine's work on one ladder, a step at a time, with every finding checked before it is passed on."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial

from hatsolve.base.deadline import Deadline
from hatsolve.base.errors import InternalError
from hatsolve.check.certificates import Evidence, Loss, SolverWord, Win
from hatsolve.check.claim import Claim, Rejected
from hatsolve.check.evidence import check_loss, check_strategy, check_win
from hatsolve.check.ladder import Ladder
from hatsolve.check.score import Score
from hatsolve.engines.base import Context, Engine, Finding, Findings, Finds, Role, Search, all_engines
from hatsolve.portfolio.selection import searchers
from hatsolve.runtime.steps import finish, first_of


@dataclass(frozen=True)
class Checked:
    """A finding that the verifier has accepted, or a solver's word."""

    level: int
    evidence: Evidence
    engine: str
    score: Score | None = None

    @property
    def is_win(self) -> bool:
        return not isinstance(self.evidence, Loss | SolverWord)


@dataclass(frozen=True)
class Task:
    """With no `level`, the engine takes all the `levels`."""

    run: int
    engine_index: int
    level: int | None
    seed: int
    levels: range = field(compare=False)
    ladder: Ladder = field(compare=False)
    deadline: Deadline = field(compare=False)
    threads: int = field(compare=False)
    alone: bool = field(compare=False)

    @property
    def engine(self) -> Engine:
        return all_engines()[self.engine_index]

    @property
    def key(self) -> tuple[int, int, int | None, int]:
        return self.run, self.engine_index, self.level, self.seed

    def findings(self) -> Findings:
        engine = self.engine
        context = nested_context(engine, self.seed, self.deadline, threads=self.threads, alone=self.alone)
        if self.level is not None:
            evidence = yield from engine.search(self.ladder.claim(self.level), context)
            if evidence is not None:
                yield Finding(self.level, evidence)
        elif engine.optimize and self.ladder.question in engine.optimizes:
            yield from engine.optimize(self.ladder, context)
        else:
            yield from _bisect(engine, self.ladder, self.levels, context)


def nested_context(
    engine: Engine, seed: int, deadline: Deadline, *, threads: int = 1, alone: bool = False
) -> Context:
    """A context whose callbacks look for what the engine looks for."""
    solve = partial(_solve_nested, engine.finds, seed, deadline)
    return Context(seed, deadline, threads, alone, solve, partial(_bound_nested, seed, deadline))


def _bound_nested(seed: int, deadline: Deadline, claim: Claim) -> Evidence | None:
    for engine in all_engines():
        if engine.role is Role.BOUND and engine.applies(claim):
            evidence = finish(engine.search(claim, nested_context(engine, seed, deadline)))
            if evidence is not None:
                return evidence
    return None


def _solve_nested(finds: Finds, seed: int, deadline: Deadline, claim: Claim) -> Search:
    if (evidence := _bound_nested(seed, deadline, claim)) is not None:
        return evidence
    engines = searchers([e for e in all_engines() if e.nests and e.finds & finds], claim)
    return (
        yield from first_of((e.search(claim, nested_context(e, seed, deadline)), e.share) for e in engines)
    )


def _bisect(engine: Engine, ladder: Ladder, levels: range, context: Context) -> Findings:
    """Find the best level at which an engine that gives one kind of answer has evidence."""
    best = None
    while levels:
        middle = (levels.stop - levels.start) // 2  # `len` overflows on a ladder of 2**100 deals.
        claim = ladder.claim(levels[middle])
        evidence = (yield from engine.search(claim, context)) if engine.applies(claim) else None
        if evidence is not None:
            best = Finding(levels[middle], evidence)
        go_down = (evidence is not None) == (engine.finds is Finds.LOSSES)
        levels = levels[:middle] if go_down else levels[middle + 1 :]
    if best:
        yield best


def check(ladder: Ladder, finding: Finding, engine: str) -> Checked:
    claim, evidence = ladder.claim(finding.level), finding.evidence
    try:
        if isinstance(evidence, Loss):
            check_loss(claim, evidence)
        elif isinstance(evidence, Win):
            check_win(claim, evidence)
        elif not isinstance(evidence, SolverWord):
            score = check_strategy(claim, evidence)
            return Checked(ladder.level_reached(finding.level, score), evidence, engine, score)
    except Rejected as rejection:
        raise InternalError(f"the verifier rejects what the engine {engine} found: {rejection}") from None
    return Checked(finding.level, evidence, engine)


def step(task: Task, findings: Findings) -> float | Checked | None:
    """Advance to the next pause or finding. None is the end."""
    found = next(findings, None)
    return check(task.ladder, found, task.engine.name) if isinstance(found, Finding) else found


_paused: dict[object, Findings] = {}


def step_in_worker(task: Task, wanted: Collection[object]) -> float | Checked | None:
    """Resume the task where it paused, and free the tasks that are no longer wanted."""
    for key in _paused.keys() - wanted:
        _paused.pop(key).close()
    if task.key not in _paused:
        _paused[task.key] = task.findings()
    return step(task, _paused[task.key])
