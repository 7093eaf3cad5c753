"""One turn of work on one graph: the task that runs in a local thread or on a Dask worker."""

import queue
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

from hatsolve.base.deadline import Deadline
from hatsolve.base.errors import InputError
from hatsolve.check.ladder import Decide, Ladder
from hatsolve.model.families import suits
from hatsolve.model.game import Game
from hatsolve.portfolio.bounds import Bounds
from hatsolve.portfolio.levels import levels_to_search
from hatsolve.portfolio.race import Race, Shares
from hatsolve.portfolio.selection import AUTO
from hatsolve.portfolio.tasks import Checked
from hatsolve.runtime.pool import Pool, Reply, WorkerFailed
from hatsolve.solving import colors_ladder, counting_bound

# A search pauses within this time, and waiting for that is cheaper than starting a new worker.
GRACE_SECONDS = 1.0
WARM_UP_SECONDS = 120


@dataclass(frozen=True)
class Job:
    """It names only the open numbers of colors, so no proof travels to a worker.

    With no `levels`, nothing is known yet, and only the methods that need no search are tried.
    """

    game: Game
    seconds: float
    levels: range | None = None
    seed: int = 0


@dataclass(frozen=True)
class Outcome:
    found: tuple[Checked, ...]
    seconds: float
    exhausted: bool = False  # Every engine has given up, so more time would not help.


class _Stopped(Exception):
    pass


class _Slot(Pool):
    """A worker that outlives its jobs, and keeps its compiled code and the bounds on parts that it proved."""

    def __init__(self) -> None:
        super().__init__(1)
        self.stop = threading.Event()
        self.late: Reply | None = None
        self._warm = False

    def receive(self, deadline: Deadline) -> Reply | None:
        while not deadline.passed:
            if self.stop.is_set():
                raise _Stopped
            if reply := super().receive(Deadline(min(deadline.at, time.time() + 0.2))):
                return reply
        return None

    def kill_busy(self) -> None:
        self.late = super().receive(Deadline.after(GRACE_SECONDS)) if self.busy else None
        super().kill_busy()

    def kill(self, worker: int) -> None:
        self._warm = False
        super().kill(worker)

    def warm_up(self) -> None:
        """Load the solvers off the clock. A short budget would kill a worker that is still compiling."""
        if self._warm:
            return
        for engine, game in (("local", suits(2)), ("sat", suits(2).replace(colors=3))):
            bounds, deadline = Bounds(Decide(game), range(1)), Deadline.after(WARM_UP_SECONDS)
            with suppress(InputError):  # Local search needs numba.
                Race(bounds, self, engine=engine, seed=0, deadline=deadline).run()
        self._warm = True


class _Turn(Race):
    """A race that ends at its first finding, so that the census can save it and pass it on at once."""

    searched: range | None = None

    def _searching_tasks(self) -> Shares:
        return super()._searching_tasks() if self.bounds.open_levels == self.searched else {}


class Slots:
    """Runs jobs from any number of threads, each in a worker of its own."""

    def __init__(self) -> None:
        self._idle: queue.LifoQueue[_Slot] = queue.LifoQueue()

    def run(self, job: Job, stop: threading.Event) -> Outcome:
        try:
            slot = self._idle.get_nowait()
        except queue.Empty:
            slot = _Slot()
        try:
            slot.stop = stop
            return _attempt(job, slot)
        finally:
            self._idle.put(slot)

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().close()


# On a Dask worker these live as long as its process, and their supervisors then end them.
_cluster_slots = Slots()


def run_on_cluster(job: Job) -> Outcome:
    return _cluster_slots.run(job, threading.Event())


def _attempt(job: Job, slot: _Slot) -> Outcome:
    ladder = colors_ladder(job.game)
    bounds, start, exhausted = Bounds(ladder, _levels(ladder, job)), time.time(), False
    with suppress(_Stopped):
        if job.levels is None:
            bounds.add(counting_bound(job.game))
        else:
            slot.warm_up()
            start = time.time()
        turn = _Turn(bounds, slot, engine=AUTO, seed=job.seed, deadline=Deadline.after(job.seconds))
        turn.searched = None if job.levels is None else bounds.open_levels
        turn.run()
        exhausted = bounds.latest is None and not turn.deadline.passed
        if late := slot.late:
            if late.error and not isinstance(late.error, WorkerFailed | InputError):
                raise late.error
            if isinstance(late.value, Checked):
                bounds.add(late.value)
    return Outcome(tuple(filter(None, (bounds.win, bounds.loss))), time.time() - start, exhausted)


def _levels(ladder: Ladder, job: Job) -> range:
    levels = levels_to_search(ladder)
    return levels if job.levels is None else range(max(levels.start, job.levels.start), job.levels.stop)
