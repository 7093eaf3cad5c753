"""Shares the workers among the engines until the bounds meet or time runs out."""

import logging
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from concurrent.futures import Future
from functools import partial
from typing import Any

from hatsolve import tuning
from hatsolve.base.deadline import Deadline
from hatsolve.base.errors import InternalError, LimitError
from hatsolve.base.numbers import exact_text
from hatsolve.model.goals import Question
from hatsolve.portfolio.bounds import Bounds, Finding
from hatsolve.portfolio.conquerors import Conquerors
from hatsolve.portfolio.desk import Asking
from hatsolve.portfolio.planning import Plan, Shares
from hatsolve.portfolio.schedule import Lane
from hatsolve.portfolio.tasks import Task, step_in_worker
from hatsolve.portfolio.waiting import WaitingRoom
from hatsolve.runtime.pool import Workers, wait_for_any
from hatsolve.runtime.worker import WorkerFailed

log = logging.getLogger("hatsolve")


class Race:
    """`accept` is shown each improvement, and returns the bounds to go on with, or None to drop it."""

    def __init__(
        self,
        bounds: Bounds,
        pool: Workers,
        plan: Plan,
        *,
        accept: Callable[[Bounds, Deadline], Bounds | None] = lambda bounds, _: bounds,
        progress: Callable[[str], None] | None = None,
        stop: Callable[[], bool] = lambda: False,
        conquerors: Conquerors | None = None,
    ) -> None:
        self.bounds, self.pool, self.plan, self.deadline = bounds, pool, plan, plan.deadline
        self.accept, self.progress, self.stop = accept, progress, stop
        self._waiting = WaitingRoom(conquerors, pool.size)
        self.faults: list[str] = []
        self._spent: dict[Task, float] = defaultdict(float)
        self._finished: set[Task] = set()
        self._home: dict[Task, int] = {}
        self._running: dict[int, tuple[Task, Future[Any], float]] = {}
        self._seconds: dict[str, float] = defaultdict(float)
        self._last_served: dict[int, float] = defaultdict(float)

    def run(self) -> None:
        if self.bounds.open_levels:
            self.plan.require_an_engine(self.bounds.ladder.claim(self.bounds.open_levels[0]))
        self._work_through(self.plan.bounding)
        self._work_through(self.plan.searching)
        for name, seconds in self._seconds.items():
            log.info(f"{name} had {seconds:.2f} s")

    def take_late(self, deadline: Deadline) -> None:
        """Take what the steps that are still running find by a later deadline."""
        for task, answer, start in self._running.values():
            if wait_for_any([answer], deadline):
                self._record(task, answer.result, start)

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
        tried = ", ".join(self._seconds)
        return "; ".join(["no engine is left", *causes, *[f"{tried} found no more"] * bool(tried)])

    def _work_through(self, stage: Callable[[Bounds, Collection[Task]], Shares]) -> None:
        planned_for, wanted = None, Shares()
        while self.bounds.open_levels and not self.deadline.passed and not self.stop():
            if (state := (self.bounds.open_levels, len(self._finished))) != planned_for:
                planned_for, wanted = state, stage(self.bounds, self._finished)
                self._report(wanted)
            if not wanted or (self.plan.named and self.bounds.settled_by_word):
                return
            if quick := next(filter(self._is_quick, wanted), None):
                findings = quick.findings()
                while quick not in self._finished:
                    self._record(quick, partial(next, findings, None), time.perf_counter())
            else:
                homes = {task: self._home.get(task) for task in wanted}
                self._waiting.serve(homes, len(self._running), sum(self._seconds.values()))
                if self._waiting.has_news:
                    self._report(wanted)
                wait_for_any(self._dispatch(wanted) + self._waiting.awaited, self.deadline.within(0.2))
                for worker in [worker for worker, running in self._running.items() if running[1].done()][:1]:
                    task, answer, start = self._running.pop(worker)
                    self._record(task, answer.result, start)

    def _is_quick(self, task: Task) -> bool:
        levels = (task.levels[0], task.levels[-1]) if task.level is None else (task.level,)
        return task not in self._spent and all(task.engine.quick(task.ladder.claim(at)) for at in levels)

    def _dispatch(self, wanted: Shares) -> list[Future[Any]]:
        """Give each free worker the task that is furthest behind. Return all that is awaited."""
        for task in wanted:
            if task not in self._home:
                self._home[task] = self._choose_home(task, wanted)
                # Start level with the others, or a late task would hold its worker until it caught up.
                rivals = (self._spent[t] / wanted[t] for t in wanted if t in self._spent)
                self._spent[task] = min(rivals, default=0.0) * wanted[task]
        awaited, cores = [], self._waiting.cores_left
        homes = {self._home[task] for task in wanted}.union(self._running)
        for worker in sorted(homes, key=lambda home: (self._last_served[home], home)):
            if worker not in self._running and self.pool.latest(worker).done():
                own = [task for task in wanted if self._home[task] == worker]
                if not (ready := self._waiting.ready(own, has_core=len(self._running) < cores)):
                    continue
                task = min(ready, key=lambda t: self._spent[t] / wanted[t])
                keys, answers = {t.key for t in own}, self._waiting.answers_for(task)
                answer = self.pool.submit(worker, step_in_worker, task, keys, answers)
                self._last_served[worker] = time.perf_counter()
                self._running[worker] = task, answer, self._last_served[worker]
            awaited.append(self.pool.latest(worker))
        return awaited

    def _choose_home(self, task: Task, wanted: Shares) -> int:
        """The two lanes get different workers, unless one is all there is."""
        workers = range(self.pool.size)
        if self.pool.size > 1 and any(other.slot.lane is not task.slot.lane for other in wanted):
            workers = workers[list(Lane).index(task.slot.lane) :: len(Lane)]
        load = Counter(self._home[other] for other in wanted if other in self._home)
        return min(workers, key=load.__getitem__)

    def _record(self, task: Task, step: Callable[[], float | Finding | Asking | None], start: float) -> None:
        name = task.engine.name
        try:
            outcome = step()
            self._seconds[name] += time.perf_counter() - start
            if outcome is None:
                self._finished.add(task)
            elif isinstance(outcome, int | float):
                self._spent[task] += outcome
            elif isinstance(outcome, Asking):
                self._waiting.note(task, outcome)
            else:
                self._take(outcome, name)
        except (WorkerFailed, LimitError) as error:
            if self.plan.named and isinstance(error, LimitError):
                raise
            # A dead worker's other tasks start again in its successor.
            self._finished.add(task)
            self.faults.append(f"the engine {name} stopped: {error}")
            log.warning(self.faults[-1])

    def _take(self, found: object, engine: str) -> None:
        if not isinstance(found, Finding):
            raise InternalError(f"the engine {engine} paused with a {type(found).__name__}, not a number")
        if (better := self.bounds.improved(found)) is self.bounds:
            return
        if log.isEnabledFor(logging.INFO):  # Writing a long fraction takes time.
            log.info(f"{engine} found {'a win' if found.is_win else 'a loss'}{self._at(found.level)}")
        if (accepted := self.accept(better, self.deadline)) is None:
            if self.deadline.passed:
                return
            raise WorkerFailed("its evidence could not be checked")
        self.bounds = accepted
        if accepted.settled_by_word:
            self.deadline = self.deadline.within(tuning.SECONDS_AFTER_WORD)

    def _at(self, level: int) -> str:
        ladder = self.bounds.ladder
        return "" if ladder.question is Question.DECIDE else f" at {exact_text(ladder.value(level)):.40}"

    def _report(self, wanted: Shares) -> None:
        if wanted and (self.progress or log.isEnabledFor(logging.INFO)):
            ladder, levels = self.bounds.ladder, self.bounds.open_levels
            text = ", ".join(dict.fromkeys(task.engine.name for task in wanted))
            if ladder.question is not Question.DECIDE:
                ends = sorted(map(ladder.value, (max(levels[0] - 1, ladder.easiest), levels[-1])))
                text = "between {:.40} and {:.40}: ".format(*map(exact_text, ends)) + text
            text += f"; {cubes}" if (cubes := self._waiting.describe()) else ""
            log.info(f"running {text}")
            if self.progress:
                self.progress(text)
