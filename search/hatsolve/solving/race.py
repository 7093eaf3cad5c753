"""Shares the workers among the engines until the bounds meet or time runs out.

`Plan` says which tasks the schedule wants for the bounds so far, and `Race` gives those tasks their turns.
"""

import logging
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from hatsolve.check.claim import Claim
from hatsolve.engines import tuning
from hatsolve.engines.base import Finds
from hatsolve.model.errors import InternalError, LimitError
from hatsolve.model.features import TABLE_RESTRICTIONS
from hatsolve.model.goals import Question
from hatsolve.model.numbers import exact_text
from hatsolve.runtime.deadline import Deadline
from hatsolve.runtime.pool import Workers, wait_for_any
from hatsolve.runtime.steps import FairQueue, Finding
from hatsolve.runtime.worker import WorkerFailed
from hatsolve.solving.bounds import Bounds
from hatsolve.solving.schedule import SCHEDULE, Lane, Slot, Stage, searchers
from hatsolve.solving.tasks import RunningTask, Step, Task, context_for, step_in_worker

if TYPE_CHECKING:
    from hatsolve.solving.cubes import CubeQueue

log = logging.getLogger("hatsolve")

SECONDS_AFTER_WORD = 60  # Once CP-SAT has claimed the optimum, the search for a proof goes on so long.
SHARE_OF_HIGH_LEVELS = 0.5  # A loss above the lowest open level only narrows the bounds.
IDLE_SECONDS = 1.0  # A task that only waits for cubes gets its next turn after so long.

Shares = dict[Task, float]


class Plan(NamedTuple):
    slots: Sequence[Slot]
    seed: int
    workers: int
    deadline: Deadline
    named: bool = False  # The user has picked the engine.
    open_cubes: "Callable[[], CubeQueue] | None" = None  # With none, each SAT search runs on its own.

    def require_an_engine(self, claim: Claim) -> None:
        # The bounds ignore a restriction on tables, so they alone are no reason to start on one.
        ignored = Stage.BOUND if claim.features & TABLE_RESTRICTIONS and not self.named else None
        objections = []
        for engine in (slot.engine for slot in self.slots if slot.stage is not ignored):
            if (objection := engine.objection(claim)) is None:
                return
            objections.append(objection)
        reason = next(
            (found for found in objections if isinstance(found, LimitError)),
            objections[-1 if self.named else 0],
        )
        who = f"the engine {self.slots[0].engine.name} cannot" if self.named else "no engine can"
        raise type(reason)(f"{who} take this game: {reason}")

    def bounding(self, bounds: Bounds, finished: Collection[Task]) -> Shares:
        """One bound at a time, since each narrows the levels for the next."""
        claim = bounds.ladder.claim(bounds.open_levels[0])
        # A seed asks for another strategy than the textbook's, which a flow can find.
        fits = claim.game.complete_sight and claim.game.deal_space <= tuning.FLOW_TABLE_DEALS
        plain = not claim.restrictions and not self.named and bounds.ladder.question is Question.DECIDE
        wants_fresh_table = fits and plain and bool(self.seed)
        for slot in self.slots:
            if slot.stage is not Stage.BOUND or (task := self._task(bounds, slot, None)) in finished:
                continue
            if slot.engine.applies(claim) and not (slot.engine.finds is Finds.WINS and wants_fresh_table):
                return {task: 1}
        return {}

    def searching(self, bounds: Bounds, finished: Collection[Task]) -> Shares:
        ladder, levels = bounds.ladder, bounds.open_levels
        slots = self._searchers(ladder.claim(levels[0]))
        if slots and all(slot.stage is Stage.EXACT and slot.engine.finds is Finds.BOTH for slot in slots):
            # The bounds from counting are mostly tight, so an exact engine starts from them.
            level = levels[0] if ladder.question is Question.MOST_COLORS else levels[-1]
            tasks: Shares = {self._task(bounds, slot, level): 1 for slot in slots}
        else:
            tasks = self._racing(bounds, slots)
        return {task: share for task, share in tasks.items() if task not in finished}

    def _racing(self, bounds: Bounds, slots: list[Slot]) -> Shares:
        """All take the lowest open level, and those that can prove a loss also take the highest."""
        ladder, lowest, highest = bounds.ladder, bounds.open_levels[0], bounds.open_levels[-1]
        if ladder.question is Question.BEST_CHANCE and not self.named:
            extra = (s for s in self.slots if s.stage is Stage.BY_NAME and ladder.question in s.climbs)
            slots = slots + [slot for slot in extra if slot.engine.applies(ladder.claim(lowest))]
        tasks = {self._task(bounds, slot, lowest): slot.share for slot in slots}
        if lowest != highest:
            for slot in self._searchers(ladder.claim(highest)):
                if slot.engine.finds & Finds.LOSSES and ladder.question not in slot.climbs:
                    tasks[self._task(bounds, slot, highest)] = slot.share * SHARE_OF_HIGH_LEVELS
        # Spare workers look for a win with other seeds.
        if seeded := [slot for slot in slots if slot.stage is Stage.RACE and slot.engine.finds is Finds.WINS]:
            for spare in range(self.workers - len(tasks)):
                tasks[self._task(bounds, seeded[spare % len(seeded)], lowest, spare + 1)] = 1
        return tasks

    def _searchers(self, claim: Claim) -> list[Slot]:
        if self.named:
            return [s for s in self.slots if s.stage is not Stage.BOUND and s.engine.applies(claim)]
        return searchers(self.slots, claim)

    def _task(self, bounds: Bounds, slot: Slot, level: int | None, seed_offset: int = 0) -> Task:
        seed = self.seed + seed_offset
        context = context_for(slot.engine, seed, self.deadline, has_cubes=self.open_cubes is not None)
        if self.named:
            context = replace(context, alone=True, threads=self.workers)
        level = None if bounds.ladder.question in slot.climbs else level
        return Task(SCHEDULE.index(slot), level, seed, bounds.open_levels, bounds.ladder, context)


class Race:
    """`accept` is shown each improvement, and returns the bounds to go on with, or None to drop it."""

    def __init__(
        self,
        bounds: Bounds,
        workers: Workers,
        plan: Plan,
        *,
        accept: Callable[[Bounds, Deadline], Bounds | None] = lambda bounds, _: bounds,
        progress: Callable[[str], None] | None = None,
    ) -> None:
        self.bounds, self.workers, self.plan, self.deadline = bounds, workers, plan, plan.deadline
        self.accept, self.progress = accept, progress
        self.faults: list[str] = []
        self._queue = FairQueue[Task]()
        self._finished: set[Task] = set()
        self._seconds: dict[str, float] = defaultdict(float)  # By the engine's name.
        # A task lives in one worker, which holds its paused search.
        self._home: dict[Task, int] = {}
        self._running: dict[int, tuple[Task, Future[Step]]] = {}
        self._started: dict[int, float] = defaultdict(float)  # When each worker began its last step.
        # Most races never need cubes, so their queue is opened by the first task that does.
        self._cubes: CubeQueue | None = None
        self._needs: dict[Task, Mapping[str, Any]] = defaultdict(dict)
        self._idle_until: dict[Task, float] = defaultdict(float)

    def run(self, *, until_first_finding: bool = False) -> None:
        def goes_on() -> bool:
            if until_first_finding and self.bounds.latest:
                return False
            if self.plan.named and self.bounds.settled_by_word:
                return False
            return bool(self.bounds.open_levels) and not self.deadline.passed

        if self.bounds.open_levels:
            self.plan.require_an_engine(self.bounds.ladder.claim(self.bounds.open_levels[0]))
        for stage in (self.plan.bounding, self.plan.searching):
            while goes_on() and (wanted := stage(self.bounds, self._finished)):
                self._report(wanted)
                if quick := next((task for task in wanted if task not in self._home and task.is_quick), None):
                    self._run_here(quick)
                    continue
                self._enter(wanted)
                # The plan holds until the bounds move or a task ends.
                state = self.bounds.open_levels, len(self._finished)
                while goes_on() and state == (self.bounds.open_levels, len(self._finished)):
                    self._take_turns()
        for name, seconds in self._seconds.items():
            log.info(f"{name} had {seconds:.2f} s")

    def take_late(self, deadline: Deadline) -> None:
        """Take what the steps that are still running find by a later deadline."""
        for worker, (task, answer) in self._running.items():
            if wait_for_any([answer], deadline):
                self._record(task, answer.result, self._started[worker])

    def reason(self) -> str:
        """Why levels are still open."""
        if self.deadline.passed:
            return "interrupted" if Deadline.cut_short else "out of time"
        claim = self.bounds.ladder.claim(self.bounds.open_levels[0])
        too_large: dict[str, list[str]] = defaultdict(list)
        for engine in (slot.engine for slot in self.plan.slots):
            if isinstance(objection := engine.objection(claim), LimitError):
                too_large[str(objection)].append(engine.name)
        causes = self.faults + [f"for {', '.join(names)}, {limit}" for limit, names in too_large.items()]
        if self._seconds:
            causes.append(f"{', '.join(self._seconds)} found no more")
        return "; ".join(["no engine is left", *causes])

    def _run_here(self, task: Task) -> None:
        """Work that takes milliseconds is not worth a worker."""
        step = partial(RunningTask(task).step, {})
        while task not in self._finished:
            self._record(task, step, time.perf_counter())

    def _enter(self, wanted: Shares) -> None:
        """Queue the tasks, each new one at the least loaded worker. The two lanes get different workers."""
        self._queue.set_shares(wanted)
        parts_lanes = self.workers.size > 1 and len({task.slot.lane for task in wanted}) > 1
        load = Counter(self._home[task] for task in wanted if task in self._home)
        for task in wanted:
            if task not in self._home:
                workers = range(self.workers.size)
                if parts_lanes:
                    workers = workers[list(Lane).index(task.slot.lane) :: len(Lane)]
                self._home[task] = min(workers, key=load.__getitem__)
                load[self._home[task]] += 1

    def _take_turns(self) -> None:
        """Start what the free cores have room for, and take the outcome of one step."""
        awaited = self._start_cubes() + self._start_steps()
        wait_for_any(awaited, self.deadline.within(0.2))
        for worker, (task, answer) in self._running.items():
            if answer.done():
                del self._running[worker]
                self._record(task, answer.result, self._started[worker])
                return

    def _start_cubes(self) -> list[Future[Any]]:
        """Have the cubes work on what the tasks need. Return the answers to wait for."""
        tasks = self._queue.shares
        problems = {key: problem for task in tasks for key, problem in self._needs[task].items()}
        if problems and not self._cubes and self.plan.open_cubes:
            self._cubes = self.plan.open_cubes()
        if not self._cubes:
            return []
        self._cubes.collect()
        self._cubes.want(problems)
        self._cubes.start_beside_engines(
            free_cores=self.workers.size - len(self._running),
            unwanted_cores=self.workers.size - len({self._home[task] for task in self._ready(tasks)}),
            engine_seconds=sum(self._seconds.values()),
        )
        if self._cubes.has_news():
            self._report(tasks)
        return self._cubes.awaited

    def _start_steps(self) -> list[Future[Any]]:
        """Give each free worker its task that is furthest behind. Return the answers to wait for."""
        cores = self.workers.size - (self._cubes.cores_taken if self._cubes else 0)
        homes = {self._home[task] for task in self._queue.shares}.union(self._running)
        awaited = []
        for worker in sorted(homes, key=lambda home: (self._started[home], home)):
            if worker not in self._running and self.workers.latest(worker).done():
                own = [task for task in self._queue.shares if self._home[task] == worker]
                if not (ready := self._ready(own, has_core=len(self._running) < cores)):
                    continue
                task, keys = self._queue.next_among(ready), {task.key for task in own}
                answer = self.workers.submit(worker, step_in_worker, task, keys, self._answers_for(task))
                self._running[worker], self._started[worker] = (task, answer), time.perf_counter()
            awaited.append(self.workers.latest(worker))
        return awaited

    def _ready(self, tasks: Collection[Task], *, has_core: bool = True) -> list[Task]:
        """The tasks that can take a step. One whose need is answered comes first, even with no free core."""
        if answered := [task for task in tasks if self._answers_for(task)]:
            return answered
        return [task for task in tasks if has_core and self._idle_until[task] <= time.monotonic()]

    def _answers_for(self, task: Task) -> dict[str, Any]:
        answers = self._cubes.answers if self._cubes else {}
        return {key: answers[key] for key in self._needs[task] if key in answers}

    def _record(self, task: Task, get_step: Callable[[], Step], start: float) -> None:
        name = task.engine.name
        try:
            outcome, self._needs[task], idle = get_step()
            self._seconds[name] += time.perf_counter() - start
            self._idle_until[task] = time.monotonic() + IDLE_SECONDS if idle else 0.0
            if outcome is None:
                self._finished.add(task)
            elif isinstance(outcome, int | float):
                self._queue.charge(task, outcome)
            elif isinstance(outcome, Finding):
                self._take(outcome._replace(engine=name))
            else:
                raise InternalError(f"the engine {name} paused with a {type(outcome).__name__}, not a number")
        except (WorkerFailed, LimitError) as error:
            if self.plan.named and isinstance(error, LimitError):
                raise
            # A dead worker's other tasks start again in its successor.
            self._finished.add(task)
            self.faults.append(f"the engine {name} stopped: {error}")
            log.warning(self.faults[-1])

    def _take(self, found: Finding) -> None:
        if (better := self.bounds.improved(found)) is self.bounds:
            return
        if log.isEnabledFor(logging.INFO):  # Writing a long fraction takes time.
            log.info(f"{found.engine} found {'a win' if found.is_win else 'a loss'}{self._at(found.level)}")
        if self._cubes:
            self._cubes.free_the_verifier(self.deadline)
        if (accepted := self.accept(better, self.deadline)) is None:
            if self.deadline.passed:
                return
            raise WorkerFailed("its evidence could not be checked")
        self.bounds = accepted
        if accepted.settled_by_word:
            self.deadline = self.deadline.within(SECONDS_AFTER_WORD)

    def _at(self, level: int) -> str:
        ladder = self.bounds.ladder
        return "" if ladder.question is Question.DECIDE else f" at {exact_text(ladder.value(level)):.40}"

    def _report(self, wanted: Collection[Task]) -> None:
        if not self.progress and not log.isEnabledFor(logging.INFO):
            return
        ladder, levels = self.bounds.ladder, self.bounds.open_levels
        text = ", ".join(dict.fromkeys(task.engine.name for task in wanted))
        if ladder.question is not Question.DECIDE:
            ends = sorted(map(ladder.value, (max(levels[0] - 1, ladder.easiest), levels[-1])))
            text = "between {:.40} and {:.40}: ".format(*map(exact_text, ends)) + text
        if self._cubes and (cubes := self._cubes.describe()):
            text += f"; {cubes}"
        log.info(f"running {text}")
        if self.progress:
            self.progress(text)
