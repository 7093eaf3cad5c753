"""Shares the workers among the engines until the bounds meet or time runs out."""

import logging
import secrets
from collections import Counter, defaultdict
from collections.abc import Callable

from hatsolve.base.deadline import Deadline
from hatsolve.base.errors import InputError, LimitError
from hatsolve.check.claim import Claim
from hatsolve.check.ladder import Question
from hatsolve.engines.base import Engine, Finds, Role, all_engines
from hatsolve.engines.flow.exact import TABLE_DEALS
from hatsolve.portfolio.bounds import Bounds
from hatsolve.portfolio.selection import AUTO, engines_named, searchers
from hatsolve.portfolio.tasks import Checked, Task, step, step_in_worker
from hatsolve.runtime.pool import Pool, Reply, WorkerFailed

log = logging.getLogger("hatsolve")

# Once CP-SAT has claimed the optimum, this is how long the search for a proof goes on.
SECONDS_AFTER_WORD = 60
# A loss above the lowest open level only narrows the bounds, so it gets less of the time.
SHARE_OF_HIGH_LEVELS = 0.5

Shares = dict[Task, float]


class Race:
    def __init__(
        self,
        bounds: Bounds,
        pool: Pool,
        *,
        engine: str,
        seed: int,
        deadline: Deadline,
        progress: Callable[[str], None] | None = None,
    ) -> None:
        self.bounds, self.ladder, self.pool = bounds, bounds.ladder, pool
        self.named = engine != AUTO
        self.engines = engines_named(engine)
        self.seed, self.deadline, self.progress = seed, deadline, progress
        self.notices: list[str] = []
        self._run = secrets.randbits(64)
        self._spent: dict[Task, float] = defaultdict(float)
        self._finished: set[Task] = set()
        self._home: dict[Task, int] = {}
        self._running: dict[int, Task] = {}

    def run(self) -> None:
        try:
            if self.bounds.open_levels:
                self._require_an_engine()
            self._work_through(self._bounding_tasks)
            self._work_through(self._searching_tasks)
        finally:
            self.pool.kill_busy()

    def _require_an_engine(self) -> None:
        claim, refusals = self.ladder.claim(self.bounds.open_levels[0]), []
        # The bounds ignore a restriction, so they alone are no reason to start on one.
        searching = [e for e in self.engines if e.role is not Role.BOUND or self.named]
        for engine in searching if claim.restrictions else self.engines:
            try:
                return engine.require(claim)
            except InputError as refusal:
                refusals.append((engine.name, refusal))
        name, reason = next((pair for pair in refusals if isinstance(pair[1], LimitError)), refusals[0])
        who = f"the engine {name} cannot" if self.named else "no engine can"
        raise type(reason)(f"{who} take this game: {reason}")

    def _task(self, engine: Engine, level: int | None, seed: int = 0) -> Task:
        return Task(
            run=self._run,
            engine_index=all_engines().index(engine),
            level=level,
            seed=self.seed + seed,
            levels=self.bounds.open_levels,
            ladder=self.ladder,
            deadline=self.deadline,
            threads=self.pool.size if self.named else 1,
            alone=self.named,
        )

    def _bounding_tasks(self) -> Shares:
        """One bound at a time, since each narrows the levels for the next."""
        claim = self.ladder.claim(self.bounds.open_levels[0])
        for engine in self.engines:
            if engine.role is not Role.BOUND or (task := self._task(engine, None)) in self._finished:
                continue
            if engine.applies(claim) and not (engine.finds is Finds.WINS and self._wants_fresh_table(claim)):
                return {task: 1}
        return {}

    def _wants_fresh_table(self, claim: Claim) -> bool:
        """Whether to pass over a textbook win, because a flow can find a strategy of its own."""
        fits = claim.game.complete_sight and claim.game.deal_space <= TABLE_DEALS
        return fits and not self.named and self.ladder.question is Question.DECIDE

    def _searching_tasks(self) -> Shares:
        levels, question = self.bounds.open_levels, self.ladder.question
        easiest = self.ladder.claim(levels[0])
        if self.named:
            engines = [e for e in self.engines if e.role is not Role.BOUND and e.applies(easiest)]
        else:
            engines = searchers(self.engines, easiest)
        if engines and all(engine.role is Role.EXACT and engine.finds is Finds.BOTH for engine in engines):
            # The bounds from counting are mostly tight, so an exact engine starts from them.
            level = levels[0] if question is Question.MOST_COLORS else levels[-1]
            return {self._task(engine, level): 1 for engine in engines}
        if question is Question.BEST_CHANCE and not self.named:
            extra = (e for e in self.engines if e.role is Role.BY_NAME and question in e.optimizes)
            engines += [engine for engine in extra if engine.applies(easiest)]
        tasks = {self._task(e, None if question in e.optimizes else levels[0]): e.share for e in engines}
        if levels[0] != levels[-1]:
            hardest = self.ladder.claim(levels[-1])
            for engine in engines if self.named else searchers(self.engines, hardest):
                if (
                    engine.finds & Finds.LOSSES
                    and question not in engine.optimizes
                    and engine.applies(hardest)
                ):
                    tasks[self._task(engine, levels[-1])] = engine.share * SHARE_OF_HIGH_LEVELS
        seeded = [engine for engine in engines if engine.role is Role.RACER and engine.finds is Finds.WINS]
        for spare in range(self.pool.size - len(tasks) if seeded else 0):
            engine = seeded[spare % len(seeded)]
            tasks[self._task(engine, None if question in engine.optimizes else levels[0], spare + 1)] = 1
        return tasks

    def _work_through(self, plan: Callable[[], Shares]) -> None:
        planned_for, wanted = None, Shares()
        while self.bounds.open_levels and not self.deadline.passed:
            if (state := (self.bounds.open_levels, len(self._finished))) != planned_for:
                planned_for = state
                wanted = {task: share for task, share in plan().items() if task not in self._finished}
                self._report(wanted)
            if not wanted or (self.named and self.bounds.settled_by_word):
                return
            if quick := next(filter(self._is_quick, wanted), None):
                findings = quick.findings()
                while quick not in self._finished:
                    self._record(quick, step(quick, findings))
            else:
                self._dispatch(wanted)
                if reply := self.pool.receive(self.deadline):
                    self._take(reply)

    def _is_quick(self, task: Task) -> bool:
        levels = (task.levels[0], task.levels[-1]) if task.level is None else (task.level,)
        return task not in self._spent and all(task.engine.quick(self.ladder.claim(at)) for at in levels)

    def _dispatch(self, wanted: Shares) -> None:
        for task in wanted:
            if task not in self._home:
                self._home[task] = self._choose_home(task, wanted)
                # Start level with the others, or a late task would hold its worker until it caught up.
                rivals = (self._spent[t] / wanted[t] for t in wanted if t in self._spent)
                self._spent[task] = min(rivals, default=0.0) * wanted[task]
        for worker in range(self.pool.size):
            own = [task for task in wanted if self._home[task] == worker]
            if own and worker not in self.pool.busy:
                task = self._running[worker] = min(own, key=lambda t: self._spent[t] / wanted[t])
                self.pool.submit(worker, step_in_worker, task, {t.key for t in own})

    def _choose_home(self, task: Task, wanted: Shares) -> int:
        """Searches for a win and for a proof get different workers, unless one kind is all there is."""
        lane = task.engine.rank % 2
        workers = range(self.pool.size)
        if self.pool.size > 1 and any(other.engine.rank % 2 != lane for other in wanted):
            workers = workers[lane::2]
        load = Counter(self._home[other] for other in wanted if other in self._home)
        return min(workers, key=load.__getitem__)

    def _take(self, reply: Reply) -> None:
        task = self._running.pop(reply.worker, None)
        if isinstance(reply.error, WorkerFailed):
            # The worker's other tasks start again in its successor.
            self._give_up(task, reply.error)
        elif isinstance(reply.error, LimitError) and not self.named:
            self._give_up(task, reply.error)
        elif reply.error:
            raise reply.error
        elif task:
            self._record(task, reply.value)

    def _give_up(self, task: Task | None, error: Exception) -> None:
        if task:
            self._finished.add(task)
            self.notices.append(f"the engine {task.engine.name} stopped: {error}")
            log.warning(self.notices[-1])

    def _record(self, task: Task, outcome: float | Checked | None) -> None:
        if outcome is None:
            self._finished.add(task)
        elif isinstance(outcome, Checked):
            self.bounds.add(outcome)
            if self.bounds.settled_by_word:
                self.deadline = Deadline(min(self.deadline.at, Deadline.after(SECONDS_AFTER_WORD).at))
        else:
            self._spent[task] += outcome

    def _report(self, wanted: Shares) -> None:
        if self.progress and wanted:
            text = ", ".join(dict.fromkeys(task.engine.name for task in wanted))
            if self.ladder.question is not Question.DECIDE:
                levels = self.bounds.open_levels
                low, high = sorted(
                    map(self.ladder.value, (max(levels[0] - 1, self.ladder.easiest), levels[-1]))
                )
                text = f"between {low} and {high}: {text}"
            self.progress(text)
