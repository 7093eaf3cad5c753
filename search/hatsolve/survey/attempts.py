"""One turn of work on one graph: the job that runs in a local thread or on a Dask worker."""

import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from hatsolve.base.deadline import Deadline
from hatsolve.check.claim import Claim
from hatsolve.engines.local import LOCAL
from hatsolve.engines.sat import SAT
from hatsolve.model.families import suits
from hatsolve.model.game import Game
from hatsolve.portfolio.bounds import Bounds, counting_bound, levels_to_search
from hatsolve.portfolio.race import Plan, Race
from hatsolve.portfolio.schedule import SCHEDULE, Stage
from hatsolve.portfolio.tasks import context_for
from hatsolve.runtime.pool import Workers
from hatsolve.runtime.steps import Finding, finish
from hatsolve.runtime.worker import WorkerFailed
from hatsolve.solving import colors_ladder

CENSUS_WARM_UP_SECONDS = 120  # For a worker to load and compile.
CENSUS_LATE_SECONDS = 1.0  # For the step that is running when a graph's time is up.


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
    """What the engines say. The folder has it verified before it keeps any of it."""

    found: tuple[Finding, ...]
    seconds: float
    exhausted: bool = False  # Every engine has given up, so more time would not help.


def attempt(limit: Deadline, job: Job) -> Outcome:
    """A search ends at its first finding, so that the census can save that and pass it on at once."""
    ladder = colors_ladder(job.game)
    levels = levels_to_search(ladder)
    with Workers(1) as workers:
        if job.levels is None:
            bounds = Bounds(ladder, levels).improved(counting_bound(ladder))
            slots = [slot for slot in SCHEDULE if slot.stage is Stage.BOUND]
        else:
            bounds = Bounds(ladder, range(max(levels.start, job.levels.start), job.levels.stop))
            slots = list(SCHEDULE)
            # The solvers load off the clock, since a short budget would kill a worker that is compiling.
            with suppress(WorkerFailed):
                workers.call(limit.within(CENSUS_WARM_UP_SECONDS), _load_solvers)
        start, deadline = time.time(), limit.within(job.seconds)
        race = Race(bounds, workers, Plan(slots, job.seed, 1, deadline))
        race.run(until_first_finding=job.levels is not None)
        race.take_late(Deadline.after(CENSUS_LATE_SECONDS))
    exhausted = race.bounds.latest is None and not deadline.passed
    return Outcome(tuple(filter(None, (race.bounds.win, race.bounds.loss))), time.time() - start, exhausted)


@cache
def _load_solvers() -> None:
    for engine, claim in ((LOCAL, Claim(suits(2))), (SAT, Claim(suits(2).replace(colors=3)))):
        finish(engine.search(claim, context_for(engine, 0, Deadline())))
